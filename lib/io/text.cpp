#include <algorithm>

#include <boost/endian/conversion.hpp>
#include <boost/locale/encoding_utf.hpp>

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

/// `bytes` follow the byte-order mark.
template <class Unit>
std::string as_utf8(std::string_view bytes, boost::endian::order order, std::string_view name) {
  std::basic_string<Unit> units(bytes.size() / sizeof(Unit), 0);
  bytes.copy(reinterpret_cast<char*>(units.data()), units.size() * sizeof(Unit));
  for (Unit& unit : units) {
    boost::endian::conditional_reverse_inplace(unit, order, boost::endian::order::native);
  }
  try {
    using boost::locale::conv::method_type;
    if (bytes.size() % sizeof(Unit) == 0)
      return boost::locale::conv::utf_to_utf<char>(units, method_type::stop);
  } catch (const boost::locale::conv::conversion_error&) {  // NOLINT(bugprone-empty-catch): below
  }
  raise(ErrorCode::bad_file,
        {name, ": this UTF-", std::to_string(8 * sizeof(Unit)), " text has half a character"});
}

}  // namespace

std::string_view decode_text(std::string_view bytes, std::string& storage, std::string_view name) {
  using boost::endian::order;
  const auto has_mark = [&bytes](std::string_view mark) {
    return bytes.starts_with(mark) && (bytes.remove_prefix(mark.size()), true);
  };
  if (has_mark("\xFF\xFE\0\0"sv)) return storage = as_utf8<char32_t>(bytes, order::little, name);
  if (has_mark("\0\0\xFE\xFF"sv)) return storage = as_utf8<char32_t>(bytes, order::big, name);
  if (has_mark("\xFF\xFE")) return storage = as_utf8<char16_t>(bytes, order::little, name);
  if (has_mark("\xFE\xFF")) return storage = as_utf8<char16_t>(bytes, order::big, name);
  while (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  return bytes;
}

std::size_t utf8_length(std::string_view text) noexcept {
  const char* next = text.data();
  const auto code = boost::locale::utf::utf_traits<char>::decode(next, text.data() + text.size());
  return boost::locale::utf::is_valid_codepoint(code) ? static_cast<std::size_t>(next - text.data())
                                                      : 0;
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
  const char line_end = before.find('\n') != std::string_view::npos ? '\n' : '\r';
  const std::string_view line = before.substr(before.rfind(line_end) + 1);
  const auto column = std::ssize(line) - std::ranges::count_if(line, continues_character) + 1;
  return std::to_string(std::ranges::count(before, line_end) + 1) + ":" + std::to_string(column);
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

std::string_view cut_short(std::string_view text, std::size_t bytes) noexcept {
  while (bytes != 0 && bytes < text.size() && continues_character(text[bytes])) --bytes;
  return text.substr(0, bytes);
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
