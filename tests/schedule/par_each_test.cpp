#include <functional>
#include <numeric>

#include "fixture.hpp"
#include "support/values.hpp"

namespace tarn::test::par_each {

using namespace frames;

using ParEach = Backwards;

TEST_F(ParEach, VisitsWhatEachVisitsInItsOrderWhereverTheCutsFall) {
  const std::vector<Entity> entities = populate(3000);
  const auto paints = ledger.storage<Paint>();
  // Runs, then shuffled rows, with gaps in both.
  for (int at = 0; at < 1500; ++at) paints.intern(entities[at], Paint{at % 7});
  for (const auto at : Dice(1).shuffled(1400)) paints.intern(entities[1500 + at], Paint{9});
  for (std::size_t at = 0; at < entities.size(); at += 97) ledger.disable(entities[at]);
  for (std::size_t at = 0; at < entities.size(); at += 41) ledger.set(entities[at], Other{1});

  const auto query = ledger.query<const Number, const Paint, Optional<const Other>>();
  const auto digest = [](Entity entity, const Number& n, const Paint& paint, const Other* other) {
    return (static_cast<int>(entity.index()) * 100'000) + (n.value * 20) + (paint.colour * 2) +
           (other != nullptr ? 1 : 0);
  };
  Ints expected;
  query.each([&](Entity entity, const Number& number, const Paint& paint, const Other* other) {
    expected.push_back(digest(entity, number, paint, other));
  });
  for (const std::size_t threads : std::to_array<std::size_t>({0, 1, 2, 3, 50, 5000, SIZE_MAX})) {
    BackwardExecutor cutter(threads);
    ledger.set_executor(cutter);
    log.clear();
    query.par_each([&](Entity entity, const Number& number, const Paint& paint, const Other* other,
                       Commands& later) { note(later, digest(entity, number, paint, other)); });
    EXPECT_EQ(log, expected) << threads;
    EXPECT_EQ(cutter.tasks > 1, threads > 1);
  }
}

void increment(Number& number) { ++number.value; }

TEST_F(ParEach, WritesEachRowOnceAtAnySize) {
  for (int size = 0; size < 70; ++size) {
    ledger.query<Number>().par_each(increment);
    ledger.create(Number{0});
  }
  for (const Number& number : ledger.storage<Number>()) log.push_back(number.value);
  Ints expected(70);
  std::iota(expected.rbegin(), expected.rend(), 0);
  EXPECT_EQ(log, expected);
}

TEST_F(ParEach, WorksOnOnePool) {
  const std::vector<Entity> entities = populate(6);
  const auto paints = ledger.storage<Paint>();
  for (int at = 0; at < 6; ++at) paints.intern(entities[at], Paint{at % 2});
  ledger.query<Number>().in_pool<Paint>(paints.pool(entities[1])).par_each(increment);
  for (const Number& number : ledger.storage<Number>()) log.push_back(number.value);
  EXPECT_EQ(log, (Ints{0, 2, 2, 4, 4, 6}));
}

TEST_F(ParEach, EveryWriteToTheLedgerThrowsOnOneThreadToo) {
  const Entity base = ledger.create(Other{});
  const Entity e = ledger.create(Number{}, Paint{});
  const auto likes = ledger.relation<Likes>();
  likes.add(e, base);
  const auto paints = ledger.storage<Paint>();
  ledger.resources().set(Other{});
  ledger.set_executor(serial_executor());
  const std::vector<std::function<void()>> writes{
      [&] { ledger.create(); },
      [&] { ledger.create_many(2); },
      [&] { ledger.instantiate(base); },
      [&] { ledger.destroy(e); },
      [&] { ledger.destroy(std::vector{e}); },
      [&] { ledger.destroy_later(e); },
      [&] { ledger.request_reset(); },
      [&] { ledger.set(e, Number{1}); },
      [&] { ledger.add<Marked>(e); },
      [&] { ledger.remove<Number>(e); },
      [&] { ledger.modify<Number>(e, increment); },
      [&] { ledger.mark_changed<Number>(e); },
      [&] { ledger.disable(e); },
      [&] { ledger.disable<Number>(e); },
      [&] { ledger.set_base(e, base); },
      [&] { likes.set(e, base, {1}); },
      [&] { likes.remove(e); },
      [&] { paints.intern(e, Paint{1}); },
      [&] { paints.set_shared(e, Paint{1}); },
      [&] { paints.make_unique(); },
      [&] { ledger.resources().set(Other{}); },
      [&] { ledger.resources().remove<Other>(); },
      [&] { ledger.on_add<Number>([](Entity) {}); },
      [&] { ledger.set_executor(executor); },
      [&] { ledger.end_frame(); },
      [&] { ledger.clear(); },
      [&] { Commands().apply(ledger); },
  };
  for (const auto& write : writes) {
    EXPECT_ERROR(ledger.query<Number>().par_each([&](Number&) { write(); }), busy)
        << &write - writes.data();
  }
  EXPECT_EQ(ledger.size(), 2U);
  ledger.validate();
}

TEST_F(ParEach, ABodyCannotApplyItsOwnCommands) {
  populate(1);
  Ledger other;
  EXPECT_ERROR(ledger.query<Number>().par_each([&](Number&, Commands& own) { own.apply(other); }),
               busy, "applied for it");
}

#ifdef __cpp_exceptions
TEST_F(ParEach, TheFirstExceptionInRowOrderArrivesAfterEveryRowAndCommand) {
  populate(100);
  Ints all(100);
  std::iota(all.begin(), all.end(), 0);
  for (Executor* threads : {&serial_executor(), static_cast<Executor*>(&executor)}) {
    ledger.set_executor(*threads);
    log.clear();
    const auto body = [&](const Number& number, Commands& later) {
      note(later, number.value);
      later.run([](Ledger&) { throw std::runtime_error("a command"); });
      if (number.value >= 41) throw std::runtime_error(std::to_string(number.value));
    };
    EXPECT_EQ(thrown_by([&] { ledger.query<const Number>().par_each(body); }), "41");
    EXPECT_EQ(log, all);
  }
  EXPECT_TRUE(ledger.create());
}
#endif

TEST_F(ParEach, InsideALoopItsStructuralCommandsWaitForThatLoop) {
  populate(10);
  ledger.defer([&] {
    ledger.query<Number>().par_each([](Entity e, Number&, Commands& later) { later.destroy(e); });
    EXPECT_EQ(ledger.size(), 10U);
  });
  EXPECT_TRUE(ledger.empty());
}

TEST_F(ParEach, NestedOnesRecordAsNestedLoopsWould) {
  populate(2);
  const auto query = ledger.query<const Number>();
  query.par_each([&](const Number& outer, Commands& later) {
    note(later, -1);
    query.par_each([&](const Number& inner, Commands& inner_later) {
      note(inner_later, (outer.value * 10) + inner.value);
    });
    note(later, -2);
    EXPECT_TRUE(log.empty());
  });
  EXPECT_EQ(log, (Ints{-1, 0, 1, -2, -1, 10, 11, -2}));
}

TEST_F(ParEach, OnAnotherLedgerInsideABodyItAppliesThere) {
  populate(3);
  Ledger other;
  other.set_executor(executor);
  other.create(Number{});
  ledger.query<Number>().par_each([&](Number&) {
    other.query<Number>().par_each([](Number&, Commands& later) { later.create(); });
  });
  EXPECT_EQ(other.size(), 4U);
  EXPECT_EQ(ledger.size(), 3U);
}

TEST_F(ParEach, AConstLedgersReadsButHasNowhereForCommands) {
  populate(50);
  const auto query = std::as_const(ledger).query<const Number>();
  int sum = 0;
  query.par_each([&](const Number& number) { sum += number.value; });
  EXPECT_EQ(sum, 1225);
  EXPECT_ERROR(query.par_each([](const Number&, Commands&) {}), read_only, "nowhere to go");
}

#ifdef __cpp_exceptions
TEST_F(ParEach, AnExecutorThatFailsLeavesTheLedgerUsable) {
  struct Failing final : Executor {
    [[nodiscard]] std::size_t concurrency() const noexcept override { return 2; }
    void run(std::size_t /*count*/, FunctionRef<void(std::size_t)> /*task*/) override {
      throw std::runtime_error("no threads");
    }
  } failing;
  populate(5);
  ledger.set_executor(failing);
  EXPECT_EQ(thrown_by([&] { ledger.query<Number>().par_each(increment); }), "no threads");
  ledger.clear();
  EXPECT_TRUE(ledger.empty());
}
#endif

}  // namespace tarn::test::par_each
