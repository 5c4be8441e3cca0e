#include "text.hpp"

#include <array>
#include <cctype>
#include <cstdint>

namespace unicode {
namespace {

std::string to_hex(std::uint32_t number, std::size_t least_digits) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string text;
  for (; number != 0 || text.size() < least_digits; number /= 16) {
    text.insert(text.begin(), digits[number % 16]);
  }
  return text;
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\f\v";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> pieces;
  while (true) {
    const std::size_t end = text.find(separator);
    pieces.push_back(trim(text.substr(0, end)));
    if (end == std::string_view::npos) return pieces;
    text.remove_prefix(end + separator.size());
  }
}

std::string loose(std::string_view name) {
  std::string key;
  for (const char letter : name) {
    if (letter == ' ' || letter == '-' || letter == '_') continue;
    key += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return key;
}

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string quoted = "'";
  for (const char letter : text.substr(0, longest)) {
    if (letter >= ' ' && letter <= '~') {
      quoted += letter;
    } else {
      quoted += "\\x" + to_hex(static_cast<unsigned char>(letter), 2);
    }
  }
  return quoted + (text.size() > longest ? "...'" : "'");
}

std::string u_plus(char32_t code_point) { return "U+" + to_hex(code_point, 4); }

std::string to_utf8(char32_t code_point) {
  constexpr std::array<char32_t, 4> limits{0x80, 0x800, 0x1'0000, 0x11'0000};
  constexpr std::array<char32_t, 4> lead_bits{0x00, 0xC0, 0xE0, 0xF0};
  std::size_t trailing = 0;
  while (code_point >= limits.at(trailing)) ++trailing;

  std::string bytes(1, static_cast<char>(lead_bits[trailing] | (code_point >> (6 * trailing))));
  while (trailing-- > 0) bytes += static_cast<char>(0x80 | ((code_point >> (6 * trailing)) & 0x3F));
  return bytes;
}

}  // namespace unicode
