#include <atomic>
#include <cfenv>
#include <thread>

#ifdef TARN_WITH_TBB
#include <oneapi/tbb/task_group.h>
#endif
#ifdef __SSE__
#include <xmmintrin.h>
#endif

#include <tarn/core/float_mode.hpp>

#include "fixture.hpp"

namespace tarn::test::executor {

using namespace frames;

TEST(Executors, RunEachTaskOnceAlsoWhenNested) {
  const auto limited = make_executor(2);
  for (Executor* executor : {&default_executor(), &serial_executor(), limited.get()}) {
    std::vector<std::atomic<int>> runs(35);
    executor->run(5, [&](std::size_t outer) {
      executor->run(7, [&](std::size_t inner) { ++runs[(outer * 7) + inner]; });
    });
    executor->run(0, [&](std::size_t) { ++runs[0]; });
    for (const auto& count : runs) EXPECT_EQ(count, 1);
  }
}

TEST(Executors, HaveNoMoreThreadsThanAskedFor) {
  EXPECT_EQ(serial_executor().concurrency(), 1U);
  EXPECT_EQ(make_executor(1)->concurrency(), 1U);
  EXPECT_EQ(make_executor(SIZE_MAX)->concurrency(), default_executor().concurrency());
  EXPECT_ERROR(make_executor(0), invalid_argument, "thread");
}

TEST(Executors, TheDefaultHasThreadsOnlyWithTbb) {
#ifdef TARN_WITH_TBB
  if (default_executor().concurrency() < 2) GTEST_SKIP() << "this machine has one core";
  std::atomic<int> started = 0;
  default_executor().run(2, [&](std::size_t) {
    ++started;
    while (started != 2) std::this_thread::yield();
  });
  EXPECT_EQ(started, 2);
#else
  EXPECT_EQ(&default_executor(), &serial_executor());
#endif
}

TEST(Executors, StayWithALedgerThroughMovesClonesAndRestores) {
  Ledger ledger;
  EXPECT_EQ(&ledger.executor(), &default_executor());
  const Checkpoint before = ledger.checkpoint();
  BackwardExecutor mine;
  ledger.set_executor(mine);
  ledger.restore(before);
  const Ledger moved = std::move(ledger);
  EXPECT_EQ(&moved.executor(), &mine);
  EXPECT_EQ(&moved.clone().executor(), &mine);
  EXPECT_EQ(&ledger.executor(), &default_executor());
}

/// Adds 1 to every Number in a `par_each`, then 10 to every Number and 1 to every Other in a wave
/// of two systems.
class Workload {
 public:
  static constexpr int rows = 20'000;

  explicit Workload(Executor& executor) {
    ledger_.set_executor(executor);
    ledger_.create_many(rows, Number{}, Other{});
    schedule_.stage("update").add(
        "numbers", [](const Numbers& all) { all.par_each([](Number& one) { one.value += 10; }); });
    schedule_.stage("update").add(
        "others", [](const Query<Other>& all) { all.each([](Other& one) { ++one.value; }); });
  }

  void run() {
    ledger_.query<Number>().par_each([](Number& number) { ++number.value; });
    schedule_.run(ledger_, Seconds{});
  }
  [[nodiscard]] int finished_rows() const {
    int finished = 0;
    ledger_.query<const Number, const Other>().each([&](const Number& number, const Other& other) {
      finished += static_cast<int>(number.value == 11 && other.value == 1);
    });
    return finished;
  }

 private:
  Ledger ledger_;
  Schedule schedule_;
};

TEST(Executors, VisitEveryRowInsideACancelledTaskGroup) {
#ifdef TARN_WITH_TBB
  const auto limited = make_executor(2);
  for (Executor* executor : {&default_executor(), limited.get()}) {
    Workload workload(*executor);
    std::atomic<int> tasks = 0;
    tbb::task_group group;
    group.run_and_wait([&] {
      group.cancel();
      workload.run();
      executor->run(5, [&](std::size_t) { ++tasks; });
    });
    EXPECT_EQ(workload.finished_rows(), Workload::rows);
    EXPECT_EQ(tasks, 5);
  }
#else
  GTEST_SKIP() << "built without oneTBB";
#endif
}

/// An engine's job system, cancelled after its first task.
class GivingUp final : public Executor {
 public:
  [[nodiscard]] std::size_t concurrency() const noexcept override { return 4; }
  void run(std::size_t count, FunctionRef<void(std::size_t)> task) override {
    if (count != 0) task(0);
  }
};

TEST(Executors, LeaveTheTasksThatTheySkipToTheCaller) {
  GivingUp executor;
  Workload workload(executor);
  workload.run();
  EXPECT_EQ(workload.finished_rows(), Workload::rows);
}

/// Runs each task on another thread in the default floating-point mode, as a pool that was started
/// earlier does.
class OldPool final : public Executor {
 public:
  [[nodiscard]] std::size_t concurrency() const noexcept override { return 4; }
  void run(std::size_t count, FunctionRef<void(std::size_t)> task) override {
    std::thread([&] {
      detail::FloatMode::adopt_default();
      for (std::size_t at = 0; at < count; ++at) task(at);
      EXPECT_EQ(std::fegetround(), FE_TONEAREST);
    }).join();
  }
};

/// How many rows of a `par_each`, and how many of two systems, find that `holds`.
std::pair<int, int> count_where(Executor& executor, bool (*holds)()) {
  Ledger ledger;
  ledger.set_executor(executor);
  ledger.create_many(Workload::rows, Number{});
  std::atomic<int> rows = 0;
  std::atomic<int> systems = 0;
  ledger.query<const Number>().par_each([&](const Number&) { rows += static_cast<int>(holds()); });
  Schedule schedule;
  for (const char* name : {"one", "two"}) {
    schedule.stage("update").add(
        name, [&](const ConstNumbers&) { systems += static_cast<int>(holds()); });
  }
  schedule.run(ledger, Seconds{});
  return {rows, systems};
}

TEST(Executors, RunTasksInTheCallersFloatingPointMode) {
#if defined(FE_UPWARD) && !defined(__wasm__)
  OldPool pool;
  const auto limited = make_executor(2);
  const std::pair everywhere(Workload::rows, 2);
  for (Executor* executor : {static_cast<Executor*>(&pool), &default_executor(), limited.get()}) {
    const auto rounds_up = [] { return std::fegetround() == FE_UPWARD; };
    EXPECT_EQ(count_where(*executor, rounds_up), std::pair(0, 0));
    std::fesetround(FE_UPWARD);
    EXPECT_EQ(count_where(*executor, rounds_up), everywhere);
#ifdef __SSE__
    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
    const auto flushes = [] {
      const volatile float tiny = 1e-30F;
      return tiny * 1e-10F == 0;
    };
    EXPECT_EQ(count_where(*executor, flushes), everywhere);
#endif
    detail::FloatMode::adopt_default();
  }
#else
  GTEST_SKIP() << "this processor has one mode";
#endif
}

}  // namespace tarn::test::executor
