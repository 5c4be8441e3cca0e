// Look-ups of one entity see the changes that wait, in every kind of scope.
#include <memory>
#include <mutex>
#include <sstream>
#include <stdexcept>
#include <vector>

#include <gtest/gtest.h>

#include <tarn/lifecycle.hpp>
#include <tarn/reflect.hpp>

#include "scopes.hpp"
#include "support/errors.hpp"

namespace tarn::test::deferral {

struct Anchor {
  using tarn_storage = StableComponent<Anchor>;
  int x = 0;
};

struct Lock {
  using tarn_storage = StableComponent<Lock>;
  explicit Lock(int number = 0) : x(number) {}
  std::mutex mutex;
  int x;
};

struct Token {
  using tarn_storage = PooledComponent<Token>;
  std::unique_ptr<int> x;
};

struct Owes {
  int x = 0;
};

Entities listed(const LinkedEntities& range) {
  Entities all(range.begin(), range.end());
  EXPECT_EQ(range.size(), all.size());
  EXPECT_EQ(range.front(), all.empty() ? Entity{} : all.front());
  return all;
}

TEST_P(Deferring, ModifyOfAPooledValueRunsItsFunctionAtOnce) {
  const Entities victims = ledger.create_many(3, Material{100});
  inside([&] {
    int damage = 0;
    for (const Entity victim : victims) {
      damage += 10;
      ledger.modify<Material>(victim, [&](Material& armour) { armour.x -= damage; });
      EXPECT_EQ(colour(victim), 100 - damage);
    }
  });
  EXPECT_EQ((std::vector{colour(victims[0]), colour(victims[1]), colour(victims[2])}),
            (std::vector{90, 80, 70}));
}

TEST_P(Deferring, AValueThatWaitsIsFoundAndCanBeWrittenThrough) {
  inside([&] {
    for (int hit = 0; hit < 3; ++hit) {
      auto* wounds = ledger.try_get<Velocity>(bare);
      wounds != nullptr ? void(wounds->x += 10) : ledger.set(bare, Velocity{10});
    }
    const auto speeds = ledger.storage<Velocity>();
    const Velocity* place = &ledger.get<Velocity>(bare);
    EXPECT_TRUE(ledger[bare].has<Velocity>() && speeds.contains(bare));
    EXPECT_EQ(&speeds[bare], place);
    EXPECT_EQ(&speeds.get_unchecked(bare), place);
    EXPECT_EQ(std::as_const(ledger).storage<Velocity>().try_get(bare), place);
    EXPECT_EQ(by_id::get_mut(ledger, bare, speeds.id()), place);
  });
  EXPECT_EQ(x_of<Velocity>(ledger, bare), 30);
}

TEST_P(Deferring, AReferenceToAWaitingValueFollowsLaterWritesAndHooksHearEach) {
  std::vector<int> heard;
  const ScopedConnection hook =
      ledger.on_set<Velocity>([&](Entity, Velocity& value) { heard.push_back(value.x); });
  inside([&] {
    ledger.set(bare, Velocity{1});
    Velocity& value = ledger.get<Velocity>(bare);
    ledger.create_many(300, Frozen{});
    ledger.set(bare, Velocity{2});
    ledger.set(bare, Velocity{3});
    value.x *= 10;
    EXPECT_TRUE(heard.empty());
  });
  EXPECT_EQ(heard, (std::vector{1, 2, 30}));
}

TEST_P(Deferring, ListenersHearEachEditOfAPooledValue) {
  std::vector<int> heard;
  const ScopedConnection hook =
      ledger.on_set<Material>([&](Entity, const Material& value) { heard.push_back(value.x); });
  inside([&] {
    for (int edit = 0; edit < 2; ++edit) materials.modify(a, [](Material& value) { ++value.x; });
    for (int edit = 0; edit < 2; ++edit)
      materials.modify_shared(a, [](Material& value) { value.x *= 2; });
  });
  EXPECT_EQ(heard, (std::vector{2, 3, 6, 12}));
}

TEST_P(Deferring, AStableValueKeepsTheAddressThatItWaitedAt) {
  const Anchor* anchor = nullptr;
  const Lock* lock = nullptr;
  const Anchor* added = nullptr;
  const ScopedConnection hook =
      ledger.on_add<Anchor>([&](Entity, Anchor& value) { added = &value; });
  inside([&] {
    ledger.set(a, Anchor{1});
    anchor = &ledger.get<Anchor>(a);
    ledger.set(a, Anchor{2});
    ledger.set(a, Anchor{3});
    ledger.emplace<Lock>(a, 4);
    lock = &ledger.get<Lock>(a);
    ledger.add<Lock>(b);
    EXPECT_EQ(lock->x + ledger.get<Lock>(b).x, 4);
  });
  EXPECT_EQ(anchor, &ledger.get<Anchor>(a));
  EXPECT_EQ(added, anchor);
  EXPECT_EQ(anchor->x, 3);
  EXPECT_EQ(lock, &ledger.get<Lock>(a));
}

TEST_P(Deferring, OnlyTheFirstRequestToRemoveOrDestroyReturnsTrue) {
  const auto parents = ledger.relation<ChildOf>();
  const auto debts = ledger.relation<Owes>();
  const Entity child = ledger.create();
  debts.add(a, host);
  inside([&] {
    parents.add(child, b);
    EXPECT_EQ(ledger.destroy(b) + ledger.destroy(b) + ledger.destroy(b), 1);
    EXPECT_FALSE(ledger.destroy(child) || ledger.remove<Position>(b));
    EXPECT_EQ(ledger.destroy(Entities{b, bare, bare}), 1U);
    EXPECT_EQ(ledger.remove<Position>(a) + ledger.remove<Position>(a), 1);
    EXPECT_EQ(debts.remove(a, host) + debts.remove(a, host) + debts.remove(a), 1);
    EXPECT_EQ(position(a) + position(b), 3);
    EXPECT_TRUE(debts.has(a, host));
    ledger.set(a, Position{4});
    EXPECT_TRUE(ledger.remove<Position>(a));
  });
  EXPECT_EQ(ledger.size(), 2U);
}

TEST(Removal, IsNotRequestedAgainFromItsOwnHooks) {
  int first_requests = 0;
  int calls = 0;
  Ledger ledger;
  const Entity parent = ledger.create(Position{});
  const Entity child = ledger[ledger.create(Position{})].add_link<ChildOf>(parent);
  ledger.on_remove<Position>([&](Entity entity) {
    ++calls;
    first_requests +=
        ledger.destroy(parent) + ledger.destroy(child) + ledger.remove<Position>(entity);
  });
  EXPECT_TRUE(ledger.destroy(parent));
  EXPECT_EQ(calls, 2);
  EXPECT_EQ(first_requests, 0);
}

TEST_P(Deferring, AnInstanceIsWholeAtOnce) {
  ledger.register_component<Anchor>({.inheritance = Inherit::shared});
  ledger.require<Frozen, Velocity>();
  Entity orc;
  inside([&] {
    const Entity kind = ledger.create(Position{5}, Material{6}, Anchor{7});
    ledger[ledger.create(Position{8})].add_link<ChildOf>(kind);
    orc = ledger.instantiate(kind, Frozen{});
    ledger.get<Position>(orc).x += 5;
    ledger.get<Velocity>(orc).x += 9;
    ledger.get<Position>(ledger[orc].sources<ChildOf>().front()).x += 1;
    EXPECT_EQ(ledger.base_of(orc), kind);
    EXPECT_EQ(materials.pool(orc), materials.pool(kind));
    EXPECT_EQ(x_of<Anchor>(ledger, orc), 7);
    EXPECT_TRUE(ledger.has<Prefab>(kind) && !ledger.has<Prefab>(orc));
  });
  EXPECT_EQ(position(orc), 10);
  EXPECT_EQ(x_of<Velocity>(ledger, orc), 9);
  EXPECT_EQ(position(ledger[orc].sources<ChildOf>().front()), 9);
}

TEST_P(Deferring, ANewPoolHasItsIdAtOnce) {
  PoolId id;
  inside([&] {
    materials.intern(bare, {7});
    id = materials.pool(bare);
    materials.intern(a, {7});
    materials.share(b, id);
    EXPECT_EQ(materials.find_pool({7}), id);
    EXPECT_EQ(materials.pool_size(id), 3U);
    materials.pin(id);
    materials.set_shared(id, {8});
    EXPECT_TRUE(materials.has_pool(id) && materials.pinned(id));
    EXPECT_EQ(materials.pool_value(id).x + colour(b), 16);
    EXPECT_EQ(by_id::pool(ledger, a, materials.id()).id, id);
    EXPECT_TRUE(ledger.query<>().in_pool<Material>(id).empty());
    EXPECT_ERROR(materials.raw().pool_value(id), busy, "Material", "raw");
  });
  EXPECT_EQ(materials.pool(b), id);
  EXPECT_EQ(materials.pool_value(id).x, 8);
  EXPECT_EQ(materials.pool_count(), 2U);
}

TEST_P(Deferring, APrivatePoolKeepsItsId) {
  const PoolId id = materials.pool(a);
  inside([&] {
    ledger.set(a, Material{5});
    materials.pin(materials.pool(a));
    ledger.set(b, Token{std::make_unique<int>(1)});
    ledger.modify<Token>(b, [](Token& token) { ++*token.x; });
  });
  EXPECT_EQ(materials.pool(a), id);
  EXPECT_EQ(colour(a), 5);
  inside([&] { ledger.modify<Token>(b, [](Token& token) { ++*token.x; }); });
  EXPECT_EQ(*ledger.get<Token>(b).x, 3);
}

TEST_P(Deferring, ModifyInsideModifyLosesNeitherEdit) {
  const auto edit_twice = [&](Entity entity) {
    ledger.modify<Material>(entity, [&](Material& outer) {
      outer.x += 10;
      ledger.modify<Material>(entity, [](Material& inner) { inner.x += 100; });
      outer.x += 1000;
    });
  };
  materials.share(bare, a);
  edit_twice(a);
  inside([&] { edit_twice(b); });
  EXPECT_EQ((std::vector{colour(a), colour(b), colour(bare)}), (std::vector{1111, 1112, 1}));
}

TEST_P(Deferring, LinksThatWaitAreFoundFromBothEnds) {
  const auto parents = ledger.relation<ChildOf>();
  const auto debts = ledger.relation<Owes>();
  parents.add(a, host);
  debts.set(a, b, {1});
  const auto check = [&] {
    EXPECT_EQ(listed(parents.sources(host)), Entities{bare});
    EXPECT_EQ(listed(parents.sources(b)), Entities{a});
    EXPECT_EQ(listed(debts.targets(a)), (Entities{b, bare}));
    EXPECT_EQ(debts.get(a, b).x + debts.get(a, bare).x, 32);
  };
  inside([&] {
    parents.add(bare, host);
    EXPECT_EQ(listed(parents.sources(host)), (Entities{a, bare}));
    parents.add(a, bare);
    parents.add(a, b);
    EXPECT_ERROR(parents.add(b, a), cycle, "ChildOf");
    debts.set(a, b, {2});
    debts.add(a, bare);
    debts.get(a, bare).x += 30;
    EXPECT_EQ(parents.size(), 1U);
    check();
  });
  check();
}

TEST_P(Deferring, EnablingAndTimersAreSeen) {
  std::ostringstream text;
  inside([&] {
    ledger.disable(b);
    ledger.disable<Position>(b);
    EXPECT_FALSE(ledger.enabled(b) || ledger.enabled<Position>(b));
    ledger.enable(b);
    ledger[b].remove<Position>().add<Position>();
    EXPECT_TRUE(ledger.enabled(b) && ledger.enabled<Position>(b));
    ledger.set(bare, Position{});
    enable_after<Position>(ledger, bare, Seconds(3));
    advance_timers(ledger, Seconds(1));
    text << ledger[bare];
    EXPECT_EQ(time_left<Position>(ledger, bare), Seconds(2));
  });
  EXPECT_EQ(text.str(), "3v0 {tarn::test::Position (disabled for 2 s)}");
  EXPECT_EQ(time_left<Position>(ledger, bare), Seconds(2));
}

TEST(Queue, KeepsARemoveOfATypeThatAnEarlierChangeBrings) {
  Ledger ledger;
  const Entities made = ledger.create_many(2);
  ledger.defer([&] {
    ledger.set_base(made[0], made[1]);
    EXPECT_TRUE(ledger.remove<Prefab>(made[1]));
  });
  EXPECT_FALSE(ledger.has<Prefab>(made[1]));
}

TEST(Queue, MakesNoInstanceOfABaseThatDiesFirst) {
  Ledger ledger;
  const Entity base = ledger.create(Position{}, Material{});
  ledger[ledger.create()].add_link<ChildOf>(base);
  ledger.defer([&] {
    ledger.destroy(base);
    ledger.instantiate_many(base, 3, Material{1});
  });
  EXPECT_EQ(ledger.size(), 0U);
  EXPECT_EQ(ledger.storage<Material>().pool_count(), 0U);
}

#ifdef __cpp_exceptions
TEST(Queue, LeavesNoEntityOfACreationThatThrows) {
  Ledger ledger;
  const Entity base = ledger.create(Material{});
  ledger[ledger.create(Position{})].add_link<ChildOf>(base);
  ledger.on_add<Position>([](Entity) { throw std::logic_error("refused"); });
  EXPECT_THROW(ledger.defer([&] {
    ledger.instantiate_many(base, 2);
    ledger.create(Material{}, Position{});
    ledger.create_many(2, Position{});
    ledger.create(Mass{});
  }),
               std::logic_error);
  EXPECT_EQ(ledger.size(), 3U);
  EXPECT_EQ(ledger.storage<Material>().size(), 1U);
  ledger.validate();
}
#endif

}  // namespace tarn::test::deferral
