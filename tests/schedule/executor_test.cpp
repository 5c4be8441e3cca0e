#include <atomic>
#include <thread>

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

}  // namespace tarn::test::executor
