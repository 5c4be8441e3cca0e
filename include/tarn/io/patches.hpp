// A patch as bytes, for a network. docs/formats.md specifies them.
#pragma once

#include <cstddef>
#include <iosfwd>
#include <span>
#include <vector>

#include <tarn/changes/patch.hpp>
#include <tarn/fwd.hpp>
#include <tarn/io/options.hpp>

namespace tarn {

/// The bytes have the new values, and only a check of the old ones. It throws for a type that could
/// not be saved whole, or a value past the `limits`.
[[nodiscard]] std::vector<std::byte> write_patch(const Patch& patch, const Limits& limits = {});
void write_patch(const Patch& patch, std::ostream& out, const Limits& limits = {});

/// `ledger` gives the types, which must be described as the writer's were. It does not change, and
/// need not hold the patch's base yet.
[[nodiscard]] Patch read_patch(const Ledger& ledger, std::span<const std::byte> bytes,
                               const Limits& limits = {});
/// Reads one patch, and leaves the stream at the next.
[[nodiscard]] Patch read_patch(const Ledger& ledger, std::istream& in, const Limits& limits = {});

}  // namespace tarn
