// What else changes when an entity or one of its components goes. Hooks may do more.
#pragma once

#include <cstddef>
#include <span>

#include <tarn/core/entity.hpp>
#include <tarn/fwd.hpp>
#include <tarn/inspect/json.hpp>
#include <tarn/reflect/registry.hpp>

namespace tarn::detail::inspect {

/// The entities that read the component through one of the sorted `bases`, and are not among them.
[[nodiscard]] std::size_t count_heirs(const Ledger& ledger, std::span<const Entity> bases,
                                      const TypeInfo& component);

/// Those that die with a live entity, and the values and links that the others lose.
void put_dependents(JsonObject& json, const Ledger& ledger, Entity entity);

}  // namespace tarn::detail::inspect
