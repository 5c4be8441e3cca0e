// The floor: just the values that a loop needs, in arrays, in the order that it needs them.
#include <numeric>

#include "sides/data.hpp"

namespace tarn::bench {
namespace {

struct Iterate {
  std::vector<Position> positions;

  explicit Iterate(const Input& input) {
    for (std::size_t i = 0; i < input.size; ++i) positions.push_back(nth<Position>(i));
  }
  void run() {
    for (Position& position : positions) nudge(position);
  }
  [[nodiscard]] std::uint64_t result() const { return digest_all(positions); }
};

template <Layout layout>
struct Join2 {
  std::vector<Position> positions;
  std::vector<Velocity> velocities;
  std::uint64_t still;  // the digest of the entities that have no Velocity

  explicit Join2(const Input& input) : still(Iterate(input).result()) {
    for (const std::uint32_t i : movers_of(input, layout)) {
      positions.push_back(nth<Position>(i));
      velocities.push_back(nth<Velocity>(i));
    }
    still -= digest_all(positions);
  }
  void run() {
    for (std::size_t i = 0; i < positions.size(); ++i) advance(positions[i], velocities[i]);
  }
  [[nodiscard]] std::uint64_t result() const { return still + digest_all(positions); }
};

struct Join3 : Join2<Layout::all> {
  std::vector<Acceleration> accelerations;

  explicit Join3(const Input& input) : Join2(input) {
    for (std::size_t i = 0; i < input.size; ++i) accelerations.push_back(nth<Acceleration>(i));
  }
  void run() {
    for (std::size_t i = 0; i < positions.size(); ++i) {
      accelerate(positions[i], velocities[i], accelerations[i]);
    }
  }
};

struct PoolVisit {
  std::vector<Material> palette;
  std::vector<Position> positions;
  std::vector<std::size_t> starts;

  explicit PoolVisit(const Input& input)
      : palette(palette_of(input)), positions(input.size), starts(palette.size() + 1) {
    for (const std::uint32_t choice : input.choice) ++starts[choice];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (std::size_t i = 0; i < input.size; ++i) {
      positions[--starts[input.choice[i]]] = nth<Position>(i);
    }
  }
  void run() {
    for (std::size_t pool = 0; pool < palette.size(); ++pool) {
      const Velocity drift = palette[pool].drift;
      for (std::size_t i = starts[pool]; i < starts[pool + 1]; ++i) advance(positions[i], drift);
    }
  }
  [[nodiscard]] std::uint64_t result() const { return digest_all(positions); }
};

const Sides sides{
    repeated<Iterate>("iterate", "floor"),
    repeated<Join2<Layout::all>>("join2", "floor"),
    repeated<Join3>("join3", "floor"),
    repeated<Join2<Layout::gaps>>("join_gaps", "floor"),
    repeated<Join2<Layout::shuffled_half>>("join_shuffled", "floor"),
    repeated<Join2<Layout::shuffled_half>>("join_sorted", "floor"),
    repeated<PoolVisit>("pool_visit", "floor"),
};

}  // namespace
}  // namespace tarn::bench
