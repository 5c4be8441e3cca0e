#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <tarn/core/entity.hpp>
#include <tarn/state/column.hpp>
#include <tarn/state/hidden_rows.hpp>
#include <tarn/state/value_ops.hpp>
#include <tarn/storage/pool_editor.hpp>
#include <tarn/storage/slab.hpp>

namespace tarn::detail {

/// How to compare the keys of values, for a type that has a hashed key and is not pooled.
struct KeyOps {
  std::size_t (*hash)(const void* value);
  bool (*same)(const void* a, const void* b);
  /// The stored holder of that value's key, or null. It is null itself unless the key is unique.
  Entity (*holder)(const ComponentColumn& column, const void* value);
};

/// A column that holds at most one value per entity. Nothing here runs hooks or checks handles.
class ComponentColumn : public Column {
 public:
  ~ComponentColumn() override;

  [[nodiscard]] const ValueOps& ops() const noexcept { return *ops_; }
  /// Null unless the type is pooled.
  [[nodiscard]] PoolTable* pools() const noexcept { return pool_editor_.table(); }
  [[nodiscard]] const PoolEditor& pool_editor() const noexcept { return pool_editor_; }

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

  /// Moves `value` in, or without one stores a default value. Returns the stored one.
  void* store(Entity entity, void* value) {
    return store_at(entity, indices().row_of(entity.index()), value);
  }
  /// The same, given the entity's row, which is `npos` if it has none.
  virtual void* store_at(Entity entity, std::size_t row, void* value) = 0;
  /// The same for a value in one of the `cells`, which it takes unless it throws.
  virtual void* adopt(Entity /*entity*/, void* /*cell*/) { return nullptr; }
  /// Gives each of `entities`, which have none, the value in `row`: a copy, or if pooled a share.
  virtual void spread(std::span<const Entity> entities, std::size_t row) = 0;

  // For the member hooks; null if the type has none.
  void (*on_create)(const ComponentColumn& column, void* value, Entity entity) = nullptr;
  void (*on_destroy)(const ComponentColumn& column, void* value) = nullptr;
  /// It is the tag `Prefab`, which passes to an entity's descendants.
  bool marks_prefabs = false;

  /// The types that an add of this one adds first.
  [[nodiscard]] std::span<ComponentColumn* const> requirements() const noexcept {
    return requirements_;
  }
  void require(ComponentColumn& required);
  /// Forgets the rules that name this type, on either side.
  void forget_requirements() noexcept;

  /// The rows that are disabled.
  [[nodiscard]] const HiddenRows& hidden() const noexcept { return hidden_; }
  void edit_hidden(FunctionRef<void(HiddenRows&)> edit);

  /// Room for the old rows while a storage is refilled, kept so that a ring of checkpoints does not
  /// allocate.
  struct Aside {
    explicit Aside(Memory memory) noexcept : entities(memory), bytes(memory) {}

    FlatArray<Entity> entities;
    FlatArray<std::byte> bytes;
  };
  std::unique_ptr<Aside> aside;

  /// Where a storage that never moves its values builds them; null for any other.
  Slab* cells = nullptr;
  const KeyOps* keys = nullptr;
  [[nodiscard]] bool has_unique_key() const noexcept {
    return keys != nullptr && keys->holder != nullptr;
  }
  /// False if values can be replaced but not edited in place.
  bool writable = true;
  /// Its storage is the program's own, so any call may throw, and there must not be a second one.
  bool is_custom = false;
  /// One object stands for every row, so `value_at` takes any number.
  bool is_tag = false;

 protected:
  ComponentColumn(const ValueOps& ops, Memory memory) noexcept;

  PoolEditor pool_editor_;

 private:
  const ValueOps* ops_;
  std::vector<ComponentColumn*> requirements_;
  bool is_required_ = false;
  HiddenRows hidden_;
};

inline ComponentColumn* Column::as_component() noexcept {
  return kind_ == Kind::component ? static_cast<ComponentColumn*>(this) : nullptr;
}

inline const ComponentColumn* Column::as_component() const noexcept {
  return kind_ == Kind::component ? static_cast<const ComponentColumn*>(this) : nullptr;
}

}  // namespace tarn::detail
