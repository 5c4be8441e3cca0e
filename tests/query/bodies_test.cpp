// What a body may take, and how it stops its loop.
#include <cstddef>
#include <functional>
#include <span>
#include <utility>

#include <gtest/gtest.h>

#include <tarn/core/by_value.hpp>
#include <tarn/reflect/query.hpp>

#include "support/components.hpp"
#include "support/values.hpp"

namespace tarn::test::bodies {

struct Base {
  int x;
};
struct Derived : Base {};

template <class Fn>
constexpr bool copies(const Fn& /*fn*/) {
  return detail::takes_copy<Fn, 1, Derived, Entity, Derived&, Base&>();
}
void by_value(Entity /*entity*/, Derived /*value*/, Base& /*other*/) noexcept {}
void only_lvalues(Entity /*entity*/, Derived& /*value*/, Base& /*other*/) {}

static_assert(copies(by_value) && copies(&by_value) && !copies(only_lvalues));
static_assert(copies([](Entity, Derived, Base&) mutable {}));
static_assert(copies([](Entity, Base, Base&) {}));
static_assert(copies([](auto, Derived, const auto&) {}));
static_assert(copies([](const Entity&, auto, const Base&) {}));
static_assert(copies([](Entity, auto, Base&) mutable {}));
static_assert(copies([](auto...) {}));
static_assert(!copies([](Entity, const Derived&, Base) {}));
static_assert(!copies([](auto, auto&, auto) {}));
static_assert(!copies([](auto, auto&&, auto) mutable {}));
static_assert(!copies([](auto, const auto&, auto) {}));
static_assert(!copies([](auto, Base&, auto) {}));
static_assert(!copies([](auto, const Base&, auto) {}));
static_assert(!copies([](auto, std::reference_wrapper<Derived>, auto) {}));
static_assert(!copies([](auto&&... all) { only_lvalues(std::forward<decltype(all)>(all)...); }));

struct Paint {
  using tarn_storage = PooledComponent<Paint>;
  int colour;
};

/// 600 entities in three pools, with their velocities in the same order or shuffled.
class Stopping : public ::testing::TestWithParam<bool> {
 protected:
  Stopping() {
    const auto order = Dice(1).shuffled(made.size());
    for (std::size_t at = 0; at < made.size(); ++at) {
      ledger.set(made[GetParam() ? order[at] : at], Velocity{2});
      ledger.storage<Paint>().intern(made[at], Paint{static_cast<int>(at / 200)});
    }
  }

  /// Stops at the 300th.
  Flow visit(Entity entity) {
    visited.push_back(entity);
    return visited.size() == 300 ? Flow::stop : Flow::next;
  }

  Ledger ledger;
  Entities made = ledger.create_many(600, Position{1});
  Entities visited;
};

INSTANTIATE_TEST_SUITE_P(Shuffled, Stopping, ::testing::Bool());

TEST_P(Stopping, EachEndsAtOnceAndAppliesWhatItQueued) {
  const auto query = ledger.query<Position, const Velocity>();
  for (int run = 0; run < 3; ++run) {  // the last is from a kept join
    visited.clear();
    query.each([&](Entity entity, Position&, const Velocity&) {
      if (run == 2) ledger.destroy(entity);
      return visit(entity);
    });
    EXPECT_EQ(visited, Entities(made.begin(), made.begin() + 300));
  }
  EXPECT_EQ(query.count(), 300U);
}

TEST_P(Stopping, ALoopThatMayStopAndRequiresNothingDoesNotVisitWhatItCreates) {
  ledger.destroy(made[0]);  // so that the first new entity comes before all the others
  const auto create_and_visit = [&](Entity entity) {
    ledger.create();
    return visit(entity);
  };
  ledger.query<Without<Mass>>().each(create_and_visit);
  EXPECT_EQ(std::exchange(visited, {}), Entities(made.begin() + 1, made.begin() + 301));

  ledger.destroy(ledger.query<>().entities().front());
  by_id::Query(ledger, {}).each([&](Entity entity, std::span<void* const>) {
    return create_and_visit(entity);
  });
  EXPECT_EQ(visited, Entities(made.begin() + 1, made.begin() + 301));
}

TEST_P(Stopping, TheBodyOfEachPoolPassesOnTheStopOfItsMembers) {
  int pools = 0;
  ledger.query<const Velocity>().each_pool<Paint>([&](const Paint&, auto members) {
    ++pools;
    return members.each([&](Entity entity, const Velocity&) { return visit(entity); });
  });
  EXPECT_EQ(pools, 2);
  EXPECT_EQ(visited.size(), 300U);
}

TEST_P(Stopping, LoopsByIdStopToo) {
  const by_id::Query query(ledger, {ledger.storage<Velocity>().id()});
  const ComponentId paint = ledger.storage<Paint>().id();
  const auto body = [&](Entity entity, std::span<void* const>) { return visit(entity); };
  query.each(body);
  EXPECT_EQ(std::exchange(visited, {}).size(), 300U);
  query.each_pool(paint, [](PoolId, const void*, std::size_t) {}, body);
  EXPECT_EQ(std::exchange(visited, {}).size(), 300U);
  const auto first_only = [&](PoolId, const void*, std::size_t) {
    return visited.empty() ? Flow::next : Flow::stop;
  };
  query.each_pool(paint, first_only, body);
  EXPECT_EQ(visited.size(), 200U);
}

TEST_P(Stopping, AWalkEndsInTheMiddleOfATree) {
  const auto parents = ledger.relation<ChildOf>();
  for (std::size_t at = 3; at < made.size(); ++at) parents.add(made[at], made[(at / 3) - 1]);
  Entities all;
  parents.walk([&](Entity child, Entity) { all.push_back(child); });
  parents.walk([&](Entity child, Entity) { return visit(child); });
  EXPECT_EQ(visited, Entities(all.begin(), all.begin() + 300));
}

}  // namespace tarn::test::bodies
