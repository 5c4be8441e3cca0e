// Text as editors save it, and names as people type them.
#pragma once

#include <cstddef>
#include <exception>
#include <string>
#include <string_view>

namespace tarn::detail::io {

/// `bytes` as UTF-8, which they are unless a byte-order mark says otherwise. It is a part of
/// `bytes`, or `storage` if they had to be converted. `name` is for errors.
[[nodiscard]] std::string_view decode_text(std::string_view bytes, std::string& storage,
                                           std::string_view name);

/// The length of the UTF-8 character that `text` starts with, or 0 if it is malformed.
[[nodiscard]] std::size_t utf8_length(std::string_view text) noexcept;
[[nodiscard]] bool is_utf8(std::string_view text) noexcept;

/// "3:14": the line and the column, in characters, of what follows `before`.
[[nodiscard]] std::string position_after(std::string_view before);

/// For ASCII letters.
[[nodiscard]] bool same_but_for_case(std::string_view a, std::string_view b) noexcept;
[[nodiscard]] std::string_view trimmed(std::string_view text) noexcept;
/// At most that many bytes of it, up to the end of a character.
[[nodiscard]] std::string_view cut_short(std::string_view text, std::size_t bytes) noexcept;
/// For a message: in quotes, without control characters, and cut short if it is long.
[[nodiscard]] std::string in_quotes(std::string_view text);

/// `what()`, without the "tarn: " that the library's errors start with.
[[nodiscard]] std::string cause_of(const std::exception& error);

}  // namespace tarn::detail::io
