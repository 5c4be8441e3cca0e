#include "sides/tarn/world.hpp"

namespace tarn::bench::with_tarn {
namespace {

struct Iterate : Populated<Position> {
  using Populated::Populated;
  void run() { ledger.query<Position>().each(nudge); }
  [[nodiscard]] std::uint64_t result() const { return digest_all(positions.raw()); }
};

/// A new query each time, so nothing is cached.
template <Layout layout>
struct Join2 : Populated<Position> {
  explicit Join2(const Input& given) : Populated(given) {
    for (const std::uint32_t i : movers_of(input, layout)) {
      velocities.set(entities[i], nth<Velocity>(i));
    }
  }
  void run() { ledger.query<Position, const Velocity>().each(advance); }
  [[nodiscard]] std::uint64_t result() const { return digest_all(positions.raw()); }
};

struct SortedJoin2 : Join2<Layout::shuffled_half> {
  explicit SortedJoin2(const Input& given) : Join2(given) {
    ledger.sort_together<Position, Velocity>();
  }
};

template <Layout layout>
struct KeptJoin2 : Join2<layout> {
  Query<Position, const Velocity> query = this->ledger.template query<Position, const Velocity>();

  using Join2<layout>::Join2;
  void run() { query.each(advance); }
};

struct KeptJoin3 : Populated<Position, Velocity, Acceleration> {
  Query<Position, const Velocity, const Acceleration> query =
      ledger.query<Position, const Velocity, const Acceleration>();

  using Populated::Populated;
  void run() const { query.each(accelerate); }
  [[nodiscard]] std::uint64_t result() const { return digest_all(positions.raw()); }
};

const Sides queries_sides{
    repeated<Iterate>("iterate", "tarn"),
    repeated<KeptJoin2<Layout::all>>("join2", "tarn"),
    repeated<KeptJoin3>("join3", "tarn"),
    repeated<KeptJoin2<Layout::gaps>>("join_gaps", "tarn"),
    repeated<Join2<Layout::shuffled_half>>("join_shuffled", "tarn"),
    repeated<SortedJoin2>("join_sorted", "tarn"),
};

}  // namespace
}  // namespace tarn::bench::with_tarn
