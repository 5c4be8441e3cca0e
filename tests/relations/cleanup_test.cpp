#include <stdexcept>

#include "relations/fixture.hpp"
#include "support/errors.hpp"
#include "support/values.hpp"

namespace tarn::test::relations::cleanup {

/// Logs each death.
class Cleanups : public FourEntities {
 public:
  Cleanups() {
    for (const Entity entity : {a, b, c, d}) ledger.set(entity, Health{});
  }

  ScopedConnection deaths =
      ledger.on_remove<Health>([this](Entity entity) { log.push_back(name(entity)); });
};

TEST_F(Cleanups, ByDefaultOnlyTheLinkGoes) {
  ledger.relation<Likes>().add(a, b);
  ledger.destroy(b);
  EXPECT_EQ(log, Log{"b"});
  EXPECT_FALSE(ledger.relation<Likes>().has(a));
}

TEST_F(Cleanups, ChildrenDieInOrderBeforeTheirParent) {
  const auto parents = ledger.relation<ChildOf>();
  parents.add(c, a);
  parents.add(b, a);
  parents.add(d, c);
  EXPECT_TRUE(ledger.destroy(a));
  EXPECT_EQ(log, (Log{"d", "c", "b", "a"}));
  EXPECT_TRUE(ledger.empty());
}

TEST_F(Cleanups, ATreeDiesDeepestFirstWhateverElseCascades) {
  const auto parents = ledger.relation<ChildOf>();
  parents.add(b, a);
  parents.add(c, a);
  parents.add(d, c);
  ledger.register_relation<Owes>({.on_delete_target = Cleanup::destroy});
  const Entities others = ledger.create_many(2);
  ledger.relation<Owes>().add(others[0], others[1]);
  ledger.destroy(a);
  EXPECT_EQ(log, (Log{"d", "b", "c", "a"}));
}

TEST(Cascade, LeavesTheSameOrderWhetherOrNotAnyoneListens) {
  const auto survivors = [](std::uint64_t seed, bool listening) {
    Dice dice(seed);
    Ledger ledger;
    const auto parents = ledger.relation<ChildOf>();
    if (listening) ledger.on_remove<Health>([](Entity) {});
    const Entities nodes = ledger.create_many(300, Health{});
    for (const auto at : dice.shuffled(nodes.size())) {
      if (at > 5) parents.add(nodes[at], nodes[dice.below(at)]);
    }
    for (int cut = 0; cut < 3; ++cut) ledger.destroy(nodes[dice.below(12)]);
    ledger.validate();
    Entities order = ledger.query<Health>().entities();
    for (const Entity child : ledger.query<Related<ChildOf>>().entities()) order.push_back(child);
    parents.walk([&](Entity child, Entity /*parent*/) { order.push_back(child); });
    return order;
  };
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    ASSERT_EQ(survivors(seed, false), survivors(seed, true)) << "seed " << seed;
  }
}

TEST_F(Cleanups, AChildThatDiesLeavesItsSiblingsInOrder) {
  const auto parents = ledger.relation<ChildOf>();
  for (const Entity child : {b, c, d}) parents.add(child, a);
  ledger.destroy(b);
  EXPECT_EQ(listed(parents.sources(a)), (Entities{c, d}));
}

TEST_F(Cleanups, DestroyWinsOverRemove) {
  ledger.relation<Likes>().add(a, b);
  ledger.relation<ChildOf>().add(a, b);
  ledger.destroy(b);
  EXPECT_EQ(log, (Log{"a", "b"}));
}

TEST_F(Cleanups, ACycleAcrossTwoRelationsDestroysEachOnce) {
  ledger.register_relation<Owes>({.on_delete_target = Cleanup::destroy});
  ledger.relation<ChildOf>().add(b, a);
  ledger.relation<ChildOf>().add(c, b);
  ledger.relation<Owes>().add(a, c);
  ledger.relation<Owes>().add(c, c);
  ledger.destroy(b);
  EXPECT_EQ(log, (Log{"a", "c", "b"}));
  EXPECT_EQ(ledger.size(), 1U);
}

TEST_F(Cleanups, InADiamondEachSourceDiesBeforeEachOfItsTargets) {
  ledger.register_relation<Owes>({.on_delete_target = Cleanup::destroy});
  const auto owes = ledger.relation<Owes>();
  owes.add(b, a);
  owes.add(c, a);
  owes.add(c, b);
  owes.add(d, c);
  ledger.destroy(a);
  EXPECT_EQ(log, (Log{"d", "c", "b", "a"}));
}

TEST_F(Cleanups, DisabledEntitiesAndPrefabsAreIncluded) {
  ledger.relation<ChildOf>().add(b, a);
  ledger.relation<ChildOf>().add(c, a);
  ledger.disable(b);
  ledger.add<Prefab>(c);
  ledger.destroy_later(a);
  ledger.end_frame();
  EXPECT_EQ(log, (Log{"b", "c", "a"}));
}

