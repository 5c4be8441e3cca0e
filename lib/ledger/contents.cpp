// Emptying a column or the whole ledger.
#include <array>

#include "remove_hooks.hpp"

namespace tarn::detail {
namespace {

void prepare_to_clear(const World& world, Column& column) {
  if (!column.on_remove.has(Role::preparer)) return;
  for (const std::uint32_t index : column.indices())
    column.on_remove.prepare(world.entities.at(index));
}

using Hook = void (*)(const World&, Column&, Entity, FirstError&);
constexpr std::array<Hook, 2> remove_hooks{run_on_remove, run_on_destroy};

void run_all(World& world, FirstError& errors) noexcept {
  if (world.types.watching_removal() == 0) return;
  const UnderWay removal(world.queue, {Change::Kind::removal});
  for (const Hook run : remove_hooks) {
    for (std::uint32_t index = 0, end = world.entities.extent(); index < end; ++index) {
      if (!world.entities.occupied(index)) continue;
      const Entity entity = world.entities.at(index);
      for_each_watcher(world, entity, [&](Column& column) { run(world, column, entity, errors); });
    }
  }
}

}  // namespace

void remove_from_all(World& world, Column& column) {
  world.queue.check_idle("clear");
  prepare_to_clear(world, column);
  Deferral deferral(world.queue);
  FirstError errors;
  if (Column* const only = &column; column.watches_removal()) {
    const UnderWay removal(world.queue, {Change::Kind::removal, {}, {&only, 1}});
    for (const Hook run : remove_hooks) {
      for (const auto index : column.indices())
        run(world, column, world.entities.at(index), errors);
    }
  }
  errors.attempt([&] { column.clear(); });
  errors.rethrow();
  deferral.close();
}

void prepare_to_clear(World& world) {
  for (const auto& column : world.types.all()) prepare_to_clear(world, *column);
}

void run_remove_hooks(World& world, FirstError& errors) noexcept {
  const Deferral deferral(world.queue);
  run_all(world, errors);
  world.queue.discard();
}

void clear(World& world, FirstError& errors) noexcept {
  const Deferral deferral(world.queue);
  run_all(world, errors);
  for (const auto& column : world.types.all()) errors.attempt([&] { column->clear(); });
  world.queue.discard();
  world.entities.release_all();
  world.requests.forget_doomed();
  world.skipped_types.clear();
}

}  // namespace tarn::detail
