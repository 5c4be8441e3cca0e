// Pooled components whose type exists only at run time.
//
// Who is in which pool is the `PoolTable`'s business, as for a C++ type. Each pool's value has a
// cell in a slab, so compacting renumbers pointers and runs none of the user's functions.
#include <vector>

#include <tarn/core/error.hpp>
#include <tarn/core/first_error.hpp>
#include <tarn/core/undo.hpp>
#include <tarn/state/component_column.hpp>
#include <tarn/storage/slab.hpp>

#include "cells.hpp"
#include "runtime_columns.hpp"
#include "type_graph.hpp"

namespace tarn::detail {
namespace {

/// A `PoolTable`, and the value of each pool in a cell that never moves.
class RuntimePools {
 public:
  RuntimePools(SharedSpec shared, Memory memory) noexcept
      : spec(std::move(shared)),
        table(spec->name, memory),
        cells_(internals(type()).ops.size, type().alignment(), memory),
        values_(memory) {}
  RuntimePools(const RuntimePools&) = delete;
  RuntimePools& operator=(const RuntimePools&) = delete;
  ~RuntimePools() { reset(); }

  [[nodiscard]] const Type& type() const noexcept { return *spec->type; }
  [[nodiscard]] void* operator[](std::uint32_t pool) const noexcept { return values_[pool]; }
  [[nodiscard]] Holders holders() const noexcept {
    return {.indices = &table.indices(), .pools = &table};
  }

  void move_in(std::uint32_t pool, void* value) {
    fill(pool, [&](void* cell) { type().move(cell, value); });
  }

  void drop(std::uint32_t pool) noexcept {
    if (pool == no_pool || values_[pool] == nullptr) return;
    type().destroy(values_[pool]);
    cells_.release(std::exchange(values_[pool], nullptr));
  }

  void reset() noexcept {
    for (std::uint32_t pool = 0; pool < values_.size(); ++pool) drop(pool);
    values_.clear();
    table.reset();
  }

  /// If it throws, nothing is left.
  void copy_from(const RuntimePools& other) {
    for (std::uint32_t pool = 0; pool < values_.size(); ++pool) drop(pool);
    Undo undo([this] { reset(); });
    table = other.table;
    for (std::uint32_t pool = 0; pool < table.extent(); ++pool) {
      if (table.exists(pool)) fill(pool, [&](void* cell) { type().copy(cell, other[pool]); });
    }
    undo.dismiss();
  }

  void make_room_for(const RuntimePools& other) {
    table.make_room_for(other.table);
    values_.reserve(other.table.extent());
    cells_.reserve(other.table.count());
  }

  void take(RuntimePools& other) noexcept {
    reset();
    table = std::move(other.table);
    cells_ = std::move(other.cells_);
    values_.swap(other.values_);
  }

  void compact() {
    const std::vector<std::uint32_t> plan = table.plan_compaction();
    PoolTable packed_table = table.compacted(plan);
    Vector<void*> packed(plan.size(), nullptr, values_.get_allocator());
    for (std::size_t pool = 0; pool < plan.size(); ++pool) {
      if (plan[pool] != no_pool) packed[pool] = values_[plan[pool]];
    }
    table.take_pools(std::move(packed_table));
    values_ = std::move(packed);
    cells_.shrink_to_fit();
  }

  [[nodiscard]] MemoryUsage memory_usage() const noexcept {
    return table.memory_usage() + cells_.memory_usage() + heap_bytes(values_);
  }

  void validate() const {
    table.validate();
    for (std::uint32_t pool = 0; pool < table.extent(); ++pool) {
      const bool has_value = pool < values_.size() && values_[pool] != nullptr;
      ensure(has_value == table.exists(pool), spec->name, "each pool has one value");
    }
  }

  SharedSpec spec;
  PoolTable table;

 private:
  void fill(std::uint32_t pool, const auto& build) {
    if (pool >= values_.size()) values_.resize(std::size_t{pool} + 1);
    void* cell = cells_.acquire();
    Undo undo([&] { cells_.release(cell); });
    build(cell);
    undo.dismiss();
    values_[pool] = cell;
  }

