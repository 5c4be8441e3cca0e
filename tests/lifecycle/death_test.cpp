#include <cstddef>

#include <gtest/gtest.h>

#include "components.hpp"

namespace tarn::test::death {

using namespace lifecycle;

constexpr auto depleted = [](const auto& health) { return health.n <= 0; };

class Mortals : public WithLedger {
 public:
  Mortals() {
    ledger.on_add<Dead>([this](Entity entity) { deaths.push_back(entity); },
                        {.skip_disabled = true});
  }

  Entities deaths;
};

template <class T>
class Reaping : public Mortals {};
TYPED_TEST_SUITE(Reaping, EachStorage, );

TYPED_TEST(Reaping, TagsEachEntityOnceAndThenActs) {
  using Health = TypeParam;
  Ledger& ledger = this->ledger;
  const Entity healthy = ledger.create(Health{1});
  Entities victims;
  for (const OnDeath action : {OnDeath::keep, OnDeath::disable, OnDeath::destroy}) {
    victims.push_back(ledger.create(Health{0}));
    EXPECT_EQ(reap<Health>(ledger, depleted, action), 1U);
    EXPECT_EQ(reap<Health>(ledger, depleted, action), 0U);
    EXPECT_TRUE(ledger.has<Dead>(victims.back()));
    EXPECT_EQ(ledger.enabled(victims.back()), action != OnDeath::disable);
  }
  ledger.end_frame();
  EXPECT_EQ(this->deaths, victims);
  EXPECT_TRUE(ledger.alive(victims[0]) && ledger.alive(victims[1]) && !ledger.alive(victims[2]));
  EXPECT_FALSE(ledger.has<Dead>(healthy));
}

TYPED_TEST(Reaping, OneThatItDisablesStaysSoWhenItsTreeIsEnabled) {
  Ledger& ledger = this->ledger;
  const Entity squad = ledger.create();
  const Entity victim = ledger.create(TypeParam{0});
  ledger.relation<ChildOf>().add(victim, squad);
  ledger.defer([&] {
    ledger.disable_tree(squad);
    reap<TypeParam>(ledger, depleted, OnDeath::disable);
  });
  ledger.enable_tree(squad);
  EXPECT_TRUE(ledger.has<Dead>(victim) && !ledger.enabled(victim));
}

TYPED_TEST(Reaping, TwiceInOneDeferralIsOnce) {
  using Health = TypeParam;
  Ledger& ledger = this->ledger;
  const Entities victims = ledger.create_many(3, Health{0});
  ledger.defer([&] {
    EXPECT_EQ(reap<Health>(ledger, depleted, OnDeath::keep), 3U);
    EXPECT_EQ(reap<Health>(ledger, depleted, OnDeath::destroy), 0U);
    EXPECT_TRUE(this->deaths.empty());
  });
  ledger.end_frame();
  EXPECT_EQ(this->deaths, victims);
  EXPECT_EQ(ledger.size(), 4U);
}

TEST_F(Mortals, ThePredicateMayTakeTheEntity) {
  const Entities all = ledger.create_many(3, Mass{5});
  EXPECT_EQ(reap<Mass>(ledger, [&](Entity entity, const Mass&) { return entity == all[1]; }), 1U);
  EXPECT_EQ(deaths, Entities{all[1]});
}

TEST_F(Mortals, WhatQueriesSkipIsNotReaped) {
  const Entities all = ledger.create_many(4, Mass{0});
  ledger.disable(all[0]);
  ledger.add<Prefab>(all[1]);
  ledger.disable<Mass>(all[2]);
  ledger.add<Dead>(all[3]);
  ledger.disable<Dead>(all[3]);
  EXPECT_EQ(reap<Mass>(ledger, depleted), 0U);
}

TEST_F(Mortals, ARevivedEntityCanDieAgain) {
  ledger.set(e, Mass{0});
  reap<Mass>(ledger, depleted, OnDeath::keep);
  ledger.remove<Dead>(e);
  EXPECT_EQ(reap<Mass>(ledger, depleted, OnDeath::keep), 1U);
  EXPECT_EQ(deaths, (Entities{e, e}));
}

TEST_F(Mortals, AListenerMayHurtOthersAndReapAgain) {
  const Entities chain = ledger.create_many(3, Mass{1});
  std::size_t more = 0;
  ledger.on_add<Dead>([&](Entity) {
    if (deaths.size() < chain.size()) ledger.set(chain[deaths.size()], Mass{0});
    more += reap<Mass>(ledger, depleted);
  });
  ledger.set(chain[0], Mass{0});
  EXPECT_EQ(reap<Mass>(ledger, depleted), 1U);
  EXPECT_EQ(more, 2U);
  EXPECT_EQ(deaths, chain);
}

#ifdef __cpp_exceptions
TEST_F(Mortals, AnEntityWhoseListenerThrowsIsLeftForTheNextSweep) {
  const Entities pair = ledger.create_many(2, Mass{0});
  const Connection fussy = ledger.on_add<Dead>([&](Entity entity) {
    if (entity == pair[0]) throw Refusal();
  });
  EXPECT_THROW(reap<Mass>(ledger, depleted), Refusal);
  ledger.end_frame();
  EXPECT_TRUE(ledger.alive(pair[0]) && !ledger.alive(pair[1]));
  fussy.disconnect();
  EXPECT_EQ(reap<Mass>(ledger, depleted), 1U);
}
#endif

}  // namespace tarn::test::death
