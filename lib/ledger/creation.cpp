// Making entities whose components have hooks, or must wait.
#include "creation.hpp"

#include <algorithm>
#include <ranges>
#include <vector>

#include <tarn/core/undo.hpp>
#include <tarn/ledger/pooled_writes.hpp>
#include <tarn/ledger/removal.hpp>
#include <tarn/ledger/typed_writes.hpp>

#include "kept_writes.hpp"

namespace tarn::detail {

void retract(World& world, std::span<const Entity> entities) noexcept {
  FirstError later_errors;
  for (const Entity entity : entities) destroy_now(world, entity, later_errors);
}

void write_copies(World& world, std::span<const Entity> entities,
                  std::span<const Write> originals) {
  if (entities.empty() || originals.empty()) return;
  if (entities.size() == 1) return write_now(world, entities.front(), originals);

  if (std::ranges::none_of(originals, &Column::watches_writes, &Write::column)) {
    write_now(world, entities.front(), originals);
    for (const Write& write : originals) {
      mark_all(world, *write.column, entities);
      write.column->spread(entities.subspan(1),
                           write.column->indices().row_of(entities[0].index()));
    }
    return;
  }

  std::vector<Write> writes(originals.begin(), originals.end());
  std::vector<ValueBox> copies(writes.size());
  FirstError errors;
  for (const Entity entity : entities) {
    for (std::size_t at = 0; at < writes.size(); ++at) {
      if (writes[at].column->pools() != nullptr) continue;
      copies[at] = ValueBox(writes[at].column->ops(), originals[at].value);
      writes[at].value = copies[at].get();
    }
    if (!write_now(world, entity, writes, errors)) break;
    for (Write& write : writes) {
      if (write.column->pools() != nullptr) write = share_of(*write.column, entity);
    }
  }
  errors.rethrow();
}

Entity create_with(World& world, std::span<Write> writes) {
  world.queue.check_writable("create");
  const bool waits = world.queue.deferring();
  Deferral deferral(world.queue);
  const Entity entity = world.entities.create();
  Undo undo([&] { retract(world, {&entity, 1}); });
  if (waits) {
    queue_writes(world, entity, writes);
  } else {
    write_now(world, entity, writes);
  }
  undo.dismiss();
  deferral.close();
  return entity;
}

std::vector<Entity> create_many_with(World& world, std::size_t count, std::span<Write> writes) {
  world.queue.check_writable("create_many");
  const bool waits = world.queue.deferring();
  Deferral deferral(world.queue);
  std::vector<Entity> entities = world.entities.create_many(count);
  Undo undo([&] { retract(world, entities); });
  if (waits) {
    // Nothing is announced: a later write finds that they lack the type, and so waits too.
    CommandBuffer& buffer = world.queue.buffer();
    buffer.push(Entity{}, [entities, kept = KeptWrites(buffer, writes)](World& later) {
      write_copies(later, survivors(later, entities), kept.writes());
    });
  } else {
    write_copies(world, entities, writes);
  }
  undo.dismiss();
  deferral.close();
  return entities;
}

void abandon(World& world, std::span<const Entity> entities) noexcept {
  FirstError later_errors;
  // Backwards, so that each is in the last row and no value has to move.
  for (const Entity entity : entities | std::views::reverse) {
    later_errors.attempt(
        [&] { destroy_plain(world, entity, world.entities.masks().of(entity.index())); });
  }
}

void mark_all(World& world, const Column& column, std::span<const Entity> entities) noexcept {
  world.entities.masks().mark_each(entities, column.id());
}

}  // namespace tarn::detail
