// Look-ups of one entity. Each reads the storage unless its column `waits`, and then the notes too.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

#include <tarn/core/entity.hpp>
#include <tarn/core/platform.h>
#include <tarn/state/relation_column.hpp>
#include <tarn/state/typed_column.hpp>
#include <tarn/state/world.hpp>

namespace tarn::detail {

/// How much of the queue a question takes in.
enum class View : std::uint8_t {
  stored,    ///< none: what loops see
  readable,  ///< its adds and writes: what look-ups see
  final,     ///< its removals too: what will be stored once it is applied
};

/// The state that a change starts from.
[[nodiscard]] constexpr View view_of(When when) noexcept {
  return when == When::now ? View::stored : View::final;
}

/// These two take a live entity, and give null if it has none. The second sees an inherited value.
[[nodiscard, TARN_PURE]] void* own_value(const World& world, const ComponentColumn& column,
                                         Entity entity, View view = View::readable) noexcept;
[[nodiscard, TARN_PURE]] void* visible_value(const World& world, const ComponentColumn& column,
                                             Entity entity, View view = View::readable) noexcept;
/// That value, after the entity or base that has it.
[[nodiscard]] std::pair<Entity, void*> find_holder(const World& world,
                                                   const ComponentColumn& column, Entity entity,
                                                   View view = View::readable) noexcept;

/// Whether it is due to be destroyed, by itself or in a cascade, or is being destroyed.
[[nodiscard]] bool is_doomed(const World& world, Entity entity) noexcept;

template <class BuiltinTag>
[[nodiscard]] bool has_tag(const World& world, Entity entity, View view) noexcept {
  const ComponentColumn* column = find_column<BuiltinTag>(world);
  return column != nullptr && own_value(world, *column, entity, view) != nullptr;
}

/// Empty if it has none, or is not alive.
[[nodiscard]] std::string_view name_of(const World& world, Entity entity) noexcept;
/// For people: its handle, and then any name in quotes.
[[nodiscard]] std::string label_of(const World& world, Entity entity);

/// Says why the entity has no value to give. `column` is null if the type is not registered.
[[noreturn, TARN_COLD]] void raise_unreadable(const World& world, const ComponentColumn* column,
                                              std::string_view type, Entity entity);
/// `own_value`, which throws that if there is none.
void* owned_value(const World& world, const ComponentColumn& column, Entity entity);

/// The entity's own value or, if it `inherits`, its base's. `column` may be null.
template <class T, bool inherits = !Writable<T>>
[[nodiscard]] Accessed<T>* try_get(const World& world, TypedColumn<std::remove_const_t<T>>* column,
                                   Entity entity) {
  if (column == nullptr || !world.entities.alive(entity)) [[unlikely]]
    return nullptr;
  const std::size_t row = column->storage.indices().row_of(entity.index());
  if (row != SparseIntSet::npos && !column->waits()) [[likely]] {
    Accessed<T>& value = column->storage.value_at(row);
    return std::addressof(value);
  }
  if (inherits && column->policy().inheritance == Inherit::shared) {
    return static_cast<Accessed<T>*>(visible_value(world, *column, entity));
  }
  return column->waits() ? static_cast<Accessed<T>*>(own_value(world, *column, entity)) : nullptr;
}

template <class T, bool inherits = !Writable<T>>
[[nodiscard]] Accessed<T>& get(const World& world, TypedColumn<std::remove_const_t<T>>* column,
                               Entity entity) {
  Accessed<T>* value = try_get<T, inherits>(world, column, entity);
  if (value == nullptr) raise_unreadable(world, column, type_name<std::remove_const_t<T>>, entity);
  return *value;
}

/// For a live entity. It names no storage, so a test for a type instantiates none.
template <class T>
[[nodiscard]] bool has(const World& world, Entity entity) {
  const auto* column = static_cast<const ComponentColumn*>(world.types.find(type_key<T>));
  if (column == nullptr) [[unlikely]]
    return refuse_relation(world, type_name<T>, relation_key<T>), false;
  if (column->contains(entity)) return true;
  return (column->waits() || column->policy().inheritance == Inherit::shared) &&
         visible_value(world, *column, entity) != nullptr;
}

}  // namespace tarn::detail