  Slab cells_;
  Vector<void*> values_;  // by pool index; null where there is no pool
};

class RuntimePooledColumn final : public ComponentColumn {
  using Saved = RuntimeBackup<RuntimePools>;

 public:
  RuntimePooledColumn(const SharedSpec& spec, Memory memory) noexcept
      : ComponentColumn(internals(*spec->type).ops, memory),
        store_(spec, memory),
        pool_ops_(make_ops(*spec)) {
    set_indices(store_.table.indices(), sizeof(*this));
    pool_editor_ = {store_.table, &store_, pool_ops_};
    writable = false;
    can_align = holds_data(*spec);
    transient = spec->transient;
  }

  [[nodiscard]] void* value_at(std::size_t row) const override {
    return store_[store_.table.pool_of()[row]];
  }

  void* store_at(Entity entity, std::size_t /*row*/, void* value) override {
    return pool_editor_.set(entity, value != nullptr ? value : ValueBox(ops()).get());
  }
  void spread(std::span<const Entity> entities, std::size_t row) override {
    pool_editor_.join(entities, store_.table.pool_of()[row]);
  }

  void erase_rows(Entity entity) override { store_.drop(store_.table.erase(entity.index())); }
  void clear_rows() override {
    store_.table.clear([this](std::uint32_t pool) { store_.drop(pool); });
  }
  void place_rows(std::span<const Placement> placements) override {
    place_rows_in(store_.table, placements);
  }
  void shrink_to_fit() override {
    store_.table.shrink_indices();
    store_.compact();
  }
  [[nodiscard]] MemoryUsage memory_usage() const noexcept override { return store_.memory_usage(); }
  void validate() const override { store_.validate(); }

  [[nodiscard]] bool can_save() const noexcept override {
    return store_.table.count() == 0 || store_.type().can_copy();
  }
  void save(std::unique_ptr<Backup>& backup, Memory memory) const override {
    Saved::in(backup, store_.spec, memory).copy_from(store_);
  }
  void load(const Backup* backup) override {
    if (backup == nullptr) return store_.reset();
    store_.copy_from(Saved::in(*backup));
  }
  Way make_room_for(const Backup& backup) override {
    if (!store_.type().is_plain()) return Way::by_spare;
    store_.make_room_for(Saved::in(backup));
    return Way::direct;
  }
  void take(Column& spare) noexcept override {
    store_.take(static_cast<RuntimePooledColumn&>(spare).store_);
  }

 private:
  static RuntimePools& pools_at(void* store) noexcept { return *static_cast<RuntimePools*>(store); }
  static const Type& type_at(const void* store) noexcept {
    return static_cast<const RuntimePools*>(store)->type();
  }

  static PoolOps make_ops(const RuntimeSpec& spec) noexcept {
    PoolOps ops{.interns_on_write = spec.interns_on_write};
    ops.value = [](void* store, std::uint32_t pool) noexcept { return pools_at(store)[pool]; };
    ops.fill = [](void* store, std::uint32_t pool, void* value) {
      pools_at(store).move_in(pool, value);
    };
    ops.drop = [](void* store, std::uint32_t pool) noexcept { pools_at(store).drop(pool); };
    ops.try_to_compact = [](void* store) {
      FirstError().attempt([&] { pools_at(store).compact(); });
    };
    ops.assign = [](void* store, std::uint32_t pool, void* value) {
      move_over(type_at(store), pools_at(store)[pool], value);
    };
    if (internals(*spec.type).traits.no_compare) return ops;
    ops.comparer.hash = [](const void* store, const void* value) {
      return hash_pooled_value(type_at(store), value);
    };
    ops.comparer.same = [](const void* store, const void* a, const void* b) {
      return same_pooled_value(type_at(store), a, b);
    };
    return ops;
  }

  RuntimePools store_;
  PoolOps pool_ops_;
};

}  // namespace

std::unique_ptr<Column> make_runtime_pools(const Recipe& recipe, Memory memory) {
  return std::make_unique<RuntimePooledColumn>(spec_in(recipe), memory);
}

}  // namespace tarn::detail
