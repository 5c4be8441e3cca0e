// Making entities whose components have hooks, or must wait.
#include <algorithm>
#include <memory>
#include <ranges>
#include <vector>

#include <tarn/core/undo.hpp>
#include <tarn/ledger/removal.hpp>

#include "batches.hpp"

namespace tarn::detail {
namespace {

/// A command that runs those after it, up to the one numbered `*end`, as one. However it ends, it
/// leaves the entities `made` whole or destroyed.
class Group {
 public:
  Group(World& world, std::span<const Entity> made, Entity source, const std::uint64_t& end)
      : world_(&world), made_(keep_copy(world, made)), source_(source), end_(&end) {}
  Group(Group&& other) noexcept
      : world_(other.world_),
        made_(std::exchange(other.made_, {})),
        source_(other.source_),
        end_(other.end_) {}
  Group& operator=(Group&&) = delete;
  ~Group() { retract(*world_, made_); }

  void operator()(World& world) {
    CommandBuffer& buffer = world.queue.buffer();
    const bool wanted = !source_ || world.entities.alive(source_);
    FirstError errors;
    while (buffer.taken() < *end_)
      wanted && !errors ? buffer.run_next(world, errors) : buffer.drop_next();
    errors.rethrow();
    if (wanted) made_ = {};
  }

 private:
  World* world_;
  std::span<const Entity> made_;
  Entity source_;
  const std::uint64_t* end_;
};

}  // namespace

std::span<const Entity> keep_copy(World& world, std::span<const Entity> entities) {
  void* place = world.queue.buffer().allocate(entities.size_bytes() + 1, alignof(Entity));
  const std::span kept(static_cast<Entity*>(place), entities.size());
  std::ranges::uninitialized_copy(entities, kept);
  return kept;
}

void retract(World& world, std::span<const Entity> entities) noexcept {
  FirstError later_errors;
  // Children first, so that there is no cascade to plan, which takes memory.
  for (const Entity entity : entities | std::views::reverse)
    destroy_now(world, entity, later_errors);
}

void abandon(World& world, std::span<const Entity> entities) noexcept {
  FirstError later_errors;
  // Backwards, so that each is in the last row and no value has to move.
  for (const Entity entity : entities | std::views::reverse) {
    later_errors.attempt(
        [&] { destroy_plain(world, entity, world.entities.masks().of(entity.index())); });
  }
}

void all_or_none(World& world, When when, std::span<const Entity> made, Entity source,
                 FunctionRef<void()> build) {
  Undo undo([&] { retract(world, made); });
  if (when == When::now) return build(), undo.dismiss();
  CommandBuffer& buffer = world.queue.buffer();
  std::uint64_t& end = buffer.keep(std::uint64_t{0});
  world.queue.push(Entity{}, 0, Group(world, made, source, end));
  const Undo close([&] { end = buffer.pushed(); });
  build();
  undo.dismiss();
}

void write_copies(World& world, std::span<const Entity> entities, std::span<Write> originals,
                  When when) {
  if (entities.empty() || originals.empty()) return;
  if (entities.size() == 1) return write(world, entities.front(), originals, when);

  if (when == When::now &&
      std::ranges::none_of(originals, &Column::watches_writes, &Write::column)) {
    write(world, entities.front(), originals, when);
    for (const Write& original : originals) {
      ComponentColumn& column = *original.column;
      column.note_arrival(entities);
      column.spread(entities.subspan(1), column.indices().row_of(entities[0].index()));
    }
    return;
  }

  std::vector<Write> writes(originals.begin(), originals.end());
  std::vector<ValueBox::Room> rooms(writes.size());
  std::vector<ValueBox> copies;
  FirstError errors;
  for (const Entity entity : entities) {
    copies.clear();
    for (std::size_t at = 0; at < writes.size(); ++at) {
      const ValueOps& ops = writes[at].column->ops();
      if (writes[at].column->pools() != nullptr) continue;
      writes[at].value = copies.emplace_back(ops, originals[at].value, rooms[at].of(ops)).get();
    }
    if (!write(world, entity, writes, when, errors)) break;
    for (Write& next : writes) {
      if (next.column->pools() != nullptr) next = share_of(world, *next.column, entity, when);
    }
  }
  errors.rethrow();
}

Entity create_with(World& world, std::span<Write> writes) {
  Entity entity;
  now_or_later(world.queue, "create", [&](When when) {
    entity = world.entities.create();
    if (writes.empty()) return;
    all_or_none(world, when, {&entity, 1}, {}, [&] { write(world, entity, writes, when); });
  });
  return entity;
}

std::vector<Entity> create_many_with(World& world, std::size_t count, std::span<Write> writes) {
  std::vector<Entity> entities;
  now_or_later(world.queue, "create_many", [&](When when) {
    entities = world.entities.create_many(count);
    all_or_none(world, when, entities, {}, [&] { write_copies(world, entities, writes, when); });
  });
  return entities;
}

}  // namespace tarn::detail
