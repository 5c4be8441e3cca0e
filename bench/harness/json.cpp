#include <iomanip>
#include <ostream>

#include "harness/report.hpp"

namespace tarn::bench {
namespace {

template <class Range, class Write>
void write_each(std::ostream& out, const Range& items, const char* separator, const Write& write) {
  const char* before = "";
  for (const auto& item : items) {
    out << before;
    write(item);
    before = separator;
  }
}

void write_number(std::ostream& out, const char* key, std::optional<double> value) {
  if (value) out << ", " << std::quoted(key) << ": " << *value;
}

void write_figures(std::ostream& out, const char* key, const Figures& figures) {
  out << ", " << std::quoted(key) << ": {";
  write_each(out, figures, ", ",
             [&](const auto& side) { out << std::quoted(side.first) << ": " << side.second; });
  out << '}';
}

void write_table(std::ostream& out, const char* key, const char* unit,
                 std::span<const Outcome> outcomes) {
  out << std::quoted(key) << ": [\n";
  write_each(out, outcomes, ",\n", [&](const Outcome& outcome) {
    const Row& row = *outcome.row;
    out << R"(  {"id": )" << std::quoted(row.id) << R"(, "title": )" << std::quoted(row.title)
        << R"(, "verdict": )" << std::quoted(to_string(outcome.verdict));
    write_number(out, "must", row.must);
    write_number(out, "must_floor", row.must_floor);
    write_number(out, "goal", row.goal);
    write_number(out, "goal_floor", row.goal_floor);
    out << R"(, "readings": [)";
    write_each(out, outcome.readings, ", ", [&](const Reading& reading) {
      out << R"({"size": )" << reading.size;
      write_figures(out, unit, reading.figures);
      write_number(out, "peer_over_tarn", reading.speedup(row));
      write_number(out, "tarn_over_floor", reading.over_floor(row));
      out << '}';
    });
    out << "]}";
  });
  out << "\n],\n";
}

void write_sweep(std::ostream& out, const SweepOutcome& outcome) {
  out << R"(  {"id": )" << std::quoted(outcome.sweep->id) << R"(, "size": )" << outcome.size
      << R"(, "break_even": )" << outcome.break_even << R"(, "points": [)" << '\n';
  write_each(out, outcome.points, ",\n", [&](const SweepPoint& point) {
    out << R"(    {"distinct": )" << point.distinct;
    write_figures(out, "write_ns", point.write);
    write_figures(out, "read_ns", point.read);
    write_figures(out, "bytes", point.bytes);
    out << '}';
  });
  out << "]}";
}

}  // namespace

void write_json(std::ostream& out, const Report& report) {
  out << "{\n";
  write_table(out, "speed", "ns", report.speed);
  write_table(out, "memory", "bytes", report.memory);
  write_table(out, "jobs", "ns", report.jobs);
  out << R"("sweeps": [)" << '\n';
  write_each(out, report.sweeps, ",\n", [&](const auto& outcome) { write_sweep(out, outcome); });
  out << "\n]}\n";
}

}  // namespace tarn::bench
