#include <algorithm>
#include <memory>
#include <ranges>
#include <string>
#include <utility>

#include <gtest/gtest.h>

#include "components.hpp"
#include "support/errors.hpp"
#include "support/failures.hpp"

namespace tarn::test::tracker {

using namespace lifecycle;

static_assert(std::ranges::forward_range<EntitySetView> && std::ranges::sized_range<EntitySetView>);

/// Such as "+0v1 ~2v0 -0v0", for added, changed and removed.
std::string report(const Tracker& tracker) {
  std::string text;
  for (const auto& [sign, set] :
       {std::pair(" +", tracker.added()), std::pair(" ~", tracker.changed()),
        std::pair(" -", tracker.removed())}) {
    Entities sorted(set.begin(), set.end());
    std::ranges::sort(sorted);
    EXPECT_EQ(sorted.size(), set.size());
    for (const Entity entity : sorted) text += sign + to_string(entity);
  }
  return text.erase(0, 1);
}

template <class T>
class Tracked : public WithLedger {};
TYPED_TEST_SUITE(Tracked, EachStorage, );

TYPED_TEST(Tracked, ReportsTheNetEffectSinceTheLastClear) {
  using T = TypeParam;
  Ledger& ledger = this->ledger;
  const Entities old = ledger.create_many(4, T{1});
  Tracker tracker = track<T>(ledger);
  EXPECT_EQ(report(tracker), "");

  ledger.set(this->e, T{1});
  ledger.set(this->e, T{2});
  ledger.mark_changed<T>(old[0]);
  ledger.remove<T>(old[1]);
  ledger.add<T>(old[1]);
  ledger.set(old[2], T{2});
  ledger.remove<T>(old[2]);
  ledger.destroy(ledger.create(T{1}));
  EXPECT_EQ(report(tracker), "+0v0 ~1v0 ~2v0 -3v0");
  tracker.clear();
  ledger.defer([&] { ledger.set(this->e, T{3}); });
  EXPECT_EQ(report(tracker), "~0v0");
}

using Tracking = WithLedger;

TEST_F(Tracking, EachReaderHasItsOwnSets) {
  Tracker fast = track<Mass>(ledger);
  const Tracker slow = track(ledger, ledger.storage<Mass>().id());
  ledger.set(e, Mass{1});
  fast.clear();
  ledger.set(e, Mass{2});
  EXPECT_EQ(report(fast), "~0v0");
  EXPECT_EQ(report(slow), "+0v0");
  EXPECT_ERROR(track(ledger, ComponentId{99}), registration, "99");
  ledger.relation<ChildOf>().add(e, ledger.create());
  EXPECT_ERROR(track(ledger, ComponentId{1}), invalid_argument, "ChildOf", "relation");
}

TEST_F(Tracking, ARecycledSlotDoesNotPassForTheEntityThatLeftIt) {
  ledger.set(e, Mass{1});
  const Tracker tracker = track<Mass>(ledger);
  ledger.destroy(e);
  ledger.destroy(ledger.create(Mass{2}));
  const Entity heir = ledger.create(Mass{3});
  EXPECT_EQ(report(tracker), "+0v2 -0v0");
  EXPECT_FALSE(tracker.added().contains(e) || tracker.removed().contains(heir));
  const auto masses = ledger.query<const Mass>();
  EXPECT_EQ(masses.among(tracker.removed()).count(), 0U);
  EXPECT_EQ(masses.among(tracker.added()).among(tracker.removed()).count(), 0U);
  EXPECT_EQ(masses.among(tracker.added()).among(tracker.added()).entities(), Entities{heir});
}

TEST_F(Tracking, AKeptQueryFollowsTheSetAndMayOutliveTheTracker) {
  const Entities all = ledger.create_many(4, Mass{});
  Tracker tracker = track<Mass>(ledger);
  const auto changed = ledger.query<const Mass>().among(tracker.changed());
  EXPECT_EQ(changed.count(), 0U);
  ledger.disable(all[1]);
  for (const Entity entity : {all[2], all[1], all[0]}) ledger.set(entity, Mass{1});
  Entities visited;
  changed.each([&](Entity entity, const Mass&) {
    visited.push_back(entity);
    ledger.set(all[3], Mass{1});
  });
  EXPECT_EQ(visited, (Entities{all[2], all[0]}));
  tracker = {};
  EXPECT_EQ(changed.count(), 3U);
}

TEST_F(Tracking, ALoopOverASetMayChangeIt) {
  const Tracker tracker = track<Mass>(ledger);
  const Entities first = ledger.create_many(20, Mass{});
  Entities visited;
  for (const Entity entity : tracker.added()) {
    visited.push_back(entity);
    ledger.destroy(entity);
    ledger.create_many(2, Mass{});
  }
  EXPECT_EQ(visited, first);
  EXPECT_EQ(tracker.added().size(), 40U);
}

TEST_F(Tracking, FollowsMovesAndClearAndOutlivesTheLedger) {
  ledger.set(e, Mass{1});
  Tracker first = track<Mass>(ledger);
  Tracker tracker = std::move(first);
  {
    Ledger moved = std::move(ledger);
    ledger.create_many(3, Mass{});
    moved.clear();
    moved.create(Mass{2});
    EXPECT_EQ(report(tracker), "+0v1 -0v0");
    tracker.clear();
  }
  EXPECT_EQ(report(tracker), "-0v1");
  first.clear();  // NOLINT(*-use-after-move): it is left usable
  EXPECT_EQ(report(first), "");
}

TEST_F(Tracking, ARestoreRemovesEveryValueAndSetsTheRestoredOnes) {
  const Entities old = ledger.create_many(3, Mass{1});
  const Checkpoint saved = ledger.checkpoint();
  std::string seen;
  Tracker tracker;
  ledger.on_restore([&] { seen = report(tracker); });
  ledger.destroy(old[0]);
  ledger.create(Mass{2});
  tracker = track<Mass>(ledger);
  ledger.set(e, Mass{3});
  ledger.remove<Mass>(old[1]);
  ledger.restore(saved);
  EXPECT_EQ(seen, "+1v0 ~2v0 ~3v0 -1v1");
}

#ifdef __cpp_exceptions
TEST_F(Tracking, ChangesNothingThatListenersSee) {
  const Tracker tracker = track<Mass>(ledger);
  ledger.on_remove<Mass>(note<Mass>("remove"));
  ledger.on_add<Skin>([&](Entity entity) {
    EXPECT_EQ(ledger.get<Mass>(entity).n, 7);
    throw Refusal();
  });
  EXPECT_THROW(ledger.create(Skin{1}, Mass{7}), Refusal);
  EXPECT_EQ(heard(), Lines{});
  EXPECT_EQ(report(tracker), "");
}
#endif

TEST_F(Tracking, LeavesNoCostBehind) {
  const detail::Column& column = detail::column_for<Mass>(detail::LedgerAccess::world(ledger));
  Tracker tracker = track<Mass>(ledger);
  const EntitySetView view = tracker.added();
  EXPECT_TRUE(column.watches_writes());
  tracker = {};
  EXPECT_FALSE(column.watches_writes() || column.watches_removal());
}

TEST_F(Tracking, CostsTheChangesAndNotTheEntities) {
  const Entities all = ledger.create_many(100'000, Mass{});
  const Allocations used = allocations_in([&] {
    const Tracker tracker = track<Mass>(ledger);
    ledger.set(all[50'000], Mass{1});
    EXPECT_EQ(ledger.query<const Mass>().among(tracker.changed()).count(), 1U);
  });
  EXPECT_LT(used.bytes, 20'000U);
}

TEST_F(Tracking, AnAddThatRunsOutOfMemoryIsNotReported) {
  struct State {
    Ledger ledger;
    Entity entity = ledger.create();
    Tracker first = track<Mass>(ledger);
    Tracker second = track<Mass>(ledger);
  };
  fail_each_step([] { return std::make_unique<State>(); },
                 [](const auto& state) { state->ledger.set(state->entity, Mass{1}); },
                 [](const auto& state) {
                   EXPECT_FALSE(state->ledger.template has<Mass>(state->entity));
                   EXPECT_EQ(report(state->first) + report(state->second), "");
                 });
}

#ifdef __cpp_exceptions
TEST_F(Tracking, ARestoreThatFailsIsNoChange) {
  struct Fragile {
    Fragile() = default;
    Fragile(const Fragile& other) : copies(other.copies + 1) {
      if (copies > 1) throw Refusal();
    }
    Fragile(Fragile&&) = default;
    Fragile& operator=(Fragile&&) = default;
    int copies = 0;
  };
  ledger.set(e, Mass{1});
  ledger.resources().set(Fragile{});
  const Checkpoint saved = ledger.checkpoint();
  ledger.resources().remove<Fragile>();
  const Tracker tracker = track<Mass>(ledger);
  EXPECT_THROW(ledger.restore(saved), Refusal);
  EXPECT_EQ(report(tracker), "");
  EXPECT_TRUE(ledger.has<Mass>(e));
}
#endif

}  // namespace tarn::test::tracker
