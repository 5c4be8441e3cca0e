// What waits for the end of a frame.
#include <utility>
#include <vector>

#include <tarn/align/alignment.hpp>
#include <tarn/ledger/ledger.hpp>

namespace tarn {
namespace {

void destroy_all_but_prefabs(detail::World& world, detail::FirstError& errors) {
  detail::Deferral deferral(world.queue);
  const SparseIntSet* prefabs = world.tagged<Prefab>();
  // The second pass takes what the hooks of the first created. Its components are still queued, so
  // it has no hooks to run.
  for (int pass = 0; pass < 2; ++pass) {
    for (const Entity entity : world.entities.all()) {
      if (!world.has_tag<Prefab>(entity)) detail::destroy_now(world, entity, errors, prefabs);
    }
  }
  deferral.close();
}

}  // namespace

void Ledger::destroy_later(Entity entity) {
  world_->queue.check_not_frozen("destroy_later");
  if (alive(entity)) world_->requests.destroy_later(entity);
}

void Ledger::request_reset() {
  world_->queue.check_not_frozen("request_reset");
  world_->requests.reset = true;
}

void Ledger::end_frame() {
  detail::World& world = *world_;
  const auto busy = world.between_frames("end_frame");
  const std::vector doomed(world.requests.doomed().begin(), world.requests.doomed().end());
  world.requests.forget_doomed();
  const bool reset = std::exchange(world.requests.reset, false);

  detail::FirstError errors;
  errors.attempt([&] {
    detail::Deferral deferral(world.queue);
    for (const Entity entity : doomed) detail::destroy_now(world, entity, errors);
    deferral.close();
  });
  if (reset) {
    errors.attempt([&] { destroy_all_but_prefabs(world, errors); });
    world.on_reset.tell_all({}, errors);
  }
  errors.attempt([&] { detail::align_rows(world); });
  errors.rethrow();
}

}  // namespace tarn
