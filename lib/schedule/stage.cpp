// A stage is cut into batches, after each of which commands are applied: a system that takes the
// ledger is one, and so are all the others between two such. In a batch, a system is in the wave
// after the last that holds an earlier system which it conflicts with. All this follows from the
// parameters alone, so the number of threads changes nothing that a system can see.
#include <algorithm>
#include <chrono>
#include <span>
#include <utility>

#include <tarn/core/executor.hpp>
#include <tarn/schedule/schedule.hpp>

namespace tarn {

struct Stage::Entry {
  void call(detail::World& world, Seconds step) noexcept {
    Commands recorder(commands);
    const auto start = std::chrono::steady_clock::now();
    error.attempt([&] {
      const detail::Recording recording(world, commands);
      detail::Deferral deferral(world.queue);
      system->call({.world = world, .step = step, .commands = recorder});
      deferral.close();
    });
    timing.last = std::chrono::steady_clock::now() - start;
    timing.longest = std::max(timing.longest, timing.last);
    timing.total += timing.last;
    ++timing.runs;
  }

  std::unique_ptr<detail::System> system;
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

Stage& Stage::add_system(std::string name, std::unique_ptr<detail::System> system) {
  const auto refuse = [&](ErrorCode code, std::string_view cause) {
    detail::raise(code, {"cannot add \"", name, "\" to the stage \"", name_, "\": ", cause});
  };
  if (*running_) refuse(ErrorCode::busy, "the schedule is running");
  if (!system) refuse(ErrorCode::invalid_argument, "it is a null pointer");
  if (std::ranges::any_of(entries_, [&](const Entry& old) { return old.timing.system == name; })) {
    refuse(ErrorCode::invalid_argument, "it has a system of that name");
  }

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
                      .timing = {.stage = name_, .system = std::move(name), .wave = wave}});
  batches_ = std::move(batches);
  return *this;
}

void Stage::run(detail::World& world, Seconds step) {
  detail::FirstError errors;
  for (const Batch& batch : batches_) {
    errors.attempt([&] {
      // No sooner, since an earlier system may be the one that registers a type.
      for (const Entry& entry : batch.of(entries_)) entry.system->bind(world);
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
  for (const Entry& entry : entries_) entry.system->unbind();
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
