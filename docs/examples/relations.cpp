#include <cassert>
#include <string>
#include <vector>

#include <tarn/tarn.hpp>

namespace {

struct Likes {
  int amount = 0;
};

struct Transform {
  float local = 0;
  float world = 0;
};

struct Health {
  int points = 0;
};

struct Skin {
  using tarn_storage = tarn::PooledComponent<Skin>;
  std::string texture;
};

struct Speed {
  float value = 0;
};

void links() {
  tarn::Ledger ledger;
  const tarn::Entity cat = ledger.create();
  const tarn::Entity dog = ledger.create();
  const tarn::Entity fish = ledger.create();

  const auto likes = ledger.relation<Likes>();
  likes.set(cat, fish, {10});
  likes.add(dog, fish);
  likes.add(dog, cat);

  assert(likes.get(cat, fish).amount == 10);
  assert(likes.sources(fish).size() == 2);
  assert(ledger.query<tarn::Related<Likes>>().count() == 2);     // any target
  assert(ledger.query<>().related_to<Likes>(cat).count() == 1);  // this target
}

void trees() {
  tarn::Ledger ledger;
  const tarn::Entity tank = ledger.create(Transform{.local = 100});
  const tarn::Entity turret = ledger.create(Transform{.local = 2});
  const tarn::Entity barrel = ledger.create(Transform{.local = 1});

  const auto parents = ledger.relation<tarn::ChildOf>();
  parents.add(turret, tank);
  parents.add(barrel, turret);
  parents.add(ledger.create(), tank);  // it has no Transform

  const auto nodes =
      ledger.query<Transform, tarn::Optional<tarn::FromAncestor<Transform>>>().parents_first();
  nodes.each([](Transform& own, const Transform* above) {
    own.world = own.local + (above != nullptr ? above->world : 0);
  });
  assert(ledger.get<Transform>(barrel).world == 103);

  const tarn::Entity twin = ledger.duplicate(tank, Transform{.local = 200});
  assert(parents.sources(twin).size() == 2);

  ledger.destroy(tank);
  assert(!ledger.alive(barrel));
}

void prefabs() {
  tarn::Ledger ledger;
  ledger.register_component<Speed>({.inheritance = tarn::Inherit::shared});
  const tarn::Entity orc = ledger.create(tarn::Prefab{}, Health{30}, Skin{"orc.png"}, Speed{2});

  const std::vector<tarn::Entity> horde = ledger.instantiate_many(orc, 1000);
  const tarn::Entity chief = ledger.instantiate(orc, Health{200});
  assert(ledger.get<Health>(chief).points == 200);
  assert(ledger.storage<Skin>().pool_count() == 1);  // one texture name for them all

  ledger.set(orc, Speed{3});  // every instance reads it
  assert(ledger.get<const Speed>(horde[0]).value == 3);
}

}  // namespace

int main() {
  links();
  trees();
  prefabs();
}
