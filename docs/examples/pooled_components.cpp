#include <cassert>
#include <string>
#include <vector>

#include <tarn/tarn.hpp>

struct Material {
  using tarn_storage = tarn::PooledComponent<Material, tarn::Dedup::on_write>;
  std::string texture;
  float roughness;
};

namespace {

void sharing() {
  tarn::Ledger ledger;
  std::vector<tarn::Entity> walls(1000);
  for (tarn::Entity& wall : walls) wall = ledger.create(Material{"brick", 0.9F});
  auto materials = ledger.storage<Material>();
  assert(materials.pool_count() == 1);

  materials.modify(walls[0], [](Material& m) { m.texture = "moss"; });      // one wall
  materials.modify_shared(walls[1], [](Material& m) { m.roughness = 1; });  // the other 999
  assert(materials.pool_count() == 2 && ledger.get<Material>(walls[999]).roughness == 1);
}

void merging() {
  const tarn::Entity a(0);
  const tarn::Entity b(1);
  const tarn::Entity c(2);

  tarn::PooledComponent<Material> materials;
  materials.set(a, {"oak", 0.5F});
  materials.set(b, {"oak", 0.5F});  // equal, but in a pool of its own
  const std::size_t merged = materials.make_unique();
  materials.intern(c, {"oak", 0.5F});  // finds the merged pool
  assert(merged == 1 && materials.pool_size(materials.pool(a)) == 3);

  const tarn::PoolId wood = materials.pool(a);
  materials.pin(wood);
  materials.clear();
  materials.share(b, wood);  // the pool outlived its users
  assert(materials.get(b).texture == "oak");
}

}  // namespace

int main() {
  sharing();
  merging();
}
