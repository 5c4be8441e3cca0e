// Plain components and relations whose type exists only at run time.
#include "runtime_columns.hpp"

#include <tarn/core/error.hpp>
#include <tarn/core/undo.hpp>
#include <tarn/state/component_column.hpp>
#include <tarn/state/relation_column.hpp>

#include "cells.hpp"

namespace tarn::detail {
namespace {

/// Values beside the table that says whose they are: a `SparseIntSet` or a `LinkTable`.
template <class Table>
struct RuntimeRows {
  RuntimeRows(const SharedSpec& spec, Memory memory) noexcept
      : table(memory), values(spec->type, memory) {}

  [[nodiscard]] MemoryUsage memory_usage() const noexcept {
    return table.memory_usage() + values.memory_usage();
  }
  [[nodiscard]] Holders holders() const noexcept {
    if constexpr (std::same_as<Table, LinkTable>) {
      return {.links = &table};
    } else {
      return {.indices = &table, .value_array = values[0]};
    }
  }
  [[nodiscard]] void* operator[](std::uint32_t row) const noexcept { return values[row]; }

  Table table;
  RuntimeArray values;
};

/// Whether a value with `on_destroy` owns nothing that its copies would share.
bool copies_are_whole(const RuntimeSpec& spec) noexcept {
  return !spec.on_destroy || internals(*spec.type).functions.copy;
}

/// A base of its own, so that it is built before the `ComponentColumn` that points to it.
struct InheritanceOps {
  explicit InheritanceOps(const RuntimeSpec& spec) noexcept : allowed(internals(*spec.type).ops) {
    if (!copies_are_whole(spec) && !spec.on_create) allowed.copy = nullptr;
  }

  TypeOps allowed;
};

class RuntimeColumn final : InheritanceOps, public ComponentColumn {
  using Saved = RuntimeBackup<RuntimeRows<SparseIntSet>>;

 public:
  RuntimeColumn(SharedSpec spec, Memory memory) noexcept
      : InheritanceOps(*spec),
        ComponentColumn(allowed, memory),
        spec_(std::move(spec)),
        rows_(memory),
        values_(spec_->type, memory) {
    set_indices(rows_, sizeof(*this));
    can_align = holds_data(*spec_) && !internals(*spec_->type).traits.move_may_throw;
    transient = spec_->transient;
    if (spec_->on_create) {
      on_create = [](const ComponentColumn& column, void* value, Entity entity) {
        static_cast<const RuntimeColumn&>(column).spec_->on_create(value, entity);
      };
    }
    if (spec_->on_destroy) {
      on_destroy = [](const ComponentColumn& column, void* value) {
        static_cast<const RuntimeColumn&>(column).spec_->on_destroy(value);
      };
    }
  }

  [[nodiscard]] void* value_at(std::size_t row) const override { return values_[row]; }
  [[nodiscard]] const void* value_array() const noexcept override { return values_[0]; }

  void* store_at(Entity entity, std::size_t row, void* value) override {
    if (row != SparseIntSet::npos) {
      values_.assign(row, value != nullptr ? value : ValueBox(ops()).get());
      return values_[row];
    }
    Undo undo = keeping_rows();
    rows_.insert(entity.index());
    values_.append(value);
    undo.dismiss();
    return values_[rows_.size() - 1];
  }

  void spread(std::span<const Entity> entities, std::size_t row) override {
    Undo undo = keeping_rows();
    rows_.insert_indices(entities);
    values_.repeat(row, rows_.size() - values_.size());
    undo.dismiss();
  }

  void erase_rows(Entity entity) override {
    rows_.erase(entity.index(), [this](std::size_t row) { values_.erase(row); });
  }

  void place_rows(std::span<const Placement> placements) override {
    place_rows_in(*this, placements);
  }
  void swap_rows(std::size_t a, std::size_t b) {
    rows_.swap_rows(a, b, [&] { values_.swap_rows(a, b); });
  }

  void clear_rows() override { truncate(0); }
  void shrink_to_fit() override {
    rows_.shrink_to_fit();
    values_.shrink_to_fit();
  }
  [[nodiscard]] MemoryUsage memory_usage() const noexcept override {
    return rows_.memory_usage() + values_.memory_usage();
  }
  void validate() const override {
    rows_.validate();
    ensure(rows_.size() == values_.size(), name(), "each row has one value");
  }

