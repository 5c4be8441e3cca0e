#pragma once

#include <cstdint>
#include <vector>

#include <tarn/state/world.hpp>

namespace tarn::detail {

/// Whether some entity dies with the one at `index`.
[[nodiscard]] bool has_dependents(const World& world, std::uint32_t index) noexcept;

/// The indices of all that die with `root`, itself last: each once, and but for cycles, sources
/// before their targets. The `spared` are left out, with all that depends only on them.
[[nodiscard]] std::vector<std::uint32_t> plan_cascade(const World& world, std::uint32_t root,
                                                      const SparseIntSet* spared);

}  // namespace tarn::detail
