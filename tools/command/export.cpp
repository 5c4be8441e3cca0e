#include <filesystem>
#include <iostream>

#include <tarn/export/to_arrow.hpp>
#include <tarn/io/replace_file.hpp>

#include "console/file_names.hpp"
#include "console/numbers.hpp"
#include "files.hpp"
#include "matches.hpp"
#include "parquet.hpp"
#include "platform.hpp"
#include "print.hpp"
#include "progress.hpp"
#include "subcommand.hpp"

namespace command {
namespace {

struct ExportArguments {
  std::filesystem::path file;
  std::filesystem::path out;
  std::string query;

  void declare(console::Syntax& syntax) {
    syntax.operand("FILE", file);
    syntax.operand("OUT", out);
    syntax.option(
        "--query EXPR", [this](const std::string& text) { query = text; },
        "only the entities that match");
  }
};

/// A name without an extension, such as /dev/stdout, gets CSV.
bool asks_for_parquet(const std::filesystem::path& out) {
  const std::string extension = console::extension_of(out);
  if (extension == ".parquet") return true;
  if (extension == ".csv" || extension.empty()) return false;
  throw UsageError("export writes a .csv or a .parquet file, not " + text_of(out) +
                   "; `tarn convert` writes saves");
}

int run_export(const ExportArguments& arguments, const Common& common) {
  const std::filesystem::path& out = arguments.out;
  if (std::error_code absent; std::filesystem::equivalent(arguments.file, out, absent)) {
    throw UsageError(text_of(out) + " is the save itself, which a table cannot replace");
  }
  if (out == "-") throw UsageError("for standard output, give /dev/stdout as OUT");
  const bool as_parquet = asks_for_parquet(out);
  if (as_parquet && write_parquet == nullptr) {
    throw std::runtime_error(
        "this build cannot write Parquet. Install Arrow C++ (conda-forge's libparquet, as "
        "tools/install-arrow does) and build tarn again, or export to a .csv file");
  }

  const tarn::Ledger ledger = read_save(arguments.file);
  tarn::ArrowStream stream =
      tarn::to_arrow(ledger, find_matches(ledger, arguments.query), {.borrow = true});
  with_progress("writing " + text_of(out.filename()), [&] {
    if (!as_parquet) return tarn::write_csv(stream, out);
    tarn::detail::io::replace_file(
        out, [&stream](tarn::detail::io::Sink sink) { write_parquet(stream.get(), sink); });
  });
  for (const std::string& warning : stream.warnings()) print_notice("warning: " + warning);

  if (is_standard_output(out)) return 0;
  const std::optional<std::uintmax_t> bytes = size_of(out);
  if (common.json) {
    print_json([&](inspect::JsonObject& json) {
      json.number("rows", stream.rows());
      json.number("bytes_out", bytes);
    });
  } else if (bytes) {
    std::cout << "Wrote " << console::count_of(stream.rows(), "row") << " to "
              << printable(text_of(out)) << ": " << console::count_of(*bytes, "byte") << ".\n";
  }
  return 0;
}

const Registration<ExportArguments, run_export> export_command(
    "export", "write a table: OUT ends in .csv or .parquet");

}  // namespace
}  // namespace command
