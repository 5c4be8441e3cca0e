#include <array>
#include <cassert>
#include <cstddef>

#include <tarn/tarn.hpp>

namespace {

struct Health {
  int points;
};

struct Inputs {
  static constexpr bool tarn_transient = true;
  std::array<int, 20> damage{};
};

void undo_and_what_if() {
  tarn::Ledger ledger;
  const tarn::Entity hero = ledger.create(Health{10});

  const tarn::Checkpoint before = ledger.checkpoint();
  ledger.destroy(hero);
  ledger.restore(before);
  assert(ledger.get<Health>(hero).points == 10);

  tarn::Ledger what_if = ledger.clone();
  what_if.set(hero, Health{1});
  assert(ledger.get<Health>(hero).points == 10);
}

void simulate(tarn::Ledger& ledger, std::size_t frame) {
  const int damage = ledger.resources().get<Inputs>().damage.at(frame);
  ledger.query<Health>().each([damage](Health& health) { health.points -= damage; });
}

void a_late_input() {
  tarn::Ledger ledger;
  const tarn::Entity hero = ledger.create(Health{10});
  Inputs& inputs = ledger.resources().set(Inputs{});

  std::array<tarn::Checkpoint, 8> ring;
  const auto play = [&](std::size_t from, std::size_t to) {
    for (std::size_t frame = from; frame < to; ++frame) {
      ledger.checkpoint(ring[frame % ring.size()]);
      simulate(ledger, frame);
    }
  };
  play(0, 20);

  inputs.damage[15] = 3;  // it arrives five frames late
  ledger.restore(ring[15 % ring.size()]);
  play(15, 20);
  assert(ledger.get<Health>(hero).points == 7);
}

}  // namespace

int main() {
  undo_and_what_if();
  a_late_input();
}
