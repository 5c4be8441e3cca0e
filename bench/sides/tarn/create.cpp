#include "sides/tarn/world.hpp"

namespace tarn::bench::with_tarn {
namespace {

struct Create : World {
  using World::World;
  void run() {
    for (std::size_t i = 0; i < input.size; ++i) ledger.create(nth<Position>(i), nth<Velocity>(i));
  }
};

struct CreateBulk : World {
  std::vector<Entity> entities;

  using World::World;
  void run() { entities = ledger.create_many(input.size, nth<Position>(1), nth<Velocity>(2)); }
};

const Sides create_sides{
    once<Create>("create", "tarn"),
    once<CreateBulk>("create_bulk", "tarn"),
};

}  // namespace
}  // namespace tarn::bench::with_tarn
