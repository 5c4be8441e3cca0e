// What end_frame does to the order of rows, and what it leaves alone.
#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <tarn/reflect.hpp>

#include "fixture.hpp"
#include "support/errors.hpp"
#include "support/failures.hpp"

namespace tarn::test::align {
namespace {

class Alignment : public ::testing::Test {
 protected:
  static constexpr std::size_t population = 12'000;

  void live(int frames) {
    for (; frames != 0; --frames) {
      replace_some(ledger, dice, all, population / 50);
      ledger.end_frame();
    }
  }
  /// Half the entities have a Speed, and unaligned most of them are a break.
  [[nodiscard]] bool is_in_line() const {
    return breaks_between<Speed, Place>(ledger) < population / 20;
  }

  Ledger ledger;
  Dice dice{1};
  std::vector<Entity> all = populate(ledger, dice, population);
};

TEST_F(Alignment, RowsLineUpAtTheFirstEndFrameAndStaySoUnderChurn) {
  replace_some(ledger, dice, all, population);
  EXPECT_FALSE(is_in_line());
  ledger.end_frame();
  EXPECT_TRUE(is_in_line());
  for (int round = 0; round < 5; ++round) {
    live(4);
    EXPECT_TRUE(is_in_line());
  }
}

TEST_F(Alignment, AFrameWithoutChangesOrWithOnlyTagsMovesAndAllocatesNothing) {
  live(2);
  const auto before = all_orders(ledger);
  for (std::size_t at = 0; at < population; at += 3) ledger.add<Stunned>(all[at]);
  EXPECT_EQ(allocations_in([&] { ledger.end_frame(); }).count, 0U);
  EXPECT_TRUE(all_orders(ledger) == before);
}

TEST_F(Alignment, AFrameThatReplacesHalfTheWorldLeavesTheWorkToACalmerOne) {
  ledger.end_frame();
  replace_some(ledger, dice, all, population / 2);
  const auto before = all_orders(ledger);
  ledger.end_frame();
  EXPECT_TRUE(all_orders(ledger) == before);
  live(1);
  EXPECT_TRUE(is_in_line());
}

TEST_F(Alignment, AFrameWithoutChangesDoesTheWorkThatABusyOneLeft) {
  ledger.end_frame();
  replace_some(ledger, dice, all, population / 2);
  ledger.end_frame();
  EXPECT_FALSE(is_in_line());
  ledger.end_frame();
  EXPECT_TRUE(is_in_line());
}

TEST_F(Alignment, ItTakesLessThanHalfAByteAnEntity) {
  populate(ledger, dice, 4 * population);
  live(2);
  const std::size_t bytes = detail::alignment_bytes(detail::LedgerAccess::world(ledger));
  EXPECT_GT(bytes, 0U);
  EXPECT_LT(bytes, ledger.size() / 2);
}

TEST_F(Alignment, AWorldTooLargeForTheCacheLinesUpAndSkipsATagThatIsRareOrCommon) {
  const std::vector<Entity> more = populate(ledger, dice, 2 * population);
  all.insert(all.end(), more.begin(), more.end());
  ASSERT_TRUE(detail::LedgerAccess::world(ledger).entities.is_large());
  for (const std::size_t stunned : {population / 50, population / 2}) {
    for (std::size_t left = stunned; left != 0; --left)
      ledger.add<Stunned>(all[dice.below(all.size())]);
    live(2);
    EXPECT_LT((breaks_between<Speed, Place>(ledger)), all.size() / 20);
    std::vector<Entity> wanted = all;
    std::erase_if(wanted,
                  [&](Entity e) { return ledger.has<Stunned>(e) || !ledger.has<Speed>(e); });
    std::vector<Entity> found;
    ledger.query<const Place, const Speed, Without<Stunned>>().each(
        [&](Entity entity, Place place, Speed speed) {
          if (place.x == entity.index() && speed.x == entity.index()) found.push_back(entity);
        });
    std::ranges::sort(wanted);
    std::ranges::sort(found);
    EXPECT_TRUE(found == wanted);
  }
  ledger.validate();
}

TEST_F(Alignment, AStableValueStaysWhereItIs) {
  std::vector<const Anchor*> before;
  before.reserve(all.size());
  for (const Entity entity : all) before.push_back(ledger.try_get<Anchor>(entity));
  ledger.end_frame();
  EXPECT_LT((breaks_between<Anchor, Place>(ledger)), population / 40);
  EXPECT_TRUE(std::ranges::equal(before, all, {}, {},
                                 [&](Entity entity) { return ledger.try_get<Anchor>(entity); }));
}

TEST_F(Alignment, AnOrderThatWasAskedForIsKeptUntilItIsGivenUp) {
  EXPECT_EQ(Ledger().storage<const Speed>().row_order(), RowOrder::aligned);
  ledger.end_frame();
  const auto speeds = ledger.storage<Speed>();
  speeds.sort([](Speed a, Speed b) { return a.x > b.x; });
  ledger.sort_together<Anchor, Paint>();
  EXPECT_EQ(speeds.row_order(), RowOrder::kept);
  populate(ledger, dice, 500);
  const auto before = all_orders(ledger);
  ledger.end_frame();
  EXPECT_TRUE(std::equal(before.begin() + 1, before.end(), all_orders(ledger).begin() + 1));

  speeds.set_row_order(RowOrder::aligned);
  ledger.end_frame();
  EXPECT_TRUE(is_in_line());
}

TEST_F(Alignment, ByPoolKeepsThePoolsTogetherWhileEntitiesChangeTheirs) {
  const auto paints = ledger.storage<Paint>();
  paints.set_row_order(RowOrder::by_pool);
  for (int frame = 0; frame < 10; ++frame) {
    for (int count = 0; count < 300; ++count) {
      paints.intern(paints.entity_at(dice.below(paints.size())), Paint{dice.below(3)});
    }
    live(1);
  }
  std::size_t changes = 0;
  for (std::size_t row = 1; row < paints.size(); ++row) {
    changes +=
        paints.pool(paints.entity_at(row)) != paints.pool(paints.entity_at(row - 1)) ? 1U : 0U;
  }
  EXPECT_LT(changes, paints.size() / 6);  // at random it is two in three
  EXPECT_ERROR(ledger.storage<Place>().set_row_order(RowOrder::by_pool), invalid_argument, "Place");
}

TEST_F(Alignment, RunTimeTypesTakePartWithTheirValues) {
  const ComponentId name =
      by_id::register_component(ledger, {.name = "Name", .type = &type_of<std::string>()});
  const ComponentId number =
      by_id::register_component(ledger, {.name = "Number", .type = &type_of<std::uint32_t>()});
  for (const std::uint32_t at : dice.shuffled(population)) {
    const std::string text = "a text too long to be inline " + std::to_string(at);
    by_id::set(ledger, all[at], name, &text);
    by_id::set(ledger, all[at], number, &at);
  }
  const std::vector<Entity> before = by_id::holders(ledger, name);
  ledger.end_frame();
  EXPECT_NE(by_id::holders(ledger, name), before);
  for (std::uint32_t at = 0; at < population; ++at) {
    ASSERT_TRUE(static_cast<const std::string*>(by_id::get(ledger, all[at], name))
                    ->ends_with(" " + std::to_string(at)));
    ASSERT_EQ(*static_cast<const std::uint32_t*>(by_id::get(ledger, all[at], number)), at);
  }
}

TEST(AlignmentOfBulk, RowsThatAreInOrderStayWhereTheyAre) {
  for (const std::size_t others : {0U, 1U, 5U, 70U, 100U}) {
    Ledger ledger;
    static_cast<void>(ledger.create_many(others, Place{}));
    static_cast<void>(ledger.create_many(2'001, Place{}, Speed{}));
    static_cast<void>(ledger.create_many(3'090, Place{}, Paint{}, Anchor{}));
    const auto before = all_orders(ledger);
    ledger.end_frame();
    ledger.validate();
    EXPECT_TRUE(all_orders(ledger) == before) << "after " << others;
  }
}

TEST(AlignmentOfBulk, AMapStaysInOrderWhileOthersComeAndGoBesideIt) {
  Ledger ledger;
  Dice dice(2);
  static_cast<void>(ledger.create_many(5, Speed{}));
  static_cast<void>(ledger.create_many(20UL * 128, Place{}, Speed{}, Anchor{}));
  const Order map = order_of<Anchor>(ledger);
  std::vector<Entity> all = populate(ledger, dice, 3000);
  for (int frame = 0; frame < 20; ++frame) {
    replace_some(ledger, dice, all, 100);
    ledger.end_frame();
  }
  const Order now = order_of<Anchor>(ledger);
  // Its two ends share their rows' blocks with others.
  EXPECT_TRUE(std::equal(map.begin() + 128, map.end() - 128, now.begin() + 128));
}

TEST(AlignmentOfBulk, AMapStaysInOrderWhenSomeOfItsCellsGainATypeAndSoDoesItsCopy) {
  constexpr std::size_t page = detail::set_page;
  Ledger ledger;
  Dice dice(4);
  static_cast<void>(ledger.create_many(5, Speed{}));
  const std::vector<Entity> cells = ledger.create_many((4 * page) - 5, Place{});
  std::vector<Entity> walkers = populate(ledger, dice, 3000);
  Ledger copy;
  for (int frame = 0; frame < 10; ++frame) {
    for (int item = 0; item < 100; ++item) ledger.set(cells[dice.below(cells.size())], Speed{});
    replace_some(ledger, dice, walkers, 100);
#ifdef TARN_TEST_SAVES
    copy_by_saving(copy, ledger, Format::binary);
#else
    copy = ledger.clone();
#endif
    ledger.end_frame();
    copy.end_frame();
    ASSERT_TRUE(all_orders(copy) == all_orders(ledger)) << "after frame " << frame;
  }
  ledger.validate();
  // The first page is not whole.
  const Order now = order_of<Place>(ledger);
  for (std::size_t row = page - 5; row < cells.size(); ++row)
    ASSERT_EQ(now[row], cells[row].index());
  std::size_t both = 0;
  ledger.query<const Place, const Speed>().each([&](const Place&, const Speed&) { ++both; });
  EXPECT_EQ(both, std::ranges::count_if(ledger.query<const Speed>().entities(),
                                        [&](Entity entity) { return ledger.has<Place>(entity); }));
}

TEST(AlignmentFailure, ALedgerIsWholeIfMemoryRunsOutInEndFrame) {
  fail_each_step(
      [] {
        Ledger ledger;
        Dice dice(3);
        populate(ledger, dice, 700);
        return ledger;
      },
      [](Ledger& ledger) { ledger.end_frame(); },
      [](Ledger& ledger) {
        ledger.validate();
        ledger.query<const Place, const Speed>().each([](Entity entity, Place place, Speed speed) {
          ASSERT_TRUE(place.x == entity.index() && speed.x == place.x);
        });
      });
}

}  // namespace
}  // namespace tarn::test::align
