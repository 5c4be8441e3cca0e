// What the write path does for a type that has `keys`.
#pragma once

#include <cstddef>

#include <tarn/ledger/writes.hpp>

namespace tarn::detail {

/// An entity that waits to get a key, after the others that have queued one of that hash.
struct WaitingKey {
  const ComponentColumn* column;
  std::size_t hash;
  Entity entity;
  const WaitingKey* earlier;
};

/// Throws if this write would give a unique key a second holder.
void check_key_is_free(const World& world, Entity entity, const Write& write, When when);

/// For a write that is about to be queued. `note_key` follows its command.
[[nodiscard]] WaitingKey& prepare_key(World& world, Entity entity, const Write& write);
void note_key(World& world, WaitingKey& key) noexcept;

}  // namespace tarn::detail
