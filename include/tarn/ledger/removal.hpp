// Taking components and entities away, with their hooks and cascades.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <tarn/core/entity.hpp>
#include <tarn/core/first_error.hpp>
#include <tarn/core/function_ref.hpp>
#include <tarn/state/component_column.hpp>
#include <tarn/state/world.hpp>

namespace tarn::detail {

/// Applies or queues one batch for a live entity. Null columns are skipped. Returns whether this
/// is the first request to remove one that it has.
bool remove(World& world, Entity entity, std::span<Column* const> columns);

/// The same for one type, inside `now_or_later`.
void remove(World& world, Column& column, Entity entity, When when);

/// Runs the remove hooks, then `take`, which takes the value out of the storage.
void remove_through(World& world, Entity entity, ComponentColumn& column, FunctionRef<void()> take);

/// Removes a component or relation from all that have it, with hooks.
void remove_from_all(World& world, Column& column);

/// Destroys a live entity that is in no column that watches removal.
inline void destroy_plain(World& world, Entity entity, TypeMask mask) {
  world.types.for_each_in(mask, [entity](Column& column) {
    column.indices().prefetch(entity.index());  // so that the columns' cache misses overlap
    column.prepare_to_erase(entity);
  });
  world.types.for_each_in(mask, [entity](Column& column) { column.erase(entity); });
  world.entities.release(entity.index());
}

/// After this, destroying these live entities cannot run out of memory halfway.
void prepare_to_destroy(World& world, std::span<const std::uint32_t> indices);

/// Those that will die with `roots` once the queue has been applied, and are not due to already.
[[nodiscard]] std::vector<Entity> due_to_die_with(const World& world,
                                                  std::span<const Entity> roots);

/// Applies or queues. Entities that are not alive are skipped. Returns how many were not yet due
/// to die.
std::size_t destroy_all(World& world, std::span<const Entity> entities);

inline bool destroy(World& world, Entity entity) {
  world.types.prefetch(entity.index());
  if (!world.entities.alive(entity)) return false;
  const TypeMask mask = world.entities.masks().of(entity.index());
  if (world.queue.deferring() || (mask & world.types.watching_removal()) != 0) [[unlikely]] {
    const Entity only = entity;
    return destroy_all(world, {&only, 1}) != 0;
  }
  destroy_plain(world, entity, mask);
  return true;
}

/// Destroys an entity, if it is alive, and all that dies with it but the `spared`. The caller
/// holds a `Deferral`.
void destroy_now(World& world, Entity entity, FirstError& errors,
                 const SparseIntSet* spared = nullptr) noexcept;

/// Destroys every entity, and drops whatever their hooks ask for.
void clear(World& world, FirstError& errors) noexcept;
/// After this, trackers cannot fail to note that.
void prepare_to_clear(World& world);
/// The hooks of `clear` alone, for contents that are about to be replaced.
void run_remove_hooks(World& world, FirstError& errors) noexcept;

}  // namespace tarn::detail
