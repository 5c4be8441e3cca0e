#include <iterator>
#include <memory>
#include <stdexcept>

#include "relations/fixture.hpp"
#include "support/errors.hpp"
#include "support/failures.hpp"

namespace tarn::test::relations::links {

using Links = FourEntities;

static_assert(std::ranges::forward_range<LinkedEntities>);

TEST_F(Links, AreManyToManyAndFoundBothWays) {
  const auto likes = ledger.relation<Likes>();
  likes.set(a, c, {1});
  likes.set(a, b, {2});
  likes.add(d, b);

  EXPECT_EQ(listed(likes.targets(a)), (Entities{c, b}));
  EXPECT_EQ(listed(likes.sources(b)), (Entities{a, d}));
  EXPECT_EQ(likes.get(a, b).amount, 2);
  EXPECT_EQ(likes.get(d, b).amount, 0);
  EXPECT_TRUE(likes.has(a));
  EXPECT_FALSE(likes.has(b));
  EXPECT_FALSE(likes.has(b, a));
  EXPECT_EQ(likes.size(), 3U);
  EXPECT_ERROR(likes.get(b, a), missing, "1v0", "Likes", "0v0");
}

TEST_F(Links, AddKeepsAValueAndSetReplacesIt) {
  const auto likes = ledger.relation<Likes>();
  likes.set(a, b, {7});
  likes.add(a, b);
  EXPECT_EQ(likes.get(a, b).amount, 7);
  likes.set(a, b, {8});
  EXPECT_EQ(likes.get(a, b).amount, 8);
  EXPECT_EQ(likes.size(), 1U);
}

TEST_F(Links, RemoveSaysWhetherThereWasOne) {
  const auto owes = ledger.relation<Owes>();
  for (const Entity to : {b, c, d}) owes.add(a, to);
  EXPECT_TRUE(owes.remove(a, c));
  EXPECT_FALSE(owes.remove(a, c));
  EXPECT_EQ(listed(owes.targets(a)), (Entities{b, d}));
  EXPECT_TRUE(owes.remove(a));
  EXPECT_FALSE(owes.remove(a));
  EXPECT_EQ(owes.size(), 0U);
}

TEST_F(Links, AnExclusiveOneReplacesTheOldAndGoesLast) {
  ledger.register_relation<Likes>({.exclusive = true});
  const auto likes = ledger.relation<Likes>();
  likes.set(a, b, {1});
  likes.set(d, c, {2});
  likes.set(a, c, {3});
  EXPECT_EQ(likes.target(a), c);
  EXPECT_TRUE(likes.sources(b).empty());
  EXPECT_EQ(listed(likes.sources(c)), (Entities{d, a}));
  EXPECT_EQ(likes.get(a, c).amount, 3);
  EXPECT_EQ(likes.get(d, c).amount, 2);
}

TEST_F(Links, ACycleIsRefusedAndTheOldLinkStays) {
  const auto parents = ledger.relation<ChildOf>();
  parents.add(a, d);
  parents.add(b, a);
  parents.add(c, b);
  EXPECT_ERROR(parents.add(a, a), cycle, "ChildOf", "0v0", "itself");
  EXPECT_ERROR(parents.add(a, c), cycle, "0v0", "2v0");
  EXPECT_EQ(parents.target(a), d);
}

TEST_F(Links, ACycleCheckDoesNotFollowEachOfManyPaths) {
  ledger.register_relation<Owes>({.acyclic = true});
  const auto owes = ledger.relation<Owes>();
  // Two ladders of 2^60 paths each.
  const Entities rungs = ledger.create_many(240);
  for (std::size_t at = 2; at < rungs.size(); ++at) {
    if (at / 2 == 60) continue;
    for (const std::size_t side : {0U, 1U}) owes.add(rungs[(at / 2 * 2) - 2 + side], rungs[at]);
  }
  owes.add(rungs[119], rungs[120]);
  EXPECT_ERROR(owes.add(rungs.back(), rungs.front()), cycle);
}

TEST_F(Links, DoNotReachWhoeverTakesTheTargetsSlot) {
  const auto likes = ledger.relation<Likes>();
  likes.add(a, b);
  ledger.destroy(b);
  const Entity heir = ledger.create();
  ASSERT_EQ(heir.index(), b.index());
  EXPECT_FALSE(likes.has(a, heir));
  EXPECT_FALSE(likes.has(a));

  likes.add(a, heir);
  EXPECT_FALSE(likes.has(a, b));
  EXPECT_TRUE(likes.sources(b).empty());
  EXPECT_FALSE(likes.remove(a, b));
  EXPECT_ERROR(likes.add(a, b), dead_entity, "1v0", "Likes");
  EXPECT_ERROR(likes.add(Entity{}, a), dead_entity, "null");
  EXPECT_EQ(ledger.query<>().related_to<Likes>(b).count(), 0U);
}

TEST_F(Links, OptionsComeBeforeFirstUseAndBuiltInOnesAreFixed) {
  ledger.relation<Likes>().add(a, b);
  EXPECT_EQ(ledger.register_relation<Likes>(), ledger.relation<Likes>().id());
  EXPECT_ERROR(ledger.register_relation<Likes>({.exclusive = true}), registration, "Likes");
  EXPECT_ERROR(ledger.register_relation<ChildOf>({.acyclic = true}), registration, "built in");
}

TEST_F(Links, OneTypeCanBeAComponentToo) {
  ledger.set(a, Likes{1});
  ledger.relation<Likes>().set(b, a, {2});
  EXPECT_EQ(ledger.query<Likes>().entities(), Entities{a});
  EXPECT_EQ(ledger.query<Related<Likes>>().entities(), Entities{b});
}

TEST_F(Links, AConstLedgerSeesARelationThatComesLater) {
  const auto view = std::as_const(ledger).relation<Likes>();
  EXPECT_FALSE(view.has(a));
  EXPECT_EQ(view.target(a), Entity{});
  ledger.relation<Likes>().set(a, b, {4});
  EXPECT_EQ(view.get(a, b).amount, 4);
}

TEST_F(Links, HooksSeeEachChangeWithItsValue) {
  ledger.register_relation<Likes>({.exclusive = true});
  const auto likes = ledger.relation<Likes>();
  const auto logger = [this](const char* event) {
    return [this, event](Entity from, Entity to, Likes& value) {
      EXPECT_TRUE(ledger.relation<Likes>().has(from, to));
      log.push_back(event + name(from) + name(to) + std::to_string(value.amount));
    };
  };
  likes.on_add(logger("+"));
  likes.on_set(logger("="));
  likes.on_remove(logger("-"));

  likes.add(a, b);
  likes.set(a, b, {1});
  likes.set(a, c, {2});
  likes.add(c, c);
  ledger.destroy(c);
  likes.add(a, d);
  ledger.clear();
  EXPECT_EQ(log,
            (Log{"+ab0", "=ab1", "-ab1", "+ac2", "=ac2", "+cc0", "-cc0", "-ac2", "+ad0", "-ad0"}));
}

TEST_F(Links, WaitInsideDeferAndAreSkippedIfAnEndDies) {
  const auto gifts = ledger.relation<std::unique_ptr<int>>();
  ledger.defer([&] {
    gifts.set(a, b, std::make_unique<int>(5));
    ledger.destroy(c);
    gifts.add(a, c);
    gifts.add(c, a);
    gifts.add(a, d);
    gifts.remove(a, d);
    EXPECT_EQ(*gifts.get(a, b), 5);
    EXPECT_EQ(gifts.size(), 0U);
  });
  EXPECT_EQ(*gifts.get(a, b), 5);
  EXPECT_EQ(gifts.size(), 1U);
}

TEST_F(Links, AWalkOfOneEntitysLinksSurvivesOthersAndNoticesItsOwn) {
  const auto owes = ledger.relation<Owes>();
  owes.add(a, b);
  for (const Entity from : {b, c, d}) owes.add(from, a);
  Entities seen;
  for (const Entity from : owes.sources(a)) {
    owes.remove(a, b);  // moves the last row
    owes.add(from, d);
    seen.push_back(from);
  }
  EXPECT_EQ(seen, (Entities{b, c, d}));

  const auto destroy_sources = [&] {
    for (const Entity from : owes.sources(a)) ledger.destroy(from);
  };
  EXPECT_ERROR(destroy_sources(), invalidated, "Owes", "0v0");
  ledger.defer(destroy_sources);
  EXPECT_EQ(ledger.size(), 1U);
}

TEST_F(Links, QueriesAskForAnyTargetOrForOne) {
  for (const Entity entity : {a, b, c}) ledger.set(entity, Health{});
  const auto likes = ledger.relation<Likes>();
  const auto fans_of_a = ledger.query<Health>().related_to<Likes>(a);
  const auto loners = ledger.query<Health, Without<Related<Likes>>>();
  for (int use = 0; use < 3; ++use) EXPECT_EQ(loners.count(), 3U);

  for (const Entity from : {c, d, b}) likes.add(from, a);
  likes.add(b, d);
  EXPECT_EQ(fans_of_a.entities(), (Entities{c, b}));
  EXPECT_EQ(fans_of_a.related_to<Likes>(d).entities(), Entities{b});
  EXPECT_EQ(loners.count(), 1U);
  ledger.disable(c);
  EXPECT_EQ(fans_of_a.entities(), Entities{b});
}

TEST_F(Links, ATreeIsWalkedParentsFirstWithChangesDeferred) {
  const auto parents = ledger.relation<ChildOf>();
  const Entity e = ledger.create();
  const Entity f = ledger.create();
  const Entity g = ledger.create();
  parents.add(d, a);
  parents.add(b, a);
  parents.add(c, d);
  parents.add(e, d);
  parents.add(g, f);
  const auto note = [&](Entity child, Entity parent) { log.push_back(name(child) + name(parent)); };

  parents.walk(note);
  EXPECT_EQ(std::exchange(log, {}), (Log{"da", "cd", "ed", "ba", "gf"}));
  parents.walk(d, [&](Entity child, Entity parent) {
    note(child, parent);
    ledger.destroy(child);
  });
  EXPECT_EQ(log, (Log{"cd", "ed"}));
  EXPECT_TRUE(parents.sources(d).empty());

  EXPECT_ERROR(ledger.relation<Likes>().walk(note), invalid_argument, "exclusive");
  const auto prune = [&](Entity child, Entity /*parent*/) { ledger.destroy(child); };
  EXPECT_ERROR(std::as_const(ledger).relation<ChildOf>().walk(prune), invalidated);
}

TEST_F(Links, CostNothingToEntitiesThatHaveNone) {
  ledger.create_many(100'000);
  ledger.shrink_to_fit();
  const std::size_t before = ledger.memory_usage();
  ledger.relation<ChildOf>().add(a, b);
  EXPECT_LT(ledger.memory_usage() - before, 40'000U);
}

TEST(LinkFailures, AnAllocationThatFailsChangesNothing) {
  for (const bool exclusive : {false, true}) {
    const Entity from(0);
    const Entity old_target(1);
    const Entity far_target(4999);
    fail_each_step(
        [&] {
          Ledger ledger;
          ledger.register_relation<Likes>({.exclusive = exclusive});
          ledger.create_many(5000);
          ledger.relation<Likes>().set(from, old_target, {1});
          return ledger;
        },
        [&](Ledger& ledger) { ledger.relation<Likes>().set(from, far_target, {2}); },
        [&](Ledger& ledger) {
          ledger.validate();
          EXPECT_EQ(listed(ledger.relation<Likes>().targets(from)), Entities{old_target});
          EXPECT_EQ(ledger.relation<Likes>().get(from, old_target).amount, 1);
        });
  }
}

}  // namespace tarn::test::relations::links
