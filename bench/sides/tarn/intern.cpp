#include "sides/tarn/world.hpp"

namespace tarn::bench::with_tarn {
namespace {

struct Intern : Paintable<> {
  using Paintable::Paintable;
  void run() { paint(); }
};

struct Reintern : Paintable<> {
  std::vector<Entity> shuffled = in_random_order(entities, input);
  std::size_t round = 0;

  explicit Reintern(const Input& given) : Paintable(given) { paint(); }
  void run() {
    deal_materials(shuffled, palette, ++round,
                   [this](auto span, const Material& value) { materials.intern(span, value); });
  }
};

const Sides intern_sides{
    once<Intern>("intern", "tarn"),
    repeated<Reintern>("reintern", "tarn"),
};

}  // namespace
}  // namespace tarn::bench::with_tarn
