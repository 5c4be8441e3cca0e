// Visiting pool by pool, and the two sorts.
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "support/components.hpp"
#include "support/errors.hpp"

namespace tarn::test::pools {

using Indices = std::vector<std::uint32_t>;

/// Entities 0 to 5 have the materials 0, 1, 2, 0, 1, 2. All but 0 and 3 have a position.
class ByPool : public ::testing::Test {
 protected:
  ByPool() {
    for (int at = 0; at < 6; ++at)
      materials.intern(Entity(static_cast<std::uint32_t>(at)), Material{at % 3});
    for (const std::uint32_t at : {5U, 6U, 4U, 2U, 1U})
      ledger.set(made[at], Position{static_cast<int>(at)});
  }

  template <class T>
  [[nodiscard]] Indices rows() const {
    const SparseIntSet& indices = ledger.storage<T>().indices();
    return {indices.begin(), indices.end()};
  }

  Ledger ledger;
  Entities made = ledger.create_many(7);
  StorageRef<Material> materials = ledger.storage<Material>();
  Query<Position> placed = ledger.query<Position>();
};

TEST_F(ByPool, EachPoolSkipsPoolsWithoutAMatchAndDefersChanges) {
  std::vector<int> seen;
  placed.each_pool<Material>([&](const Material& material, auto members) {
    seen.push_back(material.x);
    members.each([&](Entity entity, Position& position) {
      position.x += 10 * material.x;
      materials.share(entity, made[0]);
    });
    EXPECT_EQ(materials.raw().pool_size(members.pool()), 2U);
  });
  EXPECT_EQ(seen, (std::vector{1, 2}));
  EXPECT_EQ(x_of<Position>(ledger, made[5]), 25);
  EXPECT_EQ(materials.pool_count(), 1U);
}

TEST_F(ByPool, AConstEachPoolThrowsWhenAnEntityChangesPools) {
  const auto query = std::as_const(ledger).query<const Position>();
  EXPECT_ERROR(
      query.each_pool<Material>([&](const Material&, auto) { materials.share(made[2], made[0]); }),
      invalidated);
}

TEST_F(ByPool, InPoolFollowsItsPoolUntilThatGoes) {
  const auto ones = placed.in_pool<Material>(materials.pool(made[1]));
  EXPECT_EQ(ones.entities(), (Entities{made[1], made[4]}));
  materials.share(made[6], made[1]);
  materials.share(made[2], made[1]);
  materials.remove(made[4]);
  EXPECT_EQ(sorted(ones.entities()), (Entities{made[1], made[2], made[6]}));
  EXPECT_EQ(ones.in_pool<Material>(materials.pool(made[1])).count(), 3U);
  EXPECT_TRUE(ones.in_pool<Material>(materials.pool(made[5])).empty());
  EXPECT_EQ(placed.count(), 5U);

  ledger.destroy(ones.entities());
  materials.set(made[5], {9});
  EXPECT_ERROR(ones.count(), stale_pool, "Material");
  EXPECT_ERROR(Ledger().query<Position>().in_pool<Material>(PoolId{}).count(), stale_pool);
}

TEST_F(ByPool, InPoolGivesOneOrderWithAndWithoutItsIndex) {
  const PoolId id = materials.pool(made[2]);
  const auto reading = std::as_const(ledger).query<>().in_pool<Material>(id);
  EXPECT_EQ(ledger.query<>().in_pool<Material>(id).count(), 2U);
  materials.share(made[0], id);
  const Entities indexed = reading.entities();
  EXPECT_EQ(indexed, (Entities{made[0], made[2], made[5]}));

  materials.shrink_to_fit();
  EXPECT_EQ(std::as_const(ledger).query<>().in_pool<Material>(materials.pool(made[2])).entities(),
            indexed);
}

TEST(InheritedPools, InPoolAndEachPoolBothSeeAnInstance) {
  Ledger ledger;
  ledger.register_component<Material>({.inheritance = Inherit::shared});
  const Entity base = ledger.create(Position{}, Material{1});
  const Entity instance = ledger.instantiate(base);
  ledger.instantiate(base, Material{2});
  const PoolId id = ledger.storage<Material>().pool(base);

  const auto placed = ledger.query<Position>();
  Entities members_of_base;
  placed.each_pool<Material>([&](const Material&, auto members) {
    if (members.pool() != id) return;
    members.each([&](Entity entity, Position&) { members_of_base.push_back(entity); });
  });
  EXPECT_EQ(members_of_base, Entities{instance});
  EXPECT_EQ(placed.in_pool<Material>(id).entities(), Entities{instance});
}

TEST_F(ByPool, SortTogetherPutsSharedEntitiesFirstInTheOrderOfTheFirstType) {
  ledger.sort_together<Position, const Material>();
  EXPECT_EQ(rows<Position>(), (Indices{5, 4, 2, 1, 6}));
  EXPECT_EQ(rows<Material>(), (Indices{5, 4, 2, 1, 0, 3}));
  EXPECT_EQ(x_of<Position>(ledger, made[6]), 6);
  EXPECT_EQ(x_of<Material>(ledger, made[5]), 2);

  ledger.sort_together<Position, Velocity>();  // nothing is shared, so nothing moves
  EXPECT_EQ(rows<Position>(), (Indices{5, 4, 2, 1, 6}));
  ledger.validate();
}

TEST_F(ByPool, SortByPoolGroupsTheSharedEntitiesAndKeepsPoolIds) {
  const PoolId id = materials.pool(made[4]);
  ledger.sort_by_pool<Material, Position>();
  EXPECT_EQ(rows<Material>(), (Indices{1, 4, 2, 5, 0, 3}));
  EXPECT_EQ(rows<Position>(), (Indices{1, 4, 2, 5, 6}));
  EXPECT_EQ(materials.pool(made[4]), id);
  EXPECT_EQ(x_of<Position>(ledger, made[5]), 5);

  ledger.sort_by_pool<Material>();
  EXPECT_EQ(rows<Material>(), (Indices{0, 3, 1, 4, 2, 5}));
  ledger.validate();
}

}  // namespace tarn::test::pools
