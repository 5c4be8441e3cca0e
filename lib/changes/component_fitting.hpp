#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "fitting.hpp"
#include "pools_by_value.hpp"

namespace tarn::detail::changes {

/// The work of `fit_component`.
class ComponentFitting : TypeFitting {
 public:
  explicit ComponentFitting(const TypeFitting& parts)
      : TypeFitting(parts), type_(*given.type), column_(*destination.column->as_component()) {}

  void run();

 private:
  [[nodiscard]] const std::string& name() const noexcept { return type_.recipe.name; }
  [[nodiscard]] bool is_removed(std::uint32_t index) const noexcept {
    return destination.listed.row_of(index) < removed_;
  }
  [[noreturn]] void refuse(Entity entity, std::string_view cause) const {
    raise_misfit({"entity ", to_string(entity), cause, name()});
  }
  [[nodiscard]] Entity holder(Entity entity) const {
    const Entity local = fitting.before(entity);
    if (!column_.contains(local)) refuse(entity, " has no ");
    return local;
  }

  void fit_held(const Group& theirs, Group& ours);
  void fit_added();
  void fit_enabling();

  // In fit_pools.cpp.
  void fit_pools();
  void find_pools();
  void find_survivors();
  std::uint32_t find_pinned(const PoolChange& change);
  std::uint32_t find_by_id(const PoolChange& change);
  [[nodiscard]] bool has_mere_hints(const PoolChange& change) const;
  [[nodiscard]] bool has_strayed(const PoolChange& change) const;
  void rename_pools();
  void check_new_members() const;
  [[nodiscard]] bool will_be_in(std::uint32_t index, std::size_t pool) const;

  const PatchType& type_;
  const ComponentColumn& column_;
  std::size_t removed_ = 0;  // the first of `listed`
  SparseIntSet added_;
  SparseIntSet claimed_;
  SparseIntSet strayed_;  // places of pools
  std::optional<PoolsByValue> pinned_;
};

}  // namespace tarn::detail::changes
