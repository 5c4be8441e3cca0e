#include <chrono>
#include <cstddef>
#include <limits>
#include <optional>
#include <vector>

#include <gtest/gtest.h>

#include "components.hpp"
#include "support/errors.hpp"
#include "support/failures.hpp"
#include "support/values.hpp"

namespace tarn::test::timers {

using namespace lifecycle;
using namespace std::chrono_literals;

constexpr Seconds not_a_number(std::numeric_limits<double>::quiet_NaN());

class Timers : public WithLedger {
 public:
  Timers() { ledger.set(e, Mass{1}); }

  int ticks_for(Seconds delay, Seconds dt) {
    enable_after<Mass>(ledger, e, delay);
    int ticks = 0;
    for (; !ledger.enabled<Mass>(e) && ticks < 1'000'000; ++ticks) advance_timers(ledger, dt);
    return ticks;
  }

  /// In seconds, with -1 for no timer.
  template <class T = Mass>
  [[nodiscard]] std::vector<double> left(const Entities& entities) const {
    std::vector<double> seconds;
    for (const Entity entity : entities) {
      seconds.push_back(time_left<T>(ledger, entity).value_or(-1s).count());
    }
    return seconds;
  }
  [[nodiscard]] double left() const { return left({e})[0]; }
};

using Times = std::vector<double>;

TEST_F(Timers, EndInTheTickThatComesWithinAMicrosecond) {
  const Seconds frame(1.0 / 60);
  EXPECT_EQ(ticks_for(0.1s, frame), 6);
  EXPECT_EQ(ticks_for(1s, frame), 60);
  EXPECT_EQ(ticks_for(10min, frame), 36'000);
  EXPECT_EQ(ticks_for(1s, std::chrono::duration<float>(1.0F / 144)), 144);
  EXPECT_EQ(ticks_for(1s + 900ns, 1s), 1);
  EXPECT_EQ(ticks_for(1s + 1100ns, 1s), 2);
  EXPECT_EQ(ticks_for(0s, frame), 0);
  const Seconds forever(std::numeric_limits<double>::infinity());
  EXPECT_EQ(ticks_for(forever, forever), 1);
}

TEST_F(Timers, HideTheComponentFromAKeptQuery) {
  const auto masses = ledger.query<const Mass>();
  enable_after<Mass>(ledger, e, 2s);
  for (int tick = 0; tick < 2; ++tick) {
    EXPECT_EQ(masses.count() + masses.count(), 0U);
    advance_timers(ledger, 1s);
  }
  EXPECT_EQ(masses.count(), 1U);
}

TEST_F(Timers, AreReplacedByASecondCall) {
  enable_after<Mass>(ledger, e, 1s);
  enable_after<Mass>(ledger, e, 3s);
  advance_timers(ledger, 2s);
  EXPECT_EQ(left(), 1);
  enable_after<Mass>(ledger, e, -1s);
  EXPECT_TRUE(ledger.enabled<Mass>(e));
  EXPECT_EQ(left(), -1);
}

TEST_F(Timers, AreCancelledByEnablingDisablingAndRemoval) {
  const Entities all = ledger.create_many(5, Mass{});
  stagger<Mass>(ledger, all, 1s);
  ledger.enable<Mass>(all[0]);
  ledger.disable<Mass>(all[1]);
  ledger.remove<Mass>(all[2]);
  ledger.add<Mass>(all[2]);
  ledger.destroy(all[3]);
  const Entity recycled = ledger.create(Mass{});
  ledger.set(all[4], Mass{2});
  EXPECT_EQ(left(all), (Times{-1, -1, -1, -1, 5}));
  EXPECT_TRUE(ledger.enabled<Mass>(recycled) && ledger.enabled<Mass>(all[2]));
  enable_after<Mass>(ledger, recycled, 1s);
  EXPECT_EQ(left({all[3], recycled}), (Times{-1, 1}));
  advance_timers(ledger, 9s);
  EXPECT_FALSE(ledger.enabled<Mass>(all[1]));
}

TEST_F(Timers, PauseWhileTheEntityIsDisabled) {
  enable_after<Mass>(ledger, e, 2s);
  ledger.disable(e);
  advance_timers(ledger, 5s);
  ledger.enable(e);
  advance_timers(ledger, 1s);
  EXPECT_EQ(left(), 1);
}

TEST_F(Timers, AreQueuedInCallOrder) {
  Entity fresh;
  ledger.defer([&] {
    enable_after<Mass>(ledger, e, 3s);
    advance_timers(ledger, 1s);
    fresh = ledger.create(Mass{});
    stagger<Mass, Skin>(ledger, Entities{fresh}, 3s);
    EXPECT_FALSE(ledger.enabled<Mass>(e));
    EXPECT_EQ(left({e, fresh}), (Times{2, 3}));
  });
  EXPECT_EQ(left({e, fresh}), (Times{2, 3}));
}

TEST_F(Timers, StaggerGivesEachEntityItsTurnForTheTypesThatItHas) {
  const Entities wave = ledger.create_many(5, Mass{});
  ledger.remove<Mass>(wave[1]);
  ledger.add<Skin>(wave[3]);
  stagger<Mass, Skin>(ledger, wave, 500ms);
  EXPECT_EQ(left(wave), (Times{0.5, -1, 1.5, 2, 2.5}));
  EXPECT_EQ(left<Skin>(wave), (Times{-1, -1, -1, 2, -1}));
  stagger<Mass>(ledger, wave, 1s, 2);
  EXPECT_EQ(left(wave), (Times{1, -1, 1, 2, 1}));
  advance_timers(ledger, 1s);
  EXPECT_EQ(left(wave), (Times{-1, -1, -1, 1, -1}));
}

TEST_F(Timers, RefuseBadInputAndChangeNothing) {
  enable_after<Mass>(ledger, e, 7s);
  EXPECT_ERROR(enable_after<Skin>(ledger, e, 1s), missing, "0v0", "Skin");
  EXPECT_ERROR(enable_after<Skin>(ledger, e, 0s), missing, "0v0", "Skin");
  EXPECT_ERROR(enable_after<Mass>(ledger, Entity(0, 1), 1s), dead_entity, "0v1", "Mass");
  EXPECT_ERROR(enable_after<Mass>(ledger, e, not_a_number), invalid_argument, "0v0", "Mass", "NaN");
  EXPECT_ERROR(stagger<Mass>(ledger, Entities{e}, not_a_number), invalid_argument, "NaN");
  EXPECT_ERROR((stagger<Mass>(ledger, Entities{e, Entity{}}, 1s)), dead_entity, "null");
  EXPECT_ERROR(advance_timers(ledger, -1ms), invalid_argument, "-0.001");
  ledger.defer(
      [&] { EXPECT_ERROR(advance_timers(ledger, not_a_number), invalid_argument, "nan"); });
  EXPECT_EQ(left(), 7);
}

TEST_F(Timers, GoWithClonesAndCheckpoints) {
  enable_after<Mass>(ledger, e, 2s);
  const Checkpoint saved = ledger.checkpoint();
  Ledger copy = ledger.clone();
  advance_timers(ledger, 2s);
  advance_timers(copy, 500ms);
  EXPECT_EQ(time_left<Mass>(copy, e).value().count(), 1.5);
  ledger.restore(saved);
  EXPECT_EQ(left(), 2);
  EXPECT_EQ(ledger.query<const Mass>().count(), 0U);
}

TEST_F(Timers, ATickAllocatesNothing) {
  stagger<Mass>(ledger, ledger.create_many(100, Mass{}), 1s);
  EXPECT_EQ(allocations_in([&] { advance_timers(ledger, 50s); }).count, 0U);
  EXPECT_EQ(ledger.query<const Mass>().count(), 51U);
}

TEST_F(Timers, FollowAModelThatCountsWholeTicks) {
  const Entities all = ledger.create_many(30, Mass{});
  std::vector<int> ticks(all.size());  // 0 if enabled, -1 if disabled with no timer
  const Seconds frame(1.0 / 60);
  Dice dice(1);
  for (int step = 0; step < 2000; ++step) {
    const std::size_t at = dice.below(all.size());
    const int choice = dice.number(8);
    if (choice < 3) {
      ticks[at] = dice.number(20);
      enable_after<Mass>(ledger, all[at], Seconds(ticks[at] / 60.0));
    } else if (choice == 3) {
      ticks[at] = -1;
      ledger.disable<Mass>(all[at]);
    } else if (choice == 4) {
      ledger.enabled(all[at]) ? ledger.disable(all[at]) : ledger.enable(all[at]);
    } else {
      advance_timers(ledger, frame);
    }
    for (std::size_t n = 0; n < all.size(); ++n) {
      if (choice > 4 && ticks[n] > 0 && ledger.enabled(all[n])) --ticks[n];
      ASSERT_EQ(ledger.enabled<Mass>(all[n]), ticks[n] == 0) << "step " << step;
    }
  }
}

}  // namespace tarn::test::timers
