// The typed verbs. Each stores directly when nothing is deferred and nothing watches the type, and
// otherwise hands its values to `write`.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <new>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <tarn/core/platform.h>
#include <tarn/core/undo.hpp>
#include <tarn/ledger/removal.hpp>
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
  [[nodiscard]] TypeMask mask() const noexcept {
    return (mask_of(of<Ts>().id()) | ... | TypeMask{0});
  }
};

template <class... Ts>
[[nodiscard]] auto batch_for([[maybe_unused]] World& world) {
  return Batch<Ts...>{{&column_for<Ts>(world)}...};
}

/// Runs `change`, which may give the entity a row.
[[TARN_ALWAYS_INLINE]] inline void change_row(auto& column, Entity entity, const auto& change) {
  const std::size_t rows = column.storage.indices().size();
  change();
  if (column.storage.indices().size() != rows) column.note_arrival(entity.index());
}

/// `row` is the entity's, or `npos`.
template <class T>
[[TARN_ALWAYS_INLINE]] inline void store(TypedColumn<T>& column, Entity entity, std::size_t row,
                                         T& value) {
  if (row == SparseIntSet::npos) {
    column.append(entity, value);
    column.note_arrival(entity.index());
  } else if constexpr (std::same_as<storage_for_t<T>, Component<T>>) {
    move_over(column.storage.value_at(row), value);
  } else {
    column.storage.set(entity, std::move(value));
  }
}

/// As a batch does, it makes the new rows first, and takes them back if anything throws.
/// `write` gets each column with its place in the batch.
template <class... Ts>
void store_all(const Batch<Ts...>& batch, Entity entity, const auto& write) {
  const std::array<Column*, sizeof...(Ts)> fresh{
      (batch.template of<Ts>().storage.contains(entity) ? nullptr : &batch.template of<Ts>())...};
  Undo undo([&] { take_back(entity, fresh); });
  for (const bool new_rows : {true, false}) {
    [[maybe_unused]] std::size_t at = 0;
    (((fresh[at] != nullptr) == new_rows ? write(batch.template of<Ts>(), at++) : void(++at)), ...);
  }
  undo.dismiss();
}

// NOLINTBEGIN(performance-unnecessary-value-param): `write` moves from them
/// By value and out of line, so that the direct path can keep the values in registers.
template <class... Ts>
[[TARN_NOINLINE]] void set_through_write(World& world, Batch<Ts...> batch, Entity entity,
                                         Ts... values) {
  std::array<Write, sizeof...(Ts)> writes{Write{&batch.template of<Ts>(), untyped(values)}...};
  write(world, entity, writes);
}

template <class... Ts>
[[TARN_NOINLINE]] Entity create_through_write(World& world, [[maybe_unused]] Batch<Ts...> batch,
                                              Ts... values) {
  std::array<Write, sizeof...(Ts)> writes{Write{&batch.template of<Ts>(), untyped(values)}...};
  return create_with(world, writes);
}
// NOLINTEND(performance-unnecessary-value-param)

/// For a live entity. It moves from the values.
template <class T>
[[TARN_ALWAYS_INLINE]] inline void set(World& world, Batch<T> batch, Entity entity, T& value) {
  const std::size_t row = batch.column->storage.indices().row_of(entity.index());
  if (batch.is_plain(world)) [[likely]]
    return detail::store(*batch.column, entity, row, value);
  T own(std::move(value));  // so that the direct path can keep `value` in registers
  write(world, *batch.column, entity, untyped(own), row);
}

template <class... Ts>
  requires(sizeof...(Ts) != 1)
void set(World& world, Batch<Ts...> batch, Entity entity, Ts&... values) {
  constexpr bool may_be_refused = ((KeysOf<Ts>::kind == KeyKind::unique) || ...);
  if (may_be_refused || !batch.is_plain(world)) [[unlikely]]
    return detail::set_through_write(world, batch, entity, std::move(values)...);
  const std::array<void*, sizeof...(Ts)> addresses{untyped(values)...};
  detail::store_all(batch, entity, [&]<class T>(TypedColumn<T>& column, std::size_t at) {
    detail::store(column, entity, column.storage.indices().row_of(entity.index()),
                  *static_cast<T*>(addresses[at]));
  });
}

template <class... Ts>
Entity create(World& world, Ts&... values) {
  const Batch<Ts...> batch = batch_for<Ts...>(world);
  if (!batch.is_plain(world)) [[unlikely]] {
    return detail::create_through_write(world, batch, std::move(values)...);
  }
  const Entity entity = world.entities.create(batch.mask());
  Undo undo([&world, entity] {
    const Entity failed = entity;
    abandon(world, {&failed, 1});
  });
  [[maybe_unused]] const bool is_marked = !world.entities.masks().is_shared(entity.index());
  ((batch.template of<Ts>().append(entity, values),
    is_marked ? void() : batch.template of<Ts>().note_arrival(entity.index())),
   ...);
  undo.dismiss();
  return entity;
}

