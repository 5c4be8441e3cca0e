// Queries over shared values in forests of bases, against reading each entity.
#include <cstddef>
#include <cstdint>
#include <utility>

#include "relations/fixture.hpp"
#include "support/failures.hpp"
#include "support/values.hpp"

namespace tarn::test::inherited {

using namespace relations;

struct Hide {
  using tarn_storage = PooledComponent<Hide>;
  int shade = 0;
};
struct Pace {
  int steps = 0;
};

class Forest : public ::testing::TestWithParam<std::uint64_t> {
 protected:
  Forest() {
    ledger.register_component<Hide>({.inheritance = Inherit::shared});
    ledger.register_component<Pace>({.inheritance = Inherit::shared});
  }

  Entity any() { return made[dice.below(made.size())]; }

  /// A long chain, a few small families and one large one.
  void grow() {
    made = ledger.create_many(6);
    for (int depth = 0; depth < 40; ++depth) made.push_back(ledger.instantiate(made.back()));
    for (int count = 0; count < 60; ++count) made.push_back(ledger.instantiate(any()));
    for (const Entity one : ledger.instantiate_many(made[0], 500)) crowd.push_back(one);
    for (const Entity one : crowd) ledger.set(one, Health{});
  }

  template <class T>
  [[nodiscard]] const T* seen(Entity entity) const {
    return ledger.enabled<T>(entity) ? ledger.try_get<T>(entity) : nullptr;
  }

  /// The query must name `Prefab`, so that bases match too.
  void expect_matches(const auto& query, FunctionRef<bool(Entity)> rule) const {
    Entities expected = ledger.query<AnyKind>().entities();
    std::erase_if(expected, [&](Entity entity) { return !rule(entity); });
    Entities found = query.entities();
    for (int use = 0; use < 3; ++use) EXPECT_EQ(query.count(), expected.size());
    std::ranges::sort(found);
    std::ranges::sort(expected);
    EXPECT_EQ(found, expected);
  }

  void check() {
    const auto paced = ledger.query<const Pace, AnyKind>();
    expect_matches(paced, [&](Entity one) { return seen<Pace>(one) != nullptr; });
    paced.each([&](Entity one, const Pace& pace) { EXPECT_EQ(&pace, seen<Pace>(one)); });
    expect_matches(ledger.query<Health, const Pace, AnyKind>(), [&](Entity one) {
      return seen<Health>(one) != nullptr && seen<Pace>(one) != nullptr;
    });
    expect_matches(ledger.query<AnyOf<Pace, With<Hide, Health>>, AnyKind>(), [&](Entity one) {
      return seen<Pace>(one) != nullptr ||
             (seen<Hide>(one) != nullptr && seen<Health>(one) != nullptr);
    });
    expect_matches(ledger.query<With<Hide>, Without<Pace>, AnyKind>(), [&](Entity one) {
      return seen<Hide>(one) != nullptr && seen<Pace>(one) == nullptr;
    });

    const auto all = ledger.query<AnyKind>();
    all.each_pool<Hide>([&](const Hide& hide, auto members) {
      const auto in_pool = all.in_pool<Hide>(members.pool());
      expect_matches(in_pool, [&](Entity one) { return seen<Hide>(one) == &hide; });
      Entities visited;
      members.each([&](Entity one) { visited.push_back(one); });
      EXPECT_EQ(in_pool.entities(), visited);
      EXPECT_EQ(in_pool.template in_pool<Hide>(members.pool()).entities(), visited);
    });
  }

  using AnyKind = AnyOf<Prefab, Without<Prefab>>;

  Ledger ledger;
  Dice dice{GetParam()};
  Entities made;
  Entities crowd;
};

INSTANTIATE_TEST_SUITE_P(Seeds, Forest, ::testing::Range<std::uint64_t>(0, 6));

TEST_P(Forest, QueriesFindWhoReadsEachValue) {
  grow();
  for (int step = 0; step < 25 && !HasFailure(); ++step) {
    SCOPED_TRACE(step);
    const Entity entity = any();
    switch (dice.below(7)) {
      case 0:
      case 1:
        ledger.set(entity, Pace{step});
        break;
      case 2:
      case 3:
        ledger.storage<Hide>().intern(entity, Hide{dice.number(3)});
        break;
      case 4:
        ledger.set(entity, Health{});
        break;
      case 5:
        if (ledger.storage<Pace>().contains(entity)) ledger.disable<Pace>(entity);
        if (ledger.storage<Hide>().contains(entity)) ledger.disable<Hide>(entity);
        break;
      default:
        ledger.relation<InstanceOf>().remove(entity, ledger.base_of(entity));
    }
    if (step == 18) ledger.set(made[0], Pace{}, Hide{7});
    check();
  }
}

TEST(InheritedValue, IsDisabledWhileThatOfTheBaseIs) {
  Ledger ledger;
  ledger.register_component<Pace>({.inheritance = Inherit::shared});
  const Entity base = ledger.create(Pace{1});
  const Entity heir = ledger.instantiate(base);
  const Entity overriding = ledger.instantiate(base, Pace{2});
  ledger.disable<Pace>(base);
  EXPECT_FALSE(ledger.enabled<Pace>(heir));
  EXPECT_EQ(ledger.query<const Pace>().entities(), Entities{overriding});
  ledger.enable<Pace>(base);
  EXPECT_EQ(ledger.query<const Pace>().count(), 2U);
}

TEST_P(Forest, AFewHeirsAreFoundWithoutListingEveryInstance) {
  grow();
  ledger.instantiate_many(made[0], 20'000);
  const Entity rare = ledger.create(Pace{3}, Hide{4});
  const Entities heirs = ledger.instantiate_many(rare, 5);
  const auto pool = ledger.query<>().in_pool<Hide>(ledger.storage<Hide>().pool(rare));
  const Allocations taken = allocations_in([&] {
    EXPECT_EQ(ledger.query<const Pace>().entities(), heirs);
    EXPECT_EQ(pool.entities(), heirs);
  });
  EXPECT_LT(taken.bytes, 20'000U);
}

}  // namespace tarn::test::inherited
