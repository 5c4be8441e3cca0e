#pragma once

#include <cstddef>
#include <optional>
#include <type_traits>

#include <tarn/core/entity.hpp>
#include <tarn/core/error.hpp>
#include <tarn/core/platform.h>
#include <tarn/fwd.hpp>
#include <tarn/ledger/key_look_ups.hpp>
#include <tarn/ledger/pooled_writes.hpp>
#include <tarn/ledger/reads.hpp>

namespace tarn {

/// Reads the storage of `T` in a Ledger, with generations checked. It sees only what entities have
/// of their own, not what they inherit. Look-ups of one entity see changes that wait; rows, sizes
/// and ranges do not. It is good for as long as the ledger.
template <class T>
class TARN_DETAIL_HANDLE StorageRef<const T> {
 public:
  using value_type = T;

  explicit StorageRef(const detail::World& world)
      : world_(&world), column_(detail::find_component<T>(world)) {}

  /// The storage itself, which knows indices only. It is empty until `T` is first used.
  [[nodiscard]] const storage_for_t<T>& raw() const {
    if (const auto* registered = column()) return registered->storage;
    if constexpr (std::is_default_constructible_v<storage_for_t<T>>) {
      static const storage_for_t<T> nothing{};
      return nothing;
    } else {
      detail::raise_needs_arguments(detail::type_name<T>);
    }
  }

  [[nodiscard]] RowOrder row_order() const noexcept {
    return column() != nullptr ? column()->row_order : RowOrder::aligned;
  }
  [[nodiscard]] std::size_t size() const { return raw().size(); }
  [[nodiscard]] bool empty() const { return raw().empty(); }
  [[nodiscard]] const SparseIntSet& indices() const { return raw().indices(); }
  [[nodiscard]] MemoryUsage memory_usage() const { return raw().memory_usage(); }

  [[nodiscard]] bool contains(Entity entity) const { return try_get(entity) != nullptr; }
  [[nodiscard]] const T& get(Entity entity) const {
    return detail::get<const T, false>(*world_, column(), entity);
  }
  [[nodiscard]] const T* try_get(Entity entity) const {
    return detail::try_get<const T, false>(*world_, column(), entity);
  }
  const T& operator[](Entity entity) const { return get(entity); }
  const T& operator[](std::size_t row) const { return value_at(row); }
  /// The entity must be alive and have a value. Only the build option `checks` tests that.
  [[nodiscard]] const T& get_unchecked(Entity entity) const {
    return detail::checked_subscripts || waits() ? get(entity) : raw()[entity];
  }

  /// The entity that has this `UniqueKey`, or null.
  [[nodiscard]] Entity find(const key_of_t<T>& key) const {
    return detail::find_by_key<T>(*world_, column(), key);
  }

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
    return waits() ? detail::resolve(*world_, *column(), entity) : raw().pool(living(entity));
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
    const std::size_t stored = raw().pool_size(id);
    return waits() ? detail::pool_size(*world_, *column(), id.index()) : stored;
  }
  [[nodiscard]] const T& pool_value(PoolId id) const
    requires Pooled<T>
  {
    const void* waiting =
        waits() && has_pool(id) ? detail::pool_value(*world_, *column(), id.index()) : nullptr;
    return waiting != nullptr ? *static_cast<const T*>(waiting) : raw().pool_value(id);
  }
  [[nodiscard]] std::optional<PoolId> find_pool(const T& value) const
    requires Pooled<T>
  {
    if constexpr (detail::Comparable<T>) {
      if (waits())
        return detail::find_pool(*world_, *column(), std::addressof(value), detail::comparer_of<T>);
    }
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
  [[nodiscard]] detail::TypedColumn<T>* column() const noexcept {
    return column_ != nullptr ? column_ : detail::find_column<T>(*world_);
  }
  [[nodiscard]] bool waits() const noexcept { return column() != nullptr && column()->waits(); }
  [[nodiscard]] std::size_t existing(std::size_t row) const {
    if (row >= size()) detail::raise_no_row(row, size(), detail::type_name<T>);
    return row;
  }

  const detail::World* world_;
  detail::TypedColumn<T>* column_;  // null if `T` was not registered when this was made
};

}  // namespace tarn
