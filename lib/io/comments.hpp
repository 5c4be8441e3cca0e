#pragma once

#include <string>
#include <string_view>

namespace tarn::detail::io {

/// JSON with a space for each byte of its comments, up to a slash that starts no whole one. It is
/// `text`, or else lies in `storage`, which must be empty.
///
/// Boost.JSON 1.81 can skip comments, but reads on past one that ends in `**/`.
[[nodiscard]] std::string_view without_comments(std::string_view text, std::string& storage);

}  // namespace tarn::detail::io
