// The pooled verbs on a Ledger. All of them are queued while changes are deferred.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include <tarn/ledger/typed_writes.hpp>
#include <tarn/ledger/writes.hpp>
#include <tarn/state/typed_column.hpp>

namespace tarn {

/// Names a pool by its id, or by a member: the pool that it is in when the write happens.
using PoolName = std::variant<PoolId, Entity>;

}  // namespace tarn

namespace tarn::detail {

/// Throws if the pool or the member has gone.
[[nodiscard]] PoolId resolve(const World& world, const ComponentColumn& column, PoolName name);
/// The same, but a member may be waiting for its value in the queue.
void check_name(const World& world, const ComponentColumn& column, PoolName name);
[[nodiscard]] bool has_gone(const World& world, const ComponentColumn& column, PoolName name);

/// Throws unless all are alive.
void check_all_alive(const World& world, const Column& column, std::span<const Entity> entities);
[[nodiscard]] std::vector<Entity> survivors(const World& world, std::vector<Entity> entities);

/// The short way to put entities in the pool at index `pool()`. It does nothing and returns false
/// unless all are alive and have a value, and nothing is deferred or listening.
bool change_pools(World& world, ComponentColumn& column, std::span<const Entity> entities,
                  FunctionRef<std::uint32_t()> pool);

/// Gives the first entity `first`, and the others a share of the pool that it is then in.
void write_together(World& world, std::span<const Entity> entities, const Write& first);
/// Runs `on_set` once for each entity.
void notify_set_all(ComponentColumn& column, std::span<const Entity> entities);
/// Runs `before_set` for each member if there is an `incoming` value, `edit`, then `on_set`.
void edit_pool(World& world, ComponentColumn& column, PoolId id, void* incoming,
               FunctionRef<void()> edit);

// NOLINTBEGIN(bugprone-exception-escape): moving a closure throws if moving the user's value does

/// Runs `action(world)` under a deferral: now, or in its turn.
template <class Action>
void now_or_later(World& world, const Column& column, Action action) {
  if (world.queue.deferring()) return world.queue.push(Entity{}, column.name(), std::move(action));
  Deferral deferral(world.queue);
  action(world);
  deferral.close();
}

/// Whether the span may be part of a pool's value, which a write can move or destroy.
template <class T>
[[nodiscard]] bool may_hold(TypedColumn<T>& column, std::span<const Entity> entities) noexcept {
  if (!std::is_trivially_destructible_v<T>) return true;
  const auto& values = PoolAccess::store(column.storage).values;
  const auto offset = reinterpret_cast<std::uintptr_t>(entities.data()) -
                      reinterpret_cast<std::uintptr_t>(values.data());
  return offset < heap_bytes(values);
}

/// As `now_or_later`, for `action(world, entities)`, which in its turn gets those still alive.
template <class T, class Action>
void for_entities(World& world, TypedColumn<T>& column, std::span<const Entity> entities,
                  Action action) {
  check_all_alive(world, column, entities);
  if (world.queue.deferring()) {
    return world.queue.push(
        Entity{}, column.name(),
        [kept = std::vector(entities.begin(), entities.end()), action = std::move(action)](
            World& later) mutable { action(later, survivors(later, std::move(kept))); });
  }
  const Entity first = entities.empty() ? Entity{} : entities[0];
  std::vector<Entity> copy;
  if (entities.size() == 1) {
    entities = {&first, 1};
  } else if (column.watches_writes() || detail::may_hold(column, entities)) {
    copy.assign(entities.begin(), entities.end());
    entities = copy;
  }
  Deferral deferral(world.queue);
  action(world, entities);
  deferral.close();
}

/// The same for `action(world, id)`, which is skipped if the pool has gone by its turn.
template <class Action>
void for_pool(World& world, const ComponentColumn& column, PoolName name, Action action) {
  check_name(world, column, name);
  now_or_later(world, column, [&column, name, action = std::move(action)](World& now) mutable {
    if (!has_gone(now, column, name)) action(now, resolve(now, column, name));
  });
}

template <class T>
void commit_interned(const Write& write, Entity entity) {
  static_cast<TypedColumn<T>*>(write.column)
      ->storage.intern(entity, std::move(*static_cast<T*>(write.value)));
}

template <class T>
[[gnu::noinline]] void intern_through_write(World& world, TypedColumn<T>& column, Entity entity,
                                            T value) {
  Write one{.column = &column, .value = std::addressof(value), .commit = commit_interned<T>};
  write(world, entity, {&one, 1});
}

template <class T, class Value>
void intern(World& world, TypedColumn<T>& column, Entity entity, Value&& value) {
  world.entities.check_alive(entity, type_name<T>);
  if (world.queue.deferring() || column.watches_writes()) [[unlikely]] {
    return intern_through_write<T>(world, column, entity, std::forward<Value>(value));
  }
  column.storage.intern(entity, std::forward<Value>(value));
  world.entities.masks().mark(entity.index(), column.id());
}

/// Runs `change`, and marks those of the entities that it gave a row.
template <class Change>
void marking_new_rows(World& world, const Column& column, const Change& change) {
  const SparseIntSet& indices = column.indices();
  std::size_t row = indices.size();
  change();
  for (; row < indices.size(); ++row) world.entities.masks().mark(indices.id_at(row), column.id());
}

template <class T>
void intern_all(World& world, TypedColumn<T>& column, std::span<const Entity> entities, T value) {
  if constexpr (check_comparable<T>()) {
    const auto pool = [&] { return pool_store<T>(column).find_or_open(std::move(value)); };
    if (change_pools(world, column, entities, pool)) return;
  }
  for_entities(world, column, entities,
               [&column, kept = std::move(value)](World& now, std::span<const Entity> all) mutable {
                 if (column.watches_writes()) {
                   return write_together(now, all, {&column, untyped(kept), commit_interned<T>});
                 }
                 marking_new_rows(now, column,
                                  [&] { column.storage.intern(all, std::move(kept)); });
               });
}

template <class T>
void share_all(World& world, TypedColumn<T>& column, std::span<const Entity> entities,
               PoolName from) {
  check_name(world, column, from);
  const auto pool = [&] { return resolve(world, column, from).index(); };
  if (change_pools(world, column, entities, pool)) return;
  for_entities(world, column, entities, [&column, from](World& now, std::span<const Entity> all) {
    if (all.empty() || has_gone(now, column, from)) return;
    const PoolId id = resolve(now, column, from);
    if (column.watches_writes()) return write_together(now, all, {.column = &column, .pool = id});
    marking_new_rows(now, column, [&] { column.storage.share(all, id); });
  });
}

template <class T, class From>
void share(World& world, TypedColumn<T>& column, Entity entity, From from) {
  if (world.queue.deferring() || column.watches_writes()) [[unlikely]] {
    return share_all(world, column, {&entity, 1}, from);
  }
  world.entities.check_alive(entity, type_name<T>);
  column.storage.share(entity, resolve(world, column, from));
  world.entities.masks().mark(entity.index(), column.id());
}

template <class T, class Fn>
void modify_all(World& world, TypedColumn<T>& column, std::span<const Entity> entities, Fn fn) {
  for_entities(world, column, entities,
               [&column, kept = std::move(fn)](World&, std::span<const Entity> all) mutable {
                 column.storage.modify(all, kept);
                 notify_set_all(column, all);
               });
}

template <class T>
void set_shared(World& world, TypedColumn<T>& column, PoolName name, T value) {
  for_pool(world, column, name, [&column, kept = std::move(value)](World& now, PoolId id) mutable {
    edit_pool(now, column, id, untyped(kept),
              [&] { column.storage.set_shared(id, std::move(kept)); });
  });
}

template <class T, class Fn>
void modify_shared(World& world, TypedColumn<T>& column, PoolName name, Fn fn) {
  for_pool(world, column, name, [&column, kept = std::move(fn)](World& now, PoolId id) mutable {
    edit_pool(now, column, id, nullptr, [&] { column.storage.modify_shared(id, kept); });
  });
}

// NOLINTEND(bugprone-exception-escape)

}  // namespace tarn::detail
