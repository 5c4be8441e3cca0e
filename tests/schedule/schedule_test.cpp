#include <limits>
#include <memory>
#include <optional>
#include <sstream>

#include <tarn/lifecycle.hpp>

#include "fixture.hpp"
#include "support/failures.hpp"
#include "support/values.hpp"

namespace tarn::test::schedule {

using namespace frames;

constexpr Seconds tick{1.0 / 60};

class Scheduled : public Backwards {
 public:
  void run() { schedule.run(ledger, tick); }

  auto logs(int value) {
    return [this, value](Ledger&) { log.push_back(value); };
  }
  /// A system that logs how many entities have a Number.
  auto counts() {
    return [this](const ConstNumbers& all) { log.push_back(static_cast<int>(all.count())); };
  }

  Schedule schedule;
  Stage& update = schedule.stage("update");
};

void spawn(Commands& commands) { commands.create(Number{}); }
void grow(Numbers numbers) {  // NOLINT(performance-unnecessary-value-param)
  numbers.each([](Number& number) { ++number.value; });
}

TEST_F(Scheduled, StagesRunInTheOrderOfTheirFirstMentionOrOneAtATime) {
  schedule.stage("draw").add("c", logs(3));
  update.add("a", logs(1));
  schedule.stage("update").add("b", logs(2));
  run();
  schedule.run_stage(ledger, "draw", tick);
  EXPECT_EQ(log, (Ints{1, 2, 3, 3}));
  EXPECT_ERROR(schedule.run_stage(ledger, "drew", tick), missing, "\"drew\"");
}

TEST_F(Scheduled, ASystemGetsWhatItAsksFor) {
  const Entity e = ledger.create(Number{1}, Other{2});
  ledger.relation<Likes>().set(e, e, {3});
  ledger.resources().set(Number{4});
  ledger.resources().set(Other{});
  update.add("all", [&](Numbers& numbers, ConstQuery<const Other>&& others, const Seconds& step,
                        StorageRef<const Other> other, RelationRef<const Likes> likes,
                        Resource<const Number> in, Resource<Other> out, const Ledger& whole) {
    EXPECT_EQ(numbers.count() + others.count(), 2U);
    EXPECT_EQ(step, tick);
    EXPECT_EQ(&whole, &ledger);
    out->value = other.get(e).value * likes.get(e, e).how_much * (*in).value;
  });
  run();
  EXPECT_EQ(ledger.resources().get<Other>().value, 24);
}

TEST_F(Scheduled, AnObjectKeepsItsStateAndNeedNotBeCopyable) {
  update.add("count", [this, calls = std::make_unique<int>(0)]() mutable noexcept {
    log.push_back(++*calls);
  });
  run();
  run();
  EXPECT_EQ(log, (Ints{1, 2}));
}

template <class... Parameters>
void takes(Parameters... /*arguments*/) {}  // NOLINT(performance-unnecessary-value-param)

template <class First, class Second>
bool run_together() {
  Schedule schedule;
  schedule.stage("s").add("first", takes<First>).add("second", takes<Second>);
  schedule.stage("t").add("second", takes<Second>).add("first", takes<First>);
  const auto timings = schedule.timings();
  EXPECT_EQ(timings[1].wave, timings[3].wave);
  return timings[1].wave == 0;
}

TEST(SystemConflicts, AreBetweenAWriterAndAnyOtherUser) {
  EXPECT_TRUE((run_together<ConstNumbers, ConstNumbers>()));
  EXPECT_TRUE((run_together<Numbers, Query<Other, With<Number>>>()));
  EXPECT_TRUE((run_together<Numbers, Resource<Number>>()));
  EXPECT_TRUE((run_together<ConstNumbers, const Ledger&>()));
  EXPECT_TRUE((run_together<Commands&, Commands&>()));
  EXPECT_TRUE((run_together<Resource<const Number>, Resource<const Number>>()));

  EXPECT_FALSE((run_together<Numbers, Numbers>()));
  EXPECT_FALSE((run_together<Numbers, ConstNumbers>()));
  EXPECT_FALSE((run_together<Query<Optional<Number>>, ConstNumbers>()));
  EXPECT_FALSE((run_together<StorageRef<Number>, ConstNumbers>()));
  EXPECT_FALSE((run_together<Resource<Number>, Resource<const Number>>()));
  EXPECT_FALSE((run_together<RelationRef<Likes>, RelationRef<const Likes>>()));
  EXPECT_FALSE((run_together<Numbers, const Ledger&>()));
  EXPECT_FALSE((run_together<Resource<Number>, const Ledger&>()));
  EXPECT_FALSE((run_together<Ledger&, Commands&>()));
}

TEST_F(Scheduled, ASystemWaitsOnlyForTheEarlierOnesThatItConflictsWith) {
  const Entity e = ledger.create(Number{}, Other{});
  update.add("grow", grow)
      .add("copy",
           [](const Query<Other, const Number>& both) {
             both.each([](Other& other, const Number& number) { other.value = number.value; });
           })
      .add("apart", takes<Commands&>)
      .add("grow again", grow)
      .add("alone", takes<Ledger&>)
      .add("after", takes<Commands&>);
  run();
  EXPECT_EQ(ledger.get<Other>(e).value, 1);
  EXPECT_EQ(ledger.get<Number>(e).value, 2);
  for (const SystemTiming& timing : schedule.timings())
    log.push_back(static_cast<int>(timing.wave));
  EXPECT_EQ(log, (Ints{0, 1, 0, 2, 3, 4}));
  EXPECT_EQ(executor.tasks, 2U);
}

TEST_F(Scheduled, CommandsShowAtTheNextSystemThatTakesTheLedgerOrTheNextStage) {
  update.add("spawn", spawn)
      .add("too soon", counts())
      .add("alone",
           [this](Ledger& whole, Commands& later, const ConstNumbers& all) {
             whole.create(Number{});
             spawn(later);
             counts()(all);
           })
      .add("after it", counts())
      .add("spawn again", spawn);
  schedule.stage("late").add("next stage", counts());
  run();
  EXPECT_EQ(log, (Ints{0, 1, 3, 4}));
}

TEST_F(Scheduled, CommandsAreAppliedInRowOrderThenSystemOrder) {
  populate(3);
  const auto note_row = [this](int base) {
    return [this, base](const Number& n, Commands& later) { note(later, base + n.value); };
  };
  update.add("grow", grow)
      .add("in the second wave",
           [&](const ConstNumbers& numbers, Commands& later) {
             note(later, 10);
             numbers.par_each(note_row(10));
             note(later, 19);
           })
      .add("in the first", [&](Commands& later) { note(later, 20); })
      .add("takes no Commands",
           [&](const Ledger& whole) { whole.query<const Number>().par_each(note_row(30)); });
  run();
  EXPECT_EQ(log, (Ints{10, 11, 12, 13, 19, 20, 31, 32, 33}));
}

TEST_F(Scheduled, WhatASystemMayDoIsTheSameOnOneThread) {
  ledger.set_executor(serial_executor());
  update.add("captures", [this] { ledger.create(); });
  EXPECT_ERROR(run(), busy, "Commands&");
  schedule.stage("alone").add("clears", [](Ledger& whole) { whole.clear(); });
  EXPECT_ERROR(schedule.run_stage(ledger, "alone", tick), busy, "clear");
}

TEST_F(Scheduled, AFrameStartsWithTimersAndEndsWithEndFrameAndAStageHasNeither) {
  const std::vector<Entity> entities = populate(2);
  update.add("count", counts());
  enable_after<Number>(ledger, entities[0], 2 * tick);
  ledger.destroy_later(entities[1]);
  for (int stage = 0; stage < 2; ++stage) schedule.run_stage(ledger, "update", tick);
  run();
  EXPECT_FALSE(ledger.alive(entities[1]));
  run();
  EXPECT_EQ(log, (Ints{1, 1, 1, 1}));
  EXPECT_TRUE(ledger.enabled<Number>(entities[0]));
}

TEST_F(Scheduled, ASystemCanStartATimerThroughItsCommands) {
  const Entity e = populate(1).front();
  schedule.stage("once").add("wait", [e](Commands& later) {
    enable_after<Number>(later, e, 2 * tick);
    enable_after<Number>(later, Entity{}, tick);
  });
  schedule.run_stage(ledger, "once", tick);
  EXPECT_EQ(time_left<Number>(ledger, e), 2 * tick);
}

#ifdef __cpp_exceptions
TEST_F(Scheduled, AnExceptionEndsTheFrameAfterItsStage) {
  const Entity doomed = ledger.create();
  ledger.destroy_later(doomed);
  bool fail = true;
  const auto fails = [&](int number) {
    return [&, number](Commands& later) {
      note(later, number);
      if (fail) throw std::runtime_error(std::to_string(number));
    };
  };
  update.add("a", fails(1)).add("b", fails(2)).add("c", logs(3));
  schedule.stage("late").add("d", logs(4));
  EXPECT_EQ(thrown_by([&] { run(); }), "1");
  EXPECT_TRUE(ledger.alive(doomed));
  fail = false;
  run();
  EXPECT_EQ(log, (Ints{1, 2, 3, 1, 2, 3, 4}));
}
#endif

TEST_F(Scheduled, AResourceIsLookedUpForEachCall) {
  update.add("reads", [this](Resource<const Other> other) { log.push_back(other->value); });
  EXPECT_ERROR(run(), missing, "resource", "Other");
  ledger.resources().set(Other{7});
  run();
  ledger.resources().remove<Other>();
  EXPECT_ERROR(run(), missing, "resource", "Other");
  EXPECT_EQ(log, Ints{7});
}

TEST_F(Scheduled, AQueryTakenByValueKeepsItsCache) {
  const std::vector<Entity> entities = populate(1000);
  for (const auto at : Dice(1).shuffled(1000)) ledger.set(entities[at], Other{});
  ledger.set_executor(serial_executor());
  std::vector<std::size_t> bytes;
  // NOLINTNEXTLINE(performance-unnecessary-value-param)
  update.add("join", [&](Query<Other, const Number> both) {
    bytes.push_back(allocations_in([&] { both.par_each([](Other&, const Number&) {}); }).bytes);
  });
  for (int frame = 0; frame < 4; ++frame) run();
  EXPECT_GT(bytes[0], 12'000U);
  EXPECT_LT(bytes[3], 200U);
}

TEST_F(Scheduled, ASteadyFrameAllocatesNothing) {
  populate(100);
  update.add("grow", grow).add("note", [](Commands& later) { later.destroy(Entity{}); });
  run();
  run();
  EXPECT_EQ(allocations_in([&] { run(); }).count, 0U);
}

TEST_F(Scheduled, ItFollowsItsLedgerThroughARestoreAClearAndAMove) {
  const Checkpoint empty = ledger.checkpoint();
  update.add("spawn", spawn).add("count", counts());
  for (int frame = 0; frame < 3; ++frame) run();
  ledger.restore(empty);
  run();
  run();
  ledger.clear();
  run();
  Ledger moved = std::move(ledger);
  Schedule moved_schedule = std::move(schedule);
  update.add("which", [&](Ledger& given) { EXPECT_EQ(&given, &moved); });
  moved_schedule.run(moved, tick);
  run();  // both are as new
  EXPECT_EQ(log, (Ints{0, 1, 2, 0, 1, 0, 1}));
}

TEST_F(Scheduled, AnotherLedgerIsRefusedUntilItIsDetached) {
  update.add("count", counts());
  std::optional<Ledger> other(std::in_place);
  schedule.run(*other, tick);
  EXPECT_ERROR(run(), invalid_argument, "another ledger", "detach");
  other.emplace();  // likely at the same addresses
  EXPECT_ERROR(schedule.run(*other, tick), invalid_argument, "another ledger");
  schedule.detach();
  populate(2);
  run();
  EXPECT_EQ(log, (Ints{0, 2}));
}

TEST_F(Scheduled, MisuseIsRefused) {
  update.add("grow", grow);
  EXPECT_ERROR(update.add("grow", grow), invalid_argument, "\"grow\"", "\"update\"", "that name");
  EXPECT_ERROR(update.add("null", static_cast<void (*)(Commands&)>(nullptr)), invalid_argument);
  for (const double step :
       {-1.0, std::numeric_limits<double>::quiet_NaN(), std::numeric_limits<double>::infinity()}) {
    EXPECT_ERROR(schedule.run(ledger, Seconds(step)), invalid_argument, "step");
  }
  ledger.defer([&] { EXPECT_ERROR(run(), busy, "schedule"); });

  update.add("meddles", [this](Commands& later) {
    later.run([this](Ledger&) {
      EXPECT_ERROR(run(), busy, "running");
      EXPECT_ERROR(update.add("more", grow), busy, "running");
      EXPECT_ERROR(schedule.stage("more"), busy, "running");
      EXPECT_ERROR(schedule.detach(), busy, "running");
      EXPECT_ERROR(schedule.timings(), busy, "running");
      log.push_back(1);
    });
  });
  run();
  EXPECT_EQ(log, Ints{1});
}

TEST_F(Scheduled, TimingsCountEachRunUntilTheyAreReset) {
  update.add("grow", grow);
  schedule.stage("late").add("spawn", spawn);
  run();
  const Seconds first = schedule.timings()[1].last;
  schedule.run_stage(ledger, "late", tick);
  const SystemTiming timing = schedule.timings()[1];
  EXPECT_EQ(timing.stage + timing.system, "latespawn");
  EXPECT_EQ(timing.runs, 2U);
  EXPECT_EQ(timing.total, first + timing.last);
  EXPECT_EQ(timing.longest, std::max(first, timing.last));

  schedule.reset_timings();
  std::ostringstream out;
  out << schedule;
  EXPECT_EQ(out.str(),
            "system            wave       runs    mean us longest us\n"
            "update/grow          0          0        0.0        0.0\n"
            "late/spawn           0          0        0.0        0.0\n");
}

}  // namespace tarn::test::schedule
