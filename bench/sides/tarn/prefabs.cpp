#include "sides/tarn/world.hpp"

namespace tarn::bench::with_tarn {
namespace {

struct Spawner : World {
  Material material = palette_of(input).back();
  Entity prefab = ledger.create(nth<Position>(1), nth<Velocity>(2), material);
  std::vector<Entity> spawned;

  using World::World;

  void create() {
    spawned = ledger.create_many(input.size, nth<Position>(1), nth<Velocity>(2), material);
  }
  [[nodiscard]] std::uint64_t result() {
    return World::result() + digest(spawned.size(), ledger.get<Material>(spawned.back()));
  }
};

struct Instantiate : Spawner {
  using Spawner::Spawner;
  void run() { spawned = ledger.instantiate_many(prefab, input.size); }
};

struct CreateManyAndLink : Spawner {
  struct MadeFrom {};

  explicit CreateManyAndLink(const Input& given) : Spawner(given) {
    ledger.register_relation<MadeFrom>({.exclusive = true});
  }
  void run() {
    create();
    const auto origins = ledger.relation<MadeFrom>();
    for (const Entity entity : spawned) origins.add(entity, prefab);
  }
};

const Sides prefab_sides{
    once<Instantiate>("instantiate", "tarn"),
    once<CreateManyAndLink>("instantiate", "with links"),
};

}  // namespace
}  // namespace tarn::bench::with_tarn
