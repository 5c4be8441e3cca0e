#pragma once

#include <cstddef>
#include <filesystem>
#include <iosfwd>
#include <span>

#include <tarn/fwd.hpp>
#include <tarn/io/options.hpp>

namespace tarn {

/// Makes a prefab, with its children, from a JSON file and the files that it names. The report's
/// `entity` is the one to instantiate. A file that is refused changes nothing.
Report load_prefab(Ledger& ledger, const std::filesystem::path& path,
                   const LoadOptions& options = {});
/// These can name other files only if `options.name` says where they are.
Report load_prefab(Ledger& ledger, std::istream& in, const LoadOptions& options = {});
Report load_prefab(Ledger& ledger, std::span<const std::byte> bytes,
                   const LoadOptions& options = {});

}  // namespace tarn