template <class... Ts>
std::vector<Entity> create_many(World& world, std::size_t count, Ts&... values) {
  const Batch<Ts...> batch = batch_for<Ts...>(world);
  if (!batch.is_plain(world)) {
    std::array<Write, sizeof...(Ts)> writes{Write{&batch.template of<Ts>(), untyped(values)}...};
    return create_many_with(world, count, writes);
  }
  std::vector<Entity> entities = world.entities.create_many(count, batch.mask());
  Undo undo([&] { abandon(world, entities); });
  (batch.template of<Ts>().fill_ascending(entities, std::move(values)), ...);
  undo.dismiss();
  return entities;
}

/// A value that cannot be moved is built where it will stay.
template <class T, class... Args>
void emplace_immovable(World& world, TypedColumn<T>& column, Entity entity, When when,
                       Args&&... args) {
  const auto construct = [&](void* at) {
    if (at == nullptr) return column.emplace(entity, std::forward<Args>(args)...);
    ::new (at) T(std::forward<Args>(args)...);
  };
  const FunctionRef<void(void*)> build = construct;
  Write one{.column = &column, .build = &build};
  write(world, entity, {&one, 1}, when);
}

template <class T, class... Args>
void emplace(World& world, TypedColumn<T>& column, Entity entity, Args&&... args) {
  if (!world.queue.deferring() && !column.watches_writes()) {
    return change_row(column, entity, [&] { column.emplace(entity, std::forward<Args>(args)...); });
  }
  if constexpr (Movable<T>) {
    T value = T(std::forward<Args>(args)...);
    write(world, column, entity, untyped(value));
  } else {
    now_or_later(world.queue, column.name(), [&](When when) {
      if (when == When::now || TypedColumn<T>::is_stable) {
        detail::emplace_immovable(world, column, entity, when, std::forward<Args>(args)...);
      } else if constexpr ((std::constructible_from<std::decay_t<Args>, Args> && ...) &&
                           std::constructible_from<T, std::decay_t<Args>...>) {
        // Only a custom storage can build it, and so only in its turn.
        world.queue.push(
            entity, 1,
            [&column, entity, ... kept = std::forward<Args>(args)](World& later) mutable {
              detail::emplace_immovable(later, column, entity, When::now, std::move(kept)...);
            });
        world.queue.involve(column);
        world.queue.note(about(Topic::write, column, entity));
      } else {
        raise(ErrorCode::busy,
              {"cannot queue an emplace of ", column.name(), " for entity ", to_string(entity),
               ": its arguments cannot be kept; pass std::ref"});
      }
    });
  }
}

template <class... Ts>
void add(World& world, Batch<Ts...> batch, Entity entity) {
  if (!batch.is_plain(world)) [[unlikely]] {
    std::array<Write, sizeof...(Ts)> writes{
        Write{&batch.template of<Ts>(), nullptr, Write::Kind::add}...};
    return write(world, entity, writes);
  }
  const auto add_one = [&](auto& column, std::size_t /*at*/) {
    if (column.contains(entity) || (column.policy().inheritance == Inherit::shared &&
                                    visible_value(world, column, entity, View::stored) != nullptr))
      return;
    detail::change_row(column, entity, [&] { column.emplace(entity); });
  };
  sizeof...(Ts) == 1 ? (add_one(batch.template of<Ts>(), 0), ...)
                     : detail::store_all(batch, entity, add_one);
}

/// A column is null if its type is not registered.
template <class... Ts>
bool remove_typed(World& world, Entity entity, TypedColumn<Ts>*... columns) {
  if (!world.entities.alive(entity)) return false;
  if (world.queue.deferring() || ((columns && columns->watches_removal()) || ...)) [[unlikely]] {
    const std::array<Column*, sizeof...(Ts)> untyped_columns{columns...};
    return remove(world, entity, untyped_columns);
  }
  if constexpr (sizeof...(Ts) > 1 || !(is_builtin_storage<storage_for_t<Ts>> && ...)) {
    ((columns ? columns->prepare_to_erase(entity) : void()), ...);
  }
  bool removed = false;
  ((removed |= columns && columns->storage.remove(entity)), ...);
  ((columns ? columns->note_departure(entity.index()) : void()), ...);
  return removed;
}

/// `fn`, for a verb that takes an `Edit`.
template <class T, class Fn>
[[nodiscard]] auto editing(Fn& fn) noexcept {
  return [&fn](void* value) { fn(*static_cast<T*>(value)); };
}

}  // namespace tarn::detail
