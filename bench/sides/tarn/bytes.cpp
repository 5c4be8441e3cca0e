#include "sides/tarn/world.hpp"

namespace tarn::bench::with_tarn {
namespace {

template <class... Ts>
struct Entities : World {
  using World::World;
  void run() {
    for (std::size_t i = 0; i < input.size; ++i) ledger.create(nth<Ts>(i)...);
    ledger.shrink_to_fit();
  }
};

struct Materials : Paintable<> {
  explicit Materials(const Input& given) : Paintable(given) { ledger.shrink_to_fit(); }
  void run() {
    paint();
    ledger.shrink_to_fit();
  }
};

const Sides bytes_sides{
    once<Entities<>>("bytes_entity", "tarn"),
    once<Entities<Position, Velocity>>("bytes_moving", "tarn"),
    once<Materials>("bytes_material", "tarn"),
};

}  // namespace
}  // namespace tarn::bench::with_tarn
