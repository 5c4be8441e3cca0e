// Who dies with an entity, without destroying it.
#pragma once

#include <span>
#include <vector>

#include <tarn/core/entity.hpp>
#include <tarn/state/world.hpp>

namespace tarn::detail {

/// Those that will, once the queue has been applied, and are not due to die already.
[[nodiscard]] std::vector<Entity> due_to_die_with(const World& world,
                                                  std::span<const Entity> roots);

}  // namespace tarn::detail
