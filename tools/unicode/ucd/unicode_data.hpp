#pragma once

#include <filesystem>

#include "ucd/database.hpp"
#include "ucd/range_table.hpp"

namespace unicode {

/// Reads UnicodeData.txt: names, and the properties that have no file of their own. A line gives
/// one code point, or two lines named "<X, First>" and "<X, Last>" give a range.
[[nodiscard]] RangeTable<Character> read_unicode_data(const std::filesystem::path& file);

}  // namespace unicode
