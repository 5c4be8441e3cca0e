#include <bit>
#include <utility>
#include <vector>

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include <tarn/core/undo.hpp>
#include <tarn/ledger/pooled_writes.hpp>
#include <tarn/storage/pool_split.hpp>

#include "batches.hpp"

namespace tarn::detail {
namespace {

void check_all_alive(const World& world, const Column& column, std::span<const Entity> entities) {
  const SparseIntSet& rows = column.indices();
  for (const Entity entity : entities) {
    rows.prefetch(entity.index());  // the write comes next
    if (!world.entities.alive(entity)) raise_dead(entity, column.name());
  }
}

NoteKey about_pool(Topic topic, const Column& column, std::uint32_t pool) noexcept {
  return {topic, column.id(), pool};
}

void note_size(World& world, const Column& column, std::uint32_t pool, std::size_t size) noexcept {
  world.queue.note(about_pool(Topic::pool_size, column, pool), std::bit_cast<void*>(size));
}

/// The pool stays until the queue is empty, whoever leaves it.
PoolId keep(World& world, ComponentColumn& column, std::uint32_t pool) {
  PoolTable& table = *column.pools();
  Undo undo([&] { column.pool_editor().drop_if_unused(pool); });
  table.prepare_to_keep();
  undo.dismiss();
  table.keep(pool);
  world.queue.involve(column);
  return table.id_of(pool);
}

std::uint32_t promise(World& world, ComponentColumn& column, void* value) {
  world.queue.involve(column);
  const std::uint32_t pool = column.pools()->promise();
  void* place = world.queue.buffer().allocate(column.ops());
  world.queue.push(Entity{}, 2,
                   [&column, pool, kept = ValueBox::moved_from(column.ops(), value, place)](
                       World&) { column.pool_editor().fulfil(pool, kept.get()); });
  world.queue.note(about_pool(Topic::pool_value, column, pool), place);
  note_size(world, column, pool, 0);
  return pool;
}

std::uint32_t intern_or(const World& world, const ComponentColumn& column, const void* value,
                        const Comparer& comparer, FunctionRef<std::uint32_t()> otherwise) {
  const auto values = [&](std::uint32_t pool) { return pool_value(world, column, pool); };
  return column.pool_editor().intern(value, comparer, values, otherwise);
}

/// The pool for `value`: a new one, unless `interning` finds an equal one.
std::uint32_t pool_for(World& world, ComponentColumn& column, void* value,
                       const Comparer* interning, When when) {
  const auto open = [&] {
    return when == When::now ? column.pool_editor().open(value) : promise(world, column, value);
  };
  return interning != nullptr ? intern_or(world, column, value, *interning, open) : open();
}

/// A write that names its pool by a member which is due to die is skipped.
bool is_skipped(const World& world, PoolName name) noexcept {
  const Entity* member = std::get_if<Entity>(&name);
  return member != nullptr && is_doomed(world, *member);
}

bool is_private(const World& world, const ComponentColumn& column, std::uint32_t pool) noexcept {
  return pool != no_pool && pool_size(world, column, pool) == 1 && !column.pools()->pinned(pool);
}

/// Loops keep seeing a stored value, and listeners hear each value in turn, if it can be copied.
bool may_edit_later(const World& world, const ComponentColumn& column,
                    std::uint32_t pool) noexcept {
  return column.ops().copy == nullptr ||
         (!column.watches_writes() &&
          world.queue.find(about_pool(Topic::pool_value, column, pool)));
}

/// The short way, which does nothing and returns false unless all are alive and have a value.
bool move_rows(const World& world, const PoolEditor& pools, std::span<const Entity> entities,
               FunctionRef<std::uint32_t(When)> pool) {
  PoolTable& table = *pools.table();
  if (table.members().built()) return false;
  // Finding every row before touching any lets the cache misses overlap.
  boost::container::small_vector<std::uint32_t, 1024> rows(entities.size(),
                                                           boost::container::default_init);
  const SparseIntSet& indices = table.indices();
  const NarrowArray::View pool_of = table.pool_of().view();
  std::uint32_t* next = rows.data();
  for (const Entity entity : entities) {
    const std::size_t row = indices.row_of(entity.index());
    if (row == SparseIntSet::npos || !world.entities.alive(entity)) return false;
    pool_of.prefetch(row);
    *next++ = static_cast<std::uint32_t>(row);
  }
  table.move_all({rows.data(), rows.size()}, pool(When::now), pools.dropper());
  return true;
}

/// Puts the entities in the pool that `choose` gives.
void join(World& world, ComponentColumn& column, std::span<const Entity> entities,
          FunctionRef<std::uint32_t(When)> choose) {
  now_or_later(world.queue, column.name(), [&](When when) {
    const bool unwatched = when == When::now && !column.watches_writes();
    if (entities.empty()) return;
    if (unwatched && move_rows(world, column.pool_editor(), entities, choose)) return;
    check_all_alive(world, column, entities);
    // The span may be part of a pool's value, which a new pool can move.
    const boost::container::small_vector<Entity, 64> own(entities.begin(), entities.end());
    entities = {own.data(), own.size()};
    if (unwatched) {
      column.note_arrival(entities);
      return column.pool_editor().join(entities, choose(when));
    }
    Write share{.column = &column, .pool = keep(world, column, choose(when))};
    FirstError errors;
    for (const Entity entity : entities) {
      if (!write(world, entity, {&share, 1}, when, errors)) break;
    }
    errors.rethrow();
  });
}

/// Runs `before_set` for each member if there is an `incoming` value, `change`, then `on_set`.
void change_pool(World& world, ComponentColumn& column, std::uint32_t pool, void* incoming,
                 FunctionRef<void()> change) {
  if (column.before_set.empty() && column.on_set.empty()) return change();
  column.pools()->build_members();
  const auto members = column.pools()->members().of(pool);
  void* stored = column.pool_editor().value(pool);

  FirstError errors;
  for (const std::uint32_t index : members) {
    column.on_set.prepare(world.entities.at(index));
    if (incoming != nullptr)
      column.before_set.tell_all({world.entities.at(index), stored, incoming}, errors);
    errors.rethrow();
  }
  change();
  for (const std::uint32_t index : members) {
    column.on_set.tell_all({world.entities.at(index), stored}, errors);
  }
  errors.rethrow();
}

/// Queues that, with the pool's next `value` if it has one. No hook runs unless `*heard` by then.
void queue_change(World& world, ComponentColumn& column, std::uint32_t pool, ValueBox value,
                  bool is_set, const bool& heard) {
  void* place = value.get();
  world.queue.push(
      Entity{}, 1, [&column, pool, kept = std::move(value), is_set, &heard](World& later) {
        if (!column.pools()->exists(pool)) return;
        const auto assign = [&] {
          kept.get() ? column.pool_editor().assign(pool, kept.get()) : void();
        };
        heard ? change_pool(later, column, pool, is_set ? kept.get() : nullptr, assign) : assign();
      });
  if (place != nullptr) world.queue.note(about_pool(Topic::pool_value, column, pool), place);
  column.pools()->mark_edited(pool);
}

}  // namespace

void* pool_value(const World& world, const ComponentColumn& column, std::uint32_t pool) noexcept {
  if (column.waits()) {
    if (const Note note = world.queue.find(about_pool(Topic::pool_value, column, pool)))
      return note.data;
  }
  return column.pools()->exists(pool) ? column.pool_editor().value(pool) : nullptr;
}

std::size_t pool_size(const World& world, const ComponentColumn& column,
                      std::uint32_t pool) noexcept {
  const Note note = world.queue.find(about_pool(Topic::pool_size, column, pool));
  return note ? std::bit_cast<std::size_t>(note.data) : column.pools()->size_of(pool);
}

std::optional<PoolId> find_pool(const World& world, const ComponentColumn& column,
                                const void* value, const Comparer& comparer) {
  const std::uint32_t pool = intern_or(world, column, value, comparer, [] { return no_pool; });
  return pool != no_pool ? std::optional(column.pools()->id_of(pool)) : std::nullopt;
}

PoolId resolve(const World& world, const ComponentColumn& column, PoolName name) {
  const PoolTable& pools = *column.pools();
  if (const PoolId* id = std::get_if<PoolId>(&name)) return pools.id_of(pools.index_of(*id));
  const Entity member = std::get<Entity>(name);
  const std::uint32_t pool =
      world.entities.alive(member) ? pool_of(world, column, member) : no_pool;
  if (pool == no_pool) raise_unreadable(world, &column, {}, member);
  return pools.id_of(pool);
}

bool has_gone(const World& world, const ComponentColumn& column, PoolName name) {
  const Entity* member = std::get_if<Entity>(&name);
  return member != nullptr ? !world.entities.alive(*member)
                           : !column.pools()->exists(std::get<PoolId>(name));
}

Write share_of(const World& world, ComponentColumn& column, Entity member, When when) {
  return {.column = &column,
          .pool = column.pools()->id_of(pool_of(world, column, member, view_of(when)))};
}

Write share_new(World& world, ComponentColumn& column, void* value, bool interned, When when) {
  const PoolEditor& pools = column.pool_editor();
  const bool interns = interned && pools.ops().comparer.hash != nullptr;
  const Comparer* interning = interns ? &pools.ops().comparer : pools.on_write();
  return {.column = &column,
          .pool = keep(world, column, pool_for(world, column, value, interning, when))};
}

void choose_pool(World& world, Entity entity, Write& write) {
  ComponentColumn& column = *write.column;
  const Comparer* interning = column.pool_editor().on_write();
  const std::uint32_t own = pool_of(world, column, entity, View::final);
  if (write.pool != PoolId{}) {
    keep(world, column, write.pool.index());
  } else if (interning == nullptr && is_private(world, column, own)) {
    write.pool = keep(world, column, own);
    column.pools()->mark_edited(own);
  } else {
    const ValueBox blank = write.value == nullptr ? ValueBox(column.ops()) : ValueBox();
    void* value = write.value != nullptr ? std::exchange(write.value, nullptr) : blank.get();
    write.pool = keep(world, column, pool_for(world, column, value, interning, When::later));
  }
}

void note_pool(World& world, const Write& write, std::uint32_t from) noexcept {
  const ComponentColumn& column = *write.column;
  const std::uint32_t to = write.pool.index();
  if (write.value != nullptr)
    world.queue.note(about_pool(Topic::pool_value, column, to), write.value);
  if (from != no_pool) note_size(world, column, from, pool_size(world, column, from) - 1);
  note_size(world, column, to, pool_size(world, column, to) + 1);
}

void check_can_edit(const World& world, const ComponentColumn& column, Entity entity) {
  if (column.ops().copy != nullptr || is_private(world, column, pool_of(world, column, entity)))
    return;
  raise(ErrorCode::not_copyable,
        {"entity ", to_string(entity), " shares its ", column.name(), ", which cannot be copied"});
}

bool edits_in_place(const World& world, const ComponentColumn& column, Entity entity, When when) {
  check_can_edit(world, column, entity);
  const std::uint32_t pool = pool_of(world, column, entity);
  return column.ops().copy == nullptr ||
         (is_private(world, column, pool) && column.pool_editor().on_write() == nullptr &&
          (when == When::now || may_edit_later(world, column, pool)));
}

PoolId edit_in_place(World& world, ComponentColumn& column, Entity entity, Edit edit) {
  std::uint32_t pool = pool_of(world, column, entity);
  void* value = pool_value(world, column, pool);
  column.on_set.prepare(entity);
  column.pool_editor().edit(pool, [&] { edit(value); });
  if (const Comparer* interning = column.pool_editor().on_write()) {
    pool = intern_or(world, column, value, *interning, [pool] { return pool; });
  }
  return column.pools()->id_of(pool);
}

void intern(World& world, ComponentColumn& column, std::span<const Entity> entities, void* value,
            const Comparer& comparer) {
  join(world, column, entities,
       [&](When when) { return pool_for(world, column, value, &comparer, when); });
}

void share(World& world, ComponentColumn& column, std::span<const Entity> entities, PoolName from) {
  const std::uint32_t pool = resolve(world, column, from).index();
  if (!is_skipped(world, from)) join(world, column, entities, [pool](When) { return pool; });
}

void modify(World& world, ComponentColumn& column, std::span<const Entity> entities, Edit edit) {
  now_or_later(world.queue, column.name(), [&](When when) {
    const PoolEditor& pools = column.pool_editor();
    const auto edited_pool = [&](std::uint32_t from) {
      ValueBox::Room room;
      const ValueBox copy(column.ops(), pool_value(world, column, from), room.of(column.ops()));
      edit(copy.get());
      return keep(world, column, pool_for(world, column, copy.get(), pools.on_write(), when));
    };
    check_all_alive(world, column, entities);
    if (when == When::now && !column.watches_writes()) {
      PoolSplit split(*pools.table(), entities, column.name());
      for (PoolSplit::Group& group : split.groups()) group.to = edited_pool(group.from).index();
      return split.commit(*pools.table(), pools.dropper());
    }
    std::vector<std::pair<Entity, PoolId>> moves;
    boost::unordered_flat_set<std::uint32_t> listed;
    for (const Entity entity : entities) {
      const PoolId from = resolve(world, column, entity);
      if (listed.insert(entity.index()).second) moves.emplace_back(entity, from);
    }
    boost::unordered_flat_map<std::uint32_t, PoolId> edited;
    for (auto& [entity, pool] : moves) {
      PoolId& next = edited[pool.index()];
      pool = next = next != PoolId{} ? next : edited_pool(pool.index());
    }
    FirstError errors;
    for (const auto& [entity, pool] : moves) {
      Write move{.column = &column, .kind = Write::Kind::edit, .pool = pool};
      if (!write(world, entity, {&move, 1}, when, errors)) break;
    }
    errors.rethrow();
  });
}

void set_shared(World& world, ComponentColumn& column, PoolName name, void* value) {
  now_or_later(world.queue, column.name(), [&](When when) {
    const std::uint32_t pool = resolve(world, column, name).index();
    if (when == When::now) {
      return change_pool(world, column, pool, value,
                         [&] { column.pool_editor().assign(pool, value); });
    }
    if (is_skipped(world, name)) return;
    CommandBuffer& buffer = world.queue.buffer();
    keep(world, column, pool);
    queue_change(world, column, pool,
                 ValueBox::moved_from(column.ops(), value, buffer.allocate(column.ops())), true,
                 buffer.keep(true));
  });
}

void modify_shared(World& world, ComponentColumn& column, PoolName name, Edit edit) {
  now_or_later(world.queue, column.name(), [&](When when) {
    const std::uint32_t pool = resolve(world, column, name).index();
    const auto change = [&] {
      column.pool_editor().edit(pool, [&] { edit(pool_value(world, column, pool)); });
    };
    if (when == When::now) return change_pool(world, column, pool, nullptr, change);
    if (is_skipped(world, name)) return;
    CommandBuffer& buffer = world.queue.buffer();
    keep(world, column, pool);
    ValueBox next;
    if (!may_edit_later(world, column, pool)) {
      next = ValueBox(column.ops(), pool_value(world, column, pool), buffer.allocate(column.ops()));
    }
    bool& edited = buffer.keep(false);
    queue_change(world, column, pool, std::move(next), false, edited);
    change();
    edited = true;
  });
}

void set_pinned(World& world, ComponentColumn& column, PoolId id, bool pinned) {
  now_or_later(world.queue, column.name(), [&](When /*loops cannot tell*/) {
    PoolTable& table = *column.pools();
    const std::uint32_t pool = keep(world, column, table.index_of(id)).index();
    pinned ? table.pin(pool) : void(table.unpin(pool));
  });
}

}  // namespace tarn::detail
