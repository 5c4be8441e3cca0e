// The entities that die because others do.
#pragma once

#include <cstdint>

#include <tarn/ledger/removal.hpp>

namespace tarn::detail {

/// Whether some entity dies with the one at `index`.
[[nodiscard]] bool has_dependents(const World& world, std::uint32_t index) noexcept;

/// Destroys `root` and what dies with it, but for the `spared` and all that depends only on them.
void destroy_cascade(World& world, std::uint32_t root, const SparseIntSet* spared,
                     FirstError& errors);

/// Destroys a live entity alone, with hooks. If a storage throws, it stays alive with what is left.
void destroy_one(World& world, Entity entity, FirstError& errors) noexcept;

}  // namespace tarn::detail
