#pragma once

#include <iosfwd>
#include <span>
#include <vector>

#include "harness/row.hpp"
#include "harness/sweep.hpp"

namespace tarn::bench {

struct Report {
  std::vector<Outcome> speed;
  std::vector<Outcome> memory;
  std::vector<Outcome> jobs;
  std::vector<SweepOutcome> sweeps;
};

// Each prints one Markdown table under a heading, or nothing if it has no rows.
void print_speed(std::ostream& out, std::string_view title, std::span<const Outcome> outcomes);
void print_memory(std::ostream& out, std::span<const Outcome> outcomes);
void print_jobs(std::ostream& out, std::span<const Outcome> outcomes);
void print_sweep(std::ostream& out, const SweepOutcome& outcome);

void write_json(std::ostream& out, const Report& report);

}  // namespace tarn::bench
