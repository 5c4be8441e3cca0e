#pragma once

#include <cstdint>
#include <vector>

#include <tarn/state/world.hpp>

namespace tarn::detail {

/// Whether some entity dies with the one at `index`.
[[nodiscard]] bool has_dependents(const World& world, std::uint32_t index) noexcept;

struct Cascade {
  /// The indices of all that die, the root last: each once, and but for cycles, sources before
  /// their targets.
  std::vector<std::uint32_t> doomed;
  /// Set if they are a whole subtree of this relation. Siblings are then side by side.
  RelationColumn* tree = nullptr;
};

/// What dies with `root`. The `spared` are left out, with all that depends only on them.
[[nodiscard]] Cascade plan_cascade(const World& world, std::uint32_t root,
                                   const SparseIntSet* spared);

}  // namespace tarn::detail
