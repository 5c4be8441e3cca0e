#include "sides/entt/world.hpp"

namespace tarn::bench::with_entt {
namespace {

struct AddRemove : Populated<Position> {
  std::uint64_t removed = 0;

  using Populated::Populated;
  void run() {
    std::size_t i = 0;
    for (const entt::entity entity : entities) velocities.emplace(entity, nth<Velocity>(i++));
    std::uint64_t count = 0;
    for (const entt::entity entity : entities) count += velocities.remove(entity) ? 1 : 0;
    removed += count;
  }
  [[nodiscard]] std::uint64_t result() { return removed + World::result(); }
};

struct Get : Shuffled<Position> {
  std::uint64_t total = 0;

  using Shuffled::Shuffled;
  void run() {
    std::uint64_t sum = 0;
    for (const entt::entity entity : entities) {
      if (positions.contains(entity)) sum += bits(positions.get(entity).x);
    }
    total += sum;
  }
  [[nodiscard]] std::uint64_t result() const { return total; }
};

struct AgedGet : Get {
  explicit AgedGet(const Input& given) : Get(given) {
    for (entt::entity& entity : entities) {
      const Position position = positions.get(entity);
      registry.destroy(entity);
      positions.emplace(entity = registry.create(), position);
    }
    entities = in_random_order(entities, given);
  }
};

const Sides access_sides{
    repeated<AddRemove>("add_remove", "EnTT"),
    repeated<Get>("get", "EnTT"),
    repeated<AgedGet>("get_aged", "EnTT"),
};

}  // namespace
}  // namespace tarn::bench::with_entt
