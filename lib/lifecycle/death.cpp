#include <tarn/ledger/writes.hpp>
#include <tarn/lifecycle/death.hpp>

namespace tarn::detail {

bool queue_death(World& world, ComponentColumn& dead, Entity entity, OnDeath action) {
  if (own_value(world, dead, entity) != nullptr) return false;
  // If a listener throws, the tag is taken back and the next sweep finds the entity again.
  all_or_none(world, When::later, {}, entity, [&] {
    add(world, dead, entity, When::later);
    if (action == OnDeath::disable) world.owner->disable(entity);
    if (action != OnDeath::destroy) return;
    world.queue.push(entity, 0, [entity](World& later) { later.requests.destroy_later(entity); });
  });
  return true;
}

}  // namespace tarn::detail
