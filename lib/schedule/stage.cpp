// A stage is cut into batches, after each of which commands are applied: a system that takes the
// ledger is one, and so are all the others between two such. In a batch, a system is in the wave
// after the last that holds an earlier system which it conflicts with. All this follows from the
// parameters alone, so the number of threads changes nothing that a system can see.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <span>
#include <utility>

#include <tarn/core/executor.hpp>
#include <tarn/schedule/schedule.hpp>

namespace tarn {

struct Stage::Entry {
  void call(detail::World& world, Seconds step) noexcept {
    Commands recorder(commands);
    const auto start = std::chrono::steady_clock::now();
    bool wanted = true;
    error.attempt([&] {
      const detail::Recording recording(world, commands);
      detail::Deferral deferral(world.queue);
      const detail::SystemCall arguments{.world = world, .step = step, .commands = recorder};
      wanted = !condition || condition->call(arguments);
      if (wanted) system->call(arguments);
      deferral.close();
    });
    if (!wanted) return;
    timing.last = std::chrono::steady_clock::now() - start;
    timing.longest = std::max(timing.longest, timing.last);
    timing.total += timing.last;
    ++timing.runs;
  }

  std::unique_ptr<detail::System> system;
  std::unique_ptr<detail::System> condition;  // may be null
  SystemTiming timing;
  detail::CommandList commands{};
  detail::FirstError error{};
};

struct Stage::Batch {
  /// Places in the stage's entries.
  using Wave = std::vector<std::size_t>;

  [[nodiscard]] std::span<Entry> of(std::span<Entry> entries) const noexcept {
    return entries.subspan(first, size);
  }

  void call(std::span<Entry> entries, detail::World& world, Seconds step) const {
    if (entries[first].system->access.takes_ledger()) return entries[first].call(world, step);

    const detail::Deferral deferral(world.queue);
    const detail::Freeze freeze(world.queue);
    Executor& executor = world.owner->executor();
    if (waves.size() == size || executor.concurrency() <= 1) {
      for (Entry& entry : of(entries)) entry.call(world, step);
      return;
    }
    for (const Wave& wave : waves) {
      const auto call_one = [&](std::size_t at) { entries[wave[at]].call(world, step); };
      if (wave.size() == 1) {
        call_one(0);
      } else {
        detail::run_tasks(executor, wave.size(), call_one);
      }
    }
  }

  std::size_t first;
  std::size_t size;
  std::size_t first_wave;  // counted through the stage
  std::vector<Wave> waves{};
};

Stage::Stage(std::string name, const bool& running) : name_(std::move(name)), running_(&running) {}

Stage::~Stage() = default;

void Stage::check_change(bool is_valid, std::string_view otherwise) const {
  if (is_valid && !*running_) return;
  detail::raise(*running_ ? ErrorCode::busy : ErrorCode::invalid_argument,
                {"cannot change the stage \"", name_,
                 "\": ", *running_ ? "the schedule is running" : otherwise});
}

Stage::SystemPtr Stage::checked(SystemPtr condition) const {
  check_change(condition != nullptr, "the condition is a null pointer");
  check_change(!condition->access.writes(), "a condition only reads; make what it takes const");
  return condition;
}

Stage& Stage::fixed_step(Seconds step, std::uint32_t max_steps) {
  check_change(std::isfinite(step.count()) && step > Seconds::zero() && max_steps != 0,
               "a fixed step must be finite, and it and max_steps more than 0");
  fixed_step_ = step;
  max_steps_ = max_steps;
  return *this;
}

Stage& Stage::add_system(std::string name, SystemPtr system, SystemPtr condition) {
  const auto refuse = [&](ErrorCode code, std::string_view cause) {
    detail::raise(code, {"cannot add \"", name, "\" to the stage \"", name_, "\": ", cause});
  };
  if (*running_) refuse(ErrorCode::busy, "the schedule is running");
  if (!system) refuse(ErrorCode::invalid_argument, "it is a null pointer");
  if (std::ranges::any_of(entries_, [&](const Entry& old) { return old.timing.system == name; })) {
    refuse(ErrorCode::invalid_argument, "it has a system of that name");
  }

  if (condition) system->access.add_reads(condition->access);

  // On a copy, so that a failed allocation changes nothing.
  std::vector<Batch> batches = batches_;
  const detail::Access& access = system->access;
  if (batches.empty() || access.takes_ledger() || entries_.back().system->access.takes_ledger()) {
    const std::size_t waves =
        batches.empty() ? 0 : batches.back().first_wave + batches.back().waves.size();
    batches.push_back({.first = entries_.size(), .size = 0, .first_wave = waves});
  }
  Batch& batch = batches.back();
  std::size_t wave = batch.first_wave;
  for (const Entry& earlier : batch.of(entries_)) {
    if (access.conflicts_with(earlier.system->access)) {
      wave = std::max(wave, earlier.timing.wave + 1);
    }
  }
  if (wave - batch.first_wave == batch.waves.size()) batch.waves.emplace_back();
  batch.waves[wave - batch.first_wave].push_back(entries_.size());
  ++batch.size;

  entries_.push_back({.system = std::move(system),
                      .condition = std::move(condition),
                      .timing = {.stage = name_, .system = std::move(name), .wave = wave}});
  batches_ = std::move(batches);
  return *this;
}

bool Stage::is_wanted(detail::World& world, Seconds step) const {
  return std::ranges::all_of(conditions_, [&](const SystemPtr& condition) {
    condition->bind(world);
    const detail::Deferral deferral(world.queue);
    const detail::Freeze freeze(world.queue);
    Commands unused;
    return condition->call({.world = world, .step = step, .commands = unused});
  });
}

void Stage::run(detail::World& world, Seconds step) {
  if (!is_wanted(world, step)) return;
  if (max_steps_ == 0) return run_systems(world, step);
  // So that frames which add up to a step but for rounding make one.
  constexpr double slack = 1e-6;
  double& remainder = world.clocks[name_];
  const double due = std::min(remainder + (step / fixed_step_), 0x1p52);
  const double whole = std::floor(due + slack);
  remainder = std::max(due - whole, 0.0);
  for (auto left = static_cast<std::uint32_t>(std::min<double>(whole, max_steps_)); left != 0;
       --left)
    run_systems(world, fixed_step_);
}

void Stage::run_systems(detail::World& world, Seconds step) {
  detail::FirstError errors;
  for (const Batch& batch : batches_) {
    errors.attempt([&] {
      // No sooner, since an earlier system may be the one that registers a type.
      for (const Entry& entry : batch.of(entries_)) {
        if (entry.condition) entry.condition->bind(world);
        entry.system->bind(world);
      }
      batch.call(entries_, world, step);
    });
    for (Entry& entry : batch.of(entries_)) {
      errors.attempt([&] { std::exchange(entry.error, {}).rethrow(); });
    }
    for (Entry& entry : batch.of(entries_)) entry.commands.apply(world, errors);
  }
  errors.rethrow();
}

void Stage::unbind() noexcept {
  for (const SystemPtr& condition : conditions_) condition->unbind();
  for (const Entry& entry : entries_) {
    if (entry.condition) entry.condition->unbind();
    entry.system->unbind();
  }
}

void Stage::append_timings(std::vector<SystemTiming>& timings) const {
  for (const Entry& entry : entries_) timings.push_back(entry.timing);
}

void Stage::reset_timings() noexcept {
  for (Entry& entry : entries_) {
    entry.timing.runs = 0;
    entry.timing.last = entry.timing.longest = entry.timing.total = {};
  }
}

}  // namespace tarn
