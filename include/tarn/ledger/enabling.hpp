// Hiding one component of an entity from queries.
#pragma once

#include <optional>

#include <tarn/core/entity.hpp>
#include <tarn/state/component_column.hpp>
#include <tarn/state/world.hpp>

namespace tarn::detail {

/// What a call asks of a component that the entity must have.
struct Visibility {
  bool enabled = true;
  std::optional<double> seconds{};  ///< after which a disabled one is enabled
  bool if_present = false;          ///< an entity without the component is no error
};

/// Applies or queues.
void set_visibility(World& world, ComponentColumn& column, Entity entity, Visibility wanted);

/// Runs the timers at once, and enables the components whose time is up.
void advance_timers(World& world, double seconds) noexcept;

/// Whether the entity has the component, and queries see it. `column` may be null.
[[nodiscard]] bool is_enabled(const World& world, const Column* column, Entity entity) noexcept;

}  // namespace tarn::detail
