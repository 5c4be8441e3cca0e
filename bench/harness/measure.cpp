#include "harness/measure.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <stdexcept>
#include <string>

#include <benchmark/benchmark.h>

#include "harness/heap.hpp"

namespace tarn::bench {
namespace {

/// Shorter runs are repeated until a repetition lasts this long.
constexpr double repetition_ns = 8e6;
/// Runs before a kept fixture's result is read: enough for a kept query to use its cache.
constexpr int checked_runs = 3;
/// A repetition of a fixture that evolves has runs for this many entities, and at least four.
constexpr std::size_t evolving_entities = 2'000'000;

class ResultCheck {
 public:
  void add(const Side& side, std::uint64_t result) {
    if (first_ == nullptr) {
      first_ = &side;
      expected_ = result;
    } else if (result != expected_) {
      throw std::runtime_error(std::string(side.workload) + ": " + std::string(side.name) +
                               " gives " + std::to_string(result) + ", but " +
                               std::string(first_->name) + " gives " + std::to_string(expected_));
    }
  }

 private:
  const Side* first_ = nullptr;
  std::uint64_t expected_ = 0;
};

struct LastTime final : benchmark::BenchmarkReporter {
  double ns = 0;

  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override { ns = runs.back().GetAdjustedRealTime(); }
};

/// Takes the repetitions of one side.
class Sampler {
 public:
  Sampler(const Side& side, const Input& input, ResultCheck& check) : side_(&side), input_(&input) {
    if (!side.consumes_fixture) {
      fixture_ = side.build(input);
      for (int run = 1; run < checked_runs; ++run) warm_up();
    }
    const double ns = time(1);
    check.add(side, fixture_->result());
    release();
    runs_ = std::clamp(std::lround(repetition_ns / ns), 1L, side.consumes_fixture ? 8L : 10'000L);
    if (side.evolves) runs_ = std::max(4L, static_cast<long>(evolving_entities / input.size));
    if (side.consumes_fixture && runs_ == 1) samples_.push_back(ns);
  }

  /// Takes one more repetition, unless it has `count`.
  void sample_up_to(std::size_t count) {
    if (samples_.size() >= count) return;
    if (!side_->consumes_fixture) warm_up();  // the other sides have taken the caches
    samples_.push_back(time(runs_));
    release();
  }

  void check_end(ResultCheck& check) {
    if (side_->evolves) check.add(*side_, fixture_->result());
  }

  [[nodiscard]] std::string_view name() const { return side_->name; }

  [[nodiscard]] double median() {
    std::ranges::sort(samples_);
    return (samples_[(samples_.size() - 1) / 2] + samples_[samples_.size() / 2]) / 2;
  }

 private:
  void warm_up() {
    fixture_->prepare();
    fixture_->run();
  }

  /// Nanoseconds a run. It reads the clock itself: pausing the library's costs as much as a short
  /// run.
  double time(benchmark::IterationCount runs) {
    const auto loop = [this](benchmark::State& state) {
      for ([[maybe_unused]] const auto step : state) {
        if (side_->consumes_fixture) {
          release();
          fixture_ = side_->build(*input_);
        }
        fixture_->prepare();
        const auto start = std::chrono::steady_clock::now();
        fixture_->run();
        const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
        state.SetIterationTime(taken.count());
      }
    };
    benchmark::RegisterBenchmark("side", loop)->Iterations(runs)->UseManualTime();
    LastTime reporter;
    benchmark::RunSpecifiedBenchmarks(&reporter, "side");
    benchmark::ClearRegisteredBenchmarks();
    return reporter.ns;
  }

  void release() {
    if (side_->consumes_fixture) fixture_.reset();
  }

  const Side* side_;
  const Input* input_;
  std::unique_ptr<AnyFixture> fixture_;
  benchmark::IterationCount runs_ = 1;
  std::vector<double> samples_;
};

}  // namespace

Figures measure_time(std::string_view workload, std::span<const std::string_view> names,
                     const Input& input, std::size_t repetitions) {
  ResultCheck check;
  std::vector<Sampler> samplers;
  for (const std::string_view name : names) {
    if (const Side* side = find_side(workload, name, input.size)) {
      samplers.emplace_back(*side, input, check);
    }
  }
  for (std::size_t round = 1; round <= repetitions; ++round) {
    for (Sampler& sampler : samplers) sampler.sample_up_to(round);
  }
  Figures figures;
  ResultCheck last_check;
  for (Sampler& sampler : samplers) {
    sampler.check_end(last_check);
    figures[sampler.name()] = sampler.median() / static_cast<double>(input.size);
  }
  return figures;
}

Figures measure_bytes(std::string_view workload, std::span<const std::string_view> names,
                      const Input& input) {
  ResultCheck check;
  Figures figures;
  for (const std::string_view name : names) {
    const Side* side = find_side(workload, name, input.size);
    if (side == nullptr) continue;
    const auto fixture = side->build(input);
    const auto before = static_cast<double>(heap_in_use());
    fixture->run();
    const auto after = static_cast<double>(heap_in_use());
    figures[name] = (after - before) / static_cast<double>(input.size);
    check.add(*side, fixture->result());
  }
  return figures;
}

}  // namespace tarn::bench
