// Saves, read and written with progress and warnings on standard error.
#pragma once

#include <filesystem>

#include <tarn/io/options.hpp>
#include <tarn/ledger/ledger.hpp>

namespace command {

/// Every type of the file becomes a run-time type.
[[nodiscard]] tarn::Ledger read_save(const std::filesystem::path& file);

void write_save(const tarn::Ledger& ledger, const std::filesystem::path& file,
                const tarn::SaveOptions& options = {});

/// That of what the file holds, whatever its name.
[[nodiscard]] tarn::Format format_of(const std::filesystem::path& file);

}  // namespace command
