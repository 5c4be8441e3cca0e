// The parts of a ledger, at limits that the Ledger's own calls would take too long to reach.
#include <cstddef>
#include <cstdint>
#include <deque>
#include <set>
#include <vector>

#include <gtest/gtest.h>

#include <tarn/state/entity_table.hpp>
#include <tarn/state/free_slots.hpp>
#include <tarn/state/type_map.hpp>
#include <tarn/state/type_masks.hpp>
#include <tarn/testing/dice.hpp>

#include "support/errors.hpp"

namespace tarn::test::parts {

using detail::EntityTable;
using detail::conformance::Dice;

TEST(EntityTable, RetiresASlotWhoseGenerationWouldWrap) {
  EntityTable table(Memory{}, 3);
  std::vector<Entity> issued;
  for (int life = 0; life < 7; ++life) {
    issued.push_back(table.create());
    table.release(issued.back().index());
  }
  const std::vector expected{Entity(0, 0), Entity(0, 1), Entity(0, 2), Entity(1, 0),
                             Entity(1, 1), Entity(1, 2), Entity(2, 0)};
  EXPECT_EQ(issued, expected);
  EXPECT_EQ(table.create_many(2), (std::vector{Entity(2, 1), Entity(3, 0)}));
  for (const Entity old : issued) EXPECT_FALSE(table.alive(old)) << old;
  EXPECT_FALSE(table.alive(Entity(0, 3)));
  EXPECT_EQ(table.size(), 2U);
  table.validate();
}

TEST(EntityTable, NeverIssuesAHandleTwiceThroughChurnShrinkingAndRetirement) {
  constexpr std::uint32_t limit = 12;
  Dice dice(1);
  EntityTable table(Memory{}, limit);
  std::set<Entity> issued;
  std::vector<Entity> living;
  for (int step = 0; step < 3000; ++step) {
    const int action = dice.number(20);
    if (action < 6) {
      const auto made = action == 0 ? table.create_many(3) : std::vector{table.create()};
      for (const Entity entity : made) {
        ASSERT_TRUE(entity && entity.generation() < limit) << entity;
        ASSERT_TRUE(issued.insert(entity).second) << entity;
        living.push_back(entity);
      }
    } else if (action == 6) {
      table.shrink_to_fit();
    } else if (!living.empty()) {
      std::swap(living[dice.below(living.size())], living.back());
      table.release(living.back().index());
      living.pop_back();
    }
    ASSERT_EQ(table.size(), living.size());
  }
  table.validate();
  const std::set<Entity> expected(living.begin(), living.end());
  for (const Entity entity : issued) EXPECT_EQ(table.alive(entity), expected.contains(entity));
}

TEST(EntityTable, RefusesMoreEntitiesThanThereAreIndices) {
  EntityTable table(Memory{});
  table.create();
  EXPECT_ERROR(table.create_many(Entity::null_index), out_of_range, "2^32 - 1 slots");
  EXPECT_ERROR(table.create_many(static_cast<std::size_t>(-1)), out_of_range);
  EXPECT_EQ(table.size(), 1U);
}

TEST(FreeSlots, GivesTheLowestFirstAcrossAllItsLevels) {
  constexpr std::size_t slots = 600'000;  // more than 64^3, so the top level has several words
  Dice dice(2);
  detail::FreeSlots free(Memory{});
  free.grow(slots);
  std::set<std::uint32_t> model;
  for (int step = 0; step < 6000; ++step) {
    if (step < 3000 && dice.below(3) != 0) {
      const std::uint32_t slot = dice.below(slots);
      if (model.insert(slot).second) free.insert(slot);
    } else if (!model.empty()) {
      ASSERT_EQ(free.lowest(), model.extract(model.begin()).value());
      free.erase(free.lowest());
    }
    ASSERT_EQ(free.size(), model.size());
  }
  EXPECT_TRUE(free.empty());
}

TEST(TypeMasks, KeepTheirBitsAsTheyWiden) {
  detail::TypeMasks masks(Memory{});
  masks.grow(1);
  masks.separate(0);
  detail::TypeMask expected = 0;
  for (std::uint32_t type = 0; type < 70; ++type) {
    masks.widen(type + 1);
    masks.mark(0, ComponentId{type});
    masks.reset(0);
    if (type % 3 == 0) {
      masks.mark(1, ComponentId{type});
      expected |= detail::TypeMask{1} << (type % 64);
    }
    ASSERT_EQ(masks.of(1), expected) << type;
    ASSERT_EQ(masks.of(0) | masks.of(2), 0U) << type;
  }
}

TEST(TypeMap, TellsApartKeysWhoseHashesCollideAndJoinsThoseOfTwoModules) {
  const char host = 0;
  const char plugin = 0;
  detail::TypeMap map(Memory{});
  std::deque<detail::TypeKey> keys;
  for (std::size_t size = 1; size <= 40; ++size) {
    keys.push_back({.name = "Same", .hash = 31, .size = size, .module = &host, .rtti = nullptr});
    EXPECT_EQ(map.find(keys.back()), nullptr);
    map.insert(keys.back(), &keys.back());
  }
  for (const detail::TypeKey& key : keys) {
    EXPECT_EQ(map.find(key), &key);
    detail::TypeKey namesake = key;
    EXPECT_EQ(map.find(namesake), nullptr);
    namesake.module = &plugin;
    EXPECT_EQ(map.find(namesake), &key);
  }
}

}  // namespace tarn::test::parts
