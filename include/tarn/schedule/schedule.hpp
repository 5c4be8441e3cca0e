#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tarn/core/seconds.hpp>
#include <tarn/fwd.hpp>
#include <tarn/schedule/system.hpp>

namespace tarn {

/// How long a system has taken, by the wall clock, without the applying of its commands.
struct SystemTiming {
  std::string stage;
  std::string system;
  std::size_t wave = 0;  ///< from 0 in each stage; the systems of one wave may run together
  std::uint64_t runs = 0;
  Seconds last{};
  Seconds longest{};
  Seconds total{};
};

/// Systems that run as if one after another, in the order in which they were added. Those of which
/// neither writes what the other uses may run at the same time.
///
/// Their commands are applied in that order too: before the next system that takes the `Ledger&`,
/// or else at the end of the stage. What such a system does is applied when it returns.
class Stage {
 public:
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  ~Stage();

  [[nodiscard]] const std::string& name() const noexcept { return name_; }

  /// `system` is a function or an object, whose parameters say what it reads and writes. Unless it
  /// takes the `Ledger&`, writes to the ledger throw while it runs, on one thread as on many.
  /// Throws if the stage has a system of that name, or the schedule is running.
  template <class Fn>
  Stage& add(std::string name, Fn system) {
    return add_system(std::move(name), detail::make_system_giving<void>(std::move(system)), {});
  }
  /// The system is called only if `condition` holds at its turn. That takes parameters as a system
  /// does, none of which may write, and returns `bool`.
  template <class Fn, class Condition>
  Stage& add(std::string name, Fn system, Condition condition) {
    return add_system(std::move(name), detail::make_system_giving<void>(std::move(system)),
                      checked(detail::make_system_giving<bool>(std::move(condition))));
  }

  /// The stage runs only if each such condition holds at its turn. Otherwise no time passes for it.
  template <class Condition>
  Stage& run_if(Condition condition) {
    conditions_.push_back(checked(detail::make_system_giving<bool>(std::move(condition))));
    return *this;
  }

  /// The stage runs once for each whole `step` that has passed, and its systems are given that. In
  /// one frame it runs at most `max_steps` times, and drops the steps that it is still behind.
  Stage& fixed_step(Seconds step, std::uint32_t max_steps = 8);

 private:
  friend class Schedule;
  struct Entry;
  struct Batch;

  Stage(std::string name, const bool& running);

  using SystemPtr = std::unique_ptr<detail::System>;

  Stage& add_system(std::string name, SystemPtr system, SystemPtr condition);
  [[nodiscard]] SystemPtr checked(SystemPtr condition) const;
  void check_change(bool is_valid, std::string_view otherwise) const;
  [[nodiscard]] bool is_wanted(detail::World& world, Seconds step) const;
  void run(detail::World& world, Seconds step);
  void run_systems(detail::World& world, Seconds step);
  void unbind() noexcept;
  void append_timings(std::vector<SystemTiming>& timings) const;
  void reset_timings() noexcept;

  std::string name_;
  const bool* running_;
  std::vector<Entry> entries_;
  std::vector<Batch> batches_;
  std::vector<SystemPtr> conditions_;
  Seconds fixed_step_{};
  std::uint32_t max_steps_ = 0;  // 0 without a fixed step
};

/// Named stages of systems, run in order.
///
/// It keeps its systems' queries between frames, so from its first run it belongs to that ledger:
/// it follows it through moves, `clear` and `restore`, and throws if it is given another.
class Schedule {
 public:
  Schedule() noexcept;
  /// References to stages stay good, and `other` is left as new. Neither may be running.
  Schedule(Schedule&& other) noexcept;
  Schedule& operator=(Schedule&& other) noexcept;
  ~Schedule();

  /// The stage of that name: if there is none, a new one after the others.
  Stage& stage(std::string_view name);

  /// One frame: advances the timers by `step`, runs each stage, and calls `end_frame`.
  ///
  /// A system that throws ends only its own call. Its stage finishes, then the first exception is
  /// rethrown and the rest of the frame is left out.
  void run(Ledger& ledger, Seconds step);
  /// That stage alone, without timers or `end_frame`.
  void run_stage(Ledger& ledger, std::string_view name, Seconds step);

  /// Forgets its ledger, so that it can run on another, such as a clone.
  void detach();

  /// In the order of the stages, and of the systems in each.
  [[nodiscard]] std::vector<SystemTiming> timings() const;
  void reset_timings();
  /// Prints the timings as a table.
  friend std::ostream& operator<<(std::ostream& out, const Schedule& schedule);

 private:
  struct State;

  State& idle(std::string_view call);

  std::unique_ptr<State> state_;
};

}  // namespace tarn
