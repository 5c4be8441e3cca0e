#pragma once

#include <filesystem>

#include <tarn/core/function_ref.hpp>
#include <tarn/io/output.hpp>

namespace tarn::detail::io {

/// Has `write` fill a new file beside `path`, which takes the place of any old one once it is whole
/// and on the disk. It follows symbolic links, and keeps the owner and permissions. A pipe, a
/// device or an open descriptor such as /dev/stdout is written in place.
void replace_file(const std::filesystem::path& path, FunctionRef<void(Sink)> write);

}  // namespace tarn::detail::io
