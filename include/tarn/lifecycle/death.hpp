#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

#include <tarn/core/entity.hpp>
#include <tarn/ledger/ledger.hpp>

namespace tarn {

/// The tag that `reap` gives. Listen with `on_add<Dead>`, and remove it to revive an entity.
/// Queries treat it as any other tag.
struct Dead {};

/// What `reap` does with an entity once it has tagged it.
enum class OnDeath : std::uint8_t {
  destroy,  ///< at the next `end_frame`
  disable,
  keep,
};

namespace detail {

/// Queues the death of an entity, unless it has the tag, stored or waiting. Returns
/// whether it did. The caller holds a `Deferral`.
bool queue_death(World& world, ComponentColumn& dead, Entity entity, OnDeath action);

}  // namespace detail

/// One sweep over `query<const Health>`: each entity for which `depleted(health)` or
/// `depleted(entity, health)` holds, and which is not `Dead` yet, gets that tag and then `action`.
/// Returns how many. While changes are deferred both are queued, and a second sweep passes over the
/// entities of the first.
template <class Health, class Predicate>
  requires std::predicate<Predicate&, const Health&> ||
           std::predicate<Predicate&, Entity, const Health&>
std::size_t reap(Ledger& ledger, Predicate depleted, OnDeath action = OnDeath::destroy) {
  detail::World& world = detail::LedgerAccess::world(ledger);
  world.queue.check_not_frozen("reap");
  detail::ComponentColumn& dead = detail::column_for<Dead>(world);
  std::size_t count = 0;
  const auto check = [&](Entity slot, const Health& health) {
    if constexpr (std::predicate<Predicate&, const Health&>) {
      if (!depleted(health)) [[likely]]
        return;
    } else {
      if (!depleted(world.entities.at(slot.index()), health)) [[likely]]
        return;
    }
    if (detail::queue_death(world, dead, world.entities.at(slot.index()), action)) ++count;
  };
  ledger.query<const Health, Without<Dead>>().each(detail::ByIndex(check));
  return count;
}

}  // namespace tarn
