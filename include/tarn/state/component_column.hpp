#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <tarn/core/entity.hpp>
#include <tarn/state/column.hpp>
#include <tarn/state/hidden_rows.hpp>
#include <tarn/state/value_ops.hpp>
#include <tarn/storage/pool_table.hpp>

namespace tarn::detail {

struct World;

/// What the pooled verbs by id need of a column besides its `PoolTable`. They take pool indices.
struct PoolOps {
  /// Starts a pool with no users, moving `value` in.
  std::uint32_t (*open)(ComponentColumn& column, void* value) = nullptr;
  /// Destroys the value of a pool that the table has dropped, unless it is `no_pool`.
  void (*drop)(ComponentColumn& column, std::uint32_t pool) noexcept = nullptr;
  /// Moves `value` over that of a pool.
  void (*assign)(ComponentColumn& column, std::uint32_t pool, void* value) = nullptr;
  /// These two are null if the values cannot be compared.
  std::uint32_t (*hash)(const ComponentColumn& column, const void* value) = nullptr;
  bool (*same)(const ComponentColumn& column, const void* a, const void* b) = nullptr;
  bool interns_on_write = false;
};

/// A column that holds at most one value per entity. Nothing here runs hooks or checks handles.
class ComponentColumn : public Column {
 public:
  ~ComponentColumn() override;

  [[nodiscard]] const ValueOps& ops() const noexcept { return *ops_; }
  /// Null unless the type is pooled.
  [[nodiscard]] PoolTable* pools() const noexcept { return pools_; }

  [[nodiscard]] virtual void* value_at(std::size_t row) const = 0;
  /// The entity must have one.
  [[nodiscard]] void* value_of(Entity entity) const {
    return value_at(indices().row_of(entity.index()));
  }

  /// The values, row by row, if they lie side by side. Otherwise null.
  [[nodiscard]] virtual const void* value_array() const noexcept { return nullptr; }
  /// Fills an empty column with copies of `values`, one for each of the distinct `ids`, if it can
  /// copy them as bytes. Returns whether it did. If it throws, the column is still empty.
  virtual bool assign_plain(std::span<const std::uint32_t> /*ids*/, const void* /*values*/) {
    return false;
  }

  /// The value of a pool; null unless the type is pooled.
  [[nodiscard]] virtual void* pool_value(PoolId id) const = 0;

  /// Moves `value` in, or without one stores a default value.
  virtual void store(Entity entity, void* value) = 0;
  /// Gives each of `entities`, which have none, the value in `row`: a copy, or if pooled a share.
  virtual void spread(std::span<const Entity> entities, std::size_t row) = 0;
  /// The type must be pooled.
  virtual void share(Entity entity, PoolId id) = 0;

  // For the member hooks; null if the type has none.
  void (*on_create)(const ComponentColumn& column, void* value, Entity entity) = nullptr;
  void (*on_destroy)(const ComponentColumn& column, void* value) = nullptr;
  /// What the Ledger itself does once an entity has gained this component.
  void (*after_add)(World& world, Entity entity) = nullptr;

  /// The types that an add of this one adds first.
  [[nodiscard]] std::span<ComponentColumn* const> requirements() const noexcept {
    return requirements_;
  }
  void require(ComponentColumn& required);
  /// Forgets the rules that name `dropped`, on either side.
  void forget_requirements_of(const Column& dropped) noexcept;

  /// The rows that are disabled.
  [[nodiscard]] const HiddenRows& hidden() const noexcept { return hidden_; }
  void edit_hidden(FunctionRef<void(HiddenRows&)> edit);

  /// Null unless the type is pooled.
  const PoolOps* pool_ops = nullptr;
  /// False if values can be replaced but not edited in place.
  bool writable = true;
  /// The number of the last queued command that names this type.
  std::uint64_t last_queued = 0;

 protected:
  ComponentColumn(const ValueOps& ops, Memory memory) noexcept;

  void set_pools(PoolTable& pools) noexcept { pools_ = &pools; }

 private:
  const ValueOps* ops_;
  PoolTable* pools_ = nullptr;
  std::vector<ComponentColumn*> requirements_;
  HiddenRows hidden_;
};

inline ComponentColumn* Column::as_component() noexcept {
  return kind_ == Kind::component ? static_cast<ComponentColumn*>(this) : nullptr;
}

inline const ComponentColumn* Column::as_component() const noexcept {
  return kind_ == Kind::component ? static_cast<const ComponentColumn*>(this) : nullptr;
}

}  // namespace tarn::detail
