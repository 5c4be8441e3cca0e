// Plain against pooled storage, from one distinct value to all distinct.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "harness/measure.hpp"

namespace tarn::bench {

/// Its workloads are `id` followed by "_write", "_read" and "_bytes".
struct Sweep {
  std::string_view id;
  std::string_view title;
};

inline constexpr std::string_view plain_side = "plain";
inline constexpr std::string_view pooled_side = "pooled";

[[nodiscard]] std::span<const Sweep> sweeps();

struct SweepPoint {
  std::size_t distinct;
  Figures write;
  Figures read;
  Figures bytes;
};

struct SweepOutcome {
  const Sweep* sweep;
  std::size_t size;
  std::vector<SweepPoint> points;
  /// The most distinct values at which pooling was seen to take fewer bytes, to within 2%.
  std::size_t break_even;
};

[[nodiscard]] SweepOutcome run_sweep(const Sweep& sweep, std::size_t size, std::size_t repetitions);

}  // namespace tarn::bench
