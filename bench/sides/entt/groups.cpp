#include "sides/entt/world.hpp"

namespace tarn::bench::with_entt {
namespace {

template <Layout layout>
struct GroupJoin2 : Moving<layout> {
  Group<Position, const Velocity> group = this->registry.template group<Position, const Velocity>();

  using Moving<layout>::Moving;
  void run() { group.each(advance); }
  [[nodiscard]] std::uint64_t result() const { return digest_all(this->positions); }
};

struct PagedJoin2 : GroupJoin2<Layout::all> {
  using GroupJoin2::GroupJoin2;
  void run() { by_pages(group.size(), advance, positions, velocities); }
};

struct GroupJoin3 : Populated<Position, Velocity, Acceleration> {
  Group<Position, const Velocity, const Acceleration> group =
      registry.group<Position, const Velocity, const Acceleration>();

  using Populated::Populated;
  void run() const { group.each(accelerate); }
  [[nodiscard]] std::uint64_t result() const { return digest_all(positions); }
};

const Sides groups_sides{
    repeated<GroupJoin2<Layout::all>>("join2", "group"),
    repeated<PagedJoin2>("join2", "pages"),
    repeated<GroupJoin3>("join3", "group"),
    repeated<GroupJoin2<Layout::shuffled_half>>("join_shuffled", "group"),
    repeated<GroupJoin2<Layout::shuffled_half>>("join_sorted", "group"),
};

}  // namespace
}  // namespace tarn::bench::with_entt
