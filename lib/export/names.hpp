// Text and names that every reader accepts.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

namespace tarn::detail::table {

/// Two digits.
void append_hex(std::string& text, char byte);

/// UTF-8, with `\xFF` for each byte that is not part of a character.
[[nodiscard]] std::string with_bytes_escaped(std::string_view text);

/// The names of sibling columns. SQL engines ignore letter case, so they must differ beyond that.
class UniqueNames {
 public:
  /// `name` as a UTF-8 C string, followed by `_2` or a higher number if it is taken.
  [[nodiscard]] std::string claim(std::string_view name);

 private:
  /// For each name in lower case, how often it has been asked for.
  std::map<std::string, std::size_t> claims_;
};

}  // namespace tarn::detail::table
