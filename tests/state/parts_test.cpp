// The parts of a ledger, at limits that the Ledger's own calls would take too long to reach.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <set>
#include <string>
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

/// What the table promises, with a word for each slot.
struct Slots {
  std::vector<Entity> handles;  // of the occupant, or of the next one
  std::set<std::uint32_t> free;

  Entity create() {
    if (!free.empty()) return handles[free.extract(free.begin()).value()];
    return handles.emplace_back(static_cast<std::uint32_t>(handles.size()), 0);
  }
  void release(std::uint32_t index) {
    free.insert(index);
    handles[index] = Entity(index, handles[index].generation() + 1);
  }
  void expect_in(const EntityTable& table) const {
    table.validate();
    ASSERT_EQ(table.size(), handles.size() - free.size());
    for (const Entity entity : handles) {
      const bool lives = !free.contains(entity.index());
      ASSERT_EQ(table.alive(entity), lives) << entity;
      ASSERT_FALSE(table.alive(Entity(entity.index(), entity.generation() - 1))) << entity;
      ASSERT_TRUE(!lives || table.at(entity.index()) == entity) << entity;
    }
    ASSERT_FALSE(table.alive(Entity(static_cast<std::uint32_t>(handles.size()), 0)));
  }
};

TEST(EntityTable, AgreesWithAWordForEachSlotAsItsPagesChange) {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    Dice dice(seed);
    std::array tables{EntityTable(Memory{}), EntityTable(Memory{})};
    EntityTable* table = tables.data();
    Slots model;
    model.create();
    table->create();
    for (int step = 0; step < 40 && !HasFailure(); ++step) {
      SCOPED_TRACE(std::to_string(seed) + ", step " + std::to_string(step));
      const std::uint32_t count = std::array{1U, 30U, 1024U, 2500U}[dice.below(4)];
      const std::uint32_t choice = model.handles.size() > 8000 ? 3 + dice.below(6) : dice.below(9);
      if (choice < 2) {
        for (const Entity made : table->create_many(count)) ASSERT_EQ(made, model.create());
      } else if (choice < 5) {
        const std::size_t wanted = choice == 2 ? count : model.free.size();
        for (std::size_t n = 0; n < wanted; ++n) ASSERT_EQ(table->create(), model.create());
      } else if (choice < 7) {
        // Never the last, so that shrinking drops no slot.
        const auto end = static_cast<std::uint32_t>(model.handles.size() - 1);
        const std::uint32_t first = dice.below(end) / count * count;
        for (std::uint32_t index = first; index < std::min(end, first + count); ++index) {
          if (model.free.contains(index)) continue;
          table->release(index);
          model.release(index);
        }
      } else if (choice == 7) {
        table->shrink_to_fit();
      } else {
        EntityTable* other = &tables.at(table == tables.data() ? 1 : 0);
        count == 1 ? other->assign(table->words(), 0) : other->copy_from(*table);
        table = other;
      }
      model.expect_in(*table);
    }
  }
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

TEST(TypeMasks, AreSharedByAPageUntilTooManyTypesDiffer) {
  detail::TypeMasks masks(Memory{});
  masks.grow(2);
  masks.widen(8);
  const std::size_t shared = masks.memory_usage();
  masks.fill(0, 2UL * detail::slot_page, 0b1);
  for (std::uint32_t type = 1; type <= 4; ++type) masks.mark(type, ComponentId{type});
  EXPECT_EQ(masks.of(1000), 0b11111U);
  EXPECT_EQ(masks.memory_usage(), shared);

  EXPECT_TRUE(masks.mark(5, ComponentId{5}));
  EXPECT_EQ(masks.of(5), 0b111111U);
  EXPECT_EQ(masks.of(6), 0b11111U);
  EXPECT_EQ(masks.of(detail::slot_page), 0b1U);
  EXPECT_EQ(masks.memory_usage(), shared + detail::slot_page);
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
