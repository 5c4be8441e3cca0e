#include <algorithm>
#include <utility>

#include <tarn/reflect/pools.hpp>
#include <tarn/storage/pool_split.hpp>

#include "arguments.hpp"
#include "pool_editor.hpp"

namespace tarn {
namespace detail {
namespace {

ComponentColumn& comparable_at(const World& world, ComponentId id) {
  ComponentColumn& column = pooled_at(world, id);
  if (column.pool_ops->same == nullptr) {
    raise(ErrorCode::invalid_argument, {"cannot tell when two values of ", column.name(),
                                        " are equal; give the type an equality and a hash"});
  }
  return column;
}

/// Runs `action(world, entities)` now, or in its turn with those that are still alive. It gets a
/// copy of the span, which may be part of a value that it replaces.
template <class Action>
void for_survivors(World& world, const Column& column, std::span<const Entity> entities,
                   Action action) {
  check_all_alive(world, column, entities);
  now_or_later(world, column,
               [kept = std::vector(entities.begin(), entities.end()),
                action = std::move(action)](World& now) mutable {
                 const std::vector<Entity> alive = survivors(now, std::move(kept));
                 if (!alive.empty()) action(now, alive);
               });
}

void join_unwatched(World& world, ComponentColumn& column, std::span<const Entity> entities,
                    std::uint32_t pool) {
  marking_new_rows(world, column, [&] { PoolEditor(column).join(entities, pool); });
}

void commit_interned_by_id(const Write& write, Entity entity) {
  const PoolEditor editor(*write.column);
  editor.join(entity, editor.find_or_open(write.value));
}

void edit_by_pool(ComponentColumn& column, std::span<const Entity> entities,
                  const by_id::Edit& edit) {
  const PoolEditor editor(column);
  PoolSplit split(*column.pools(), entities, column.name());
  const Undo settle([&] {
    for (const PoolSplit::Group& group : split.groups()) {
      if (group.to != no_pool) editor.drop_if_unused(group.to);
    }
  });
  for (PoolSplit::Group& group : split.groups()) {
    OwnValue copy(column, editor.value(group.from));
    edit(copy.get());
    group.to = editor.pool_for(copy.get());
  }
  split.commit(*column.pools(), editor.dropper());
}

/// For a look-up, to which an inherited value is simply absent.
std::uint32_t pool_named(const World& world, const ComponentColumn& column, PoolName name) {
  const Entity* member = std::get_if<Entity>(&name);
  if (member != nullptr && world.entities.alive(*member) && !column.contains(*member)) {
    raise_missing(*member, column.name());
  }
  return resolve(world, column, name).index();
}

by_id::PoolInfo pool_info(const ComponentColumn& column, std::uint32_t pool) {
  const PoolTable& table = *column.pools();
  return {.id = table.id_of(pool),
          .value = column.pool_value(table.id_of(pool)),
          .size = table.size_of(pool),
          .pinned = table.pinned(pool),
          .interned = table.is_interned(pool)};
}

}  // namespace
}  // namespace detail

namespace by_id {

using detail::ComponentColumn;
using detail::pooled_at;
using detail::PoolEditor;
using detail::World;
using detail::world_of;

void intern(Ledger& ledger, Entity entity, ComponentId id, Source value) {
  World& world = world_of(ledger);
  ComponentColumn& column = detail::comparable_at(world, id);
  world.entities.check_alive(entity, column.name());
  detail::OwnValue incoming(column, value);
  detail::Write one{&column, incoming.get(), detail::commit_interned_by_id};
  detail::write(world, entity, {&one, 1});
}

void intern(Ledger& ledger, std::span<const Entity> entities, ComponentId id, Source value) {
  ComponentColumn& column = detail::comparable_at(world_of(ledger), id);
  detail::for_survivors(
      world_of(ledger), column, entities,
      [&column, kept = detail::boxed(column, value)](World& now, std::span<const Entity> all) {
        if (column.watches_writes()) {
          return write_together(now, all, {&column, kept.get(), detail::commit_interned_by_id});
        }
        detail::join_unwatched(now, column, all, PoolEditor(column).find_or_open(kept.get()));
      });
}

void share(Ledger& ledger, Entity entity, ComponentId id, PoolName from) {
  World& world = world_of(ledger);
  ComponentColumn& column = pooled_at(world, id);
  if (world.queue.deferring() || column.watches_writes())
    return share(ledger, {&entity, 1}, id, from);
  world.entities.check_alive(entity, column.name());
  column.share(entity, resolve(world, column, from));
  world.entities.masks().mark(entity.index(), id);
}

void share(Ledger& ledger, std::span<const Entity> entities, ComponentId id, PoolName from) {
  World& world = world_of(ledger);
  ComponentColumn& column = pooled_at(world, id);
  check_name(world, column, from);
  detail::for_survivors(world, column, entities,
                        [&column, from](World& now, std::span<const Entity> all) {
                          if (has_gone(now, column, from)) return;
                          const PoolId joined = resolve(now, column, from);
                          if (column.watches_writes()) {
                            return write_together(now, all, {.column = &column, .pool = joined});
                          }
                          detail::join_unwatched(now, column, all, joined.index());
                        });
}

void modify(Ledger& ledger, std::span<const Entity> entities, ComponentId id, Edit edit) {
  ComponentColumn& column = pooled_at(world_of(ledger), id);
  detail::check_given(edit);
  detail::for_survivors(world_of(ledger), column, entities,
                        [&column, kept = std::move(edit)](World&, std::span<const Entity> all) {
                          detail::edit_by_pool(column, all, kept);
                          notify_set_all(column, all);
                        });
}

void set_shared(Ledger& ledger, PoolName pool, ComponentId id, Source value) {
  ComponentColumn& column = pooled_at(world_of(ledger), id);
  for_pool(world_of(ledger), column, pool,
           [&column, kept = detail::boxed(column, value)](World& now, PoolId edited) {
             edit_pool(now, column, edited, kept.get(),
                       [&] { PoolEditor(column).assign(edited.index(), kept.get()); });
           });
}

void modify_shared(Ledger& ledger, PoolName pool, ComponentId id, Edit edit) {
  ComponentColumn& column = pooled_at(world_of(ledger), id);
  detail::check_given(edit);
  for_pool(world_of(ledger), column, pool,
           [&column, kept = std::move(edit)](World& now, PoolId edited) {
             edit_pool(now, column, edited, nullptr, [&] {
               column.pools()->mark_edited(edited.index());
               kept(column.pool_value(edited));
             });
           });
}

void pin(Ledger& ledger, PoolId pool, ComponentId id) {
  ComponentColumn& column = pooled_at(world_of(ledger), id);
  for_pool(world_of(ledger), column, pool,
           [&column](World&, PoolId pinned) { column.pools()->pin(pinned.index()); });
}

void unpin(Ledger& ledger, PoolId pool, ComponentId id) {
  ComponentColumn& column = pooled_at(world_of(ledger), id);
  for_pool(world_of(ledger), column, pool, [&column](World&, PoolId pinned) {
    column.pool_ops->drop(column, column.pools()->unpin(pinned.index()));
  });
}

std::size_t make_unique(Ledger& ledger, ComponentId id) {
  ComponentColumn& column = detail::comparable_at(world_of(ledger), id);
  world_of(ledger).queue.check_idle("make_unique");
  const PoolEditor editor(column);
  const detail::PoolOps& ops = *column.pool_ops;
  return column.pools()->merge(
      [&](std::uint32_t one) { return ops.hash(column, editor.value(one)); },
      [&](std::uint32_t a, std::uint32_t b) {
        return ops.same(column, editor.value(a), editor.value(b));
      },
      editor.dropper());
}

PoolInfo pool(const Ledger& ledger, PoolName pool, ComponentId id) {
  const ComponentColumn& column = pooled_at(world_of(ledger), id);
  return detail::pool_info(column, detail::pool_named(world_of(ledger), column, pool));
}

bool has_pool(const Ledger& ledger, PoolId pool, ComponentId id) {
  return pooled_at(world_of(ledger), id).pools()->exists(pool);
}

std::size_t pool_count(const Ledger& ledger, ComponentId id) {
  return pooled_at(world_of(ledger), id).pools()->count();
}

std::optional<PoolId> find_pool(const Ledger& ledger, ComponentId id, const void* value) {
  ComponentColumn& column = detail::comparable_at(world_of(ledger), id);
  if (value == nullptr) detail::raise(ErrorCode::invalid_argument, {"find_pool needs a value"});
  const std::uint32_t found = PoolEditor(column).find(value, column.pool_ops->hash(column, value));
  if (found == detail::no_pool) return std::nullopt;
  return column.pools()->id_of(found);
}

std::vector<PoolInfo> pools(const Ledger& ledger, ComponentId id) {
  const ComponentColumn& column = pooled_at(world_of(ledger), id);
  std::vector<PoolInfo> all;
  all.reserve(column.pools()->count());
  for (std::uint32_t index = 0; index < column.pools()->extent(); ++index) {
    if (column.pools()->exists(index)) all.push_back(detail::pool_info(column, index));
  }
  return all;
}

std::vector<Entity> entity_pool(Ledger& ledger, PoolName pool, ComponentId id) {
  const World& world = world_of(ledger);
  const ComponentColumn& column = pooled_at(world, id);
  const std::uint32_t index = detail::pool_named(world, column, pool);
  detail::PoolTable& table = *column.pools();
  if (!table.members().built()) world.queue.check_writable("the first entity_pool");
  table.build_members();
  std::vector<Entity> members(table.size_of(index));
  std::ranges::transform(table.members().of(index), members.begin(),
                         detail::CurrentGeneration{&world.entities});
  return members;
}

}  // namespace by_id
}  // namespace tarn
