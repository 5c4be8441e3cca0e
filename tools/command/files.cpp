#include "files.hpp"

#include <fstream>

#include <tarn/core/error.hpp>
#include <tarn/io/saves.hpp>

#include "print.hpp"
#include "progress.hpp"

namespace command {

tarn::Ledger read_save(const std::filesystem::path& file, Purpose purpose) {
  tarn::Ledger ledger;
  const tarn::Report report = with_progress("reading " + text_of(file.filename()), [&] {
    return tarn::load(ledger, file, {.open_unknown_types = true});
  });
  if (purpose == Purpose::rewrite && !report.warnings.empty()) {
    throw tarn::Error(tarn::ErrorCode::bad_file,
                      "tarn: " + report.warnings.front() +
                          "; writing it again would lose that, so mend it first");
  }
  for (const std::string& warning : report.warnings) print_notice("warning: " + warning);
  return ledger;
}

void write_save(const tarn::Ledger& ledger, const std::filesystem::path& file,
                const tarn::SaveOptions& options) {
  with_progress("writing " + text_of(file.filename()),
                [&] { return tarn::save(ledger, file, options); });
}

tarn::Format format_of(const std::filesystem::path& file) {
  constexpr int first_of_binary = 0x89;
  return std::ifstream(file, std::ios::binary).get() == first_of_binary ? tarn::Format::binary
                                                                        : tarn::Format::json;
}

std::optional<std::uintmax_t> size_of(const std::filesystem::path& file) {
  std::error_code unknown;
  const std::uintmax_t size = std::filesystem::file_size(file, unknown);
  return unknown ? std::nullopt : std::optional(size);
}

}  // namespace command
