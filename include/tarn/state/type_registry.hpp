#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tarn/core/function_ref.hpp>
#include <tarn/core/modules.hpp>
#include <tarn/core/platform.h>
#include <tarn/core/type_key.hpp>
#include <tarn/state/column.hpp>
#include <tarn/state/entity_table.hpp>
#include <tarn/state/options.hpp>
#include <tarn/state/type_map.hpp>
#include <tarn/state/type_masks.hpp>

namespace tarn::detail {

struct Declaration;

/// A ledger's columns, by id, by C++ type and by name.
class TypeRegistry {
 public:
  TypeRegistry(EntityTable& entities, Modules& modules, Memory memory);
  TypeRegistry(const TypeRegistry&) = delete;
  TypeRegistry& operator=(const TypeRegistry&) = delete;
  ~TypeRegistry();

  /// These give null for a type that is not registered.
  [[nodiscard]] Column* find(const TypeKey& key) const noexcept {
    return static_cast<Column*>(by_key_.find(key));
  }
  [[nodiscard]] Column* find(std::string_view name) const noexcept;
  /// Among the relations, or the components. One that is described goes before a namesake.
  [[nodiscard]] Column* find(std::string_view name, bool is_relation) const noexcept;
  /// The column that `recipe` would make, or for a run-time type the one that has its name.
  [[nodiscard]] Column* find(const Recipe& recipe) const noexcept {
    return recipe.key != nullptr ? find(*recipe.key) : find(recipe.name, recipe.is_relation);
  }
  /// Throws for an id that this ledger did not issue.
  [[nodiscard]] Column& at(ComponentId id) const;

  /// In the order of their ids.
  [[nodiscard]] std::span<const std::unique_ptr<Column>> all() const noexcept { return columns_; }
  [[nodiscard]] const EntityTable& entities() const noexcept { return *entities_; }

  /// Calls `fn` with each column that an entity with this mask may be in.
  template <class Fn>
  void for_each_in(TypeMask mask, const Fn& fn) const {
    for (; mask != 0; mask &= mask - 1) {
      auto id = static_cast<std::size_t>(std::countr_zero(mask));
      do {
        fn(*columns_[id]);
        id += mask_bits;
      } while (id < columns_.size());
    }
  }

  /// The same in the order of hooks. `fn` may register types.
  void for_each_by_rank(TypeMask mask, FunctionRef<void(Column&)> fn) const;
  void set_rank(Column& column, std::uint64_t rank) noexcept;
  void rank_last(Column& column) noexcept { set_rank(column, last_rank_ + 1); }

  /// Starts to fetch an entity's row in the common columns, without waiting for its mask.
  [[TARN_ALWAYS_INLINE]] void prefetch(std::uint32_t index) const noexcept {
    for (const auto* set = common_.data(); *set != nullptr; ++set) (*set)->prefetch(index);
  }
  /// In a large world, those are the first few that many entities are in. No result depends on it.
  void find_common_columns() noexcept;

  Column& add(std::unique_ptr<Column> column, Recipe recipe);
  /// If it throws, nothing has changed.
  void rename(Column& column, std::string name);

  /// Names and describes the columns that the type has or later gets. Twice is once. Throws if the
  /// name is taken, or the type has another.
  void declare(std::shared_ptr<const Declaration> declared);
  [[nodiscard]] std::span<const std::shared_ptr<const Declaration>> declarations() const noexcept {
    return declarations_;
  }
  /// These give null if there is none. `key` is that of the type in any role.
  [[nodiscard]] const Declaration* declaration(const TypeKey& key) const noexcept;
  [[nodiscard]] const Declaration* declaration(std::string_view name) const noexcept;

  /// The mask bits of the columns that watch removal.
  [[nodiscard]] TypeMask watching_removal() const noexcept { return watching_removal_; }
  /// Grows whenever a column is added or refreshed: a query must then look at its terms again.
  [[nodiscard]] std::uint64_t epoch() const noexcept { return epoch_; }
  void refreshed(const Column& column) noexcept;

  [[nodiscard]] MemoryUsage memory_usage() const noexcept;

  /// The event's value is the new `Column`.
  Signal on_register;

 private:
  struct Names;

  TypeMap by_key_;
  std::unique_ptr<Names> names_;
  std::vector<std::unique_ptr<Column>> columns_;
  std::vector<std::shared_ptr<const Declaration>> declarations_;
  std::array<const SparseIntSet*, 9> common_{};  // ends with a null
  TypeMask watching_removal_ = 0;
  std::uint64_t epoch_ = 0;
  std::uint64_t last_rank_ = 0;
  EntityTable* entities_;
  Modules* modules_;
};

}  // namespace tarn::detail
