// Components that are disabled for a while. The timers live in the Ledger, so copies carry them.
// Every call here that writes is queued while changes are deferred.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <type_traits>

#include <tarn/core/entity.hpp>
#include <tarn/core/seconds.hpp>
#include <tarn/ledger/commands.hpp>
#include <tarn/ledger/ledger.hpp>

namespace tarn {

namespace detail {

void enable_after(World& world, ComponentColumn& column, Entity entity, Seconds delay);
/// A column is null if its type is not registered.
void stagger(World& world, std::span<ComponentColumn* const> columns,
             std::span<const Entity> entities, Seconds step, std::size_t cycle);
[[nodiscard]] std::optional<Seconds> time_left(const World& world, const ComponentColumn* column,
                                               Entity entity) noexcept;

}  // namespace detail

/// Disables the entity's own `T` until `advance_timers` has counted `delay`, in place of any timer
/// that it had. A delay of 0 or less enables it at once. Removing, enabling or disabling the `T`
/// cancels the timer, and it pauses while the entity is disabled.
template <class T>
void enable_after(Ledger& ledger, Entity entity, Seconds delay) {
  detail::World& world = detail::LedgerAccess::world(ledger);
  world.entities.check_alive(entity, detail::type_name<T>);
  detail::enable_after(world, detail::column_for<std::remove_const_t<T>>(world), entity, delay);
}

/// The same, as a command.
template <class T>
void enable_after(Commands& commands, Entity entity, Seconds delay) {
  commands.run(entity, [delay](EntityRef now) { enable_after<T>(now.ledger(), now, delay); });
}

/// Gives the i-th entity the delay `((cycle ? i % cycle : i) + 1) * step`, for each of `Ts` that it
/// has of its own. If one of them is not alive, it throws and changes nothing.
template <class... Ts>
void stagger(Ledger& ledger, std::span<const Entity> entities, Seconds step,
             std::size_t cycle = 0) {
  static_assert(sizeof...(Ts) != 0, "tarn: name the components to stagger: stagger<Ts...>");
  detail::World& world = detail::LedgerAccess::world(ledger);
  const std::array<detail::ComponentColumn*, sizeof...(Ts)> columns{
      detail::find_column<Ts>(world)...};
  detail::stagger(world, columns, entities, step, cycle);
}

/// Enables each component whose timer comes within 1 µs of its delay. `dt` must be 0 or more.
/// O(types + timers).
void advance_timers(Ledger& ledger, Seconds dt);

/// Nothing if the entity's `T` has no timer.
template <class T>
[[nodiscard]] std::optional<Seconds> time_left(const Ledger& ledger, Entity entity) noexcept {
  const detail::World& world = detail::LedgerAccess::world(ledger);
  return detail::time_left(world, detail::find_column<T>(world), entity);
}

}  // namespace tarn
