#include <cassert>
#include <chrono>
#include <map>
#include <sstream>
#include <vector>

#include <tarn/lifecycle.hpp>

using namespace std::chrono_literals;

struct Health {
  int points = 0;
};
struct Collider {};
struct Sprite {};
struct Player {};

namespace {

void hooks() {
  std::map<tarn::Entity, int> points;
  tarn::Ledger ledger;
  ledger.on_set<Health>([&](tarn::Entity e, const Health& health) { points[e] = health.points; });
  ledger.on_remove<Health>([&](tarn::Entity e) { points.erase(e); });

  const tarn::Entity orc = ledger.create(Health{10});
  ledger.modify<Health>(orc, [](Health& health) { health.points -= 3; });
  assert(points.at(orc) == 7);
}

struct Score {
  int kills = 0;
};

void resources() {
  tarn::Ledger ledger;
  ledger.resources().set(Score{});
  ledger.resources().get<Score>().kills += 1;
  assert(ledger.resources().get<Score>().kills == 1);
}

void collision_immunity() {
  tarn::Ledger ledger;
  const tarn::Entity ship = ledger.create(Health{3}, Collider{});
  const auto exposed = ledger.query<Health, tarn::With<Collider>>();
  for (int frame = 0; frame < 60; ++frame) {
    exposed.each([&](tarn::Entity e, Health& health) {  // the ship sits on a mine
      --health.points;
      tarn::enable_after<Collider>(ledger, e, 500ms);
    });
    tarn::advance_timers(ledger, 1.0s / 60);
  }
  assert(ledger.get<Health>(ship).points == 1);  // hit in frames 0 and 30
}

void staggered_wave() {
  tarn::Ledger ledger;
  const std::vector<tarn::Entity> wave = ledger.create_many(10, Sprite{}, Collider{});
  tarn::stagger<Sprite, Collider>(ledger, wave, 200ms, 5);  // two rows of five
  tarn::advance_timers(ledger, 400ms);
  assert(ledger.query<Sprite>().count() == 4);
}

void game_over() {
  tarn::Ledger ledger;
  tarn::Entity player;
  ledger.on_reset([&] { player = ledger.create(Player{}, Health{3}); });
  ledger.on_add<tarn::Dead>([&](tarn::Entity e) {
    if (ledger.has<Player>(e)) ledger.request_reset();
  });
  player = ledger.create(Player{}, Health{0});
  ledger.create_many(20, Health{1});

  const auto depleted = [](const Health& health) { return health.points <= 0; };
  tarn::reap<Health>(ledger, depleted, tarn::OnDeath::destroy);
  ledger.end_frame();
  assert(ledger.size() == 1 && ledger.get<Health>(player).points == 3);
}

void change_tracking() {
  tarn::Ledger ledger;
  const std::vector<tarn::Entity> army = ledger.create_many(1000, Health{10});
  int redrawn = 0;

  tarn::Tracker bars = tarn::track<Health>(ledger);
  const auto stale = ledger.query<const Health>().among(bars.changed());
  ledger.set(army[7], Health{4});
  ledger.destroy(army[8]);

  stale.each([&](const Health&) { ++redrawn; });
  assert(redrawn == 1 && bars.removed().contains(army[8]));
  bars.clear();

  ledger.query<Health>().each([&](tarn::Entity e, Health& health) {
    ++health.points;
    ledger.mark_changed<Health>(e);
  });
  assert(bars.changed().size() == 999);
}

void logging() {
  tarn::Ledger ledger;
  std::ostringstream out;
  const tarn::ScopedConnection log = tarn::log_lifecycle(ledger, out);
  ledger.destroy(ledger.create(Health{1}));
  log.disconnect();
  assert(out.str() == "0v0 add Health\n0v0 set Health\n0v0 remove Health\n");
}

}  // namespace

int main() {
  hooks();
  resources();
  collision_immunity();
  staggered_wave();
  game_over();
  change_tracking();
  logging();
}
