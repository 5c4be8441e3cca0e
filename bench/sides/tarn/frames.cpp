// Threads and checkpoints. These rows have no peer in EnTT.
#include <cstddef>

#include "sides/tarn/world.hpp"

namespace tarn::bench::with_tarn {
namespace {

/// A chain of steps that each wait for the last, so that memory is not the limit.
constexpr auto orbit = [](Position& p, const Velocity& v) {
  for (int step = 0; step < 32; ++step) p.x = (p.x * 0.75F) + (v.y / (1 + (p.x * p.x)));
};

template <bool parallel>
struct Compute : Populated<Position, Velocity> {
  Query<Position, const Velocity> query = ledger.query<Position, const Velocity>();
  std::unique_ptr<Executor> two_cores = make_executor(2);

  explicit Compute(const Input& given) : Populated(given) { ledger.set_executor(*two_cores); }
  void run() {
    if constexpr (parallel) {
      query.par_each(orbit);
    } else {
      query.each(orbit);
    }
  }
};

/// With `reorders`, two rows change places before each copy. The storages' indices are then
/// compared up to their middle, and copied after all.
template <bool reorders>
struct Rewind : Populated<Position, Velocity> {
  Checkpoint checkpoint;

  using Populated::Populated;
  void run() {
    reorder();
    ledger.checkpoint(checkpoint);
    reorder();
    ledger.restore(checkpoint);
  }
  void reorder() {
    if (!reorders) return;
    positions.swap_rows(input.size / 2, input.size - 1);
    velocities.swap_rows(input.size / 2, input.size - 1);
  }
  [[nodiscard]] std::uint64_t result() const { return digest_all(positions.raw()); }
};

/// The bytes of that ledger, as plain arrays: made in order, it has little but its values.
struct CopyArrays {
  struct Arrays {
    std::vector<Position> positions;
    std::vector<Velocity> velocities;
  };
  Arrays live;
  Arrays saved;

  explicit CopyArrays(const Input& input) {
    for (std::size_t i = 0; i < input.size; ++i) live.positions.push_back(nth<Position>(i));
    live.velocities.resize(input.size);
  }
  void run() {
    saved = live;
    live = saved;
  }
  [[nodiscard]] std::uint64_t result() const { return digest_all(live.positions); }
};

const Sides frames_sides{
    repeated<Compute<true>>("par_each", "tarn"),
    repeated<Compute<false>>("par_each", "each"),
    repeated<Rewind<true>>("checkpoint", "tarn"),
    repeated<CopyArrays>("checkpoint", "copy"),
    repeated<Rewind<false>>("checkpoint_values", "tarn"),
    repeated<CopyArrays>("checkpoint_values", "copy"),
};

}  // namespace
}  // namespace tarn::bench::with_tarn
