#include <cassert>
#include <string>
#include <vector>

#include <tarn/io.hpp>
#include <tarn/schedule.hpp>
#include <tarn/tarn.hpp>

// clang-format off
struct Position { float x, y; };
struct Velocity { float x, y; };
struct Health { int points; };
struct Burning {};  // a tag: its values take no bytes
// clang-format on

struct Livery {
  using tarn_storage = tarn::PooledComponent<Livery, tarn::Dedup::on_write>;
  std::string texture;
};

BOOST_DESCRIBE_STRUCT(Position, (), (x, y))
BOOST_DESCRIBE_STRUCT(Velocity, (), (x, y))
BOOST_DESCRIBE_STRUCT(Health, (), (points))
BOOST_DESCRIBE_STRUCT(Livery, (), (texture))

void fly(const tarn::Query<Position, const Velocity>& ships, tarn::Seconds step) {
  const auto dt = static_cast<float>(step.count());
  ships.par_each(
      [dt](Position& p, const Velocity& v) { p = {p.x + (v.x * dt), p.y + (v.y * dt)}; });
}

void burn(const tarn::Query<Health, tarn::With<Burning>>& ships, tarn::Commands& commands) {
  ships.each([&](tarn::Entity ship, Health& health) {
    if (--health.points <= 0) commands.destroy(ship);
  });
}

int main() {
  tarn::Ledger ledger;
  const tarn::Entity scout = ledger.create(Position{0, 0}, Velocity{1, 0}, Health{1});
  ledger.add<Burning>(scout);
  ledger.set(scout, Velocity{2, 0});
  assert(ledger.has<Burning>(scout) && ledger.get<Velocity>(scout).x == 2);

  const auto burning = ledger.query<Health, tarn::With<Burning>>();
  burning.each([&](tarn::Entity ship, Health& health) {
    if (--health.points <= 0) ledger.destroy(ship);
  });
  assert(!ledger.alive(scout) && ledger.try_get<Health>(scout) == nullptr);

  const auto parents = ledger.relation<tarn::ChildOf>();
  const tarn::Entity frigate =
      ledger.create(tarn::Prefab{}, Position{}, Velocity{1, 0}, Health{2}, Livery{"grey.png"});
  parents.add(ledger.create(Position{0, 1}), frigate);  // a turret

  const std::vector<tarn::Entity> fleet = ledger.instantiate_many(frigate, 100);
  const tarn::Entity turret = parents.sources(fleet[0]).front();
  assert(ledger.query<Position>().count() == 200 && parents.target(turret) == fleet[0]);

  const auto liveries = ledger.storage<Livery>();
  liveries.set(fleet[0], {"gold.png"});         // this ship alone
  liveries.set_shared(fleet[1], {"blue.png"});  // all that share with this one
  assert(liveries.pool_count() == 2 && liveries.get(fleet[99]).texture == "blue.png");

  int lost = 0;
  const tarn::ScopedConnection tally = ledger.on_remove<Health>([&](tarn::Entity) { ++lost; });

  tarn::Schedule schedule;
  schedule.stage("update").add("fly", fly).add("burn", burn);

  ledger.add<Burning>(fleet[0]);
  const tarn::Checkpoint before = ledger.checkpoint();
  for (int frame = 0; frame < 2; ++frame) schedule.run(ledger, tarn::Seconds(0.5));
  assert(lost == 1 && !ledger.alive(turret) && ledger.get<Position>(fleet[1]).x == 1);

  ledger.restore(before);
  assert(ledger.alive(turret) && ledger.get<Position>(fleet[1]).x == 0 && burning.count() == 1);

  tarn::reflect<Position>(ledger, "Position");
  tarn::reflect<Velocity>(ledger, "Velocity");
  tarn::reflect<Health>(ledger, "Health");
  tarn::reflect<Burning>(ledger, "Burning");
  tarn::reflect<Livery>(ledger, "Livery");
  tarn::save(ledger, "fleet.json");

  ledger.clear();
  tarn::load(ledger, "fleet.json");
  assert(parents.target(turret) == fleet[0] && liveries.pool_count() == 2);
}
