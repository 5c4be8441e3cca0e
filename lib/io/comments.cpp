#include "comments.hpp"

#include <algorithm>

namespace tarn::detail::io {

std::string_view without_comments(std::string_view text, std::string& storage) {
  if (text.find('/') == std::string_view::npos) return text;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') {
      in_string = !in_string;
    } else if (in_string) {
      if (text[at] == '\\') ++at;
    } else if (text[at] == '/') {
      const bool is_block = text.substr(at, 2) == "/*";
      std::size_t end = is_block ? text.find("*/", at + 2) : text.find_first_of("\r\n", at);
      if (is_block ? end == std::string_view::npos : text.substr(at, 2) != "//") break;
      end = is_block ? end + 2 : std::min(end, text.size());
      if (storage.empty()) storage = text;
      storage.replace(at, end - at, end - at, ' ');
      at = end - 1;
    }
  }
  return storage.empty() ? text : storage;
}

}  // namespace tarn::detail::io
