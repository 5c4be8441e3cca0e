// Saves, read and written with progress and warnings on standard error.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include <tarn/io/options.hpp>
#include <tarn/io/paths.hpp>
#include <tarn/ledger/ledger.hpp>

namespace command {

using tarn::detail::io::path_of;
using tarn::detail::io::text_of;

enum class Purpose : bool { look, rewrite };

/// Every type of the file becomes a run-time type. To be rewritten, it must be read whole.
[[nodiscard]] tarn::Ledger read_save(const std::filesystem::path& file,
                                     Purpose purpose = Purpose::look);

void write_save(const tarn::Ledger& ledger, const std::filesystem::path& file,
                const tarn::SaveOptions& options = {});

/// That of what the file holds, whatever its name.
[[nodiscard]] tarn::Format format_of(const std::filesystem::path& file);

/// Nothing for a pipe or a device.
[[nodiscard]] std::optional<std::uintmax_t> size_of(const std::filesystem::path& file);

}  // namespace command
