#include "files.hpp"

#include <fstream>

#include <tarn/io/saves.hpp>

#include "print.hpp"
#include "progress.hpp"

namespace command {
namespace {

void print_warnings(const tarn::Report& report) {
  for (const std::string& warning : report.warnings) print_notice("warning: " + warning);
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
  print_warnings(with_progress("writing " + file.filename().string(),
                               [&] { return tarn::save(ledger, file, options); }));
}

tarn::Format format_of(const std::filesystem::path& file) {
  constexpr int first_of_binary = 0x89;
  return std::ifstream(file, std::ios::binary).get() == first_of_binary ? tarn::Format::binary
                                                                        : tarn::Format::json;
}

}  // namespace command
