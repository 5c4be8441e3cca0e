#include "ucd/database.hpp"

#include <map>
#include <utility>

#include "text.hpp"
#include "ucd/range_table.hpp"
#include "ucd/record.hpp"
#include "ucd/unicode_data.hpp"

namespace unicode {
namespace {

/// Reads a file of lines such as "03B1..03C9 ; Greek".
RangeTable<std::string> read_property(const std::filesystem::path& file, const std::string& what) {
  RangeTable<std::string> table;
  std::map<std::string, std::string> spellings;
  for_each_record(file, 2, [&](const Record& record) {
    const Range range = record.range(0);
    const std::string value = record.word(1, what);
    const std::string& earlier = spellings.try_emplace(loose(value), value).first->second;
    if (value != earlier) record.fail(quote(value) + " is spelled " + quote(earlier) + " above");
    table.add(record, range, value);
  });
  return table;
}

}  // namespace

std::vector<Character> read_database(const std::filesystem::path& dir) {
  const auto unicode_data = read_unicode_data(dir / "UnicodeData.txt");
  const auto scripts = read_property(dir / "Scripts.txt", "script");
  const auto line_breaks = read_property(dir / "LineBreak.txt", "line break class");
  const auto widths = read_property(dir / "EastAsianWidth.txt", "width");

  std::vector<Character> characters;
  unicode_data.each([&](char32_t code_point, Character character) {
    character.code_point = code_point;
    character.properties.script = scripts.value_or(code_point, "Unknown");
    character.properties.line_break = line_breaks.value_or(code_point, "XX");
    character.properties.width = widths.value_or(code_point, "N");
    characters.push_back(std::move(character));
  });
  return characters;
}

}  // namespace unicode
