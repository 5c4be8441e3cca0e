// `order_by`, against sorting the matches.
#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include <tarn/reflect/query.hpp>
#include <tarn/schedule.hpp>

#include "support/components.hpp"
#include "support/errors.hpp"
#include "support/failures.hpp"
#include "support/thread_executor.hpp"
#include "support/values.hpp"

namespace tarn::test::order {

struct Name {
  using tarn_storage = StableComponent<Name>;
  std::string text;

  [[nodiscard]] std::size_t length() const { return text.size(); }
  friend auto operator<=>(const Name&, const Name&) = default;
};

/// Whether the keys, which must be in ascending order, give ascending numbers.
template <class Key>
constexpr bool ascend(std::initializer_list<Key> keys) {
  return std::ranges::adjacent_find(keys, [](Key a, Key b) {
           return detail::sort_number(a) >= detail::sort_number(b);
         }) == keys.end();
}
template <class Real, class Limits = std::numeric_limits<Real>>
constexpr bool reals_ascend =
    ascend<Real>({-Limits::infinity(), -2, -Limits::denorm_min(), 0, Limits::min(), 1,
                  Limits::infinity(), -Limits::quiet_NaN()}) &&
    detail::sort_number(-Real{0}) == detail::sort_number(Real{0});
enum class Layer : std::int8_t { ground = -1, sky = 1 };

static_assert(reals_ascend<float> && reals_ascend<double>);
static_assert(ascend<std::int8_t>({-128, -1, 0, 127}) &&
              ascend<std::int64_t>({INT64_MIN, -1, 0, INT64_MAX}));
static_assert(ascend<std::uint64_t>({0, UINT64_MAX}) && ascend({false, true}) &&
              ascend({Layer::ground, Layer::sky}));

class OrderModel : public ::testing::TestWithParam<std::size_t> {
 protected:
  Entity spawn() {
    const Entity entity = ledger.create(Position{key()}, Material{dice.number(4)});
    if (dice.below(5) != 0) ledger.set(entity, Velocity{dice.number(3)});
    return entity;
  }
  int key() { return dice.number(GetParam()) - static_cast<int>(GetParam() / 2); }

  void change(std::size_t count) {
    for (; count != 0; --count) {
      Entity& entity = made[dice.below(made.size())];
      const std::uint32_t roll = reshapes ? dice.below(8) : 7;
      if (roll == 0) {
        ledger.destroy(entity);
        entity = spawn();
      } else if (roll == 1) {
        ledger.has<Frozen>(entity) ? void(ledger.remove<Frozen>(entity))
                                   : ledger.add<Frozen>(entity);
      } else if (roll == 2) {
        ledger.set(entity, Velocity{dice.number(3)}, Material{dice.number(4)});
      } else if (roll == 3) {
        ledger.enabled<Position>(entity) ? ledger.disable<Position>(entity)
                                         : ledger.enable<Position>(entity);
      } else {
        ledger.get<Position>(entity).x = key();
      }
    }
  }

  [[nodiscard]] Entities expected(FunctionRef<std::pair<int, int>(Entity)> key_of) const {
    Entities all = plain.entities();
    std::ranges::sort(all, {}, [&](Entity one) { return std::pair(key_of(one), one.index()); });
    return all;
  }
  [[nodiscard]] int x(Entity entity) const { return x_of<Position>(ledger, entity); }

  void check_every_loop(const Entities& wanted) {
    Entities visited;
    const auto visit = [&](Entity entity, const Velocity& velocity, Position& position) {
      EXPECT_TRUE(&position == &ledger.get<Position>(entity) &&
                  &velocity == &ledger.get<Velocity>(entity));
      visited.push_back(entity);
    };
    by_x.each(visit);
    EXPECT_EQ(std::exchange(visited, {}), wanted);
    for (const auto row : by_x) std::apply(visit, row);
    EXPECT_EQ(std::exchange(visited, {}), wanted);
    by_x.par_each([&](Entity entity, const Velocity&, Position&, Commands& commands) {
      commands.run([&visited, entity](Ledger&) { visited.push_back(entity); });
    });
    EXPECT_EQ(std::exchange(visited, {}), wanted);
    by_x.each_pool<Material>([&](const Material&, auto members) {
      Entities in_pool = wanted;
      std::erase_if(in_pool, [&](Entity one) {
        return ledger.storage<Material>().pool(one) != members.pool();
      });
      members.each(visit);
      EXPECT_EQ(std::exchange(visited, {}), in_pool);
      if (members.pool().index() > 3) return;
      EXPECT_EQ(by_x.in_pool<Material>(members.pool()).entities(), in_pool);
      EXPECT_EQ(plain.in_pool<Material>(members.pool())
                    .template order_by<Position>(&Position::x)
                    .entities(),
                in_pool);
    });
    EXPECT_EQ(by_x.count(), wanted.size());
    EXPECT_EQ(by_x.empty(), wanted.empty());
  }

