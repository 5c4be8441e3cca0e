#include <memory>

#include "fixture.hpp"
#include "support/failures.hpp"
#include "support/values.hpp"

namespace tarn::test::commands {

using namespace frames;

class Recorded : public Backwards {
 public:
  void apply() { commands.apply(ledger); }

  Commands commands;
  Entity a = ledger.create(Number{1}, Paint{1});
  Entity b = ledger.create(Number{2}, Paint{2});
};

TEST_F(Recorded, ComponentWritesWaitAndThenActInOrder) {
  commands.set(a, Number{5}, Other{6});
  commands.modify<Number>(a, [](Number& number) { number.value *= 2; });
  commands.add<Marked, Number>(a);
  commands.remove<Number>(b);
  EXPECT_EQ(ledger.get<Number>(a).value, 1);
  apply();
  EXPECT_EQ(ledger.get<Number>(a).value, 10);
  EXPECT_TRUE((ledger.has<Other, Marked>(a)));
  EXPECT_FALSE(ledger.has<Number>(b));
  apply();
  EXPECT_EQ(ledger.get<Number>(a).value, 10);
}

TEST_F(Recorded, WritesRunHooks) {
  ledger.on_set<Number>([&](Entity, Number& number) { log.push_back(number.value); });
  commands.set(a, Number{7});
  commands.mark_changed<Number>(b);
  commands.create(Number{9});
  apply();
  EXPECT_EQ(log, (Ints{7, 2, 9}));
}

TEST_F(Recorded, EnablingWorksForEntitiesAndComponents) {
  commands.disable(a);
  commands.disable<Number>(b);
  apply();
  EXPECT_FALSE(ledger.enabled(a) || ledger.enabled<Number>(b));
  commands.enable(a);
  commands.enable<Number>(b);
  apply();
  EXPECT_TRUE(ledger.enabled(a) && ledger.enabled<Number>(b));
}

TEST_F(Recorded, DestroysAndResetsComeWhenTheLedgersWould) {
  commands.destroy(a);
  commands.destroy_later(b);
  apply();
  EXPECT_FALSE(ledger.alive(a));
  EXPECT_TRUE(ledger.alive(b));
  const Entity c = ledger.create();
  ledger.end_frame();
  EXPECT_EQ(ledger.size(), 1U);
  commands.request_reset();
  apply();
  ledger.end_frame();
  EXPECT_FALSE(ledger.alive(c));
}

TEST_F(Recorded, ANewEntityCanBeLinkedOrPassedOn) {
  const auto adopt = [this](EntityRef made) { ledger.relation<ChildOf>().add(made, b); };
  commands.create(Number{3}).then(adopt);
  commands.instantiate(a, Other{4}).add_link<Likes>(Entity{}).add_link<ChildOf>(b);
  EXPECT_EQ(ledger.size(), 2U);
  apply();
  for (const Entity child : ledger.relation<ChildOf>().sources(b)) {
    log.push_back(ledger.get<Number>(child).value);
    log.push_back(ledger.has<Other>(child) && ledger.base_of(child) == a ? 1 : 0);
  }
  EXPECT_EQ(log, (Ints{3, 0, 1, 1}));
}

TEST_F(Recorded, LinksComeAndGo) {
  const auto likes = ledger.relation<Likes>();
  commands.add_link<Likes>(a, b);
  commands.set_link(b, a, Likes{3});
  commands.add_link<Likes>(b, a);
  apply();
  EXPECT_TRUE(likes.has(a, b));
  EXPECT_EQ(likes.get(b, a).how_much, 3);
  commands.remove_link<Likes>(a, b);
  commands.remove_links<Likes>(b);
  commands.set_base(a, b);
  apply();
  EXPECT_EQ(likes.size(), 0U);
  EXPECT_EQ(ledger.base_of(a), b);
}

TEST_F(Recorded, PooledWritesReachWhomTheyName) {
  const auto paints = ledger.storage<Paint>();
  commands.share<Paint>(b, a);
  commands.set_shared(paints.pool(a), Paint{5});
  commands.modify_shared<Paint>(b, [](Paint& paint) { ++paint.colour; });
  apply();
  EXPECT_EQ(paints.pool(a), paints.pool(b));
  EXPECT_EQ(paints.get(a).colour, 6);
  commands.intern(a, Paint{8});
  apply();
  EXPECT_EQ(paints.find_pool(Paint{8}), paints.pool(a));
  EXPECT_EQ(paints.get(b).colour, 6);
}

TEST_F(Recorded, WhatNamesAStaleEntityOrPoolIsSkipped) {
  const PoolId pool = ledger.storage<Paint>().pool(a);
  commands.destroy(a);
  commands.create(Number{3});  // in the same slot
  for (const Entity gone : {a, Entity{}}) {
    commands.set(gone, Number{5}, Other{6});
    commands.add<Marked, Number>(gone);
    commands.remove<Number>(gone);
    commands.mark_changed<Number>(gone);
    commands.disable(gone);
    commands.enable<Number>(gone);
    commands.destroy(gone);
    commands.destroy_later(gone);
    commands.add_link<Likes>(gone, b);
    commands.set_link(b, gone, Likes{3});
    commands.remove_link<Likes>(gone, b);
    commands.remove_links<Likes>(gone);
    commands.set_base(b, gone);
    commands.intern(gone, Paint{8});
    commands.share<Paint>(b, gone);
    commands.share<Paint>(gone, b);
    commands.instantiate(gone, Other{4}).then([this](EntityRef) { log.push_back(1); });
  }
  commands.set_shared(pool, Paint{5});
  apply();
  ledger.end_frame();
  EXPECT_EQ(ledger.size(), 2U);
  EXPECT_EQ(ledger.query<const Number>().count(), 2U);
  EXPECT_EQ(ledger.storage<Paint>().size(), 1U);
  EXPECT_EQ(ledger.get<Paint>(b).colour, 2);
  EXPECT_EQ(ledger.relation<Likes>().size(), 0U);
  EXPECT_TRUE(log.empty());
}

#ifdef __cpp_exceptions
TEST_F(Recorded, TheRestRunAfterOneThrows) {
  commands.modify<Other>(a, [](Other&) {});
  commands.run([](Ledger&) { throw std::runtime_error("second"); });
  note(commands, 1);
  EXPECT_ERROR(apply(), missing, "Other");
  EXPECT_EQ(log, Ints{1});
  apply();
  EXPECT_EQ(log, Ints{1});
}
#endif

TEST_F(Recorded, WhatACommandRecordsWaitsForTheNextApply) {
  commands.run([this](Ledger&) { note(commands, 2); });
  note(commands, 1);
  apply();
  EXPECT_EQ(log, Ints{1});
  apply();
  EXPECT_EQ(log, (Ints{1, 2}));
}

#ifdef __cpp_exceptions
TEST_F(Recorded, AFunctionMayWorkOnTheWholeLedgerButNotReplaceIt) {
  commands.run([](Ledger& all) { all.clear(); });
  commands.run([](Ledger& all) { all = Ledger(); });
  commands.create(Number{3});
  EXPECT_ERROR(apply(), busy, "assign");
  EXPECT_EQ(ledger.size(), 1U);
}
#endif

TEST_F(Recorded, InsideALoopTheyJoinTheQueue) {
  commands.destroy(a);
  ledger.defer([&] {
    apply();
    EXPECT_TRUE(ledger.alive(a));
  });
  EXPECT_FALSE(ledger.alive(a));
}

TEST_F(Recorded, AwkwardValuesAreKept) {
  commands.set(a, MoveOnly<>(3), OverAligned<>(4));
  apply();
  EXPECT_EQ(ledger.get<MoveOnly<>>(a).number(), 3);
  EXPECT_EQ(ledger.get<OverAligned<>>(a).number(), 4);
}

TEST_F(Recorded, UnusedOnesAllocateNothingAndUnappliedOnesAreDropped) {
  EXPECT_EQ(allocations_in([&] { Commands().apply(ledger); }).count, 0U);
  const auto token = std::make_shared<int>(0);
  Commands().run([token](Ledger&) { ++*token; });
  EXPECT_EQ(token.use_count(), 1);
  EXPECT_EQ(*token, 0);
}

}  // namespace tarn::test::commands
