// What the files of `diff` share.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "state_view.hpp"

namespace tarn::detail::changes {

/// The entities of two states.
struct Population {
  Population(const EntityTable& earlier, const EntityTable& later, const Focus& wanted);

  const EntityTable* before;
  const EntityTable* after;
  const Focus* focus;
  std::vector<Entity> destroyed;
  std::vector<Entity> created;
  SparseIntSet reused;  ///< the slots that have another occupant
};

/// One type in those states.
struct Comparison {
  /// A value that refers to an entity which has come back is listed too, since a ledger that maps
  /// handles gives that entity a new one. After a `restore`, any new entity may be such a one.
  [[nodiscard]] bool is_unchanged(const void* old, const void* now) const {
    return changes.type->same(old, now) && !(may_hold_returns() && holds_return(now));
  }
  [[nodiscard]] bool may_hold_returns() const noexcept {
    return !population.created.empty() && changes.type->holds_entities();
  }
  [[nodiscard]] bool holds_return(const void* value) const;

  const Population& population;
  const TypeView& before;
  const TypeView& after;
  TypeChanges& changes;
};

/// Consecutive rows that hold the same entities in both states.
struct Run {
  std::uint32_t before;
  std::uint32_t after;
  std::uint32_t size;
};

/// The rows of a component, by entity. A run of what only one state has is in that state.
struct RowPairing {
  explicit RowPairing(const Comparison& states);

  std::vector<Run> kept;
  std::vector<Run> removed;
  std::vector<Run> added;
};

/// The member of a `Run` that is about one state.
using Row = std::uint32_t Run::*;

/// Adds a run, or lengthens the last by it.
inline void extend(std::vector<Run>& runs, Run run) {
  Run* last = runs.empty() ? nullptr : &runs.back();
  const bool follows = last != nullptr && last->before + last->size == run.before &&
                       last->after + last->size == run.after;
  follows ? void(last->size += run.size) : runs.push_back(run);
}

[[nodiscard]] FlatArray<Entity> entities_of(std::span<const Run> runs, Row row,
                                            const TypeView& view, const EntityTable& entities);
/// Null if there are none.
[[nodiscard]] std::shared_ptr<const ValueList> values_of(
    std::span<const Run> runs, Row row, const TypeView& view,
    const std::shared_ptr<const PatchType>& type);

void compare_values(const Comparison& states);
void compare_pools(const Comparison& states);
void compare_links(const Comparison& states);

}  // namespace tarn::detail::changes
