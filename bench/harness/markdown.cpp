#include <cmath>
#include <initializer_list>
#include <iomanip>
#include <ostream>
#include <sstream>
#include <string>

#include "harness/report.hpp"

namespace tarn::bench {
namespace {

std::string fixed(std::optional<double> value, int decimals) {
  if (!value) return "";
  std::ostringstream text;
  text << std::fixed << std::setprecision(decimals) << *value;
  return text.str();
}

/// About three significant digits.
std::string figure(std::optional<double> value) {
  if (value >= 100) return fixed(value, 0);
  if (value > 0 && value < 0.1)
    return fixed(value, 1 - static_cast<int>(std::floor(std::log10(*value))));
  return fixed(value, value >= 10 ? 1 : 2);
}

std::string target(std::optional<double> value) {
  if (!value) return "";
  std::ostringstream text;
  text << std::setprecision(3) << *value;
  return text.str();
}

std::string target(std::optional<double> of_peer, std::optional<double> of_floor) {
  if (!of_floor) return target(of_peer);
  return target(of_peer) + (of_peer ? ", " : "") + "floor × " + target(of_floor);
}

std::string with_commas(std::size_t count) {
  std::string text = std::to_string(count);
  for (std::size_t at = text.size(); at > 3; at -= 3) text.insert(at - 3, 1, ',');
  return text;
}

std::string code(std::string_view id) { return '`' + std::string(id) + '`'; }

void print_line(std::ostream& out, std::initializer_list<std::string_view> cells) {
  for (const std::string_view cell : cells) out << "| " << cell << (cell.empty() ? "" : " ");
  out << "|\n";
}

void print_header(std::ostream& out, std::initializer_list<std::string_view> cells) {
  print_line(out, cells);
  for (std::size_t cell = 0; cell < cells.size(); ++cell) out << "|---";
  out << "|\n";
}

/// "a / b", with one part for each size; nothing if every part is empty.
template <class Part>
std::string per_size(const Outcome& outcome, const Part& part_of) {
  std::string text;
  bool any = false;
  for (const Reading& reading : outcome.readings) {
    const std::string part = part_of(reading);
    any = any || !part.empty();
    text += text.empty() ? "" : " / ";
    text += part.empty() ? "-" : part;
  }
  return any ? text : "";
}

std::string peer_time(const Row& row, const Reading& reading) {
  const std::string_view peer = reading.best_peer(row);
  std::string text = figure(reading.of(peer));
  if (row.peers.size() > 1 && !peer.empty()) text += " (" + std::string(peer) + ")";
  return text;
}

}  // namespace

void print_speed(std::ostream& out, std::string_view title, std::span<const Outcome> outcomes) {
  if (outcomes.empty()) return;
  out << "\n## " << title << "\n\nNanoseconds per entity, at "
      << per_size(outcomes.front(), [](const Reading& at) { return with_commas(at.size); })
      << " entities.\n\n";
  print_header(out, {"Row", "Workload", "tarn", "Peer", "Times the peer's speed",
                     "Times the floor's time", "Must", "Goal", "Verdict"});
  for (const Outcome& outcome : outcomes) {
    const Row& row = *outcome.row;
    std::string must = target(row.must, row.must_floor);
    if (row.judged_from != 0) must += " at " + with_commas(row.judged_from);
    print_line(out,
               {code(row.id), row.title,
                per_size(outcome, [&](const Reading& at) { return figure(at.of(row.own)); }),
                per_size(outcome, [&](const Reading& at) { return peer_time(row, at); }),
                per_size(outcome, [&](const Reading& at) { return figure(at.speedup(row)); }),
                per_size(outcome, [&](const Reading& at) { return figure(at.over_floor(row)); }),
                must, target(row.goal, row.goal_floor), to_string(outcome.verdict)});
  }
}

void print_memory(std::ostream& out, std::span<const Outcome> outcomes) {
  if (outcomes.empty()) return;
  out << "\n## Memory\n\nHeap bytes per entity at "
      << with_commas(outcomes.front().readings.front().size)
      << " entities, after `shrink_to_fit`.\n\n";
  print_header(out, {"Row", "Contents", "tarn", "Peer", "Must", "Goal", "Verdict"});
  for (const Outcome& outcome : outcomes) {
    const Row& row = *outcome.row;
    const Reading& reading = outcome.readings.front();
    std::string peers;
    for (const std::string_view peer : row.peers) {
      if (!reading.of(peer)) continue;
      peers += (peers.empty() ? "" : ", ") + fixed(reading.of(peer), 2);
      peers += " (" + std::string(peer) + ")";
    }
    print_line(out, {code(row.id), row.title, fixed(reading.of(row.own), 2), peers,
                     target(row.must), target(row.goal), to_string(outcome.verdict)});
  }
}

void print_jobs(std::ostream& out, std::span<const Outcome> outcomes) {
  if (outcomes.empty()) return;
  out << "\n## Whole jobs\n\nMilliseconds.\n\n";
  print_header(
      out, {"Row", "Workload", "tarn", "EnTT", "Times EnTT's speed", "Must", "Goal", "Verdict"});
  for (const Outcome& outcome : outcomes) {
    const Row& row = *outcome.row;
    const Reading& reading = outcome.readings.front();
    const auto ms = [&](std::string_view side) {
      const auto ns = reading.of(side);
      return ns ? figure(*ns / 1e6) : "";
    };
    print_line(out, {code(row.id), row.title, ms(row.own), ms(reading.best_peer(row)),
                     figure(reading.speedup(row)), target(row.must), target(row.goal),
                     to_string(outcome.verdict)});
  }
}

void print_sweep(std::ostream& out, const SweepOutcome& outcome) {
  out << "\n## Pooling " << outcome.sweep->title << "\n\nPlain / pooled, per entity, at "
      << with_commas(outcome.size) << " entities.\n\n";
  print_header(out, {"Distinct values", "`set` / `intern`, ns", "Read all, ns", "Heap bytes"});
  const auto pair = [](const Figures& figures) {
    return figure(figures.at(plain_side)) + " / " + figure(figures.at(pooled_side));
  };
  for (const SweepPoint& point : outcome.points) {
    print_line(
        out, {with_commas(point.distinct), pair(point.write), pair(point.read), pair(point.bytes)});
  }
  const double share = static_cast<double>(outcome.break_even) / static_cast<double>(outcome.size);
  out << "\nBreak-even: pooling takes fewer bytes up to about " << with_commas(outcome.break_even)
      << " distinct values (" << fixed(100 * share, 1) << "% of the entities).\n";
}

}  // namespace tarn::bench
