// What a ledger that holds the sample must read as, however it came by it.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include <tarn/lifecycle/timers.hpp>

#include "io/scratch.hpp"

namespace tarn::test::saved {

using Entities = std::vector<Entity>;

inline Entities listed(const LinkedEntities& linked) {
  Entities entities;
  for (const Entity entity : linked) entities.push_back(entity);
  return entities;
}

inline void expect_sample_values(Ledger& ledger) {
  const Entity first(0, 1);
  EXPECT_EQ(ledger.size(), 7U);
  EXPECT_TRUE(
      std::ranges::equal(ledger.storage<Position>().raw().indices(), std::array{5U, 0U, 2U}));
  EXPECT_EQ(ledger.get<Position>(Entity(5)).position.x, 0.1F);
  EXPECT_TRUE(std::signbit(ledger.get<Position>(first).position.z));
  EXPECT_EQ(ledger.get<Health>(Entity(1)).currentHealth, 12.5F);
  EXPECT_TRUE(ledger.get<Health>(Entity(1)).invulnerable);
  EXPECT_TRUE(ledger.has<Frozen>(Entity(1)));
  EXPECT_EQ(ledger.get<const Identity>(Entity(6)).name, "Orc \"guérisseur\"\n");
  EXPECT_EQ(ledger.resources().get<Likes>().amount, 42);

  const Mixed& mixed = ledger.get<Mixed>(first);
  EXPECT_EQ(mixed.small, -128);
  EXPECT_EQ(mixed.low, std::numeric_limits<std::int64_t>::min());
  EXPECT_EQ(mixed.high, std::numeric_limits<std::uint64_t>::max());
  EXPECT_EQ(mixed.real, -std::numeric_limits<double>::infinity());
  EXPECT_EQ(mixed.text, "not \xFF UTF-8");
  EXPECT_EQ(mixed.pair[1], 65535);
  EXPECT_EQ(mixed.friends, (Entities{Entity(7), Entity(3), Entity{}, Entity(99, 1)}));
  EXPECT_TRUE(mixed.target == Entity{});
  EXPECT_TRUE(mixed.maybe.has_value() && !mixed.maybe->has_value());
  EXPECT_EQ(static_cast<int>(mixed.faction), 7);
  EXPECT_EQ(mixed.tree.branches.at(0).branches.at(0).leaf, 3);
  EXPECT_FALSE(ledger.get<Mixed>(Entity(4)).target.has_value());
}

inline void expect_sample(Ledger& ledger) {
  ledger.validate();
  expect_sample_values(ledger);
  const Entity first(0, 1);
  auto teams = ledger.storage<Team>();
  EXPECT_EQ(teams.pool_count(), 3U);
  EXPECT_EQ(teams.find_pool({"red", Entity(5)}), PoolId(1, 2));
  EXPECT_EQ(teams.pool(Entity(2)), PoolId(1, 2));
  EXPECT_EQ(teams.pool(Entity(5)), teams.pool(Entity(4)));
  EXPECT_FALSE(teams.find_pool({"blue", Entity(3)}));
  EXPECT_TRUE(teams.pinned(PoolId(3, 4)));

  const auto likes = ledger.relation<Likes>();
  EXPECT_EQ(listed(likes.targets(first)), (Entities{Entity(1), Entity(2), Entity(4)}));
  EXPECT_EQ(listed(likes.sources(Entity(1))), (Entities{first, Entity(5)}));
  EXPECT_EQ(likes.get(first, Entity(4)).amount, 5);
  EXPECT_EQ(by_id::info(ledger, likes.id()).on_delete_target, Cleanup::destroy);
  EXPECT_EQ(listed(ledger.relation<ChildOf>().sources(first)), (Entities{Entity(4), Entity(2)}));
  EXPECT_EQ(ledger.base_of(Entity(6)), Entity(7));
  EXPECT_TRUE(ledger.has<Prefab>(Entity(7)));

  EXPECT_FALSE(ledger.enabled(Entity(4)));
  EXPECT_FALSE(ledger.enabled<Position>(Entity(5)));
  EXPECT_EQ(time_left<Health>(ledger, Entity(2)).value_or(Seconds(0)).count(), 1.5);
  const Entity next = ledger.create(Team{"next"});
  EXPECT_EQ(next, Entity(3, 1));
  EXPECT_EQ(teams.pool(next), PoolId(4, 6));
  ledger.end_frame();
  EXPECT_FALSE(ledger.alive(Entity(5)));
}

}  // namespace tarn::test::saved