  using Moving = Query<const Velocity, Position, Without<Frozen>>;

  BackwardExecutor executor;
  Ledger ledger;
  Dice dice{GetParam()};
  Entities made;
  bool reshapes = true;
  Moving plain = ledger.query<const Velocity, Position, Without<Frozen>>();
  Moving by_x = plain.order_by<Position>(&Position::x);
};

INSTANTIATE_TEST_SUITE_P(Sizes, OrderModel, ::testing::Values(2, 40, 1500));

TEST_P(OrderModel, KeptQueriesAgreeWithASortAfterAnyChanges) {
  ledger.set_executor(executor);
  const Moving falling =
      by_x.order_by<Position>([](const Position& a, const Position& b) { return a.x > b.x; });
  const Moving layered = plain.order_by<Position, const Velocity>(
      [](const Position& position, const Velocity& velocity) {
        return std::tie(velocity.x, position.x);
      });
  check_every_loop({});

  while (made.size() < GetParam()) made.push_back(spawn());
  ledger.storage<Material>().make_unique();
  const ComponentId position = ledger.storage<Position>().id();
  const by_id::Query untyped =
      by_id::Query(
          ledger, {by_id::Term::read(ledger.storage<Velocity>().id()), by_id::Term::write(position),
                   by_id::Term::without({ledger.storage<Frozen>().id()})})
          .order_by(position, [](const void* a, const void* b) {
            return static_cast<const Position*>(a)->x < static_cast<const Position*>(b)->x;
          });
  const Checkpoint start = ledger.checkpoint();
  const Entities first = made;

  for (int frame = 0; frame < 20 && !HasFailure(); ++frame) {
    SCOPED_TRACE(frame);
    reshapes = frame % 8 >= 4;
    change(frame % 5 == 4 ? GetParam() : dice.below(6));
    if (frame % 3 == 0) ledger.end_frame();
    if (frame == 15) {
      ledger.restore(start);
      made = first;
    }
    const Entities rising = expected([&](Entity one) { return std::pair(x(one), 0); });
    check_every_loop(rising);
    EXPECT_EQ(untyped.entities(), rising);
    EXPECT_EQ(falling.entities(), expected([&](Entity one) { return std::pair(-x(one), 0); }));
    EXPECT_EQ(layered.entities(),
              expected([&](Entity one) { return std::pair(x_of<Velocity>(ledger, one), x(one)); }));
  }
}

class Ordered : public ::testing::Test {
 protected:
  Ledger ledger;
  Entity c = ledger.create(Name{"c"}, Position{3}, Material{1});
  Entity a = ledger.create(Name{"aaa"}, Position{1}, Material{3});
  Entity b = ledger.create(Name{"bb"}, Position{2}, Material{2});
};

TEST_F(Ordered, TakesEachKindOfKeyFromEachKindOfStorage) {
  const auto all = std::as_const(ledger).query<const Name, const Position, const Material>();
  EXPECT_EQ(all.order_by<Name>().entities(), (Entities{a, b, c}));
  EXPECT_EQ(all.order_by<Name>(std::greater<>()).entities(), (Entities{c, b, a}));
  EXPECT_EQ(all.order_by<Name>(&Name::text).entities(), (Entities{a, b, c}));
  EXPECT_EQ(all.order_by<Name>(&Name::length).entities(), (Entities{c, b, a}));
  EXPECT_EQ(all.order_by<Material>(&Material::x).entities(), (Entities{c, b, a}));
  EXPECT_EQ(
      all.order_by<Position>([](const auto& at) { return std::to_string(at.x * 4); }).entities(),
      (Entities{c, a, b}));
}

TEST_F(Ordered, SortsByInheritedValues) {
  ledger.register_component<Mass>({.inheritance = Inherit::shared});
  ledger.set_base(a, ledger.create(Mass{9}));
  ledger.set_base(b, ledger.create(Mass{1}));
  ledger.set(c, Mass{5});
  EXPECT_EQ(ledger.query<const Mass>().order_by<Mass>(&Mass::x).entities(), (Entities{b, c, a}));
}

TEST_F(Ordered, VisitsInTheOrderOfTheLoopsStartAndMovesNoRow) {
  Entities visited;
  const auto query = ledger.query<Position>().order_by<Position>(&Position::x);
  query.each([&](Entity entity, Position& position) {
    position.x = -position.x;
    visited.push_back(entity);
  });
  EXPECT_EQ(visited, (Entities{a, b, c}));
  EXPECT_EQ(query.entities(), (Entities{c, b, a}));
  EXPECT_EQ(ledger.query<Position>().entities(), (Entities{c, a, b}));
}

TEST_F(Ordered, CountingAsksForNoKey) {
  int calls = 0;
  const auto query =
      ledger.query<Position>().order_by<Position>([&](const Position&) { return ++calls; });
  EXPECT_EQ(query.count(), 3U);
  EXPECT_FALSE(query.empty());
  EXPECT_EQ(calls, 0);
}

TEST_F(Ordered, AComparisonThatIsNoOrderStillVisitsEachMatchOnce) {
  ledger.create_many(300, Position{});
  const auto all = ledger.query<Position>();
  Dice dice(3);
  const auto chance = [&](const Position&, const Position&) { return dice.below(2) == 0; };
  EXPECT_EQ(sorted(all.order_by<Position>(chance).entities()), sorted(all.entities()));
}

TEST_F(Ordered, AKeyThatReshapesItsStorageThrows) {
  const auto clearing = [&](const Position&) { return ledger.remove<Position>(b); };
  EXPECT_ERROR(ledger.query<Position>().order_by<Position>(clearing).entities(), invalidated);
}

TEST_F(Ordered, ByIdTheKeyMustBeATerm) {
  const ComponentId position = ledger.storage<Position>().id();
  const auto never = [](const void*, const void*) { return false; };
  EXPECT_ERROR(by_id::Query(ledger, {position}).order_by(position, never), invalid_argument,
               "read or write");
  EXPECT_ERROR(by_id::Query(ledger, {by_id::Term::read(position)}).order_by(position, nullptr),
               invalid_argument);
}

TEST(OrderedFrames, AFewChangedKeysCostAboutTwoComparisonsAMatchAlsoInASystem) {
  constexpr int size = 4000;
  Ledger ledger;
  Dice dice(4);
  Entities made;
  for (int count = 0; count < size; ++count)
    made.push_back(ledger.create(Position{dice.number(size)}));
  int comparisons = 0;
  std::vector<int> drawn;
  Schedule schedule;
  schedule.stage("draw").add("draw", [&](const Query<const Position>& sprites) {
    const auto less = [&](const Position& a, const Position& b) {
      return ++comparisons, a.x < b.x;
    };
    sprites.order_by<Position>(less).each([&](const Position& at) { drawn.push_back(at.x); });
  });
  for (int frame = 0; frame < 4; ++frame) {
    ledger.get<Position>(made[dice.below(size)]).x = dice.number(size);
    Entity& replaced = made[dice.below(size)];
    ledger.destroy(replaced);
    replaced = ledger.create(Position{dice.number(size)});
    comparisons = 0;
    drawn.clear();
    schedule.run(ledger, Seconds{});
    EXPECT_TRUE(drawn.size() == size && std::ranges::is_sorted(drawn));
    EXPECT_EQ(comparisons > (2 * size) + 100, frame == 0);
  }
}

#ifdef __cpp_exceptions
TEST_F(Ordered, IsRightAfterARunThatFailed) {
  const auto query = ledger.query<Position>().order_by<Position>(&Position::x);
  Entities expected{a, b, c};
  Outcome outcome = Outcome::threw;
  for (int step = 1; outcome != Outcome::completed; ++step) {
    expected.insert(expected.begin(), ledger.create(Position{-step}));
    outcome =
        fail_step(static_cast<std::size_t>(step), [&] { static_cast<void>(query.entities()); });
    ASSERT_EQ(query.entities(), expected);
  }
  EXPECT_GT(expected.size(), 6U);
}
#endif

}  // namespace tarn::test::order
