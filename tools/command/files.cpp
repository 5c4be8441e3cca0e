#include "files.hpp"

#include <fstream>
#include <vector>

#include <boost/algorithm/string/predicate.hpp>

#include <tarn/core/error.hpp>
#include <tarn/io/saves.hpp>

#include "print.hpp"
#include "progress.hpp"

namespace command {
namespace {

void print_warnings(const tarn::Report& report) {
  for (const std::string& warning : report.warnings) print_notice("warning: " + warning);
}

/// Saving has no limits but loading has, so this keeps a good file from being replaced by one that
/// would be refused.
void check_loads_again(const tarn::Ledger& ledger, const std::filesystem::path& file,
                       tarn::SaveOptions options) {
  const bool named_json = boost::iequals(file.extension().string(), ".json");
  if (!options.format) options.format = named_json ? tarn::Format::json : tarn::Format::binary;
  std::vector<std::byte> bytes;
  tarn::save(ledger, bytes, options);
  try {
    tarn::Ledger scratch;
    tarn::load(scratch, bytes, {.open_unknown_types = true});
  } catch (const tarn::Error& error) {
    throw tarn::Error(error.code(), "tarn: " + file.string() +
                                        " is not written, as it would not load: " + error.what());
  }
}

}  // namespace

tarn::Ledger read_save(const std::filesystem::path& file) {
  tarn::Ledger ledger;
  print_warnings(with_progress("reading " + file.filename().string(), [&] {
    return tarn::load(ledger, file, {.open_unknown_types = true});
  }));
  return ledger;
}

void write_save(const tarn::Ledger& ledger, const std::filesystem::path& file,
                const tarn::SaveOptions& options) {
  print_warnings(with_progress("writing " + file.filename().string(), [&] {
    check_loads_again(ledger, file, options);
    return tarn::save(ledger, file, options);
  }));
}

tarn::Format format_of(const std::filesystem::path& file) {
  constexpr int first_of_binary = 0x89;
  return std::ifstream(file, std::ios::binary).get() == first_of_binary ? tarn::Format::binary
                                                                        : tarn::Format::json;
}

}  // namespace command
