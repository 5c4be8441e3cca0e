#include "sides/tarn/world.hpp"

namespace tarn::bench::with_tarn {
namespace {

struct Intern : Paintable<> {
  using Paintable::Paintable;
  void run() { paint(); }
};

struct Reintern : Paintable<> {
  Dealer<Entity> dealer{entities, input};

  explicit Reintern(const Input& given) : Paintable(given) { paint(); }
  void run() {
    dealer.deal(palette,
                [this](auto span, const Material& value) { materials.intern(span, value); });
  }
};

const Sides intern_sides{
    once<Intern>("intern", "tarn"),
    repeated<Reintern>("reintern", "tarn"),
};

}  // namespace
}  // namespace tarn::bench::with_tarn
