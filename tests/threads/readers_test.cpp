// Threads that read one ledger without a lock.
#include <cstddef>

#include <gtest/gtest.h>

#include <tarn/keys.hpp>

#include "support/components.hpp"
#include "support/thread_executor.hpp"

namespace tarn::test::readers {

TEST(OneConstLedger, IsReadByManyThreadsThatShareOneQuery) {
  Ledger ledger;
  const Entities made = ledger.create_many(600, Position{1});
  for (std::size_t at = 0; at < made.size(); at += 2) {
    ledger.storage<Material>().intern(made[at], Material{static_cast<int>(at % 3)});
  }
  const Ledger& view = ledger;
  const auto query = view.query<const Position, With<Material>, Without<Frozen>>();
  const auto masses = view.storage<Mass>();
  const auto materials = view.storage<Material>();

  for (int frame = 1; frame <= 4; ++frame) {
    ThreadExecutor(4).run(4, [&](std::size_t) {
      for (int round = 0; round < 5; ++round) {
        int sum = 0;
        const auto add = [&sum](const Position& position) { sum += position.x; };
        query.each(add);
        query.each_pool<Material>([&](const Material&, auto members) { members.each(add); });
        for (const auto& pool : materials.pools()) query.in_pool<Material>(pool.id).each(add);
        for (const auto [entity, position] : query) add(position);
        EXPECT_EQ(sum, 4 * 300 * frame);
        EXPECT_EQ(query.count(), 300U);
        EXPECT_TRUE(masses.empty() && !view.has<Mass>(made[0]));
        EXPECT_EQ(materials.find_pool({0}), materials.pool(made[0]));
        view.validate();
      }
    });
    // Between frames one thread may write, here so that the cache starts again.
    for (Position& position : ledger.storage<Position>()) ++position.x;
    ledger.storage<Position>().swap_rows(0, 1);
  }
}

struct Dye {
  int x = 0;
  using tarn_storage = PooledComponent<Dye>;
  using tarn_index = EqualKey<&Dye::x>;
};

TEST(OneConstLedger, IsSearchedByKeyAndThroughLinksByManyThreads) {
  Ledger ledger;
  const Entity root = ledger.create(Position{1});
  const Entities made = ledger.create_many(100, Dye{});
  for (const Entity child : made) ledger.relation<ChildOf>().add(child, root);
  const Ledger& view = ledger;
  const auto downward = view.query<FromAncestor<Position>>().parents_first();
  for (int key = 1; key <= 4; ++key) {
    ledger.storage<Dye>().set_shared(made[0], {key});
    ThreadExecutor(4).run(4, [&](std::size_t) {
      EXPECT_EQ(view.query<>().with_key<Dye>(key).entities(), made);
      int sum = 0;
      downward.each([&sum](const Position& above) { sum += above.x; });
      EXPECT_EQ(sum, 100);
    });
  }
}

}  // namespace tarn::test::readers
