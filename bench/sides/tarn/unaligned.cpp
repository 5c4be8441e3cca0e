// Two worlds that cannot gain from alignment, each against itself without `end_frame`.
#include <random>
#include <utility>

#include "sides/tarn/living.hpp"

namespace tarn::bench::living {
namespace {

struct NeverAligned : TarnWorld<Shape::plain> {
  using TarnWorld::TarnWorld;
  void end_frame() {}  // NOLINT(*-shadowing-base-method): Frame calls this one
};

/// Each entity has a Position and a random half of 20 more types.
template <bool ends_frames>
class OwnTypes {
 public:
  static constexpr bool evolves = true;

  explicit OwnTypes(const Input& input) : handles_(input.size) {
    for (Entity& entity : handles_) entity = spawn();
    for (int frame = 0; frame < 100; ++frame) run();
  }

  void run() {
    add_up<0>();
    add_up<4>();
    add_up<8>();
    for (std::size_t left = handles_.size() / 100; left != 0; --left) {
      Entity& entity = handles_[random_() % handles_.size()];
      ledger_.destroy(entity);
      entity = spawn();
    }
    if (ends_frames) ledger_.end_frame();
  }
  [[nodiscard]] std::uint64_t result() { return digest_all(ledger_.storage<Position>()); }

 private:
  Entity spawn() {
    const Entity entity = ledger_.create(Position{});
    [&, chosen = random_()]<std::size_t... N>(std::index_sequence<N...>) {
      ((((chosen >> N) & 1U) != 0 ? void(ledger_.set(entity, Extra<N>{N})) : void()), ...);
    }(std::make_index_sequence<20>());
    return entity;
  }

  template <std::size_t N>
  void add_up() {
    ledger_.query<Position, const Extra<N>, const Extra<N + 1>>().each(
        [](Position& position, const Extra<N>& a, const Extra<N + 1>& b) {
          position.x += static_cast<float>(a.value + b.value);
        });
  }

  Ledger ledger_;
  std::vector<Entity> handles_;
  std::mt19937 random_{1};
};

const Sides unaligned_sides{
    repeated<Frame<TarnWorld<Shape::plain>, 500>>("living_half", "tarn"),
    repeated<Frame<NeverAligned, 500>>("living_half", "unaligned"),
    repeated<OwnTypes<true>>("own_types", "tarn"),
    repeated<OwnTypes<false>>("own_types", "unaligned"),
};

}  // namespace
}  // namespace tarn::bench::living
