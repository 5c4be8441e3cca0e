// The one path of every write that is more than a store: one that has hooks or requirements, or
// that comes while changes are deferred. It works on columns, so it is compiled once.
#pragma once

#include <cstddef>
#include <span>
#include <utility>

#include <tarn/core/entity.hpp>
#include <tarn/core/first_error.hpp>
#include <tarn/core/function_ref.hpp>
#include <tarn/state/component_column.hpp>
#include <tarn/state/world.hpp>
#include <tarn/storage/pool_id.hpp>

namespace tarn::detail {

/// What one entity gets of one type. With nothing but a column, it is an `add`.
struct Write {
  ComponentColumn* column = nullptr;
  /// Moved from. It is the caller's own copy, never a stored value.
  void* value = nullptr;
  /// If set, it stores in place of `column->store`.
  void (*commit)(const Write& write, Entity entity) = nullptr;
  /// For a `commit` that builds the value in place. Such a write cannot be queued.
  void* arguments = nullptr;
  /// A pool to share. Such a write cannot be queued either.
  PoolId pool{};

  [[nodiscard]] bool shares() const noexcept { return pool != PoolId{}; }
  [[nodiscard]] bool is_add() const noexcept {
    return value == nullptr && commit == nullptr && !shares();
  }
};

/// A share of the pool that `member` is in.
[[nodiscard]] inline Write share_of(ComponentColumn& column, Entity member) noexcept {
  const PoolTable& pools = *column.pools();
  const std::uint32_t pool = pools.pool_of()[pools.indices().row_of(member.index())];
  return {.column = &column, .pool = pools.id_of(pool)};
}

/// Applies or queues one batch for a live entity, by the rules of deferral.
void write(World& world, Entity entity, std::span<Write> writes);

/// Applies one batch, with its requirements and hooks. The caller holds a `Deferral`.
void write_now(World& world, Entity entity, std::span<const Write> writes);

/// The same for one of several entities. Returns whether the values were written, which they are
/// although `on_create` or `on_set` throws.
bool write_now(World& world, Entity entity, std::span<const Write> writes, FirstError& errors);

/// Removes the new row of a write that failed. Listeners that have `heard` of it are told.
void take_back_row(World& world, ComponentColumn& column, Entity entity, bool heard,
                   FirstError& errors);

/// Queues one batch, moving its values. The ledger must not be frozen.
void queue_writes(World& world, Entity entity, std::span<const Write> writes);

/// If the batch throws at once, there is no new entity.
Entity create_with(World& world, std::span<Write> writes);

/// Whether a write to this value acts at once although changes are deferred.
[[nodiscard]] inline bool acts_at_once(World& world, ComponentColumn& column, Entity entity) {
  world.queue.check_writable(column.name());
  return column.pools() == nullptr && column.contains(entity) &&
         !world.queue.pending(entity, column) && !world.queue.leaving(entity, column);
}

/// Throws unless the entity has a value of its own, naming inheritance if that is the cause.
void check_owns(const World& world, const ComponentColumn& column, Entity entity);

/// Throws unless the entity has a value of its own, or the queue may yet give it one.
void check_may_own(const World& world, const ComponentColumn& column, Entity entity);

/// Queues `edit(world)`, which needs the entity to have a value. An edit that a remove hook asks of
/// a value that is leaving lapses with that value.
template <class Edit>
void queue_edit(World& world, const ComponentColumn& column, Entity entity, Edit edit) {
  const bool may_lapse = world.queue.leaving(entity, column);
  world.queue.push(entity, column.name(),
                   [&column, entity, may_lapse, kept = std::move(edit)](World& later) mutable {
                     if (!may_lapse || column.contains(entity)) kept(later);
                   });
}

/// Runs `on_set` for a value that has been edited. The caller holds a `Deferral`.
void notify_set(ComponentColumn& column, Entity entity, FirstError& errors);
/// The same, throwing the first exception.
void notify_set(ComponentColumn& column, Entity entity);

/// Edits a value through `edit`, runs `on_set`, and applies what both have queued.
void modify_now(World& world, ComponentColumn& column, Entity entity, FunctionRef<void()> edit);

void mark_changed(World& world, ComponentColumn& column, Entity entity);

}  // namespace tarn::detail
