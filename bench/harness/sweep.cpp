#include "harness/sweep.hpp"

#include <algorithm>
#include <array>
#include <string>

namespace tarn::bench {
namespace {

constexpr std::array both_sides{plain_side, pooled_side};

Figures bytes_of(const Sweep& sweep, const Input& input) {
  return measure_bytes(std::string(sweep.id) + "_bytes", both_sides, input);
}

bool pooling_saves(const Figures& bytes) { return bytes.at(pooled_side) < bytes.at(plain_side); }

/// Bisects between the last point that saves memory and the first that does not.
std::size_t find_break_even(const SweepOutcome& outcome) {
  std::size_t saves = 0;
  std::size_t costs = outcome.size;
  for (const SweepPoint& point : outcome.points) {
    if (!pooling_saves(point.bytes)) {
      costs = point.distinct;
      break;
    }
    saves = point.distinct;
  }
  while (costs - saves > 1 + (saves / 50)) {
    const std::size_t middle = (saves + costs) / 2;
    (pooling_saves(bytes_of(*outcome.sweep, Input(outcome.size, middle))) ? saves : costs) = middle;
  }
  return saves;
}

}  // namespace

SweepOutcome run_sweep(const Sweep& sweep, std::size_t size, std::size_t repetitions) {
  SweepOutcome outcome{.sweep = &sweep, .size = size, .points = {}, .break_even = 0};
  const std::string id(sweep.id);
  for (std::size_t power = 1; power < size * 10; power *= 10) {
    const Input input(size, std::min(power, size));
    outcome.points.push_back({.distinct = input.distinct,
                              .write = measure_time(id + "_write", both_sides, input, repetitions),
                              .read = measure_time(id + "_read", both_sides, input, repetitions),
                              .bytes = bytes_of(sweep, input)});
  }
  outcome.break_even = find_break_even(outcome);
  return outcome;
}

}  // namespace tarn::bench
