#include "sides/tarn/world.hpp"

namespace tarn::bench::with_tarn {
namespace {

struct Destroy : Shuffled<Position, Velocity> {
  using Shuffled::Shuffled;
  void run() {
    for (const Entity entity : entities) ledger.destroy(entity);
  }
};

struct DestroyBulk : Shuffled<Position, Velocity> {
  using Shuffled::Shuffled;
  void run() { ledger.destroy(entities); }
};

struct Destroy64 : Destroy {
  std::vector<const SparseIntSet*> extras;

  explicit Destroy64(const Input& given) : Destroy(given) {
    [this]<std::size_t... Number>(std::index_sequence<Number...>) {
      (give_extra<Number>(), ...);
    }(std::make_index_sequence<extra_types>{});
  }
  template <std::size_t Number>
  [[gnu::cold, gnu::noinline]] void give_extra() {
    for (std::uint32_t i = Number; i < input.size; i += extra_types)
      ledger.add<Extra<Number>>(Entity(i));
    extras.push_back(&ledger.storage<Extra<Number>>().indices());
  }
  [[nodiscard]] std::uint64_t result() {
    std::uint64_t left = Destroy::result();
    for (const SparseIntSet* indices : extras) left += indices->size();
    return left;
  }
};

const Sides destroy_sides{
    once<Destroy>("destroy", "tarn"),
    once<DestroyBulk>("destroy_bulk", "tarn"),
    once<Destroy64>("destroy_64", "tarn"),
};

}  // namespace
}  // namespace tarn::bench::with_tarn
