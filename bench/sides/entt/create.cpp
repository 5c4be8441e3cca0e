#include "sides/entt/world.hpp"

namespace tarn::bench::with_entt {
namespace {

struct Create : World {
  using World::World;
  void run() {
    for (std::size_t i = 0; i < input.size; ++i) {
      const entt::entity entity = registry.create();
      positions.emplace(entity, nth<Position>(i));
      velocities.emplace(entity, nth<Velocity>(i));
    }
  }
};

struct CreateBulk : World {
  std::vector<entt::entity> entities;

  using World::World;
  void run() {
    entities.resize(input.size);
    registry.storage<entt::entity>().reserve(input.size);
    positions.reserve(input.size);
    velocities.reserve(input.size);
    registry.create(entities.begin(), entities.end());
    positions.insert(entities.begin(), entities.end(), nth<Position>(1));
    velocities.insert(entities.begin(), entities.end(), nth<Velocity>(2));
  }
};

const Sides create_sides{
    once<Create>("create", "EnTT"),
    once<CreateBulk>("create_bulk", "EnTT"),
};

}  // namespace
}  // namespace tarn::bench::with_entt
