// A whole ledger, to and from a file. docs/formats.md specifies the two formats.
#pragma once

#include <cstddef>
#include <filesystem>
#include <iosfwd>
#include <span>
#include <vector>

#include <tarn/fwd.hpp>
#include <tarn/io/options.hpp>

namespace tarn {

/// Writes all that the ledger holds but its transient types, or throws if that would lose a value
/// or not load. An old file at `path` is replaced only once the new one is whole and on the disk.
Report save(const Ledger& ledger, const std::filesystem::path& path,
            const SaveOptions& options = {});
Report save(const Ledger& ledger, std::ostream& out, const SaveOptions& options = {});
/// Replaces the contents of `bytes` unless it throws, reusing its memory where that is safe.
Report save(const Ledger& ledger, std::vector<std::byte>& bytes, const SaveOptions& options = {});

/// Replaces the ledger's contents by those of a save in either format, under the same handles.
/// Handles from before must be dropped. If it fails, the ledger is as it was; otherwise the
/// remove hooks of the old contents run, and then the add and set hooks of the new.
Report load(Ledger& ledger, const std::filesystem::path& path, const LoadOptions& options = {});
/// Reads the stream to its end.
Report load(Ledger& ledger, std::istream& in, const LoadOptions& options = {});
/// `bytes` must last until the call returns, so they cannot be part of what it replaces.
Report load(Ledger& ledger, std::span<const std::byte> bytes, const LoadOptions& options = {});

/// Adds the entities of a save under new handles. An `Entity` field that names one of them is
/// remapped, and any other becomes null. Resources that the ledger has stay as they are.
Report merge(Ledger& ledger, const std::filesystem::path& path, const LoadOptions& options = {});
Report merge(Ledger& ledger, std::istream& in, const LoadOptions& options = {});
Report merge(Ledger& ledger, std::span<const std::byte> bytes, const LoadOptions& options = {});

}  // namespace tarn
