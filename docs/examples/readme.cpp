// clang-format off
#include <cassert>
#include <string>
#include <tarn/tarn.hpp>

struct Position { float x, y; };
struct Velocity { float x, y; };
struct Material {  // equal values are stored once, however many entities have them
  using tarn_storage = tarn::PooledComponent<Material, tarn::Dedup::on_write>;
  std::string texture;
};

int main() {
  tarn::Ledger ledger;
  const auto herd = ledger.create_many(10'000, Position{}, Velocity{1, 0}, Material{"hide.png"});
  ledger.query<Position, const Velocity>().each([](Position& p, const Velocity& v) {
    p.x += v.x;
    p.y += v.y;
  });

  const auto materials = ledger.storage<Material>();
  materials.set(herd[0], {"gold.png"});         // this one alone
  materials.set_shared(herd[1], {"snow.png"});  // the other 9,999, in O(1)
  assert(materials.pool_count() == 2 && materials.get(herd[42]).texture == "snow.png");
}
// clang-format on
