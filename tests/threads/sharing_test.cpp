// What threads may do at once. ThreadSanitizer is the judge of most of it.
#include <array>
#include <stdexcept>
#include <string>
#include <thread>

#include <gtest/gtest.h>

#include <tarn/schedule.hpp>

#include "support/errors.hpp"
#include "support/thread_executor.hpp"

namespace tarn::test::sharing {

struct Number {
  int value = 0;
};
struct Other {
  int value = 0;
};
struct Paint {
  using tarn_storage = PooledComponent<Paint>;
  int colour = 0;
};

class Threads : public ::testing::Test {
 public:
  static constexpr int count = 600;
  static constexpr int sum_of_numbers = count * (count - 1) / 2;

  Threads() {
    ledger.set_executor(executor);
    for (int number = 0; number < count; ++number) {
      ledger.storage<Paint>().intern(ledger.create(Number{number}, Other{}), Paint{number % 3});
    }
  }

  ThreadExecutor executor{4};
  Ledger ledger;
};

TEST_F(Threads, SystemsThatDoNotConflictAreInProgressTogether) {
  if (!has_threads) GTEST_SKIP() << "there is one thread";
  std::atomic<int> arrived = 0;  // MinGW's std::latch can miss its wake-up
  const auto meet_then_fill = [&](const auto& query) {
    ++arrived;
    while (arrived != 2) std::this_thread::yield();
    query.par_each([](auto& cell, const Paint& paint) { cell.value = paint.colour; });
  };
  Schedule schedule;
  schedule.stage("s")
      .add("numbers", [&](const Query<Number, const Paint>& query) { meet_then_fill(query); })
      .add("others", [&](const Query<Other, const Paint>& query) { meet_then_fill(query); });
  schedule.run(ledger, Seconds(1));
  int sum = 0;
  for (const auto [entity, number, other] : ledger.query<const Number, const Other>()) {
    sum += number.value + other.value;
  }
  EXPECT_EQ(sum, 2 * count);
}

TEST_F(Threads, ABodyMayReadTheLedgerAndRunKeptQueries) {
  const auto numbers = ledger.query<const Number, const Paint>();
  const Entity first = numbers.entities().front();
  const PoolId pool = ledger.storage<Paint>().pool(first);
  ledger.query<Other>().par_each([&](Entity entity, Other& other) {
    if (ledger.get<const Number>(entity).value % 50 != 0) return;
    numbers.each([&](const Number& number, const Paint&) { other.value += number.value; });
    numbers.each_pool<Paint>([&](const Paint&, auto) { ++other.value; });
    other.value += static_cast<int>(numbers.in_pool<Paint>(pool).count());
  });
  EXPECT_EQ(ledger.get<Other>(first).value, sum_of_numbers + 3 + (count / 3));
}

TEST_F(Threads, WritesThrowOnEveryThread) {
  const auto body = [&](Entity entity, Other&) {
#ifdef __cpp_exceptions
    if (entity.index() % 20 == 0) ledger.set(entity, Number{-1});
    if (entity.index() % 20 == 1) ledger.destroy(entity);
#else
    // Only one, since threads that abort together mix up their messages.
    if (entity.index() == count - 1) ledger.set(entity, Number{-1});
#endif
  };
  EXPECT_ERROR(ledger.query<Other>().par_each(body), busy, "Number", "Commands&");
  EXPECT_EQ(ledger.size(), count);
}

#ifdef __cpp_exceptions
TEST_F(Threads, TheFirstExceptionInRowOrderReachesTheCaller) {
  try {
    ledger.query<const Number>().par_each([](const Number& number) {
      if (number.value % 100 == 77) throw std::runtime_error(std::to_string(number.value));
    });
    FAIL() << "it did not throw";
  } catch (const std::runtime_error& error) {
    EXPECT_STREQ(error.what(), "77");
  }
}
#endif

TEST_F(Threads, AnyNumberMayReadCopyAndRecord) {
  const Ledger& shared = ledger;
  const auto numbers = shared.query<const Number>();
  const Checkpoint checkpoint = shared.checkpoint();
  std::array<Commands, 4> commands;
  executor.run(commands.size(), [&](std::size_t thread) {
    std::atomic<int> sum = 0;
    numbers.par_each([&](const Number& number) { sum += number.value; });
    Ledger mine = shared.clone();
    mine.clear();
    mine.restore(checkpoint);
    commands[thread].create(Other{sum + static_cast<int>(mine.size())});
  });
  for (Commands& recorded : commands) recorded.apply(ledger);
  const auto others = ledger.storage<Other>();
  ASSERT_EQ(others.size(), count + commands.size());
  for (std::size_t row = count; row < others.size(); ++row) {
    EXPECT_EQ(others[row].value, sum_of_numbers + count);
  }
}

TEST(TwoLedgers, MeetTypesInOppositeOrderOnTwoThreads) {
  std::array<int, 2> results{};
  ThreadExecutor(2).run(2, [&](std::size_t thread) {
    Ledger ledger;
    const Entity entity = thread == 0 ? ledger.create(Number{1}) : ledger.create(Other{2});
    ledger.set(entity, Number{1}, Other{2});
    results[thread] = (ledger.get<Number>(entity).value * 10) + ledger.get<Other>(entity).value;
  });
  EXPECT_EQ(results, (std::array{12, 12}));
}

}  // namespace tarn::test::sharing
