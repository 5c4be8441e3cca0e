#include <algorithm>

#include <boost/container/small_vector.hpp>

#include <tarn/core/error.hpp>
#include <tarn/core/executor.hpp>
#include <tarn/core/float_mode.hpp>

#ifdef TARN_WITH_TBB
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>
#endif

namespace tarn {
namespace {

using ExecutorTask = FunctionRef<void(std::size_t)>;

class SerialExecutor final : public Executor {
 public:
  [[nodiscard]] std::size_t concurrency() const noexcept override { return 1; }
  void run(std::size_t count, ExecutorTask task) override {
    for (std::size_t at = 0; at < count; ++at) task(at);
  }
};

#ifdef TARN_WITH_TBB

class TbbExecutor final : public Executor {
 public:
  [[nodiscard]] std::size_t concurrency() const noexcept override {
    return static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
  }
  void run(std::size_t count, ExecutorTask task) override {
    // A context of its own, or nothing would run inside a group that has been cancelled.
    tbb::task_group_context context(tbb::task_group_context::isolated);
    // Isolated, or a system that waits for its par_each could start another system meanwhile, with
    // its locks held and its clock running.
    tbb::this_task_arena::isolate([&] {
      tbb::parallel_for(std::size_t{0}, count, task, tbb::simple_partitioner(), context);
    });
  }
};

class ArenaExecutor final : public Executor {
 public:
  explicit ArenaExecutor(std::size_t threads)
      : threads_(std::min(threads, default_executor().concurrency())),
        arena_(static_cast<int>(threads_)) {}

  [[nodiscard]] std::size_t concurrency() const noexcept override { return threads_; }
  void run(std::size_t count, ExecutorTask task) override {
    arena_.execute([&] { default_executor().run(count, task); });
  }

 private:
  std::size_t threads_;
  tbb::task_arena arena_;
};

#endif

/// Never destroyed, so that the destructor of a static object may still use it.
template <class T>
union Immortal {
  constexpr Immortal() noexcept : value() {}
  ~Immortal() {}  // NOLINT(modernize-use-equals-default): that would delete it
  T value;
};

}  // namespace

Executor::~Executor() = default;

Executor& serial_executor() noexcept {
  static Immortal<SerialExecutor> executor;
  return executor.value;
}

Executor& default_executor() noexcept {
#ifdef TARN_WITH_TBB
  static Immortal<TbbExecutor> executor;
  return executor.value;
#else
  return serial_executor();
#endif
}

std::unique_ptr<Executor> make_executor(std::size_t threads) {
  if (threads == 0) detail::raise(ErrorCode::invalid_argument, {"an executor needs a thread"});
#ifdef TARN_WITH_TBB
  return std::make_unique<ArenaExecutor>(threads);
#else
  return std::make_unique<SerialExecutor>();
#endif
}

void detail::run_tasks(Executor& executor, std::size_t count, ExecutorTask task) {
  boost::container::small_vector<bool, 512> done(count);
  const FloatMode callers;
  executor.run(count, [&](std::size_t at) {
    const FloatMode own;
    callers.adopt();
    task(at);
    own.adopt();
    done[at] = true;
  });
  for (std::size_t at = 0; at < count; ++at) {
    if (!done[at]) task(at);
  }
}

}  // namespace tarn
