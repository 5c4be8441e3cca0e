#include <memory>

#include <tarn/lifecycle.hpp>
#include <tarn/reflect.hpp>

#include "fixture.hpp"
#include "support/failures.hpp"

namespace tarn::test::finding {

struct Refers {
  Entity inside;
  Entity outside;
};
BOOST_DESCRIBE_STRUCT(Refers, (), (inside, outside))

namespace {

struct Fears {
  int x = 0;
};

struct Joint {
  Entity other;
  bool is_held = false;
  void on_create(Entity /*owner*/) { is_held = true; }
  void on_destroy() { is_held = false; }
};

struct Copies : Finding {
  Copies() {
    reflect<Refers>(ledger, "Refers");
    ledger.set(left, Refers{right, depot});
    ledger.storage<Material>().intern(Entities{tank, left}, {7});
    ledger.relation<Fears>().set(left, tank, {1});
    ledger.relation<Fears>().set(left, depot, {2});
    ledger.relation<ChildOf>().remove(left);
    ledger.relation<ChildOf>().add(left, tank);
    ledger.set_name(tank, "tank");
    ledger.set_name(left, "left");
    ledger.set_name(right, "right");
    enable_after<Position>(ledger, right, Seconds(2));
  }

  /// What a copy has in any ledger. Returns that of `left`.
  static Entity check(const Ledger& in, Entity copy) {
    const Entity new_left = in.find_path(copy, "left");
    const Entity new_right = in.find_path(copy, "right");
    const LinkedEntities children = in.relation<ChildOf>().sources(copy);
    EXPECT_EQ(Entities(children.begin(), children.end()), (Entities{new_right, new_left}));
    EXPECT_EQ(in.get<Refers>(new_left).inside, new_right);
    EXPECT_EQ(in.relation<Fears>().get(new_left, copy).x, 1);
    EXPECT_EQ(in.storage<Material>().pool(copy), in.storage<Material>().pool(new_left));
    EXPECT_EQ(x_of<Position>(in, new_right), 3);
    EXPECT_FALSE(in.enabled<Position>(new_right));
    return new_left;
  }

  Entity depot = ledger.create();
  Entity tank = child_of(depot, Position{1});
  Entity left = child_of(tank);
  Entity right = child_of(tank, Position{3});
};

TEST_F(Copies, ADuplicateRefersToItselfAndSharesPools) {
  const auto duplicate = [&] {
    const Entity twin = ledger.duplicate(tank, Position{9});
    const Entity new_left = check(ledger, twin);
    EXPECT_NE(new_left, left);
    EXPECT_EQ(x_of<Position>(ledger, twin), 9);
    EXPECT_EQ(ledger.get<Refers>(new_left).outside, depot);
    EXPECT_EQ(ledger.relation<Fears>().get(new_left, depot).x, 2);
    EXPECT_EQ(ledger[twin].target<ChildOf>(), depot);
    EXPECT_EQ(ledger.find_path(depot, "tank"), tank);
  };
  duplicate();
  ledger.defer(duplicate);
  EXPECT_EQ(ledger.storage<Material>().pool_count(), 1U);
  EXPECT_EQ(ledger.query<>().count(), 10U);
  advance_timers(ledger, Seconds(2));
  EXPECT_EQ(ledger.query<Position>().count(), 6U);
}

TEST_F(Copies, AnotherLedgerGetsNothingThatLeadsOutside) {
  Ledger other;
  const Entity native = other.create();
  other.storage<Material>().intern(native, {7});
  const Entities made = other.copy_from(ledger, Entities{left, tank, tank});
  EXPECT_EQ(check(other, made[1]), made[0]);
  EXPECT_EQ(made[1], made[2]);
  EXPECT_EQ(other.size(), 4U);
  EXPECT_EQ(other.find_path("tank"), made[1]);
  EXPECT_FALSE(other.get<Refers>(made[0]).outside);
  EXPECT_EQ(other.relation<Fears>().size(), 1U);
  EXPECT_EQ(other.storage<Material>().pool_count(), 1U);
  other.validate();
}

TEST_F(Copies, AnInstanceKeepsWhatItReadFromABaseThatStaysBehind) {
  ledger.register_component<Mass>({.inheritance = Inherit::shared});
  const Entity instance = ledger.instantiate(ledger.create(Mass{5}));
  Ledger other;
  const Entity copy = other.copy_from(ledger, {&instance, 1}).front();
  EXPECT_EQ(x_of<Mass>(other, copy), 5);
  EXPECT_FALSE(other.base_of(copy) || other.has<Prefab>(copy));
  EXPECT_EQ(ledger.base_of(ledger.duplicate(instance)), ledger.base_of(instance));
  EXPECT_EQ(ledger.storage<Mass>().size(), 1U);
}

TEST_F(Copies, ABaseGetsItsValuesBeforeItsInstances) {
  Ledger other;
  for (Ledger* one : {&ledger, &other})
    one->register_component<Mass>({.inheritance = Inherit::shared});
  other.require<Velocity, Mass>();
  const Entity base = ledger.create(Velocity{}, Mass{5});
  const Entities copies = other.copy_from(ledger, Entities{ledger.instantiate(base), base});
  EXPECT_EQ(x_of<Mass>(other, copies[0]), 5);
  EXPECT_EQ(other.storage<Mass>().size(), 1U);
}

TEST_F(Copies, AValueWithMemberHooksIsRedirectedToo) {
  ledger.set(tank, Joint{left});
  const Entity copy = ledger.duplicate(tank);
  EXPECT_EQ(ledger.get<Joint>(copy).other, ledger.find_path(copy, "left"));
}

TEST_F(Copies, OneThatIsDueToDieIsCopiedWhole) {
  Entity twin;
  ledger.defer([&] {
    ledger.destroy(tank);
    twin = ledger.duplicate(tank);
  });
  check(ledger, twin);
}

TEST_F(Copies, AnotherLedgerKeepsRequestsAndNeedsTheSameOptions) {
  Ledger other;
  ledger.destroy_later(left);
  other.copy_from(ledger, {&tank, 1});
  other.end_frame();
  EXPECT_EQ(other.size(), 2U);
  Ledger strict;
  strict.register_relation<Fears>({.exclusive = true});
  EXPECT_ERROR(strict.copy_from(ledger, {&tank, 1}), registration, "Fears", "same options");
  EXPECT_TRUE(strict.empty());
}

TEST_F(Copies, OneThatCannotBeMadeIsRefusedWhole) {
  ledger.set(right, std::make_unique<int>());
  EXPECT_ERROR(ledger.duplicate(tank), not_copyable, "unique_ptr", "\"right\"");
  EXPECT_ERROR(ledger.duplicate(Entity(9)), dead_entity, "9v0");
  EXPECT_EQ(ledger.size(), 4U);
}

TEST_F(Copies, AFailureLeavesNoEntityBehind) {
  fail_each_step([&] { return ledger.clone(); }, [&](Ledger& in) { in.duplicate(tank); },
                 [](const Ledger& in) {
                   in.validate();
                   EXPECT_EQ(in.size(), 4U);
                 });
}

}  // namespace
}  // namespace tarn::test::finding
