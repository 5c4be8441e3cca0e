#include "sides/entt/world.hpp"

namespace tarn::bench::with_entt {
namespace {

struct Destroy : Shuffled<Position, Velocity> {
  using Shuffled::Shuffled;
  void run() {
    for (const entt::entity entity : entities) registry.destroy(entity);
  }
};

struct DestroyBulk : Shuffled<Position, Velocity> {
  using Shuffled::Shuffled;
  void run() { registry.destroy(entities.begin(), entities.end()); }
};

/// Named storages of one type cost `destroy` what 62 types do, and compile much sooner.
struct Destroy64 : Destroy {
  std::vector<Storage<Extra<0>>*> extras;

  explicit Destroy64(const Input& given) : Destroy(given) {
    for (entt::id_type id = 0; id < extra_types; ++id) {
      extras.push_back(&registry.storage<Extra<0>>(id));
    }
    for (std::uint32_t i = 0; i < input.size; ++i) {
      extras[i % extra_types]->emplace(entt::entity{i}, i);
    }
  }
  [[nodiscard]] std::uint64_t result() {
    std::uint64_t left = Destroy::result();
    for (const auto* storage : extras) left += storage->size();
    return left;
  }
};

const Sides destroy_sides{
    once<Destroy>("destroy", "EnTT"),
    once<DestroyBulk>("destroy_bulk", "EnTT"),
    once<Destroy64>("destroy_64", "EnTT"),
};

}  // namespace
}  // namespace tarn::bench::with_entt
