// Both functions throw if the sides' results differ, and leave out a side that `find_side` lacks.
#pragma once

#include <map>
#include <span>
#include <string_view>

#include "harness/workload.hpp"

namespace tarn::bench {

/// A figure per entity, by the name of the side.
using Figures = std::map<std::string_view, double>;

/// Median nanoseconds. The sides take turns, so that a drift in the machine's speed reaches all.
[[nodiscard]] Figures measure_time(std::string_view workload,
                                   std::span<const std::string_view> names, const Input& input,
                                   std::size_t repetitions);

/// Heap bytes that one run adds.
[[nodiscard]] Figures measure_bytes(std::string_view workload,
                                    std::span<const std::string_view> names, const Input& input);

}  // namespace tarn::bench
