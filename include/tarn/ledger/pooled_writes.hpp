// The pooled verbs on a Ledger, for typed calls and calls by id alike.
//
// While changes are deferred, a write picks its pool at the call. A new pool is promised: it has
// its id at once, and its value waits in the queue. So loops see no change, and look-ups see them
// all.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <variant>

#include <tarn/ledger/writes.hpp>

namespace tarn {

/// Names a pool by its id, or by a member.
using PoolName = std::variant<PoolId, Entity>;

}  // namespace tarn

namespace tarn::detail {

// Look-ups, which see what waits.

/// `no_pool` if the live entity has no value of its own.
[[nodiscard]] std::uint32_t pool_of(const World& world, const ComponentColumn& column,
                                    Entity entity, View view = View::readable) noexcept;
/// Null if the pool was promised a value that it failed to get.
[[nodiscard]] void* pool_value(const World& world, const ComponentColumn& column,
                               std::uint32_t pool) noexcept;
[[nodiscard]] std::size_t pool_size(const World& world, const ComponentColumn& column,
                                    std::uint32_t pool) noexcept;
[[nodiscard]] std::optional<PoolId> find_pool(const World& world, const ComponentColumn& column,
                                              const void* value, const Comparer& comparer);
/// Throws if the pool or the member has gone.
[[nodiscard]] PoolId resolve(const World& world, const ComponentColumn& column, PoolName name);
[[nodiscard]] bool has_gone(const World& world, const ComponentColumn& column, PoolName name);

/// Throws if the entity shares a value that cannot be copied.
void check_can_edit(const World& world, const ComponentColumn& column, Entity entity);

// Writes, which may move from `value`.

void intern(World& world, ComponentColumn& column, std::span<const Entity> entities, void* value,
            const Comparer& comparer);
void share(World& world, ComponentColumn& column, std::span<const Entity> entities, PoolName from);
void modify(World& world, ComponentColumn& column, std::span<const Entity> entities, Edit edit);
void set_shared(World& world, ComponentColumn& column, PoolName name, void* value);
void modify_shared(World& world, ComponentColumn& column, PoolName name, Edit edit);
void set_pinned(World& world, ComponentColumn& column, PoolId id, bool pinned);

}  // namespace tarn::detail
