#include "file_names.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <string_view>

#include <tarn/io/paths.hpp>

#include "command_line.hpp"

namespace console {

std::string extension_of(const std::filesystem::path& file) {
  std::string extension = tarn::detail::io::text_of(file.extension());
  for (char& letter : extension) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return extension;
}

void check_name_of_save(const std::filesystem::path& file) {
  constexpr auto packers = std::to_array<std::string_view>({".gz", ".bz2", ".xz", ".zst", ".zip"});
  constexpr auto tables = std::to_array<std::string_view>(
      {".csv", ".tsv", ".parquet", ".pq", ".arrow", ".arrows", ".feather", ".orc", ".avro",
       ".jsonl", ".ndjson", ".xls", ".xlsx", ".ods", ".sqlite", ".duckdb"});
  const bool is_packed = std::ranges::count(packers, extension_of(file)) != 0;
  if (std::ranges::count(tables, extension_of(is_packed ? file.stem() : file)) == 0) return;
  throw UsageError(tarn::detail::io::text_of(file) +
                   " would hold a tarn save, which is not what its name says: " +
                   "`tarn export` turns a save into a .csv or a .parquet file");
}

}  // namespace console
