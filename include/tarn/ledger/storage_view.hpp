#pragma once

#include <cstddef>
#include <optional>
#include <type_traits>

#include <tarn/core/entity.hpp>
#include <tarn/core/error.hpp>
#include <tarn/core/handle.hpp>
#include <tarn/fwd.hpp>
#include <tarn/state/typed_column.hpp>
#include <tarn/state/world.hpp>

namespace tarn {

/// Reads the storage of `T` in a Ledger, with generations checked. It sees only what entities have
/// of their own, not what they inherit. It is good for as long as the ledger.
template <class T>
class TARN_DETAIL_HANDLE StorageRef<const T> {
 public:
  using value_type = T;

  explicit StorageRef(const detail::World& world) noexcept
      : world_(&world), column_(detail::find_column<T>(world)) {}

  /// The storage itself, which knows indices only. It is empty until `T` is first used.
  [[nodiscard]] const storage_for_t<T>& raw() const {
    return column_ != nullptr ? column_->storage : raw_once_registered();
  }

  [[nodiscard]] RowOrder row_order() const noexcept { return column_->row_order; }
  [[nodiscard]] std::size_t size() const { return raw().size(); }
  [[nodiscard]] bool empty() const { return raw().empty(); }
  [[nodiscard]] const SparseIntSet& indices() const { return raw().indices(); }
  [[nodiscard]] std::size_t memory_usage() const { return raw().memory_usage(); }

  [[nodiscard]] bool contains(Entity entity) const {
    return world_->entities.alive(entity) && raw().contains(entity);
  }
  [[nodiscard]] const T& get(Entity entity) const { return raw().get(living(entity)); }
  [[nodiscard]] const T* try_get(Entity entity) const {
    return world_->entities.alive(entity) ? raw().try_get(entity) : nullptr;
  }
  const T& operator[](Entity entity) const { return raw()[trusted(entity)]; }
  const T& operator[](std::size_t row) const { return raw()[row]; }

  [[nodiscard]] const T& value_at(std::size_t row) const { return raw().value_at(existing(row)); }
  [[nodiscard]] Entity entity_at(std::size_t row) const {
    return world_->entities.at(indices()[existing(row)]);
  }
  [[nodiscard]] auto begin() const { return raw().begin(); }
  [[nodiscard]] auto end() const { return raw().end(); }
  [[nodiscard]] auto data() const
    requires requires(const storage_for_t<T>& storage) { storage.data(); }
  {
    return raw().data();
  }

  // The look-ups of a `PooledComponent`.

  [[nodiscard]] PoolId pool(Entity entity) const
    requires Pooled<T>
  {
    return raw().pool(living(entity));
  }
  [[nodiscard]] PoolId pool(std::size_t row) const
    requires Pooled<T>
  {
    return raw().pool(row);
  }
  [[nodiscard]] bool has_pool(PoolId id) const
    requires Pooled<T>
  {
    return raw().has_pool(id);
  }
  [[nodiscard]] bool pinned(PoolId id) const
    requires Pooled<T>
  {
    return raw().pinned(id);
  }
  [[nodiscard]] std::size_t pool_count() const
    requires Pooled<T>
  {
    return raw().pool_count();
  }
  [[nodiscard]] std::size_t pool_size(PoolId id) const
    requires Pooled<T>
  {
    return raw().pool_size(id);
  }
  [[nodiscard]] const T& pool_value(PoolId id) const
    requires Pooled<T>
  {
    return raw().pool_value(id);
  }
  [[nodiscard]] std::optional<PoolId> find_pool(const T& value) const
    requires Pooled<T>
  {
    return raw().find_pool(value);
  }
  [[nodiscard]] PoolRange<T> pools() const
    requires Pooled<T>
  {
    return raw().pools();
  }

 protected:
  [[nodiscard]] Entity living(Entity entity) const {
    world_->entities.check_alive(entity, detail::type_name<T>);
    return entity;
  }
  [[nodiscard]] Entity trusted(Entity entity) const {
    return detail::checked_subscripts ? living(entity) : entity;
  }
  [[nodiscard]] std::size_t existing(std::size_t row) const {
    if (row >= size()) detail::raise_no_row(row, size(), detail::type_name<T>);
    return row;
  }

  const detail::World* world_;
  detail::TypedColumn<T>* column_;  // null if `T` was not registered when this was made

 private:
  [[nodiscard, gnu::noinline]] const storage_for_t<T>& raw_once_registered() const {
    if (const auto* column = detail::find_column<T>(*world_)) return column->storage;
    if constexpr (std::is_default_constructible_v<storage_for_t<T>>) {
      static const storage_for_t<T> nothing{};
      return nothing;
    } else {
      detail::raise_needs_arguments(detail::type_name<T>);
    }
  }
};

}  // namespace tarn
