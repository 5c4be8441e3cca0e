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
/// The same, inside `now_or_later`.
void set_visibility(World& world, ComponentColumn& column, Entity entity, Visibility wanted,
                    When when);

/// Applies or queues. It enables the components whose time is up.
void advance_timers(World& world, double seconds);

/// That of a live entity's component, once the queue has been applied.
[[nodiscard]] Visibility visibility_of(const World& world, const ComponentColumn& column,
                                       Entity entity) noexcept;

/// Whether the entity has the component, and queries will see it. `column` may be null.
[[nodiscard]] bool is_enabled(const World& world, const Column* column, Entity entity) noexcept;

}  // namespace tarn::detail
