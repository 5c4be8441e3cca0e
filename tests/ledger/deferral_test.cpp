// What waits inside a loop, a hook or `defer`, and what does not.
#include <cstddef>
#include <memory>
#include <stdexcept>
#include <vector>

#include <gtest/gtest.h>

#include "scopes.hpp"
#include "support/errors.hpp"
#include "support/failures.hpp"

namespace tarn::test::deferral {

INSTANTIATE_TEST_SUITE_P(Scopes, Deferring,
                         ::testing::Values(Scope::defer, Scope::each, Scope::each_pool, Scope::hook,
                                           Scope::modify, Scope::system));

TEST_P(Deferring, StructuralChangesWaitForTheOutermostScope) {
  inside([&] {
    ledger.defer([&] {
      ledger.set(bare, Position{3});
      ledger.add<Velocity>(a);
      EXPECT_TRUE(ledger.remove<Position>(a));
      EXPECT_FALSE(ledger.remove<Velocity>(b));
      EXPECT_TRUE(ledger.destroy(b));
    });
    EXPECT_TRUE(ledger.storage<Velocity>().empty());
    EXPECT_EQ(ledger.query<const Position>().entities(), (Entities{a, b}));
  });
  EXPECT_EQ(ledger.query<const Position>().entities(), Entities{bare});
  EXPECT_TRUE(ledger.has<Velocity>(a));
  EXPECT_FALSE(ledger.alive(b));
}

TEST_P(Deferring, CreateGivesALiveHandleWhoseComponentsWait) {
  Entity one;
  Entities many;
  inside([&] {
    one = ledger.create(Position{5});
    many = ledger.create_many(3, Position{6}, Material{7});
    EXPECT_TRUE(ledger.alive(one) && ledger.alive(many[2]));
    EXPECT_EQ(ledger.query<const Position>().count(), 2U);
    append_digit(one, 1);
    append_digit(many[1], 2);
    materials.share(one, many[2]);
  });
  EXPECT_EQ(position(one), 51);
  EXPECT_EQ(position(many[1]), 62);
  EXPECT_EQ(position(many[2]), 6);
  EXPECT_EQ(materials.pool_size(materials.pool(one)), 4U);
}

TEST_P(Deferring, AWriteToAPlainValueThatIsThereActsAtOnce) {
  inside([&] {
    const Position& seen = ledger.get<Position>(a);
    ledger.remove<Position>(b);
    ledger.remove<Material>(a);
    ledger.set(a, Position{3}, Velocity{4});
    append_digit(a, 5);
    ledger.add<Position>(a);
    EXPECT_EQ(seen.x, 35);
    ledger.emplace<Position>(a, 6);
    EXPECT_EQ(seen.x, 6);
    EXPECT_TRUE(ledger.storage<Velocity>().empty());
  });
  EXPECT_EQ(x_of<Velocity>(ledger, a), 4);
}

TEST_P(Deferring, AWriteQueuesBehindAChangeToThatEntityAndType) {
  inside([&] {
    ledger.remove<Position>(a);
    ledger.set(a, Position{3});
    append_digit(a, 4);
    append_digit(a, 5);
    ledger.remove<Position>(b);
    ledger.add<Position>(b);
    ledger.set(bare, Position{6});
    ledger.remove<Position>(bare);
    EXPECT_EQ(ledger.storage<Position>().raw().get(a).x, 1);
  });
  EXPECT_EQ(position(a), 345);
  EXPECT_EQ(position(b), 0);
  EXPECT_EQ(position(bare), absent);
  inside([&] {
    append_digit(a, 6);
    EXPECT_EQ(position(a), 3456);
  });
}

TEST_P(Deferring, LoopsSeeNoPooledWrite) {
  const auto increment = [](Material& material) { ++material.x; };
  const PoolId first = materials.pool(a);
  inside([&] {
    const Material& seen = materials.get(a);
    materials.pin(first);
    materials.set_shared(a, {10});
    materials.share(bare, a);
    materials.modify_shared(bare, increment);
    materials.modify(a, increment);
    materials.set(b, {20});
    materials.modify(Entities{a, b}, increment);
    materials.intern(host, Material{30});
    materials.intern(Entities{bare}, {30});
    EXPECT_EQ(seen.x, 1);
    EXPECT_EQ(materials.raw().get(b).x, 2);
    EXPECT_EQ(materials.pool_count(), 3U);
    EXPECT_EQ(std::ranges::distance(materials.pools()), 3);
    ledger.validate();
  });
  EXPECT_EQ(materials.pool_value(first).x, 11);
  EXPECT_EQ(colour(a), 13);
  EXPECT_EQ(colour(b), 21);
  EXPECT_EQ(materials.pool(bare), materials.pool(host));
}

TEST_P(Deferring, AChangeIsSkippedIfAnEntityThatItNamesHasDied) {
  inside([&] {
    ledger.destroy(a);
    ledger.set(a, Velocity{1});
    ledger.modify<Material>(a, [](Material& value) { ++value.x; });
    materials.share(b, a);
    materials.set_shared(a, {3});
    materials.intern(Entities{a, bare}, {4});
    ledger.destroy(a);
  });
  EXPECT_EQ(colour(b), 2);
  EXPECT_EQ(colour(bare), 4);
  EXPECT_TRUE(ledger.storage<Velocity>().empty());
  EXPECT_EQ(ledger.size(), 3U);
}

#ifdef __cpp_exceptions
TEST_P(Deferring, TheQueueFinishesAndThenRethrowsTheFirstException) {
  const auto body = [&] {
    ledger.add<Velocity>(a);
    ledger.remove<Material>(b);
    ledger.set(bare, Position{3});
  };
  ledger.on_add<Velocity>([this](Entity entity) { static_cast<void>(ledger.get<Frozen>(entity)); });
  const ScopedConnection second =
      ledger.on_remove<Material>([](Entity) { throw std::logic_error("second"); });
  EXPECT_ERROR(inside(body), missing, "1v0", "Frozen");
  EXPECT_EQ(position(bare), 3);
  ledger.shrink_to_fit();  // would throw if anything were still deferred
}

TEST_P(Deferring, ABodyThatThrowsStillHasItsChangesAppliedAndItsExceptionComesFirst) {
  const auto body = [&] {
    ledger.remove<Position>(a);
    append_digit(a, 1);
    ledger.destroy(b);
    throw std::logic_error("first");
  };
  EXPECT_THROW(inside(body), std::logic_error);
  EXPECT_TRUE(ledger.storage<Position>().empty());
  ledger.shrink_to_fit();
}
#endif

TEST_P(Deferring, CallsOnAWholeLedgerOrStorageThrow) {
  const auto positions = ledger.storage<Position>();
  inside([&] {
    EXPECT_ERROR(ledger.clear(), busy, "clear");
    EXPECT_ERROR(ledger.end_frame(), busy, "end_frame");
    EXPECT_ERROR(ledger.shrink_to_fit(), busy, "shrink_to_fit");
    EXPECT_ERROR((ledger.sort_together<Position, Velocity>()), busy, "sort_together");
    EXPECT_ERROR((ledger.sort_by_pool<Material, Position>()), busy, "sort_by_pool");
    EXPECT_ERROR(ledger = Ledger(), busy, "assigning");
    EXPECT_ERROR(materials.make_unique(), busy, "make_unique");
    EXPECT_ERROR(positions.clear(), busy);
    EXPECT_ERROR(positions.pop(), busy);
    EXPECT_ERROR(positions.swap_rows(0, 1), busy);
    EXPECT_ERROR(positions.swap_order(a, b), busy);
    EXPECT_ERROR(positions.permute(std::vector{1, 0}), busy);
    EXPECT_ERROR(positions.sort([](auto&, auto&) { return false; }), busy);
    EXPECT_ERROR(positions.reserve(100), busy);
    EXPECT_ERROR(positions.shrink_to_fit(), busy);
  });
  EXPECT_EQ(ledger.query<const Position>().entities(), (Entities{a, b}));
}

TEST_P(Deferring, ReferencesLastHoweverMuchIsAdded) {
  inside([&] {
    const Position& place = ledger.get<Position>(a);
    const Material& paint = materials.get(a);
    for (int copy = 0; copy < 300; ++copy) ledger.create(place, paint);
    EXPECT_EQ(&place, &ledger.get<Position>(a));
    EXPECT_EQ(&paint, &materials.get(a));
  });
  EXPECT_EQ(ledger.storage<Position>().size(), 302U);
}

TEST(Queue, KeepsItsOwnCopyOfAListOfEntities) {
  Ledger ledger;
  const Entities made = ledger.create_many(3);
  ledger.defer([&] {
    Entities list{made[0], made[1]};
    ledger.storage<Material>().intern(list, {1});
    list = {made[1], made[2]};
    ledger.destroy(list);
    list = {made[0], made[0]};
  });
  EXPECT_EQ(x_of<Material>(ledger, made[0]), 1);
  EXPECT_EQ(ledger.size(), 1U);
}

TEST(Queue, ReleasesWhatASkippedChangeHolds) {
  Ledger ledger;
  const auto held = std::make_shared<int>();
  const Entity entity = ledger.create(Material{});
  ledger.defer([&] {
    ledger.destroy(entity);
    ledger.set(entity, held);
    ledger.modify<Material>(entity, [held](Material&) {});
    EXPECT_EQ(held.use_count(), 2);
  });
  EXPECT_EQ(held.use_count(), 1);
}

#ifdef __cpp_exceptions
TEST(Queue, StaysInCallOrderAfterAWriteFailsToJoinIt) {
  Outcome outcome = Outcome::threw;
  for (std::size_t step = 1; outcome != Outcome::completed; ++step) {
    Ledger ledger;
    const Entity entity = ledger.create(Position{1});
    ledger.defer([&] {
      ledger.remove<Position>(entity);
      ledger.set(entity, Position{2});
      outcome = fail_step(step, [&] {
        for (int x = 4; x < 40; ++x) ledger.set(entity, Position{x});
      });
      ledger.set(entity, Position{3});
    });
    EXPECT_EQ(x_of<Position>(ledger, entity), 3) << "failing step " << step;
  }
}
#endif

}  // namespace tarn::test::deferral
