#include <algorithm>
#include <cmath>
#include <iomanip>
#include <ostream>
#include <sstream>
#include <utility>

#include <tarn/core/undo.hpp>
#include <tarn/ledger/enabling.hpp>
#include <tarn/schedule/schedule.hpp>

namespace tarn {

struct Schedule::State {
  [[nodiscard]] Stage* find(std::string_view name) const noexcept {
    for (const auto& stage : stages) {
      if (stage->name() == name) return stage.get();
    }
    return nullptr;
  }

  /// Checks the arguments of a run, and holds the schedule and the ledger while `body` runs.
  void run(Ledger& ledger, Seconds step, FunctionRef<void(detail::World&)> body) {
    detail::World& world = detail::LedgerAccess::world(ledger);
    world.queue.check_idle("running a schedule");
    if (!std::isfinite(step.count()) || step < Seconds::zero()) {
      detail::raise(ErrorCode::invalid_argument,
                    {"cannot run a schedule with a step of ", std::to_string(step.count()),
                     " s: it must be finite, and 0 or more"});
    }
    if (ledger_identity && ledger_identity != world.identity) {
      detail::raise(ErrorCode::invalid_argument,
                    {"this schedule keeps the queries of another ledger: call detach() first"});
    }
    ledger_identity = world.identify();

    for (const auto& stage : stages) {
      if (stage->max_steps_ != 0) world.clocks[stage->name()];
    }

    const auto in_use = world.hold();
    running = true;
    const detail::Undo stop([this] { running = false; });
    body(world);
  }

  std::vector<std::unique_ptr<Stage>> stages;
  std::shared_ptr<const bool> ledger_identity;
  bool running = false;
};

Schedule::Schedule() noexcept = default;
Schedule::Schedule(Schedule&& other) noexcept = default;
Schedule& Schedule::operator=(Schedule&& other) noexcept = default;
Schedule::~Schedule() = default;

Stage& Schedule::stage(std::string_view name) {
  if (Stage* found = state_ ? state_->find(name) : nullptr) return *found;
  State& state = idle("add a stage to");
  std::unique_ptr<Stage> added(new Stage(std::string(name), state.running));
  return *state.stages.emplace_back(std::move(added));
}

void Schedule::run(Ledger& ledger, Seconds step) {
  State& state = idle("run");
  state.run(ledger, step, [&](detail::World& world) {
    detail::advance_timers(world, step.count());
    for (const auto& stage : state.stages) stage->run(world, step);
    world.owner->end_frame();
  });
}

void Schedule::run_stage(Ledger& ledger, std::string_view name, Seconds step) {
  State& state = idle("run");
  Stage* stage = state.find(name);
  if (stage == nullptr) {
    detail::raise(ErrorCode::missing, {"the schedule has no stage \"", name, "\""});
  }
  state.run(ledger, step, [&](detail::World& world) { stage->run(world, step); });
}

void Schedule::detach() {
  State& state = idle("detach");
  for (const auto& stage : state.stages) stage->unbind();
  state.ledger_identity.reset();
}

std::vector<SystemTiming> Schedule::timings() const {
  std::vector<SystemTiming> all;
  if (!state_) return all;
  if (state_->running) {
    detail::raise(ErrorCode::busy, {"cannot read the timings of a schedule while it is running"});
  }
  for (const auto& stage : state_->stages) stage->append_timings(all);
  return all;
}

void Schedule::reset_timings() {
  for (const auto& stage : idle("reset the timings of").stages) stage->reset_timings();
}

Schedule::State& Schedule::idle(std::string_view call) {
  if (!state_) state_ = std::make_unique<State>();
  if (state_->running) {
    detail::raise(ErrorCode::busy, {"cannot ", call, " a schedule while it is running"});
  }
  return *state_;
}

std::ostream& operator<<(std::ostream& out, const Schedule& schedule) {
  const std::vector<SystemTiming> timings = schedule.timings();
  std::size_t width = std::string_view("system").size();
  for (const SystemTiming& timing : timings) {
    width = std::max(width, timing.stage.size() + 1 + timing.system.size());
  }

  std::ostringstream table;  // so that the flags of `out` neither affect it nor change
  table << std::fixed << std::setprecision(1);
  const auto row = [&](std::string_view name, const auto&... cells) {
    table << std::left << std::setw(static_cast<int>(width)) << name << std::right;
    ((table << ' ' << std::setw(10) << cells), ...);
    table << '\n';
  };
  row("system", "wave", "runs", "mean us", "longest us");
  for (const SystemTiming& timing : timings) {
    using Microseconds = std::chrono::duration<double, std::micro>;
    const auto runs = static_cast<double>(std::max<std::uint64_t>(timing.runs, 1));
    row(timing.stage + '/' + timing.system, timing.wave, timing.runs,
        Microseconds(timing.total).count() / runs, Microseconds(timing.longest).count());
  }
  return out << table.str();
}

}  // namespace tarn
