#include "sides/entt/sharing.hpp"

namespace tarn::bench::with_entt {
namespace {

template <class... Ts>
struct Entities : World {
  using World::World;
  void run() {
    for (std::size_t i = 0; i < input.size; ++i) {
      [[maybe_unused]] const entt::entity entity = registry.create();
      (registry.emplace<Ts>(entity, nth<Ts>(i)), ...);
    }
    registry.storage<entt::entity>().shrink_to_fit();
    (registry.storage<Ts>().shrink_to_fit(), ...);
  }
};

template <class Sharing>
struct Materials : Paintable<Sharing> {
  using Paintable<Sharing>::Paintable;
  void run() {
    this->paint();
    this->materials.shrink_to_fit();
  }
};

const Sides bytes_sides{
    once<Entities<>>("bytes_entity", "EnTT"),
    once<Entities<Position, Velocity>>("bytes_moving", "EnTT"),
    once<Materials<ByCopy>>("bytes_material", "copies"),
    once<Materials<ByFlyweight>>("bytes_material", "Flyweight"),
    once<Materials<BySharedPtr>>("bytes_material", "shared_ptr"),
    once<Materials<ByIndex>>("bytes_material", "index"),
};

}  // namespace
}  // namespace tarn::bench::with_entt
