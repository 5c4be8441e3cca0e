// Paths as UTF-8, which `path::string` and a path's constructor do not promise on Windows.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace tarn::detail::io {

[[nodiscard]] std::string text_of(const std::filesystem::path& path);
[[nodiscard]] std::filesystem::path path_of(std::string_view text);

}  // namespace tarn::detail::io
