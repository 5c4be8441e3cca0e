#include "harness/row.hpp"

namespace tarn::bench {

std::optional<double> Reading::of(std::string_view side) const {
  const auto found = figures.find(side);
  if (found == figures.end()) return std::nullopt;
  return found->second;
}

std::string_view Reading::best_peer(const Row& row) const {
  std::string_view best;
  for (const std::string_view peer : row.peers) {
    if (of(peer) && (best.empty() || of(peer) < of(best))) best = peer;
  }
  return best;
}

std::optional<double> Reading::speedup(const Row& row) const {
  const auto peer = of(best_peer(row));
  if (!peer) return std::nullopt;
  return *peer / figures.at(row.own);
}

std::optional<double> Reading::over_floor(const Row& row) const {
  const auto floor = of(floor_side);
  if (!floor) return std::nullopt;
  return figures.at(row.own) / *floor;
}

Verdict judge_time(const Row& row, const Reading& reading) {
  const auto speedup = reading.speedup(row);
  const auto over_floor = reading.over_floor(row);
  if (row.must_floor && (!over_floor || over_floor > row.must_floor)) return Verdict::missed;
  if (!row.must && !row.must_floor) return Verdict::no_target;
  if (row.must && !speedup) return Verdict::no_peer;
  if (speedup < row.must) return Verdict::missed;
  const bool at_goal =
      row.goal_floor ? over_floor && over_floor <= row.goal_floor : row.goal && speedup >= row.goal;
  return at_goal ? Verdict::goal : Verdict::must;
}

Verdict judge_bytes(const Row& row, const Reading& reading) {
  const double bytes = reading.figures.at(row.own);
  if (!row.must) return Verdict::no_target;
  if (bytes > row.must) return Verdict::missed;
  return bytes <= row.goal ? Verdict::goal : Verdict::must;
}

std::string_view to_string(Verdict verdict) {
  switch (verdict) {
    case Verdict::missed:
      return "MISSED";
    case Verdict::no_peer:
      return "no peer";
    case Verdict::no_target:
      return "no target";
    case Verdict::must:
      return "Must met";
    case Verdict::goal:
      return "Goal met";
  }
  return {};
}

}  // namespace tarn::bench
