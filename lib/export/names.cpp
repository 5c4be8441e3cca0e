#include "names.hpp"

#include <algorithm>
#include <iterator>

#include <boost/algorithm/hex.hpp>

#include <tarn/io/text.hpp>

namespace tarn::detail::table {

void append_hex(std::string& text, char byte) {
  boost::algorithm::hex(&byte, &byte + 1, std::back_inserter(text));
}

std::string with_bytes_escaped(std::string_view text) {
  std::string escaped;
  while (!text.empty()) {
    const std::size_t length = io::utf8_length(text);
    escaped.append(text.substr(0, length));
    if (length == 0) append_hex(escaped.append("\\x"), text.front());
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return escaped;
}

std::string UniqueNames::claim(std::string_view name) {
  std::string clean = name.empty() ? "_" : with_bytes_escaped(name);
  std::ranges::replace(clean, '\0', '_');
  std::string folded = clean;
  for (char& letter : folded) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  const std::size_t claims = ++claims_[folded];
  return claims == 1 ? clean : claim(clean + '_' + std::to_string(claims));
}

}  // namespace tarn::detail::table
