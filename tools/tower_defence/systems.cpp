#include "systems.hpp"

#include <algorithm>
#include <ranges>

#include <tarn/lifecycle.hpp>

#include "components.hpp"

namespace defence {
namespace {

using namespace std::chrono_literals;
using tarn::Commands, tarn::Entity, tarn::Ledger, tarn::Query, tarn::Resource, tarn::Seconds;

void build_towers(Resource<const Orders> orders, Resource<const Record> record,
                  Resource<const Prefabs> prefabs, Resource<Attempt> attempt, Commands& commands) {
  constexpr int price = 60;
  const auto order = orders->by_frame.find(record->frame);
  if (order == orders->by_frame.end() || attempt->gold < price) return;
  attempt->gold -= price;
  commands.instantiate(prefabs->tower, order->second);  // with its turrets
}

void launch_wave(Ledger& ledger, const Query<const Health>& creeps, Resource<Attempt> attempt,
                 Resource<const Prefabs> prefabs) {
  if (!creeps.empty()) return;
  const int wave = ++attempt->wave;
  const auto send = [&](Entity breed, int count, double health, Seconds gap) {
    const auto pack = ledger.instantiate_many(breed, static_cast<std::size_t>(count), Position{0},
                                              Health{health, health});
    tarn::stagger<Position>(ledger, pack, gap);
  };
  send(prefabs->runner, 3 + (2 * wave), 6.0 * wave, 400ms);
  send(prefabs->brute, wave - 1, 20.0 * wave, 900ms);
}

void march(const Query<Position, const Breed>& creeps, Seconds step) {
  creeps.par_each([step](Position& position, const Breed& breed) {
    position.metres += breed.speed * step.count();
  });
}

void heal(const Query<Health>& creeps, Seconds step) {
  creeps.par_each(
      [step](Health& health) { health.left = std::min(health.full, health.left + step.count()); });
}

void scan(const Query<const Position, tarn::With<Health>>& creeps, Resource<Radar> radar) {
  radar->blips.clear();
  for (const auto [creep, position] : creeps) radar->blips.push_back({position.metres, creep});
  std::ranges::sort(radar->blips);
}

/// The creep in range that has come furthest, or null.
Entity foremost(const Radar& radar, Position from, double range) {
  const auto blips = radar.blips | std::views::reverse;
  const auto found =
      std::ranges::lower_bound(blips, from.metres + range, std::greater{}, &Radar::Blip::metres);
  return found != blips.end() && found->metres >= from.metres - range ? found->creep : Entity{};
}

void shoot(const Query<const Gun, tarn::FromParent<Position>>& turrets,
           Resource<const Radar> radar) {
  turrets.par_each([&](Entity turret, const Gun& gun, Position site, Commands& commands) {
    const Entity target = foremost(*radar, site, gun.range);
    if (!target) return;
    commands.modify<Health>(target, [gun](Health& health) { health.left -= gun.damage; });
    tarn::enable_after<Gun>(commands, turret, gun.reload);
  });
}

void show_wounds(const Query<const Health, const Material>& creeps) {
  const Material wounded{"wounded", 'x'};
  creeps.par_each(
      [&](Entity creep, const Health& health, const Material& material, Commands& commands) {
        if (health.left < health.full / 2 && material.name != wounded.name) {
          commands.intern(creep, wounded);
        }
      });
}

void break_through(const Query<const Position, tarn::With<Health>>& creeps,
                   Resource<Attempt> attempt, Commands& commands) {
  creeps.each([&](Entity creep, const Position& position) {
    if (position.metres < road_length) return;
    commands.destroy(creep);
    if (--attempt->lives == 0) commands.request_reset();
  });
}

void bury(Ledger& ledger) {
  tarn::reap<Health>(ledger, [](const Health& health) { return health.left <= 0; });
}

void count_frame(Resource<Record> record) { ++record->frame; }

}  // namespace

tarn::Schedule make_schedule() {
  tarn::Schedule schedule;
  schedule.stage("spawn").add("build towers", build_towers).add("launch wave", launch_wave);
  schedule.stage("fight")
      .add("march", march)
      .add("heal", heal)
      .add("scan", scan)
      .add("shoot", shoot);
  schedule.stage("settle")
      .add("show wounds", show_wounds)
      .add("break through", break_through)
      .add("count frame", count_frame)
      .add("bury", bury);
  return schedule;
}

}  // namespace defence
