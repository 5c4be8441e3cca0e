#include <cassert>
#include <span>
#include <vector>

#include <tarn/tarn.hpp>

struct Position {
  float x;
};

struct Velocity {
  float x;
};

struct Drag {
  float factor;
};

struct Frozen {};

struct Material {
  using tarn_storage = tarn::PooledComponent<Material>;
  float shine;
};

int main() {
  using tarn::AnyOf, tarn::Optional, tarn::With, tarn::Without;

  tarn::Ledger ledger;
  const tarn::Entity ball = ledger.create(Position{0}, Velocity{4}, Drag{0.5F}, Material{1});
  ledger.create_many(3, Position{0}, Velocity{1}, Material{2});
  ledger.create(Position{-1}, Velocity{1}, Frozen{});

  const auto moving =
      ledger.query<Position, const Velocity, Optional<const Drag>, Without<Frozen>>();
  moving.each([](Position& position, const Velocity& velocity, const Drag* drag) {
    position.x += velocity.x * (drag != nullptr ? drag->factor : 1);
  });
  assert(ledger.get<Position>(ball).x == 2);

  // Frozen, or moving without drag.
  assert((ledger.query<AnyOf<Frozen, With<Velocity, Without<Drag>>>>().count() == 4));

  tarn::Entity fast;
  ledger.query<const Velocity>().each([&](tarn::Entity entity, const Velocity& velocity) {
    if (velocity.x < 2) return tarn::Flow::next;
    fast = entity;
    return tarn::Flow::stop;
  });
  assert(fast == ball);

  ledger.query<const Position>().each([&](tarn::Entity entity, const Position& position) {
    if (position.x < 0) ledger.destroy(entity);  // when the loop ends
  });
  assert(ledger.size() == 4);

  for (auto [entity, position, velocity, drag] : moving) position.x += velocity.x;
  assert(ledger.get<Position>(ball).x == 6);

  std::vector<Position> upload;
  ledger.query<const Position>().each_chunk([&](std::span<const Position> positions) {
    upload.insert(upload.end(), positions.begin(), positions.end());
  });
  assert(upload.size() == 4);

  const auto left_to_right = ledger.query<const Position>().order_by<Position>(&Position::x);
  assert(left_to_right.entities().back() == ball);

  ledger.storage<Material>().set_row_order(tarn::RowOrder::by_pool);
  const auto placed = ledger.query<const Position>();
  float light = 0;
  placed.each_pool<Material>([&](const Material& material, auto members) {
    members.each([&](const Position& position) { light += material.shine * position.x; });
  });
  assert(light == 18);

  const tarn::PoolId dull = ledger.storage<Material>().pool(ball);
  assert(placed.in_pool<Material>(dull).count() == 1);
}
