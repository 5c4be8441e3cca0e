#pragma once

#include <cstdint>
#include <span>

#include <tarn/core/undo.hpp>
#include <tarn/state/component_column.hpp>

namespace tarn::detail {

/// What `PoolStore` does, for any pooled column. It speaks in pool indices and runs no hooks.
class PoolEditor {
 public:
  explicit PoolEditor(ComponentColumn& column) noexcept
      : column_(&column), table_(column.pools()), ops_(column.pool_ops) {}

  [[nodiscard]] void* value(std::uint32_t pool) const {
    return column_->pool_value(table_->id_of(pool));
  }
  [[nodiscard]] auto dropper() const noexcept {
    return [this](std::uint32_t pool) { ops_->drop(*column_, pool); };
  }
  void drop_if_unused(std::uint32_t pool) const noexcept {
    dropper()(table_->drop_if_unused(pool));
  }

  /// The pool of an entity that may edit it in place, or `no_pool`.
  [[nodiscard]] std::uint32_t private_pool(Entity entity) const noexcept {
    const std::size_t row = table_->indices().row_of(entity.index());
    if (row == SparseIntSet::npos || ops_->interns_on_write) return no_pool;
    const std::uint32_t pool = table_->pool_of()[row];
    return table_->is_private(pool) ? pool : no_pool;
  }

  /// The interned pool equal to `wanted`, or `no_pool`.
  [[nodiscard]] std::uint32_t find(const void* wanted, std::uint32_t hash) const {
    return table_->interned().find(
        hash, [&](std::uint32_t pool) { return ops_->same(*column_, value(pool), wanted); });
  }

  // These may move from `wanted`, and give a pool that has no users yet.

  [[nodiscard]] std::uint32_t find_or_open(void* wanted) const {
    const std::uint32_t hash = ops_->hash(*column_, wanted);
    std::uint32_t pool = find(wanted, hash);
    if (pool != no_pool) return pool;
    table_->prepare_to_intern();
    pool = ops_->open(*column_, wanted);
    table_->intern(pool, hash);
    return pool;
  }
  /// Where a plain write goes.
  [[nodiscard]] std::uint32_t pool_for(void* wanted) const {
    return ops_->interns_on_write ? find_or_open(wanted) : ops_->open(*column_, wanted);
  }

  /// The pool goes if it is still unused after this.
  void join(Entity entity, std::uint32_t pool) const {
    Undo undo([&] { drop_if_unused(pool); });
    dropper()(table_->join(entity.index(), pool));
    undo.dismiss();
  }
  void join(std::span<const Entity> entities, std::uint32_t pool) const {
    const Undo settle([&] { drop_if_unused(pool); });
    table_->join(entities, pool, dropper());
  }

  /// Moves `wanted` over the value of a pool.
  void assign(std::uint32_t pool, void* wanted) const {
    table_->mark_edited(pool);
    ops_->assign(*column_, pool, wanted);
  }

 private:
  ComponentColumn* column_;
  PoolTable* table_;
  const PoolOps* ops_;
};

}  // namespace tarn::detail
