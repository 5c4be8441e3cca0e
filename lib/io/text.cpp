#include <algorithm>
#include <cstdint>

#include <tarn/core/error.hpp>
#include <tarn/io/text.hpp>

namespace tarn::detail::io {
namespace {

using namespace std::string_view_literals;

unsigned octet(std::string_view text, std::size_t at) noexcept {
  return static_cast<unsigned char>(text[at]);
}

bool continues_character(char byte) noexcept {
  return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

void append_utf8(std::string& text, std::uint32_t code) {
  if (code < 0x80) return text.push_back(static_cast<char>(code));
  unsigned more = 1;
  if (code >= 0x800) more = code < 0x1'0000 ? 2 : 3;
  text.push_back(static_cast<char>((0xFF80U >> more) | (code >> (6 * more))));
  while (more-- != 0) text.push_back(static_cast<char>(0x80U | ((code >> (6 * more)) & 0x3FU)));
}

std::string from_utf16(std::string_view bytes, bool big_endian, std::string_view name) {
  std::string text;
  text.reserve(bytes.size() / 2);
  const auto check = [&](bool whole) {
    if (whole) return;
    raise(ErrorCode::bad_file,
          {name, ":", position_after(text), ": this UTF-16 text has half a character"});
  };
  const auto take = [&] {
    check(bytes.size() >= 2);
    const unsigned unit =
        (octet(bytes, big_endian ? 0 : 1) << 8U) | octet(bytes, big_endian ? 1 : 0);
    bytes.remove_prefix(2);
    return unit;
  };
  while (!bytes.empty()) {
    std::uint32_t code = take();
    if ((code & 0xF800U) == 0xD800U) {
      const std::uint32_t low = take();
      check(code < 0xDC00 && (low & 0xFC00U) == 0xDC00U);
      code = 0x1'0000 + ((code & 0x3FFU) << 10U) + (low & 0x3FFU);
    }
    if (code != 0xFEFF || !text.empty()) append_utf8(text, code);
  }
  return text;
}

}  // namespace

std::string_view decode_text(std::string_view bytes, std::string& storage, std::string_view name) {
  if (bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.starts_with("\0\0\xFE\xFF"sv)) {
    raise(ErrorCode::bad_file, {name, ": this is UTF-32 text; save it as UTF-8"});
  }
  // JSON starts with an ASCII character, so UTF-16 shows even without its mark.
  const bool has_zero = bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0);
  if (has_zero || bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    storage = from_utf16(bytes, bytes[0] == 0 || bytes[0] == '\xFE', name);
    bytes = storage;
  }
  while (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);

  if (bytes.find('\n') == std::string_view::npos && bytes.find('\r') != std::string_view::npos) {
    storage = std::string(bytes);
    std::ranges::replace(storage, '\r', '\n');
    bytes = storage;
  }
  return bytes;
}

std::size_t utf8_length(std::string_view text) noexcept {
  const unsigned lead = octet(text, 0);
  if (lead < 0x80) return 1;
  if (lead < 0xC2 || lead > 0xF4) return 0;
  std::size_t length = 2;
  if (lead >= 0xE0) length = lead < 0xF0 ? 3 : 4;
  if (text.size() < length) return 0;
  if (!std::ranges::all_of(text.substr(1, length - 1), continues_character)) return 0;

  const unsigned start = (lead << 8U) | octet(text, 1);
  const bool overlong = (lead == 0xE0 && start < 0xE0A0) || (lead == 0xF0 && start < 0xF090);
  const bool surrogate = lead == 0xED && start >= 0xEDA0;
  return overlong || surrogate || start >= 0xF490 ? 0 : length;
}

bool is_utf8(std::string_view text) noexcept {
  while (!text.empty()) {
    const std::size_t length = utf8_length(text);
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

std::string position_after(std::string_view before) {
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  const auto column = std::ssize(line) - std::ranges::count_if(line, continues_character) + 1;
  return std::to_string(std::ranges::count(before, '\n') + 1) + ":" + std::to_string(column);
}

bool same_but_for_case(std::string_view a, std::string_view b) noexcept {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  return std::ranges::equal(a, b, {}, lower, lower);
}

std::string_view trimmed(std::string_view text) noexcept {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(blanks)));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string in_quotes(std::string_view text) {
  std::string shown = "\"";
  while (!text.empty() && shown.size() < 80) {
    const std::size_t length = utf8_length(text);
    shown += length == 0 || octet(text, 0) < 0x20 ? "?" : text.substr(0, length);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return shown + (text.empty() ? "\"" : "...\"");
}

std::string cause_of(const std::exception& error) {
  constexpr std::string_view prefix = "tarn: ";
  const std::string_view message = error.what();
  return std::string(message.substr(message.starts_with(prefix) ? prefix.size() : 0));
}

}  // namespace tarn::detail::io
