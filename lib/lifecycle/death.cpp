#include <tarn/ledger/writes.hpp>
#include <tarn/lifecycle/death.hpp>

namespace tarn::detail {
namespace {

void add_now(World& world, ComponentColumn& tag, Entity entity) {
  const Write add{.column = &tag};
  write_now(world, entity, {&add, 1});
}

/// If a listener throws, the tag is taken back and the next sweep finds the entity again.
void die(World& world, ComponentColumn& dead, Entity entity, OnDeath action) {
  add_now(world, dead, entity);
  if (action == OnDeath::destroy) world.requests.destroy_later(entity);
  if (action == OnDeath::disable) add_now(world, column_for<Disabled>(world), entity);
}

}  // namespace

bool queue_death(World& world, ComponentColumn& dead, Entity entity, OnDeath action) {
  if (dead.contains(entity) || world.queue.pending(entity, dead)) return false;
  world.queue.announce(entity, dead);
  world.queue.push(entity, dead.name(),
                   [&dead, entity, action](World& later) { die(later, dead, entity, action); });
  return true;
}

}  // namespace tarn::detail
