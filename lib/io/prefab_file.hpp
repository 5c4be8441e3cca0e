#pragma once

#include <filesystem>
#include <string_view>

#include <tarn/core/entity.hpp>
#include <tarn/fwd.hpp>
#include <tarn/io/reading.hpp>

namespace tarn::detail::io {

/// Reads a prefab and all the files that it names, and only then makes its entities. `path` is
/// where `bytes` came from; if it is empty, they cannot name other files.
[[nodiscard]] Entity load_prefab_file(Ledger& ledger, Reading& reading, std::string_view bytes,
                                      const std::filesystem::path& path);

}  // namespace tarn::detail::io
