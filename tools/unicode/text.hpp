// Small things that the standard library's strings lack.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace unicode {

/// Without the blanks at either end.
[[nodiscard]] std::string_view trim(std::string_view text);

/// The trimmed pieces between the separators: at least one.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text,
                                                  std::string_view separator);

/// "a, b, c".
template <class Words>
[[nodiscard]] std::string join(const Words& words) {
  std::string list;
  for (const std::string_view word : words) list.append(list.empty() ? "" : ", ").append(word);
  return list;
}

/// Lower case, without spaces, hyphens and underscores: how Unicode compares the names of values.
[[nodiscard]] std::string loose(std::string_view name);

/// In quotes and fit for a message: cut short, with all but printable ASCII escaped.
[[nodiscard]] std::string quote(std::string_view text);

/// "U+03B1".
[[nodiscard]] std::string u_plus(char32_t code_point);

[[nodiscard]] std::string to_utf8(char32_t code_point);

}  // namespace unicode
