#include <entt/entity/registry.hpp>

struct Position {
  float x, y;
};
struct Velocity {
  float x, y;
};

int main() {
  entt::registry registry;
  for (int i = 0; i < 10; ++i) {
    const entt::entity entity = registry.create();
    registry.emplace<Position>(entity, Position{0, 0});
    if (i % 2 == 0) registry.emplace<Velocity>(entity, Velocity{1, 1});
  }
  registry.view<Position, const Velocity>().each(
      [](Position& p, const Velocity& v) { p.x += v.x; });
  const entt::entity last = registry.create();
  registry.emplace<Position>(last, Position{0, 0});
  const float x = registry.get<Position>(last).x;
  registry.destroy(last);
  return static_cast<int>(x);
}
