#pragma once

#include <filesystem>
#include <string>

namespace unicode {

/// The file as UTF-8 with "\n" line ends, however an editor saved it: UTF-8 or UTF-16, with or
/// without a byte-order mark, with LF, CRLF or CR. Throws `FileError`.
[[nodiscard]] std::string read_text_file(const std::filesystem::path& file);

}  // namespace unicode
