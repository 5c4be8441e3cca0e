// A row compares one side of a workload with the best of its peers. rows.cpp lists them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "harness/measure.hpp"

namespace tarn::bench {

inline constexpr std::string_view floor_side = "floor";

/// For a time, `must` and `goal` are the least speed as a multiple of the best peer's. For memory,
/// they are the most bytes per entity.
struct Row {
  std::string_view id;
  std::string_view title;
  /// By default, the one with the name of `id`.
  std::string_view workload = id;
  /// The side that is judged.
  std::string_view own = "tarn";
  std::vector<std::string_view> peers = {"EnTT"};
  std::optional<double> must = std::nullopt;
  /// This and `goal_floor` are the most time as a multiple of the floor's.
  std::optional<double> must_floor = std::nullopt;
  std::optional<double> goal = std::nullopt;
  std::optional<double> goal_floor = std::nullopt;
  /// The targets are set for this many entities, and more.
  std::size_t judged_from = 0;
};

/// Times per entity.
struct SpeedTable {
  std::string_view title;
  std::vector<std::size_t> sizes;
  std::vector<Row> rows;
};

[[nodiscard]] std::span<const SpeedTable> speed_tables();
[[nodiscard]] std::span<const Row> memory_rows();
/// Times that do not depend on a number of entities.
[[nodiscard]] std::span<const Row> job_rows();

/// From worst to best. A row has the worst of its verdicts at each size.
enum class Verdict : std::uint8_t { missed, no_peer, no_target, must, goal };

/// What a row measured at one size.
struct Reading {
  std::size_t size;
  Figures figures;

  [[nodiscard]] std::optional<double> of(std::string_view side) const;
  /// The name of the peer with the least figure, or nothing.
  [[nodiscard]] std::string_view best_peer(const Row& row) const;
  /// tarn's speed as a multiple of the best peer's.
  [[nodiscard]] std::optional<double> speedup(const Row& row) const;
  /// tarn's time as a multiple of the floor's.
  [[nodiscard]] std::optional<double> over_floor(const Row& row) const;
};

struct Outcome {
  const Row* row;
  std::vector<Reading> readings;
  Verdict verdict;
};

[[nodiscard]] Verdict judge_time(const Row& row, const Reading& reading);
[[nodiscard]] Verdict judge_bytes(const Row& row, const Reading& reading);
[[nodiscard]] std::string_view to_string(Verdict verdict);

}  // namespace tarn::bench
