// What `PoolStore` does, for code that does not know the type of the values.
#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include <tarn/core/entity.hpp>
#include <tarn/core/equality.hpp>
#include <tarn/core/function_ref.hpp>
#include <tarn/core/value_traits.hpp>
#include <tarn/storage/pool_store.hpp>
#include <tarn/storage/pool_table.hpp>

namespace tarn::detail {

/// Both are null if the values cannot be compared.
struct Comparer {
  std::uint32_t (*hash)(const void* store, const void* value) = nullptr;
  bool (*same)(const void* store, const void* a, const void* b) = nullptr;
};

template <class T>
inline constexpr Comparer comparer_of{
    [](const void*, const void* value) { return detail::hash_of(*static_cast<const T*>(value)); },
    [](const void*, const void* a, const void* b) {
      return detail::same_value(*static_cast<const T*>(a), *static_cast<const T*>(b));
    }};

/// How to reach the values of one kind of store, by pool index.
struct PoolOps {
  void* (*value)(void* store, std::uint32_t pool) noexcept = nullptr;
  /// These move from `value`: into a pool that has none, and over that of one that has.
  void (*fill)(void* store, std::uint32_t pool, void* value) = nullptr;
  void (*assign)(void* store, std::uint32_t pool, void* value) = nullptr;
  void (*drop)(void* store, std::uint32_t pool) noexcept = nullptr;
  void (*try_to_compact)(void* store) = nullptr;
  /// Null unless the type has a key.
  void (*touch)(void* store, std::uint32_t pool) noexcept = nullptr;
  Comparer comparer{};
  bool interns_on_write = false;
};

/// For a `PoolStore<T>`.
template <class T, bool interns_on_write>
inline constexpr PoolOps pool_ops = [] {
  using Store = PoolStore<T>;
  PoolOps ops{.interns_on_write = interns_on_write};
  ops.value = [](void* store, std::uint32_t pool) noexcept -> void* {
    return std::addressof((*static_cast<Store*>(store))[pool]);
  };
  ops.drop = [](void* store, std::uint32_t pool) noexcept {
    static_cast<Store*>(store)->drop(pool);
  };
  if constexpr (Movable<T>) {
    ops.fill = [](void* store, std::uint32_t pool, void* value) {
      static_cast<Store*>(store)->fill(pool, std::move(*static_cast<T*>(value)));
    };
    ops.try_to_compact = [](void* store) { static_cast<Store*>(store)->try_to_compact(); };
    ops.assign = [](void* store, std::uint32_t pool, void* value) {
      detail::move_over((*static_cast<Store*>(store))[pool], *static_cast<T*>(value));
    };
  }
  if constexpr (Indexed<T>) {
    ops.touch = [](void* store, std::uint32_t pool) noexcept {
      static_cast<Store*>(store)->keys.touch(pool);
    };
  }
  if constexpr (is_comparable<!interns_on_write, T>()) {
    ops.comparer = comparer_of<T>;
  }
  return ops;
}();

/// Speaks in pool indices, and checks nothing. Each `wanted` is a value that it may move from.
class PoolEditor {
 public:
  PoolEditor() noexcept = default;
  PoolEditor(PoolTable& table, void* store, const PoolOps& ops) noexcept
      : table_(&table), store_(store), ops_(&ops) {}

  /// Null in an editor of nothing.
  [[nodiscard]] PoolTable* table() const noexcept { return table_; }
  [[nodiscard]] const PoolOps& ops() const noexcept { return *ops_; }
  /// How a plain write interns, or null if it does not.
  [[nodiscard]] const Comparer* on_write() const noexcept {
    return ops_->interns_on_write ? &ops_->comparer : nullptr;
  }

  [[nodiscard]] void* value(std::uint32_t pool) const noexcept { return ops_->value(store_, pool); }
  /// `no_pool` if the entity has no row.
  [[nodiscard]] std::uint32_t pool_of(Entity entity) const noexcept {
    const std::size_t row = table_->indices().row_of(entity.index());
    return row != SparseIntSet::npos ? table_->pool_of()[row] : no_pool;
  }

  /// Destroys the value of a pool that the table has dropped, unless it is `no_pool`.
  void drop(std::uint32_t pool) const noexcept {
    if (pool != no_pool) ops_->drop(store_, pool);
  }
  [[nodiscard]] auto dropper() const noexcept {
    return [this](std::uint32_t pool) { drop(pool); };
  }
  void drop_if_unused(std::uint32_t pool) const noexcept { drop(table_->drop_if_unused(pool)); }

  /// Starts a pool with no users.
  std::uint32_t open(void* wanted) const;
  /// Gives a promised pool its value.
  void fulfil(std::uint32_t pool, void* wanted) const;
  void assign(std::uint32_t pool, void* wanted) const;
  /// Each change to the value of a pool is made by a `change` that this calls.
  void edit(std::uint32_t pool, FunctionRef<void()> change) const;

  /// Gives the value of any pool, promised ones too, or null to pass that pool over.
  using Values = FunctionRef<const void*(std::uint32_t)>;
  /// The interned pool equal to `value`. If there is none it interns `otherwise()`, which may give
  /// `no_pool`, and returns that.
  std::uint32_t intern(const void* value, const Comparer& comparer, Values values,
                       FunctionRef<std::uint32_t()> otherwise) const;
  /// The same among the pools that have their values.
  std::uint32_t intern(const void* value, FunctionRef<std::uint32_t()> otherwise) const;
  /// `PooledComponent::make_unique`.
  std::size_t merge() const;

  /// The pool goes if it is still unused after this.
  void join(Entity entity, std::uint32_t pool) const;
  void join(std::span<const Entity> entities, std::uint32_t pool) const;
  /// `PooledComponent::set`. Returns the stored value.
  void* set(Entity entity, void* wanted) const;

 private:
  PoolTable* table_ = nullptr;
  void* store_ = nullptr;
  const PoolOps* ops_ = nullptr;
};

}  // namespace tarn::detail
