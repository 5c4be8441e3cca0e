#include "ucd/unicode_data.hpp"

#include <array>
#include <cstdint>
#include <optional>
#include <utility>

#include "errors.hpp"
#include "text.hpp"
#include "ucd/record.hpp"

namespace unicode {
namespace {

namespace column {
constexpr std::size_t code_point = 0;
constexpr std::size_t name = 1;
constexpr std::size_t category = 2;
constexpr std::size_t combining_class = 3;
constexpr std::size_t bidi_class = 4;
constexpr std::size_t mirrored = 9;
constexpr std::size_t count = 15;
}  // namespace column

constexpr std::string_view first_suffix = ", First>";
constexpr std::string_view last_suffix = ", Last>";

Character read_character(const Record& record) {
  constexpr std::array<std::string_view, 2> yes_or_no{"Y", "N"};
  Character character;
  character.code_point = record.code_point(column::code_point);
  character.name = record.text(column::name);
  if (character.name.empty()) record.fail("the name is empty");

  Properties& properties = character.properties;
  properties.category = record.one_of(column::category, "general category", general_categories);
  properties.combining_class =
      static_cast<std::uint8_t>(record.number(column::combining_class, "combining class", 254));
  properties.bidi_class = record.word(column::bidi_class, "bidi class");
  properties.mirrored = record.one_of(column::mirrored, "mirrored flag", yes_or_no) == "Y";
  return character;
}

/// Turns "<X, First>" into "<X>", and says whether `name` had that suffix.
bool drop_suffix(std::string& name, std::string_view suffix) {
  if (!name.ends_with(suffix)) return false;
  name.erase(name.size() - suffix.size(), suffix.size() - 1);
  return true;
}

bool agree(const Properties& a, const Properties& b) {
  return a.category == b.category && a.combining_class == b.combining_class &&
         a.bidi_class == b.bidi_class && a.mirrored == b.mirrored;
}

/// A First line that waits for its Last.
struct OpenRange {
  Character first;
  std::size_t line;
};

}  // namespace

RangeTable<Character> read_unicode_data(const std::filesystem::path& file) {
  RangeTable<Character> table;
  std::optional<OpenRange> open;
  const auto unclosed = [&] {
    return FileError(file, open->line,
                     "the First line of " + quote(open->first.name) + " has no Last line after it");
  };

  for_each_record(file, column::count, [&](const Record& record) {
    Character character = read_character(record);
    Range range{character.code_point, character.code_point};
    const bool is_last = drop_suffix(character.name, last_suffix);

    if (open) {
      if (!is_last || character.name != open->first.name) throw unclosed();
      if (!agree(character.properties, open->first.properties)) {
        record.fail("the First and Last lines of " + quote(character.name) + " disagree");
      }
      range.first = open->first.code_point;
      open.reset();
    } else if (is_last) {
      record.fail("the Last line of " + quote(character.name) + " has no First line before it");
    } else if (drop_suffix(character.name, first_suffix)) {
      open = {std::move(character), record.line()};
      return;
    }
    table.add(record, range, std::move(character));
  });
  if (open) throw unclosed();
  return table;
}

}  // namespace unicode
