#include <algorithm>
#include <exception>
#include <fstream>
#include <iostream>
#include <map>
#include <set>
#include <stdexcept>
#include <string>

#include <benchmark/benchmark.h>

#include "config.hpp"
#include "harness/heap.hpp"
#include "harness/options.hpp"
#include "harness/report.hpp"

namespace tarn::bench {
namespace {

constexpr std::size_t memory_size = 1'000'000;
constexpr std::size_t slow_repetitions = 3;
/// More than the sides of any one workload hold at a time.
constexpr std::size_t heap_per_entity = 400;

/// The rows that the options select, measured at each size. Rows that name one workload share one
/// measurement of all their sides.
template <class Measure>
std::vector<Outcome> run_rows(std::span<const Row> rows, const Options& options,
                              std::span<const std::size_t> sizes, const Measure& measure,
                              Verdict (*judge)(const Row&, const Reading&)) {
  std::vector<Outcome> outcomes;
  std::map<std::string_view, std::set<std::string_view>> sides;
  for (const Row& row : rows) {
    if (!options.selects(row.id)) continue;
    outcomes.push_back({.row = &row, .readings = {}, .verdict = Verdict::goal});
    if (find_side(row.workload, row.own, 1) == nullptr) {
      throw std::logic_error("the row " + std::string(row.id) + " has no side to judge");
    }
    sides[row.workload].insert({row.own, floor_side});
    sides[row.workload].insert(row.peers.begin(), row.peers.end());
  }
  if (outcomes.empty()) return outcomes;

  for (const std::size_t size : sizes) {
    const Input input(size);
    std::map<std::string_view, Figures> figures;
    for (const auto& [workload, names] : sides) {
      figures[workload] = measure(workload, std::vector(names.begin(), names.end()), input);
    }
    for (Outcome& outcome : outcomes) {
      outcome.readings.push_back({.size = size, .figures = figures[outcome.row->workload]});
      if (size < outcome.row->judged_from && size != sizes.back()) continue;
      outcome.verdict = std::min(outcome.verdict, judge(*outcome.row, outcome.readings.back()));
    }
  }
  return outcomes;
}

auto timer(std::size_t repetitions) {
  return [=](std::string_view workload, std::span<const std::string_view> names,
             const Input& input) { return measure_time(workload, names, input, repetitions); };
}

std::string processor_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "unknown processor";
}

void print_conditions(const Options& options) {
  const auto& cpu = benchmark::CPUInfo::Get();
  std::cout << processor_name() << ", " << cpu.num_cpus << " cores";
  for (const auto& cache : cpu.caches) {
    if (cache.level > 1) std::cout << ", L" << cache.level << ' ' << cache.size / 1024 << " KiB";
  }
  std::cout << "; " << config::build << "; " << config::peer << "; median of "
            << options.repetitions << "; " << (options.cold_heap ? "cold" : "warm") << " heap.\n";
}

Report run_all(const Options& options) {
  const std::size_t largest = options.sizes.empty() ? memory_size : std::ranges::max(options.sizes);
  const std::size_t few = std::min(options.repetitions, slow_repetitions);
  if (options.cold_heap) {
    use_cold_heap();
  } else {
    use_warm_heap(largest * heap_per_entity);
  }

  Report report;
  print_conditions(options);
  for (const SpeedTable& table : speed_tables()) {
    const auto& sizes = options.sizes.empty() ? table.sizes : options.sizes;
    const auto done = run_rows(table.rows, options, sizes, timer(options.repetitions), judge_time);
    print_speed(std::cout, table.title, done);
    report.speed.insert(report.speed.end(), done.begin(), done.end());
  }
  report.memory = run_rows(memory_rows(), options, {{memory_size}}, measure_bytes, judge_bytes);
  print_memory(std::cout, report.memory);
  report.jobs = run_rows(job_rows(), options, {{1}}, timer(few), judge_time);
  print_jobs(std::cout, report.jobs);
  for (const Sweep& sweep : sweeps()) {
    if (!options.selects(sweep.id)) continue;
    print_sweep(std::cout, report.sweeps.emplace_back(run_sweep(sweep, largest, few)));
  }
  return report;
}

std::vector<std::string_view> selected_ids(const Options& options) {
  std::vector<std::string_view> ids;
  for (const SpeedTable& table : speed_tables()) {
    for (const Row& row : table.rows) ids.push_back(row.id);
  }
  for (const auto table : {memory_rows(), job_rows()}) {
    for (const Row& row : table) ids.push_back(row.id);
  }
  for (const Sweep& sweep : sweeps()) ids.push_back(sweep.id);
  std::erase_if(ids, [&](std::string_view id) { return !options.selects(id); });
  return ids;
}

/// Prints the last line of `--check`, and says whether every Must was seen to hold.
bool check(const Report& report) {
  std::string missed;
  std::string unknown;
  for (const auto* table : {&report.speed, &report.memory, &report.jobs}) {
    for (const Outcome& outcome : *table) {
      if (outcome.verdict == Verdict::missed) (missed += ' ') += outcome.row->id;
      if (outcome.verdict == Verdict::no_peer) (unknown += ' ') += outcome.row->id;
    }
  }
  std::cout << "\nMust missed:" << (missed.empty() ? " none" : missed)
            << (unknown.empty() ? "" : "; no peer to check against:") << unknown << '\n';
  return missed.empty() && unknown.empty();
}

int run(const Options& options) {
  const auto ids = selected_ids(options);
  if (ids.empty()) throw std::invalid_argument("--filter matches no row; try --list");
  if (options.list) {
    for (const std::string_view id : ids) std::cout << id << '\n';
    return 0;
  }

  std::ofstream json;
  const auto check_json = [&] {
    if (!json.flush()) throw std::runtime_error("cannot write " + options.json);
  };
  if (!options.json.empty()) {
    json.open(options.json);
    check_json();
  }
  const Report report = run_all(options);
  if (json.is_open()) {
    write_json(json, report);
    check_json();
  }
  return options.check && !check(report) ? 1 : 0;
}

}  // namespace
}  // namespace tarn::bench

int main(int argc, char** argv) {
  try {
    std::cout << std::unitbuf;
    const auto options = tarn::bench::parse_options({argv + 1, argv + argc});
    return options ? tarn::bench::run(*options) : 0;
  } catch (const std::exception& error) {
    std::cerr << "bench: " << error.what() << '\n';
    return 2;
  }
}
