// What the name of a file asks for.
#pragma once

#include <filesystem>
#include <string>

namespace console {

/// ".csv" for "Trees.CSV".
[[nodiscard]] std::string extension_of(const std::filesystem::path& file);

/// Throws `UsageError` for a name that promises a table, such as "trees.csv" or "trees.csv.gz".
void check_name_of_save(const std::filesystem::path& file);

}  // namespace console
