// What a loop does when its body changes the ledger.
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "support/components.hpp"
#include "support/errors.hpp"
#include "support/failures.hpp"
#include "support/values.hpp"

namespace tarn::test::loops {

static_assert(std::input_iterator<decltype(std::declval<Query<Position>>().begin())>);

/// 600 moving entities, with their velocities in the same order or shuffled.
class Loops : public ::testing::TestWithParam<bool> {
 protected:
  Loops() {
    const auto order = Dice(1).shuffled(made.size());
    for (std::size_t at = 0; at < made.size(); ++at) {
      ledger.set(made[GetParam() ? order[at] : at], Velocity{2});
    }
  }

  /// Walks `query` by range-for, makes `change` in the first step, and returns what it visits.
  static Entities walk(const auto& query, FunctionRef<void()> change) {
    Entities visited;
    for (const auto row : query) {
      visited.push_back(std::get<0>(row));
      if (visited.size() == 1) change();
    }
    return visited;
  }

  Ledger ledger;
  const Ledger& view = ledger;
  Entities made = ledger.create_many(600, Position{1});
  Query<Position, const Velocity> moving = ledger.query<Position, const Velocity>();
};

INSTANTIATE_TEST_SUITE_P(Shuffled, Loops, ::testing::Bool());

TEST_P(Loops, AFewExcludedEntitiesAreSkippedWhereverTheirRowsAre) {
  Entities expected = made;
  for (const std::size_t at : {0, 63, 64, 65, 127, 256, 300, 599}) {
    if (at % 3 == 0) ledger.disable(made[at]);
    if (at % 3 == 1) ledger.disable<Velocity>(made[at]);
    if (at % 3 == 2) ledger.add<Prefab>(made[at]);
    std::erase(expected, made[at]);
  }
  EXPECT_EQ(sorted(moving.entities()), expected);
}

TEST_P(Loops, WritesThroughTheArgumentsReachTheStorage) {
  moving.each([](Position& position, const Velocity& velocity) { position.x += velocity.x; });
  for (auto [entity, position, velocity] : moving) position.x *= velocity.x;
  ledger.query<Optional<Position>>().each([](Position* position) { ++position->x; });
  for (const Entity entity : made) ASSERT_EQ(x_of<Position>(ledger, entity), 7);
}

TEST_P(Loops, EachMayDestroyTheCurrentEntityAndOneNotYetVisited) {
  Entities visited;
  moving.each([&](Entity entity, Position&, const Velocity&) {
    visited.push_back(entity);
    if (entity != made[10]) return;
    ledger.destroy(entity);
    ledger.destroy(made[500]);
  });
  EXPECT_EQ(visited, made);
  EXPECT_FALSE(ledger.alive(made[10]) || ledger.alive(made[500]));
  EXPECT_EQ(moving.count(), 598U);
}

TEST_P(Loops, EachDoesNotVisitWhatItCreates) {
  ledger.query<>().each([&] { ledger.create(); });
  moving.each(
      [&](Position& position, const Velocity& velocity) { ledger.create(position, velocity); });
  EXPECT_EQ(ledger.size(), 1800U);
  EXPECT_EQ(moving.count(), 1200U);
}

TEST_P(Loops, OneQueryMayRunInsideItself) {
  ledger.destroy(std::span(made).subspan(30));
  int pairs = 0;
  moving.each([&](Entity outer, Position&, const Velocity&) {
    moving.each([&](Position&, const Velocity&) { ++pairs; });
    ledger.remove<Velocity>(outer);
  });
  EXPECT_EQ(pairs, 30 * 30);
  EXPECT_TRUE(moving.empty());
}

TEST_P(Loops, ACopiedOrAssignedQueryForgetsWhatItKnew) {
  Ledger other;
  other.create_many(600, Position{}, Velocity{});
  other.remove<Velocity>(Entity(0));
  auto copy = moving;
  EXPECT_EQ(copy.count() + copy.count(), 1200U);
  copy = other.query<Position, const Velocity>();
  EXPECT_EQ(copy.count(), 599U);
}

TEST_P(Loops, AKeptQueryAllocatesNothingOnceItHasItsMatches) {
  const auto run = [&] { moving.each([](Position& position, const Velocity&) { ++position.x; }); };
  EXPECT_EQ(allocations_in(run).count, 0U);
  EXPECT_NE(allocations_in(run).count, 0U);
  EXPECT_EQ(allocations_in(run).count, 0U);
}

TEST_P(Loops, AFailureWhileTheCacheFillsLeavesTheQueryRight) {
  fail_each_step(
      [&] {
        auto query = std::make_unique<Query<Position, const Velocity>>(moving);
        EXPECT_EQ(query->count(), 600U);
        return query;
      },
      [](auto& query) { query->each([](Position&, const Velocity&) {}); },
      [&](auto& query) {
        EXPECT_EQ(query->count(), 600U);
        ledger.end_frame();  // would throw if anything were still deferred
      });
}

TEST_P(Loops, ARangeForVisitsTheSourcesThatATargetHadAtItsStart) {
  struct Follows {};
  const Entity leader = ledger.create();
  const auto follows = ledger.relation<Follows>();
  for (std::size_t at = 0; at < 4; ++at) follows.add(made[at], leader);
  const auto followers = moving.related_to<Follows>(leader);

  const auto replace_one = [&] {
    follows.remove(made[3], leader);
    follows.add(made[4], leader);
  };
  EXPECT_EQ(walk(followers, replace_one), Entities(made.begin(), made.begin() + 4));
  EXPECT_EQ(walk(followers, [&] { ledger.destroy(leader); }),
            (Entities{made[0], made[1], made[2], made[4]}));
}

TEST(KeptQuery, IsRightAfterASetThatFailsOnceTheIdsHaveMovedInMemory) {
  struct Scene {
    Ledger ledger;
    Entities all = ledger.create_many(20);
    Query<const Velocity> query = ledger.query<const Velocity>();

    [[nodiscard]] Entities visit() const {
      Entities visited;
      query.each([&](Entity entity, const Velocity&) { visited.push_back(entity); });
      return visited;
    }
  };
  fail_each_step(
      [] {
        auto scene = std::make_unique<Scene>();
        for (std::size_t at = 0; at < 12; at += 2) scene->ledger.set(scene->all[at], Velocity{});
        scene->ledger.shrink_to_fit();  // so that both halves of the set are full
        for (int run = 0; run < 3; ++run) EXPECT_EQ(scene->visit().size(), 6U);
        return scene;
      },
      [](auto& scene) { scene->ledger.set(scene->all[14], Velocity{}); },
      [](auto& scene) {
        const Entities& all = scene->all;
        EXPECT_EQ(scene->visit(), (Entities{all[0], all[2], all[4], all[6], all[8], all[10]}));
      });
}

TEST_P(Loops, ARangeForThrowsWhenAStorageThatItWalksChangesShape) {
  const auto positions = ledger.storage<Position>();
  const auto expect_throws = [&](FunctionRef<void()> change) {
    EXPECT_ERROR(walk(moving, change), invalidated, "defer");
  };
  expect_throws([&] { ledger.create(Position{}); });
  expect_throws([&] { ledger.remove<Velocity>(made[500]); });
  expect_throws([&] { ledger.destroy(made[0]); });
  expect_throws([&] { positions.swap_rows(5, 6); });
  expect_throws([&] { positions.reserve(10'000); });
  expect_throws([&] { ledger.shrink_to_fit(); });
  expect_throws([&] { ledger.clear(); });
#ifdef __cpp_exceptions
  EXPECT_TRUE(ledger.empty());
#endif
}

TEST_P(Loops, ARangeForAlsoWalksItsWithAndOptionalTermsAndIfNeedBeTheEntities) {
  EXPECT_ERROR(walk(ledger.query<With<Position, Velocity>>(), [&] { ledger.create(Velocity{}); }),
               invalidated);
  EXPECT_ERROR(walk(ledger.query<Position, Optional<Mass>>(), [&] { ledger.add<Mass>(made[9]); }),
               invalidated);
  EXPECT_ERROR(walk(ledger.query<>(), [&] { ledger.destroy(made[9]); }), invalidated);
}

TEST_P(Loops, AnIteratorThrowsRatherThanReadARowThatHasGone) {
  const auto at = moving.begin();
  ledger.clear();
  EXPECT_ERROR(*at, invalidated);
}

TEST_P(Loops, ARangeForGoesOnAfterOtherChanges) {
  EXPECT_EQ(walk(moving,
                 [&] {
                   ledger.set(made[1], Position{5}, Material{6});
                   ledger.destroy(ledger.create(Mass{}));
                   ledger.destroy_later(made[2]);
                 }),
            made);
}

TEST_P(Loops, ARangeForTestsItsFiltersAsTheyAreAtEachStep) {
  ledger.add<Frozen>(made[301]);
  Entities visited;
  for (const auto [entity, position] : ledger.query<Position, With<Velocity>, Without<Frozen>>()) {
    visited.push_back(entity);
    if (entity != made[300]) continue;
    ledger.add<Frozen>(entity);
    ledger.remove<Frozen>(made[301]);
    ledger.add<Frozen>(made[302]);
    ledger.disable(made[303]);
    ledger.disable<Velocity>(made[304]);
  }
  made.erase(made.begin() + 302, made.begin() + 305);
  EXPECT_EQ(visited, made);
}

TEST_P(Loops, ARangeForInsideDeferMayChangeAnything) {
  ledger.defer([&] {
    for (auto [entity, position, mass] : ledger.query<Position, Optional<Mass>>()) {
      ASSERT_EQ(mass, nullptr);
      ledger.set(entity, Mass{3});
      ledger.remove<Position>(entity);
    }
    for (const auto [entity] : ledger.query<>())
      ledger.create(Position{x_of<Velocity>(ledger, entity)});
  });
  EXPECT_EQ(ledger.storage<Mass>().size(), 600U);
  EXPECT_EQ(ledger.storage<Position>().size(), 600U);
  EXPECT_EQ(ledger.size(), 1200U);
}

TEST_P(Loops, AConstQueryDefersNothing) {
  view.query<const Position>().each([&](Entity entity, const Position&) {
    ledger.add<Mass>(entity);
    ASSERT_TRUE(ledger.has<Mass>(entity));
  });
  EXPECT_EQ(ledger.storage<Mass>().size(), 600U);
}

TEST_P(Loops, AConstQueryThrowsBeforeItVisitsWhatHasMovedOrDied) {
  int visits = 0;
  const auto grow = [&](Entity, const Position&) {
    ++visits;
    ledger.create_many(2000, Velocity{});
  };
  ledger.create(Position{});  // so that the velocities are what it walks
  EXPECT_ERROR((view.query<const Position, With<Velocity>>().each(grow)), invalidated);
  EXPECT_ERROR(view.query<const Position>().each([&](const Position&) {
    ++visits;
    ledger.remove<Position>(made[9]);
  }),
               invalidated);
  EXPECT_ERROR(view.query<>().each([&] {
    ++visits;
    ledger.destroy(made[1]);
  }),
               invalidated);
#ifdef __cpp_exceptions
  EXPECT_EQ(visits, 3);
#endif
}

TEST_P(Loops, AmongVisitsTheLiveMembersOfASetAsItIsThen) {
  const auto set = std::make_shared<SparseIntSet>(SparseIntSet{7, 3, 100'000});
  const auto chosen = moving.among(set);
  EXPECT_EQ(chosen.entities(), (Entities{made[7], made[3]}));
  set->insert(9);
  ledger.destroy(made[7]);
  EXPECT_EQ(chosen.entities(), (Entities{made[3], made[9]}));
  EXPECT_ERROR(moving.among(std::shared_ptr<SparseIntSet>()), invalid_argument);
}

}  // namespace tarn::test::loops
