#include "sides/entt/world.hpp"

namespace tarn::bench::with_entt {
namespace {

struct Iterate : Populated<Position> {
  using Populated::Populated;
  void run() { entt::basic_view(positions).each(nudge); }
  [[nodiscard]] std::uint64_t result() const { return digest_all(positions); }
};

template <Layout layout>
struct Join2 : Moving<layout> {
  using Moving<layout>::Moving;
  void run() { entt::basic_view(this->positions, std::as_const(this->velocities)).each(advance); }
  [[nodiscard]] std::uint64_t result() const { return digest_all(this->positions); }
};

struct Join3 : Populated<Position, Velocity, Acceleration> {
  const Storage<Acceleration>& accelerations = registry.storage<Acceleration>();

  using Populated::Populated;
  void run() {
    entt::basic_view(positions, std::as_const(velocities), accelerations).each(accelerate);
  }
  [[nodiscard]] std::uint64_t result() const { return digest_all(positions); }
};

const Sides views_sides{
    repeated<Iterate>("iterate", "view"),
    repeated<Join2<Layout::all>>("join2", "view"),
    repeated<Join3>("join3", "view"),
    repeated<Join2<Layout::gaps>>("join_gaps", "view"),
    repeated<Join2<Layout::shuffled_half>>("join_shuffled", "view"),
};

}  // namespace
}  // namespace tarn::bench::with_entt
