#include "ucd/record.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <memory>
#include <optional>

#include "console/numbers.hpp"
#include "errors.hpp"
#include "text.hpp"
#include "ucd/text_file.hpp"

namespace unicode {
namespace {

constexpr char32_t last_code_point = 0x10'FFFF;

std::optional<unsigned> to_number(std::string_view digits, int base, unsigned most) {
  unsigned number = 0;
  const char* const end = std::to_address(digits.end());
  const auto [stop, error] = std::from_chars(std::to_address(digits.begin()), end, number, base);
  if (error != std::errc{} || stop != end || number > most) return std::nullopt;
  return number;
}

}  // namespace

Record::Record(const std::filesystem::path& file, std::size_t line, std::string_view text)
    : file_(&file), line_(line), fields_(split(text, ";")) {}

std::string Record::word(std::size_t field, const std::string& what) const {
  const auto fits = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  const std::string_view value = text(field);
  if (value.empty() || !std::ranges::all_of(value, fits)) {
    fail("the " + what + " is " + quote(value) + ", not a word of letters, digits and underscores");
  }
  return std::string(value);
}

std::string Record::one_of(std::size_t field, const std::string& what,
                           std::span<const std::string_view> choices) const {
  const std::string_view value = text(field);
  if (std::ranges::find(choices, value) == choices.end()) {
    fail("the " + what + " is " + quote(value) + ", not one of " + join(choices));
  }
  return std::string(value);
}

unsigned Record::number(std::size_t field, const std::string& what, unsigned most) const {
  if (const auto value = to_number(text(field), 10, most)) return *value;
  fail("the " + what + " is " + quote(text(field)) + ", not a number from 0 to " +
       console::with_commas(most));
}

char32_t Record::code_point(std::size_t field) const { return to_code_point(text(field)); }

Range Record::range(std::size_t field) const {
  const std::vector<std::string_view> ends = split(text(field), "..");
  if (ends.size() > 2) fail(quote(text(field)) + " is not a range such as 0041..005A");
  return {to_code_point(ends.front()), to_code_point(ends.back())};
}

void Record::fail(const std::string& cause) const { throw FileError(*file_, line_, cause); }

char32_t Record::to_code_point(std::string_view digits) const {
  if (const auto value = to_number(digits, 16, last_code_point)) return *value;
  fail(quote(digits) + " is not a code point: those are hexadecimal, from 0000 to 10FFFF");
}

void for_each_record(const std::filesystem::path& file, std::size_t fields,
                     const std::function<void(const Record&)>& visit) {
  const std::string text = read_text_file(file);
  std::size_t line_number = 0;
  bool found = false;
  for (const std::string_view line : split(text, "\n")) {
    ++line_number;
    const std::string_view data = line.substr(0, line.find('#'));
    if (data.empty()) continue;

    const Record record(file, line_number, data);
    if (record.size() != fields) {
      record.fail("expected " + console::count_of(fields, "field") + " separated by ';', found " +
                  console::with_commas(record.size()));
    }
    visit(record);
    found = true;
  }
  if (!found) throw FileError(file, "holds no data");
}

}  // namespace unicode