#ifdef __cpp_exceptions
TEST_F(Cleanups, HooksMayMutateAndThrowDuringACascade) {
  const auto parents = ledger.relation<ChildOf>();
  parents.add(b, a);
  parents.add(c, a);
  const ScopedConnection meddler = ledger.on_remove<Health>([&](Entity dying) {
    if (dying != b) return;
    EXPECT_EQ(parents.target(b), a);
    parents.add(c, d);  // too late to save c
    parents.add(ledger.create(), a);
    ledger.destroy(a);
    throw std::runtime_error("first");
  });
  EXPECT_THROW(ledger.destroy(a), std::runtime_error);
  EXPECT_EQ(log, (Log{"b", "c", "a"}));
  EXPECT_EQ(parents.size(), 0U);
  EXPECT_EQ(ledger.size(), 2U);
}
#endif

TEST_F(Cleanups, ASpanCountsTheEntitiesThatItNames) {
  ledger.relation<ChildOf>().add(b, a);
  ledger.relation<ChildOf>().add(c, a);
  EXPECT_EQ(ledger.destroy(Entities{a, b, a}), 2U);
  EXPECT_EQ(ledger.size(), 1U);
}

TEST_F(Cleanups, ADroppedComponentLeavesItsHoldersAndCanComeBackWithOtherOptions) {
  const auto query = ledger.query<Health>();
  const auto storage = ledger.storage<Health>();
  ledger.require<Likes, Health>();
  ledger.disable<Health>(a);
  ledger.drop<Health>();
  EXPECT_EQ(std::exchange(log, {}), (Log{"a", "b", "c", "d"}));
  EXPECT_EQ(ledger.size(), 4U);
  EXPECT_EQ(query.count(), 0U);

  ledger.register_component<Health>({.on_delete = Cleanup::destroy});
  ledger.add<Likes>(d);
  storage.set(a, {1});
  EXPECT_EQ(query.entities(), Entities{a});
  ledger.relation<ChildOf>().add(b, a);
  ledger.drop<Health>();
  EXPECT_EQ(log, Log{"a"});
  EXPECT_EQ(ledger.query<>().entities(), (Entities{c, d}));
}

TEST_F(Cleanups, TheTwoPoliciesAreIndependent) {
  ledger.register_relation<Likes>({.on_delete_target = Cleanup::destroy});
  ledger.register_relation<Owes>({.on_delete = Cleanup::destroy});
  ledger.relation<Likes>().add(a, b);
  ledger.drop<Likes>();
  ledger.relation<Owes>().add(a, b);
  ledger.destroy(b);
  EXPECT_EQ(std::exchange(log, {}), Log{"b"});

  ledger.relation<Owes>().add(c, d);
  ledger.drop<Owes>();
  EXPECT_EQ(log, Log{"c"});
}

TEST_F(Cleanups, ChildOfIsStillItselfAfterADrop) {
  const auto parents = ledger.relation<ChildOf>();
  parents.add(b, a);
  ledger.drop<ChildOf>();
  parents.add(c, a);
  ledger.destroy(a);
  EXPECT_EQ(log, (Log{"c", "a"}));
}

TEST_F(Cleanups, DropIsAWholeLedgerCall) {
  ledger.drop<Owes>();
  ledger.defer([&] { EXPECT_ERROR(ledger.drop<Owes>(), busy, "drop"); });
}

TEST(LongChains, AMillionBuildFromBothEndsAndDieWithoutRecursion) {
  constexpr std::size_t length = 1'000'000;
  Ledger ledger;
  const auto parents = ledger.relation<ChildOf>();
  const Entities chain = ledger.create_many(length);
  for (std::size_t step = 1; step <= length / 2; ++step) {
    parents.add(chain[step], chain[step - 1]);
    parents.add(chain[length - step], chain[length - step - 1]);
  }
  ASSERT_EQ(parents.size(), length - 1);
  EXPECT_ERROR(parents.add(chain.front(), chain.back()), cycle);
  ledger.destroy(chain.front());
  EXPECT_TRUE(ledger.empty());
}

TEST(LongChains, ADeepPrefabIsTaggedCopiedAndWalkedWithoutRecursion) {
  constexpr std::size_t length = 30'000;
  Ledger ledger;
  const auto parents = ledger.relation<ChildOf>();
  const Entities chain = ledger.create_many(length);
  for (std::size_t at = 1; at < length; ++at) parents.add(chain[at], chain[at - 1]);
  std::size_t descendants = 0;
  parents.walk(ledger.instantiate(chain.front()), [&](Entity, Entity) { ++descendants; });
  EXPECT_EQ(descendants, length - 1);
  EXPECT_EQ(ledger.query<With<Prefab>>().count(), length);
}

}  // namespace tarn::test::relations::cleanup
