#include <algorithm>
#include <limits>
#include <map>
#include <optional>

#include "fixture.hpp"
#include "support/failures.hpp"
#include "support/values.hpp"

namespace tarn::test::finding {
namespace {

using Keys = Finding;

static_assert(std::same_as<decltype(Ledger().get<Piece>({})), const Piece&>);
static_assert(std::same_as<key_of_t<Side>, std::string>);

TEST_F(Keys, AUniqueKeyFollowsEachWrite) {
  EXPECT_FALSE(ledger.find<Piece>({1, 2}));
  const Entity rook = ledger.create(Piece{{1, 2}});
  EXPECT_EQ(ledger.find<Piece>({1, 2}), rook);
  ledger.modify<Piece>(rook, [](Piece& piece) { piece.at.y = 3; });
  EXPECT_FALSE(ledger.find<Piece>({1, 2}));
  ledger.set(rook, Piece{{1, 3}});
  EXPECT_EQ(ledger.storage<Piece>().find({1, 3}), rook);
  EXPECT_EQ(ledger.storage<Piece>().pop(rook).at.y, 3);
  EXPECT_FALSE(ledger.find<Piece>({1, 3}));
}

TEST_F(Keys, ASecondHolderIsRefusedAndNothingChanges) {
  const Entity rook = ledger.create(Piece{{1, 1}});
  const Entity pawn = ledger.create(Piece{{2, 2}}, Position{5});
  const auto try_all = [&] {
    EXPECT_ERROR(ledger.set(pawn, Piece{{1, 1}}), invalid_argument, "Piece", "unique", "0v0");
    EXPECT_ERROR(ledger.set(pawn, Position{6}, Mass{1}, Piece{{1, 1}}), invalid_argument, "unique");
    EXPECT_ERROR(ledger.modify<Piece>(pawn, [](Piece& p) { p = {{1, 1}}; }), invalid_argument);
    EXPECT_ERROR(ledger.create(Mass{}, Piece{{1, 1}}), invalid_argument, "unique");
    EXPECT_ERROR(ledger.create_many(2, Piece{{7, 7}}), invalid_argument, "unique");
    EXPECT_ERROR(ledger.duplicate(rook), invalid_argument, "unique");
    EXPECT_ERROR(ledger.instantiate(rook), invalid_argument, "unique");
  };
  try_all();
  ledger.defer(try_all);
  EXPECT_EQ(ledger.size(), 2U);
  EXPECT_EQ(ledger.find<Piece>({1, 1}), rook);
  EXPECT_EQ(ledger.find<Piece>({2, 2}), pawn);
  EXPECT_FALSE(ledger.find<Piece>({7, 7}));
  EXPECT_EQ(x_of<Position>(ledger, pawn), 5);
  EXPECT_FALSE(ledger.has<Mass>(pawn) || ledger.has<Prefab>(rook));
}

TEST_F(Keys, ABatchIsCheckedOnceItsHooksHaveEditedIt) {
  ledger.create(Piece{{7, 0}});
  const Entity pawn = ledger.create(Piece{}, Position{5});
  ledger.before_set<Piece>([](Entity, auto& incoming, const auto&) { --incoming.at.x; });
  EXPECT_ERROR(ledger.set(pawn, Position{6}, Piece{{8, 0}}), invalid_argument, "unique");
  EXPECT_EQ(x_of<Position>(ledger, pawn), 5);
  ledger.set(pawn, Position{6}, Piece{{7, 0}});
  EXPECT_EQ(ledger.find<Piece>({6, 0}), pawn);
}

TEST_F(Keys, APieceCanTakeAnotherInsideALoop) {
  const Entity rook = ledger.create(Piece{{1, 1}});
  const Entity pawn = ledger.create(Piece{{1, 5}});
  ledger.defer([&] {
    ledger.destroy(ledger.find<Piece>({1, 5}));
    EXPECT_EQ(ledger.find<Piece>({1, 5}), pawn);
    ledger.set(rook, Piece{{1, 5}});
    ledger.modify<Piece>(pawn, [](Piece&) {});
    EXPECT_EQ(ledger.find<Piece>({1, 5}), rook);
    for (int again = 0; again < 3; ++again) {
      if (!ledger.find<Piece>({1, 1})) ledger.create(Piece{{1, 1}});
    }
  });
  EXPECT_EQ(ledger.find<Piece>({1, 5}), rook);
  EXPECT_EQ(ledger.size(), 2U);
}

struct Detail {
  int level = 0;
};

struct Asset {
  std::string name;
  Detail detail;
  [[nodiscard]] std::pair<std::string_view, const Detail&> key() const { return {name, detail}; }
  using tarn_index = UniqueKey<&Asset::key>;
};

TEST_F(Keys, APairKeepsItsOwnPartsWhichNeedNoOperator) {
  const Entity oak = ledger.create(Asset{"oak", {0}});
  for (int level = 0; level < 100; ++level) ledger.create(Asset{"elm", {level}});
  EXPECT_EQ(ledger.find<Asset>({"oak", {0}}), oak);
  ledger.set(oak, Asset{"ash", {1}});
  EXPECT_EQ(ledger.find<Asset>({"ash", {1}}), oak);
  EXPECT_FALSE(ledger.find<Asset>({"oak", {0}}));
}

TEST_F(Keys, AUniqueKeyAgreesWithAMap) {
  Dice dice(16);
  std::map<int, Entity> model;
  std::map<int, Entity> saved;
  Checkpoint checkpoint = ledger.checkpoint();
  const auto step = [&] {
    const int key = dice.number(24);
    const int other = dice.number(24);
    const auto held = model.find(key);
    if (held == model.end()) return void(model[key] = ledger.create(Piece{{key, 0}}));
    const Entity entity = held->second;
    ASSERT_EQ(ledger.find<Piece>({key, 0}), entity);
    if (model.contains(other)) {
      dice.below(2) == 0 ? ledger.destroy(entity) : ledger.remove<Piece>(entity);
    } else {
      ledger.modify<Piece>(model[other] = entity, [other](Piece& piece) { piece.at.x = other; });
    }
    model.erase(held);
  };
  for (int round = 0; round < 300; ++round) {
    const auto steps = [&] {
      for (int left = dice.number(20); left != 0; --left) step();
    };
    round % 2 == 0 ? steps() : ledger.defer(steps);
    if (round % 17 == 0) ledger.checkpoint(checkpoint), saved = model;
    if (round % 23 == 0) ledger.restore(checkpoint), model = saved;
    ledger.end_frame();
    for (int key = 0; key < 24; ++key)
      ASSERT_EQ(ledger.find<Piece>({key, 0}), model.contains(key) ? model[key] : Entity{});
  }
}

TEST_F(Keys, AnEqualKeyNarrowsAQueryInTheOrderOfIndices) {
  const Entities all = ledger.create_many(5, Side{"blue"}, Position{});
  const auto reds = ledger.query<Position>().with_key<Side>("r");
  EXPECT_TRUE(reds.empty());
  for (const std::size_t at : {3U, 0U, 4U, 1U}) ledger.set(all[at], Side{"red"});
  ledger.remove<Position>(all[1]);
  EXPECT_EQ(reds.entities(), (Entities{all[0], all[3], all[4]}));
  ledger.disable<Side>(all[3]);
  ledger.set(all[0], Side{"rose"});
  EXPECT_EQ(reds.entities(), (Entities{all[0], all[4]}));
  EXPECT_EQ(reds.where<Side>([](const Side& side) { return side.text == "red"; }).entities(),
            Entities{all[4]});
}

TEST_F(Keys, ARangeIncludesBothEndsAndNoNaN) {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  constexpr float infinity = std::numeric_limits<float>::infinity();
  Entities all;
  for (const float metres : {3.F, -0.F, nan, 1.F, 1.F, 9.F})
    all.push_back(ledger.create(Height{metres}));
  const auto query = ledger.query<const Height>();
  EXPECT_EQ(query.key_between<Height>(1, 3).entities(), (Entities{all[0], all[3], all[4]}));
  EXPECT_EQ(query.with_key<Height>(0).entities(), Entities{all[1]});
  EXPECT_EQ(query.key_between<Height>(-infinity, infinity).count(), 5U);
  EXPECT_EQ(query.key_between<Height>(0, 9).key_between<Height>(2, 20).count(), 2U);
  EXPECT_TRUE(query.key_between<Height>(3, 1).empty());
  EXPECT_TRUE(query.with_key<Height>(nan).empty());
  EXPECT_TRUE(query.key_between<Height>(0, nan).empty());
  ledger.set(all[2], Height{2});
  ledger.set(all[0], Height{nan});
  EXPECT_EQ(query.key_between<Height>(2, 3).entities(), Entities{all[2]});
}

struct Weight {
  double kilograms = 0;
  using tarn_index = UniqueKey<&Weight::kilograms>;
};

TEST_F(Keys, BothZerosAreOneKeyAndANaNIsNone) {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  const Entity zero = ledger.create(Weight{-0.0});
  ledger.create_many(2, Weight{nan});
  EXPECT_EQ(ledger.find<Weight>(0.0), zero);
  EXPECT_FALSE(ledger.find<Weight>(nan));
}

TEST_F(Keys, APooledKeyFollowsEachEditOfAPool) {
  const Entities clay = ledger.create_many(3, Soil{1, 0});
  const Entity sand = ledger.create(Soil{2, 0});
  const auto soils = ledger.storage<Soil>();
  const auto of_kind = [&](int kind) { return ledger.query<>().with_key<Soil>(kind).entities(); };
  EXPECT_EQ(of_kind(1), clay);
  soils.modify_shared(clay[0], [&](Soil& soil) {
    EXPECT_EQ(of_kind(1), clay);
    soil.kind = 3;
  });
  EXPECT_EQ(of_kind(3), clay);
  soils.modify(sand, [](Soil& soil) { soil.kind = 4; });
  EXPECT_EQ(of_kind(4), Entities{sand});
  const Checkpoint before = ledger.checkpoint();
  ledger.defer([&] { soils.set_shared(sand, {3, 0}); });
  EXPECT_EQ(of_kind(3).size(), 4U);
  EXPECT_EQ(soils.make_unique(), 1U);
  EXPECT_EQ(of_kind(3).size(), 4U);
  ledger.restore(before);
  EXPECT_EQ(of_kind(3), clay);
  EXPECT_TRUE(of_kind(1).empty() && of_kind(2).empty());
}

TEST_F(Keys, AFilterOnAPooledValueRunsOnceForEachPool) {
  ledger.create_many(50, Soil{1, 0});
  const Entities wet = ledger.create_many(50, Soil{1, 9});
  int calls = 0;
  const auto is_wet = [&calls](const Soil& soil) { return ++calls, soil.wetness > 5; };
  EXPECT_EQ(std::as_const(ledger).query<>().where<Soil>(is_wet).entities(), wet);
  EXPECT_EQ(ledger.query<>().with_key<Soil>(1).where<Soil>(is_wet).entities(), wet);
  EXPECT_EQ(calls, 4);
}

TEST_F(Keys, AnInheritedValueCountsWhileItIsEnabled) {
  ledger.register_component<Soil>({.inheritance = Inherit::shared});
  const Entity base = ledger.create(Soil{1, 0});
  const Entities heirs = ledger.instantiate_many(base, 2);
  const auto query = ledger.query<>();
  const auto in_pool = query.in_pool<Soil>(ledger.storage<Soil>().pool(base));
  EXPECT_EQ(query.with_key<Soil>(1).entities(), heirs);
  EXPECT_EQ(in_pool.entities(), heirs);
  ledger.disable<Soil>(base);
  EXPECT_TRUE(query.with_key<Soil>(1).empty());
  EXPECT_TRUE(in_pool.empty());
}

TEST(KeysWithoutMemory, AWriteThatFailsLeavesEveryIndexRight) {
  const auto make = [] {
    Ledger made;
    for (int at = 0; at < 13; ++at) made.create(Piece{{at, 0}}, Side{"red"}, Height{1});
    return made;
  };
  const auto write = [](Ledger& ledger) {
    ledger.set(Entity(3), Piece{{30, 0}}, Side{"blue"}, Height{2});
    ledger.defer([&] { ledger.create(Piece{{3, 0}}, Side{"blue"}, Height{2}); });
    ledger.destroy(Entity(1));
  };
  fail_each_step(make, write, [](const Ledger& ledger) { ledger.validate(); });
}

}  // namespace
}  // namespace tarn::test::finding