  [[nodiscard]] bool can_save() const noexcept override {
    return rows_.empty() || (spec_->type->can_copy() && copies_are_whole(*spec_));
  }
  void save(std::unique_ptr<Backup>& backup, Memory memory) const override {
    auto& saved = Saved::in(backup, spec_, memory);
    saved.table = rows_;
    saved.values.copy_from(values_);
  }
  void load(const Backup* backup) override {
    if (backup == nullptr) return clear_rows();
    rows_ = Saved::in(*backup).table;
    values_.copy_from(Saved::in(*backup).values);
  }
  Way make_room_for(const Backup& backup) override {
    if (!spec_->type->is_plain()) return Way::by_spare;
    SetAccess::make_room_for(rows_, Saved::in(backup).table);
    values_.make_room_for(Saved::in(backup).values);
    return Way::direct;
  }
  void take(Column& spare) noexcept override {
    rows_ = std::move(static_cast<RuntimeColumn&>(spare).rows_);
    values_.swap(static_cast<RuntimeColumn&>(spare).values_);
  }

 private:
  struct Truncation {
    void operator()() const noexcept { column->truncate(size); }

    RuntimeColumn* column;
    std::size_t size;
  };

  /// Takes back the rows that are added from now on.
  Undo<Truncation> keeping_rows() noexcept { return Undo(Truncation{this, rows_.size()}); }
  void truncate(std::size_t size) noexcept {
    rows_.truncate(size);
    values_.truncate(size);
  }

  SharedSpec spec_;
  SparseIntSet rows_;
  RuntimeArray values_;
};

class RuntimeRelation final : public RelationColumn {
  using Saved = RuntimeBackup<RuntimeRows<LinkTable>>;

 public:
  RuntimeRelation(SharedSpec spec, Memory memory) noexcept
      : RelationColumn(internals(*spec->type).ops, memory),
        spec_(std::move(spec)),
        values_(spec_->type, memory) {
    transient = spec_->transient;
  }

  [[nodiscard]] void* value_at(std::uint32_t link) const override { return values_[link]; }

  void clear_rows() override {
    links_.clear();
    values_.truncate(0);
  }
  void shrink_to_fit() override {
    links_.shrink_to_fit();
    values_.shrink_to_fit();
  }
  [[nodiscard]] MemoryUsage memory_usage() const noexcept override {
    return links_.memory_usage() + values_.memory_usage();
  }

  [[nodiscard]] bool can_save() const noexcept override {
    return links_.size() == 0 || spec_->type->can_copy();
  }
  void save(std::unique_ptr<Backup>& backup, Memory memory) const override {
    auto& saved = Saved::in(backup, spec_, memory);
    saved.table = links_;
    saved.values.copy_from(values_);
  }
  void load(const Backup* backup) override {
    if (backup == nullptr) return clear_rows();
    links_ = Saved::in(*backup).table;
    values_.copy_from(Saved::in(*backup).values);
  }
  Way make_room_for(const Backup& backup) override {
    if (!spec_->type->is_plain()) return Way::by_spare;
    links_.make_room_for(Saved::in(backup).table);
    values_.make_room_for(Saved::in(backup).values);
    return Way::direct;
  }
  void take(Column& spare) noexcept override {
    links_ = std::move(static_cast<RuntimeRelation&>(spare).links_);
    values_.swap(static_cast<RuntimeRelation&>(spare).values_);
  }

 private:
  void append_value(void* value) override { values_.append(value); }
  void erase_value(std::uint32_t link) override { values_.erase(link); }

  SharedSpec spec_;
  RuntimeArray values_;
};

}  // namespace

std::unique_ptr<Column> make_runtime_column(const Recipe& recipe, Memory memory) {
  return std::make_unique<RuntimeColumn>(spec_in(recipe), memory);
}

std::unique_ptr<Column> make_runtime_relation(const Recipe& recipe, Memory memory) {
  return std::make_unique<RuntimeRelation>(spec_in(recipe), memory);
}

}  // namespace tarn::detail
