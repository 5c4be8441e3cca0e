#include <array>
#include <cstddef>
#include <tuple>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "support/components.hpp"
#include "support/errors.hpp"

namespace tarn::test::storage_ref {

/// Four entities in their second generation, with the positions 0 to 3.
class StorageRefs : public ::testing::Test {
 protected:
  StorageRefs() {
    ledger.destroy(ledger.create_many(4));
    for (int x = 0; x < 4; ++x) made.push_back(ledger.create(Position{x}));
  }

  [[nodiscard]] std::vector<int> rows() const {
    std::vector<int> found;
    for (const Position& position : ledger.storage<Position>()) found.push_back(position.x);
    return found;
  }
  [[nodiscard]] std::vector<int> colours() const {
    std::vector<int> found;
    for (const Entity entity : made) found.push_back(x_of<Material>(ledger, entity));
    return found;
  }

  Ledger ledger;
  Entities made;
  StorageRef<Position> positions = ledger.storage<Position>();
  StorageRef<Material> materials = ledger.storage<Material>();
};

TEST_F(StorageRefs, ReadAndWriteByEntityAndByRow) {
  positions.get(made[0]).x += 10;
  positions.try_get(made[1])->x += 10;
  positions[made[2]].x += 10;
  positions[3].x += 10;
  positions.value_at(0).x += 100;
  positions.data()[1].x += 100;
  EXPECT_EQ(&std::as_const(ledger).storage<Position>().data()[1], &positions.data()[1]);
  for (Position& position : positions) ++position.x;
  EXPECT_EQ(rows(), (std::vector{111, 112, 13, 14}));

  const StorageRef<const Position> view = positions;
  EXPECT_EQ(view.entity_at(2), made[2]);
  for (const Position* read : {&view.get(made[2]), view.try_get(made[2]), &view[made[2]], &view[2],
                               &view.value_at(2), &view.raw()[2]}) {
    EXPECT_EQ(read, &ledger.get<Position>(made[2]));
  }
  EXPECT_EQ(view.indices(), (SparseIntSet{0, 1, 2, 3}));
  EXPECT_ERROR(view.entity_at(4), out_of_range, "Position", "row 4");
  EXPECT_ERROR(view.value_at(4), out_of_range);
  EXPECT_ERROR(positions.value_at(4), out_of_range);
  EXPECT_ERROR(materials.get(made[0]), missing, "0v1", "Material");
}

TEST_F(StorageRefs, WhatTheyAddDiesWithTheEntity) {
  const Entities more = ledger.create_many(6);
  positions.set(more[0], {4});
  positions.emplace(more[1], 5);
  positions.modify(more[1], [](Position& position) { position.x *= 2; });
  materials.intern(more[2], Material{1});
  materials.share(more[3], more[2]);
  materials.intern(Entities{more[4]}, {1});
  materials.share(Entities{more[5]}, more[2]);
  EXPECT_EQ(rows(), (std::vector{0, 1, 2, 3, 4, 10}));
  EXPECT_EQ(materials.size(), 4U);
  ledger.destroy(more);
  EXPECT_EQ(rows(), (std::vector{0, 1, 2, 3}));
  EXPECT_TRUE(materials.empty());
}

TEST_F(StorageRefs, RemovePopAndClearLeaveTheEntitiesAlive) {
  EXPECT_TRUE(positions.remove(made[0]));
  EXPECT_EQ(positions.pop(made[1]).x, 1);
  EXPECT_ERROR(positions.pop(made[1]), missing, "1v1", "Position");
  const auto [entity, last] = positions.pop();
  EXPECT_EQ(entity, made[2]);
  EXPECT_EQ(last.x, 2);
  positions.clear();
  EXPECT_ERROR(positions.pop(), out_of_range, "Position", "empty");
  EXPECT_EQ(ledger.size(), 4U);
}

TEST_F(StorageRefs, ReorderRowsAndKeepEachValueWithItsEntity) {
  positions.swap_rows(0, 3);
  positions.swap_order(made[1], made[0]);
  EXPECT_EQ(rows(), (std::vector{3, 0, 2, 1}));
  positions.permute(std::vector{1, 0, 3, 2});
  EXPECT_EQ(rows(), (std::vector{0, 3, 1, 2}));
  positions.sort([](const Position& a, const Position& b) { return a.x > b.x; });
  EXPECT_EQ(rows(), (std::vector{3, 2, 1, 0}));
  EXPECT_EQ(positions.entity_at(0), made[3]);
  EXPECT_ERROR(positions.swap_rows(0, 4), out_of_range);
}

TEST_F(StorageRefs, ReserveAndShrink) {
  const std::size_t before = positions.memory_usage();
  positions.reserve(1000);
  EXPECT_GT(positions.memory_usage(), before + (990 * sizeof(Position)));
  positions.shrink_to_fit();
  EXPECT_LE(positions.memory_usage(), before);
}

TEST_F(StorageRefs, AConstOneSeesATypeThatIsFirstUsedLater) {
  const auto masses = std::as_const(ledger).storage<Mass>();
  EXPECT_TRUE(masses.empty() && masses.begin() == masses.end());
  EXPECT_ERROR(masses.get(made[0]), missing, "0v1", "Mass");
  ledger.set(made[0], Mass{5});
  EXPECT_EQ(masses.get(made[0]).x, 5);
}

TEST_F(StorageRefs, PooledWritesAffectWhomTheySay) {
  const auto double_it = [](Material& material) { material.x *= 2; };
  const Material one{1};
  materials.intern(Entities{made[0], made[1]}, one);
  materials.intern(made[2], one);
  materials.set(made[3], {1});
  materials.set_shared(made[0], {2});
  EXPECT_EQ(colours(), (std::vector{2, 2, 2, 1}));
  materials.modify(Entities{made[1], made[2], made[3]}, double_it);
  EXPECT_EQ(colours(), (std::vector{2, 4, 4, 2}));
  materials.modify_shared(materials.pool(made[1]), double_it);
  materials.share(made[0], materials.pool(made[2]));
  materials.share(made[3], made[3]);
  EXPECT_EQ(colours(), (std::vector{8, 8, 8, 2}));
  materials.modify(made[2], double_it);
  materials.set_shared(materials.pool(made[0]), {3});
  EXPECT_EQ(colours(), (std::vector{3, 3, 16, 2}));
  ledger.validate();
}

TEST_F(StorageRefs, LookUpPoolsAndTheirMembersWithGenerations) {
  for (const Entity entity : made) materials.set(entity, {entity == made[1] ? 7 : 8});
  EXPECT_FALSE(materials.find_pool({8}));
  EXPECT_EQ(materials.make_unique(), 2U);
  const PoolId eight = materials.find_pool({8}).value();
  EXPECT_EQ(materials.pool(std::size_t{0}), eight);
  EXPECT_EQ(materials.pool_value(eight).x, 8);
  std::size_t members = 0;
  for (const auto [id, value, size] : materials.pools()) members += size;
  EXPECT_EQ(members, 4U);

  const auto range = materials.entity_pool(eight);
  EXPECT_EQ(sorted({range.begin(), range.end()}), (Entities{made[0], made[2], made[3]}));
  ledger.destroy(made[0]);
  EXPECT_ERROR(range.begin(), invalidated, "Material");
}

TEST_F(StorageRefs, APoolThatHasGoneOrADonorWithoutOneIsRefused) {
  materials.set(made[0], {1});
  const PoolId id = materials.pool(made[0]);
  materials.pin(id);
  materials.remove(made[0]);
  EXPECT_TRUE(materials.pinned(id));
  materials.unpin(id);
  materials.set(made[1], {2});
  EXPECT_FALSE(materials.has_pool(id));

  const auto expect_refused = [&] {
    EXPECT_ERROR(materials.share(made[2], id), stale_pool, "Material");
    EXPECT_ERROR(materials.share(made, id), stale_pool);
    EXPECT_ERROR(materials.set_shared(id, {3}), stale_pool);
    EXPECT_ERROR(materials.pin(id), stale_pool);
    EXPECT_ERROR(materials.entity_pool(PoolId{}), stale_pool);
    EXPECT_ERROR(materials.share(made[2], made[0]), missing, "0v1", "Material");
    EXPECT_ERROR(materials.set_shared(made[0], {3}), missing);
  };
  expect_refused();
  ledger.defer(expect_refused);
  EXPECT_EQ(colours(), (std::vector{absent, 2, absent, absent}));
}

struct Squad {
  using tarn_storage = PooledComponent<Squad>;
  Entities members;
};

struct Trio {
  using tarn_storage = PooledComponent<Trio>;
  std::array<Entity, 3> members;
};

TEST_F(StorageRefs, TheEntitiesOfAPooledWriteMayBePartOfTheValueThatItReplaces) {
  const auto squads = ledger.storage<Squad>();
  const Entities crowd = ledger.create_many(600, Squad{});
  squads.set(crowd[0], {crowd});
  squads.intern(squads.get(crowd[0]).members, {made});
  EXPECT_EQ(squads.pool_size(squads.pool(crowd[0])), 600U);

  const auto trios = ledger.storage<Trio>();
  trios.set(made[0], {{made[0], made[1], made[2]}});
  trios.intern(trios.get(made[0]).members, {});
  EXPECT_EQ(trios.pool_size(trios.pool(made[2])), 3U);
  ledger.validate();
}

}  // namespace tarn::test::storage_ref
