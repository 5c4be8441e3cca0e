// The engine of `par_each`.
//
// The matches are cut into tasks, each a stretch of rows with its own commands and its own first
// exception, and these are gathered in row order afterwards. A body that throws ends only its own
// call, so every row is visited wherever the cuts fall, and they can follow the number of threads.
#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

#include <tarn/core/first_error.hpp>
#include <tarn/core/function_ref.hpp>
#include <tarn/core/platform.h>
#include <tarn/query/loops.hpp>
#include <tarn/query/matches.hpp>
#include <tarn/state/command_list.hpp>
#include <tarn/state/world.hpp>

namespace tarn::detail {

[[nodiscard]] Executor& executor_of(const World& world) noexcept;

/// What one task leaves behind.
struct TaskResult {
  CommandList commands;
  FirstError errors;
};

/// Visits the entities of a chunk from `first` to before `end`. It does not throw.
using VisitRows =
    FunctionRef<void(const Chunk& chunk, std::size_t first, std::size_t end, TaskResult& result)>;

/// Visits all the matches with the world frozen. Then it applies the commands, or hands them to the
/// system or task that this is inside, and rethrows the first exception.
void visit_in_parallel(World& world, const Matches& matches, bool records, VisitRows visit);
/// The same without a write, so commands must have a system or task to go to.
void visit_in_parallel(const World& world, const Matches& matches, bool records, VisitRows visit);

/// A body that keeps its first exception, and lets the loop go on.
template <class Body>
struct GuardedBody {
  template <class... Args>
    requires std::invocable<const Body&, Args...>
  [[TARN_ALWAYS_INLINE]] void operator()(Args&&... args) const noexcept {
    errors.attempt([&] { body(std::forward<Args>(args)...); });
  }

  const Body& body;
  FirstError& errors;
};

/// `Recorder` is `Commands`, which need be complete only for a body that takes one.
template <class Loop, class Body, class Recorder>
struct ParallelBody {
  static constexpr bool records = !Loop::template fits<const Body>();

  /// True, or the one compile error that a body which cannot run in parallel gives.
  static consteval bool check() {
    if constexpr (!records) {
      return check_fitting<>();
    } else if constexpr (Loop::template fits<const Body, Recorder&>()) {
      return check_fitting<Recorder&>();
    } else {
      constexpr bool is_mutable =
          // NOLINTNEXTLINE(misc-redundant-expression): it overlooks the template arguments
          Loop::template fits<Body>() || Loop::template fits<Body, Recorder&>();
      static_assert(!is_mutable, "tarn: threads share the body of par_each; it cannot be mutable");
      static_assert(is_mutable,
                    "tarn: the body does not fit the query; it takes what the body of each takes, "
                    "then a tarn::Commands& if it likes");
      return false;
    }
  }

  template <class... Extra>
  static consteval bool check_fitting() {
    constexpr bool returns = !std::is_void_v<typename Loop::template Result<const Body, Extra...>>;
    static_assert(!returns, "tarn: the body of par_each returns nothing; to stop early, use each");
    if constexpr (returns) {
      return false;
    } else {
      return check_writes<Loop, const Body, Extra...>();
    }
  }

  void operator()(const Chunk& chunk, std::size_t first, std::size_t end,
                  TaskResult& result) const {
    const GuardedBody<Body> guarded{body, result.errors};
    if constexpr (records) {
      Recorder commands(result.commands);
      loop.run(chunk, first, end, guarded, commands);
    } else {
      loop.run(chunk, first, end, guarded);
    }
  }

  const Loop& loop;
  const Body& body;
};

}  // namespace tarn::detail
