#pragma once

#include <cstddef>
#include <memory>
#include <string_view>
#include <type_traits>

#include <tarn/core/entity.hpp>
#include <tarn/state/relation_column.hpp>
#include <tarn/state/typed_column.hpp>
#include <tarn/state/world.hpp>

namespace tarn::detail {

/// Says why the entity has no value to give. `column` is null if the type is not registered.
[[noreturn, gnu::cold]] void raise_unreadable(const World& world, const ComponentColumn* column,
                                              std::string_view type, Entity entity);

/// The entity's own value or, if it is only to be read, an inherited one. `column` may be null.
template <class T>
[[nodiscard]] Accessed<T>* try_get(const World& world, TypedColumn<std::remove_const_t<T>>* column,
                                   Entity entity) {
  if (column == nullptr || !world.entities.alive(entity)) [[unlikely]]
    return nullptr;
  // NOLINTNEXTLINE(misc-const-correctness): it changes for some types
  std::size_t row = column->storage.indices().row_of(entity.index());
  if (row == SparseIntSet::npos) [[unlikely]] {
    if constexpr (!Writable<T>) row = visible_row(world, *column, entity.index());
    if (row == SparseIntSet::npos) return nullptr;
  }
  Accessed<T>& value = column->storage.value_at(row);
  return std::addressof(value);
}

template <class T>
[[nodiscard]] Accessed<T>& get(const World& world, TypedColumn<std::remove_const_t<T>>* column,
                               Entity entity) {
  Accessed<T>* value = try_get<T>(world, column, entity);
  if (value == nullptr) raise_unreadable(world, column, type_name<std::remove_const_t<T>>, entity);
  return *value;
}

/// For a live entity.
[[nodiscard]] inline bool has(const World& world, const TypeKey& key, Entity entity) noexcept {
  const auto* column = static_cast<const ComponentColumn*>(world.types.find(key));
  return column != nullptr && visible_row(world, *column, entity.index()) != SparseIntSet::npos;
}

}  // namespace tarn::detail
