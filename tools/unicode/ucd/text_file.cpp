#include "ucd/text_file.hpp"

#include <bit>
#include <cerrno>
#include <fstream>
#include <optional>
#include <string_view>
#include <system_error>

#include "console/numbers.hpp"
#include "errors.hpp"
#include "text.hpp"

namespace unicode {
namespace {

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

/// Thirty times the largest file that we read.
constexpr std::size_t largest_file = 64'000'000;

std::string read_bytes(const std::filesystem::path& file) {
  std::error_code error;
  const std::size_t size = std::filesystem::file_size(file, error);
  if (error) throw FileError(file, error.message());
  if (size > largest_file) throw FileError(file, "too large: " + console::count_of(size, "byte"));

  std::string bytes(size, '\0');
  if (!std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
    throw FileError(file, std::generic_category().message(errno));
  }
  return bytes;
}

/// Without a mark, the zero half of the first character, which is ASCII, gives UTF-16 away.
std::optional<std::endian> utf16_order(std::string_view bytes) {
  if (bytes.size() < 2) return std::nullopt;
  if (bytes.starts_with("\xFF\xFE") || bytes[1] == '\0') return std::endian::little;
  if (bytes.starts_with("\xFE\xFF") || bytes[0] == '\0') return std::endian::big;
  return std::nullopt;
}

/// Surrogates are left unpaired: only comments go beyond ASCII.
std::string from_utf16(std::string_view bytes, std::endian order) {
  std::string text;
  for (; !bytes.empty(); bytes.remove_prefix(2)) {
    const char32_t first = static_cast<unsigned char>(bytes[0]);
    const char32_t second = static_cast<unsigned char>(bytes[1]);
    text += to_utf8(order == std::endian::big ? (first << 8) | second : (second << 8) | first);
  }
  return text;
}

std::string with_unix_line_ends(std::string_view text) {
  std::string result;
  char previous = '\0';
  for (const char letter : text) {
    if (letter != '\n' || previous != '\r') result += letter == '\r' ? '\n' : letter;
    previous = letter;
  }
  return result;
}

}  // namespace

std::string read_text_file(const std::filesystem::path& file) {
  std::string text = read_bytes(file);
  if (const auto order = utf16_order(text)) {
    if (text.size() % 2 != 0) throw FileError(file, "ends in the middle of a UTF-16 character");
    text = from_utf16(text, *order);
  }
  if (text.find('\0') != std::string::npos) throw FileError(file, "not UTF-8 or UTF-16 text");
  if (text.starts_with(utf8_mark)) text.erase(0, utf8_mark.size());
  return with_unix_line_ends(text);
}

}  // namespace unicode
