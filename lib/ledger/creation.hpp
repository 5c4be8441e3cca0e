#pragma once

#include <span>

#include <tarn/ledger/writes.hpp>

namespace tarn::detail {

/// Gives each of some new entities a copy of each value, which it may move from.
/// Those of a pooled type share one pool. The caller holds a `Deferral`.
void write_copies(World& world, std::span<const Entity> entities, std::span<const Write> originals);

/// Destroys entities whose creation failed, telling the listeners that have heard of them.
void retract(World& world, std::span<const Entity> entities) noexcept;

}  // namespace tarn::detail
