#pragma once

#include <cstddef>
#include <memory>

#include <tarn/core/function_ref.hpp>

namespace tarn {

/// Where `par_each` and a `Schedule` get their threads. Derive from it to plug in a job system. The
/// number of threads and the order of the tasks affect no result.
class Executor {
 public:
  Executor() = default;
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  virtual ~Executor();

  /// How many tasks can run at once. With 1 or less, tarn does not call `run`.
  [[nodiscard]] virtual std::size_t concurrency() const noexcept = 0;

  /// Calls `task(i)` once for each `i` below `count`, on any threads, and returns when all have
  /// returned. A task never throws, but it may call `run`: a thread that waits must not keep the
  /// tasks that it waits for from starting. A task must end on the thread that it started on.
  virtual void run(std::size_t count, FunctionRef<void(std::size_t)> task) = 0;
};

/// oneTBB, in the caller's arena; or one thread, if tarn was built without oneTBB.
[[nodiscard]] Executor& default_executor() noexcept;

/// The calling thread alone.
[[nodiscard]] Executor& serial_executor() noexcept;

/// As the default, in an arena of its own with at most `threads` threads. Throws for 0.
[[nodiscard]] std::unique_ptr<Executor> make_executor(std::size_t threads);

namespace detail {

/// `executor.run`, with each task in the caller's floating-point mode. A task that the executor
/// leaves out, as one that has been cancelled may, then runs on the calling thread.
void run_tasks(Executor& executor, std::size_t count, FunctionRef<void(std::size_t)> task);

}  // namespace detail
}  // namespace tarn
