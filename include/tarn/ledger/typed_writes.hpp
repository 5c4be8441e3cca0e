// The typed verbs. Each stores directly when nothing is deferred and nothing watches the type, and
// otherwise hands its values to `write`.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <tarn/core/undo.hpp>
#include <tarn/ledger/removal.hpp>
#include <tarn/ledger/soloist.hpp>
#include <tarn/ledger/writes.hpp>
#include <tarn/state/relation_column.hpp>
#include <tarn/state/typed_column.hpp>

namespace tarn::detail {

template <class T>
struct ColumnOf {
  TypedColumn<T>* column;
};

/// The columns of one call. Braces fill it from left to right, so ids do not depend on the
/// compiler.
template <class... Ts>
struct Batch : ColumnOf<Ts>... {
  template <class T>
  [[nodiscard]] TypedColumn<T>& of() const noexcept {
    return *static_cast<const ColumnOf<T>&>(*this).column;
  }
  [[nodiscard]] bool is_plain(const World& world) const noexcept {
    return !world.queue.deferring() && (!of<Ts>().watches_writes() && ...);
  }
};

template <class... Ts>
[[nodiscard]] auto batch_for([[maybe_unused]] World& world) {
  return Batch<Ts...>{{&column_for<Ts>(world)}...};
}

template <class T>
void store(World& world, TypedColumn<T>& column, Entity entity, T& value) {
  column.storage.set(entity, std::move(value));
  world.entities.masks().mark(entity.index(), column.id());
}

// NOLINTBEGIN(performance-unnecessary-value-param): `write` moves from them
/// By value and out of line, so that the direct path can keep the values in registers.
template <class... Ts>
[[gnu::noinline]] void set_through_write(World& world, Batch<Ts...> batch, Entity entity,
                                         Ts... values) {
  std::array<Write, sizeof...(Ts)> writes{Write{&batch.template of<Ts>(), untyped(values)}...};
  write(world, entity, writes);
}

template <class... Ts>
[[gnu::noinline]] Entity create_through_write(World& world, [[maybe_unused]] Batch<Ts...> batch,
                                              Ts... values) {
  std::array<Write, sizeof...(Ts)> writes{Write{&batch.template of<Ts>(), untyped(values)}...};
  return create_with(world, writes);
}
// NOLINTEND(performance-unnecessary-value-param)

/// `store`, and then the hooks of a column that needs no batch.
template <PlainData T>
[[gnu::always_inline]] inline void store_and_tell(World& world, TypedColumn<T>& column,
                                                  Entity entity, T& value) {
  const std::size_t row = column.storage.indices().row_of(entity.index());
  T* stored = nullptr;
  if (row != SparseIntSet::npos) {
    stored = std::addressof(column.storage.value_at(row));
    *stored = std::move(value);
  } else {
    stored = std::addressof(RowAccess::append(column.storage, entity, std::move(value)));
    world.entities.masks().mark(entity.index(), column.id());
    if (Soloist* soloist = column.soloists().add) {
      soloist->perform(entity, stored);
      // Written from here, since reading back what has just been stored would stall.
      *stored = std::move(value);  // NOLINT(bugprone-use-after-move): moving it is copying it
      return finish_add(world, column, entity);
    }
  }
  if (Soloist* soloist = column.soloists().set) soloist->perform(entity, stored);
}

/// For a live entity. It moves from the values.
template <class... Ts>
[[gnu::always_inline]] inline void set(World& world, Batch<Ts...> batch, Entity entity,
                                       Ts&... values) {
  if constexpr (sizeof...(Ts) == 1 && (PlainData<Ts> && ...)) {
    if (!world.queue.deferring() && !(batch.template of<Ts>().needs_batch(), ...)) [[likely]]
      return detail::store_and_tell(world, batch.template of<Ts>()..., entity, values...);
  } else if (batch.is_plain(world)) [[likely]] {
    (detail::store(world, batch.template of<Ts>(), entity, values), ...);
    return;
  }
  detail::set_through_write(world, batch, entity, std::move(values)...);
}

/// Takes back entities whose creation failed, before any hook has heard of them.
void abandon(World& world, std::span<const Entity> entities) noexcept;

template <class... Ts>
Entity create(World& world, Ts&... values) {
  const Batch<Ts...> batch = batch_for<Ts...>(world);
  if (!batch.is_plain(world)) [[unlikely]] {
    return detail::create_through_write(world, batch, std::move(values)...);
  }
  const Entity entity = world.entities.create();
  Undo undo([&world, entity] {
    const Entity failed = entity;
    abandon(world, {&failed, 1});
  });
  (detail::store(world, batch.template of<Ts>(), entity, values), ...);
  undo.dismiss();
  return entity;
}

/// Notes that the entities may now be in the column.
void mark_all(World& world, const Column& column, std::span<const Entity> entities) noexcept;

/// `create_many`, with hooks, now or through the queue.
std::vector<Entity> create_many_with(World& world, std::size_t count, std::span<Write> writes);

template <class... Ts>
std::vector<Entity> create_many(World& world, std::size_t count, Ts&... values) {
  const Batch<Ts...> batch = batch_for<Ts...>(world);
  if (!batch.is_plain(world)) {
    std::array<Write, sizeof...(Ts)> writes{Write{&batch.template of<Ts>(), untyped(values)}...};
    return create_many_with(world, count, writes);
  }
  std::vector<Entity> entities = world.entities.create_many(
      count, (mask_of(batch.template of<Ts>().id()) | ... | TypeMask{0}));
  Undo undo([&] { abandon(world, entities); });
  (batch.template of<Ts>().fill_ascending(entities, std::move(values)), ...);
  undo.dismiss();
  return entities;
}

/// Builds a value that cannot be moved where it will stay, with hooks.
template <class T, class... Args>
void emplace_now(World& world, TypedColumn<T>& column, Entity entity, Args&&... args) {
  using Arguments = std::tuple<Args&&...>;
  Arguments arguments(std::forward<Args>(args)...);
  const auto commit = [](const Write& write, Entity owner) {
    std::apply(
        [&](auto&&... given) {
          static_cast<TypedColumn<T>*>(write.column)
              ->emplace(owner, std::forward<decltype(given)>(given)...);
        },
        std::move(*static_cast<Arguments*>(write.arguments)));
  };
  const Write write{.column = &column, .commit = commit, .arguments = &arguments};
  write_now(world, entity, {&write, 1});
}

template <class T, class... Args>
void emplace(World& world, TypedColumn<T>& column, Entity entity, Args&&... args) {
  if (!world.queue.deferring() && !column.watches_writes()) {
    column.emplace(entity, std::forward<Args>(args)...);
    world.entities.masks().mark(entity.index(), column.id());
  } else if constexpr (Movable<T>) {
    set_through_write<T>(world, Batch<T>{{&column}}, entity, T(std::forward<Args>(args)...));
  } else if (!world.queue.deferring()) {
    Deferral deferral(world.queue);
    detail::emplace_now(world, column, entity, std::forward<Args>(args)...);
    deferral.close();
  } else if constexpr ((std::constructible_from<std::decay_t<Args>, Args> && ...) &&
                       std::constructible_from<T, std::decay_t<Args>...>) {
    world.queue.announce(entity, column);
    world.queue.push(entity, column.name(),
                     [&column, entity, ... kept = std::forward<Args>(args)](World& later) mutable {
                       detail::emplace_now(later, column, entity, std::move(kept)...);
                     });
  } else {
    raise(ErrorCode::busy, {"cannot queue an emplace of ", column.name(), " for entity ",
                            to_string(entity), ": its arguments cannot be kept; pass std::ref"});
  }
}

template <class... Ts>
void add(World& world, Entity entity) {
  const Batch<Ts...> batch = batch_for<Ts...>(world);
  if (batch.is_plain(world)) [[likely]] {
    const auto add_one = [&](auto& column) {
      if (visible_row(world, column, entity.index()) != SparseIntSet::npos) return;
      column.emplace(entity);
      world.entities.masks().mark(entity.index(), column.id());
    };
    (add_one(batch.template of<Ts>()), ...);
  } else {
    std::array<Write, sizeof...(Ts)> writes{Write{&batch.template of<Ts>()}...};
    write(world, entity, writes);
  }
}

/// A column is null if its type is not registered.
template <class... Ts>
bool remove_typed(World& world, Entity entity, TypedColumn<Ts>*... columns) {
  if (!world.entities.alive(entity)) return false;
  if (world.queue.deferring() || ((columns && columns->watches_removal()) || ...)) [[unlikely]] {
    if constexpr (sizeof...(Ts) == 1 && (PlainData<Ts> && ...)) {
      Soloist* soloist = world.queue.deferring() ? nullptr : (columns, ...)->soloists().remove;
      if (soloist != nullptr) {
        void* value = (columns, ...)->storage.try_get(entity);
        if (value != nullptr) soloist->perform(entity, value);
        return value != nullptr;
      }
    }
    const std::array<ComponentColumn*, sizeof...(Ts)> untyped_columns{columns...};
    return remove(world, entity, untyped_columns);
  }
  bool removed = false;
  ((removed |= columns && columns->storage.remove(entity)), ...);
  ((columns ? columns->note_departure(entity.index()) : void()), ...);
  return removed;
}

template <class T, class Fn>
void edit(TypedColumn<T>& column, Entity entity, Fn& fn) {
  if constexpr (Pooled<T>) {
    column.storage.modify(entity, fn);
  } else if constexpr (Writable<T>) {
    fn(column.storage[entity]);
  } else {
    T value(column.storage[entity]);
    fn(value);
    column.storage.set(entity, std::move(value));
  }
}

template <class T, class Fn>
void modify(World& world, TypedColumn<T>& column, Entity entity, Fn& fn) {
  if (!world.queue.deferring() || acts_at_once(world, column, entity)) {
    return modify_now(world, column, entity, [&] { detail::edit(column, entity, fn); });
  }
  check_may_own(world, column, entity);
  world.queue.announce(entity, column);
  queue_edit(world, column, entity, [&column, entity, kept = std::move(fn)](World& later) mutable {
    modify_now(later, column, entity, [&] { detail::edit(column, entity, kept); });
  });
}

}  // namespace tarn::detail
