// What queries gain from rows that are in line: long chunks, whatever their terms.
#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include <gtest/gtest.h>

#include "fixture.hpp"
#include "support/errors.hpp"

namespace tarn::test::align {
namespace {

class Chunks : public ::testing::Test {
 protected:
  static constexpr std::size_t population = 6000;

  Chunks() {
    replace_some(ledger, dice, all, population);
    ledger.end_frame();
  }

  Ledger ledger;
  Dice dice{2};
  std::vector<Entity> all = populate(ledger, dice, population);
};

TEST_F(Chunks, AreLongWithEachKindOfTerm) {
  for (std::size_t at = 0; at < population; at += 300) {
    ledger.add<Stunned>(all[at]);
    ledger.disable(all[at + 1]);
    ledger.disable<Place>(all[at + 2]);
  }
  const auto share = [](const auto& query) {
    std::size_t in_long_ones = 0;
    query.each_chunk([&](std::span<Place> places, std::span<const Speed> /*speeds*/) {
      if (places.size() >= 16) in_long_ones += places.size();
    });
    return static_cast<double>(in_long_ones) / static_cast<double>(query.count());
  };
  EXPECT_GT(share(ledger.query<Place, const Speed>()), 0.8);
  EXPECT_GT(share(ledger.query<Place, const Speed, Without<Stunned, Paint>>()), 0.8);
  EXPECT_GT(share(ledger.query<Place, Optional<const Speed>>()), 0.8);
}

TEST_F(Chunks, GiveWhatEachGivesInTheSameOrder) {
  ledger.storage<Paint>().set_row_order(RowOrder::by_pool);
  ledger.end_frame();
  replace_some(ledger, dice, all, 40);
  using Visit = std::tuple<Entity, const Place*, const Speed*, const Paint*, const Anchor*>;
  const auto query =
      ledger.query<Place, Optional<Speed>, Optional<const Paint>, Optional<const Anchor>>();
  std::vector<Visit> expected;
  query.each(
      [&](Entity entity, Place& place, Speed* speed, const Paint* paint, const Anchor* anchor) {
        expected.emplace_back(entity, &place, speed, paint, anchor);
      });

  std::vector<Visit> found;
  query.each_chunk([&](std::span<const Entity> entities, std::span<Place> places,
                       std::span<Speed> speeds, const Paint* paint,
                       std::span<const Anchor> anchors) {
    ASSERT_EQ(places.size(), entities.size());
    ASSERT_TRUE(speeds.empty() || speeds.size() == entities.size());
    for (std::size_t at = 0; at < entities.size(); ++at) {
      found.emplace_back(entities[at], &places[at], speeds.empty() ? nullptr : &speeds[at], paint,
                         anchors.empty() ? nullptr : &anchors[at]);
    }
  });
  EXPECT_EQ(found.size(), population);
  EXPECT_TRUE(found == expected);
}

TEST_F(Chunks, DeferChangesAndCanStop) {
  std::size_t seen = 0;
  ledger.query<const Speed>().each_chunk([&](std::span<const Entity> entities, auto /*speeds*/) {
    ledger.destroy(entities);
    EXPECT_EQ(ledger.size(), population);
    seen += entities.size();
    return Flow::stop;
  });
  EXPECT_GT(seen, 0U);
  EXPECT_EQ(ledger.size(), population - seen);
  EXPECT_FALSE(ledger.query<const Speed>().empty());
}

#ifdef __cpp_exceptions
TEST_F(Chunks, OfAConstLedgerThrowIfTheirStorageChanges) {
  const auto query = std::as_const(ledger).query<const Place, const Speed>();
  EXPECT_ERROR(query.each_chunk([&](auto, auto) { spawn(ledger, dice); }), invalidated, "shape");
}
#endif

TEST_F(Chunks, ACommonTagOnlyPicksRowsAndEachHolderIsVisitedOnce) {
  std::vector<Entity> expected;
  for (const Entity entity : all) {
    if (dice.below(3) == 0) continue;
    ledger.add<Stunned>(entity);
    if (ledger.has<Speed>(entity)) expected.push_back(entity);
  }
  std::ranges::sort(expected);
  const auto query = ledger.query<const Place, const Speed, With<Stunned>>();
  std::vector<Entity> found = query.entities();
  std::ranges::sort(found);
  EXPECT_EQ(found, expected);

  found.clear();
  while (!query.empty()) {
    query.each([&](Entity entity, const Place& place, const Speed& speed) {
      EXPECT_TRUE(place.x == entity.index() && speed.x == entity.index());
      ledger.remove<Stunned>(found.emplace_back(entity));
      return Flow::stop;
    });
  }
  std::ranges::sort(found);
  EXPECT_EQ(found, expected);
}

TEST_F(Chunks, AnInheritedValueIsFoundForEachRowOfABlock) {
  struct Armour {
    std::uint32_t x = 0;
  };
  ledger.register_component<Armour>({.inheritance = Inherit::shared});
  const std::array bases{ledger.create(Armour{1}), ledger.create(Armour{2})};
  for (const Entity entity : all) {
    const std::uint32_t way = entity.index() % 4;
    if (way == 0) ledger.set(entity, Armour{0});
    if (way == 1 || way == 2) ledger.set_base(entity, bases[way - 1]);
  }
  ledger.end_frame();
  const auto expected = std::ranges::count_if(
      all, [&](Entity entity) { return ledger.has<Speed>(entity) && entity.index() % 4 != 3; });
  std::ptrdiff_t right = 0;
  ledger.query<Place, const Speed, const Armour>().each(
      [&](Entity entity, Place& place, const Speed& speed, const Armour& armour) {
        right +=
            place.x == entity.index() && speed.x == place.x && armour.x == place.x % 4 ? 1 : -1;
      });
  EXPECT_EQ(right, expected);
}

}  // namespace
}  // namespace tarn::test::align
