#include <memory>
#include <stdexcept>
#include <string>

#include "fixture.hpp"

namespace tarn::test::checkpoint {

struct Handle {
  int* closed;
  void on_destroy() const { ++*closed; }
};
struct SharedHandle : Handle {};
/// Its copy constructor is declared, and does not compile.
struct Liar {
  std::vector<std::unique_ptr<int>> owned;
};
struct Window {
  static constexpr bool tarn_transient = true;
  std::unique_ptr<int> id;
};

}  // namespace tarn::test::checkpoint

template <>
struct tarn::is_copyable<tarn::test::checkpoint::SharedHandle> : std::true_type {};
template <>
struct tarn::is_copyable<tarn::test::checkpoint::Liar> : std::false_type {};

namespace tarn::test::checkpoint {

using namespace rollback;

class Copies : public ::testing::Test {
 public:
  Ledger ledger;
  Entity e = ledger.create(Number{1});
};

TEST_F(Copies, IdsAreRewound) {
  ledger.destroy(ledger.create());
  const Checkpoint before = ledger.checkpoint();
  const Entity next = ledger.create();
  ledger.destroy(e);
  ledger.restore(before);
  EXPECT_TRUE(ledger.alive(e));
  EXPECT_FALSE(ledger.alive(next));
  EXPECT_EQ(ledger.create(), next);
}

TEST_F(Copies, PoolIdsAreRewoundAlsoForATypeThatCannotBeCopied) {
  using Unique = MoveOnly<InPools>;
  const auto next_pool = [&] { return ledger.storage<Unique>().pool(ledger.create(Unique(1))); };
  for (const bool used_before : {false, true}) {
    if (used_before) ledger.clear();
    const Checkpoint before = ledger.checkpoint();
    const PoolId first = next_pool();
    next_pool();
    ledger.restore(before);
    EXPECT_EQ(next_pool(), first);
    ledger.validate();
  }
}

TEST_F(Copies, PendingDestroysAndResetsAreHeld) {
  const Entity other = ledger.create();
  const Checkpoint calm = ledger.checkpoint();
  ledger.destroy_later(e);
  Ledger doomed = ledger.clone();
  ledger.request_reset();
  Ledger reset = ledger.clone();
  ledger.restore(calm);
  for (Ledger* each : {&ledger, &doomed, &reset}) each->end_frame();
  EXPECT_EQ(ledger.size(), 2U);
  EXPECT_TRUE(doomed.alive(other) && !doomed.alive(e));
  EXPECT_TRUE(reset.empty());
}

TEST_F(Copies, ADisabledChildIsInTheCloneAndDiesWithItsParentThere) {
  const Entity child = ledger.create(Number{2});
  ledger.relation<ChildOf>().add(child, e);
  ledger.disable(child);
  Ledger clone = ledger.clone();
  EXPECT_FALSE(clone.enabled(child));
  EXPECT_EQ(clone.get<Number>(child).value, 2);
  clone.destroy(e);
  EXPECT_TRUE(clone.empty());
  EXPECT_EQ(ledger.size(), 2U);
}

TEST_F(Copies, ACloneHasTheOptionsRequirementsAndPrefabs) {
  ledger.register_component<Fixed>({.name = "fixed", .inheritance = Inherit::shared});
  ledger.register_relation<Likes>({.on_delete_target = Cleanup::destroy});
  ledger.require<Paint, Number>();
  const Entity base = ledger.create(Fixed{3});
  const Entity instance = ledger.instantiate(base);
  ledger.relation<Likes>().set(instance, e, {1});

  Ledger clone = ledger.clone();
  clone.get<Fixed>(base).value = 4;
  EXPECT_EQ(clone.get<const Fixed>(instance).value, 4);
  EXPECT_EQ(ledger.get<const Fixed>(instance).value, 3);
  EXPECT_EQ(clone.query<const Fixed>().entities(), std::vector{instance});
  EXPECT_ERROR(clone.get<Fixed>(e), missing, "fixed");
  EXPECT_TRUE(clone.has<Number>(clone.create(Paint{1})));
  clone.destroy(e);
  EXPECT_FALSE(clone.alive(instance));
}

TEST_F(Copies, ADroppedTypeComesBackWithItsOptions) {
  ledger.register_relation<Likes>({.exclusive = true});
  const auto likes = ledger.relation<Likes>();
  likes.set(e, e, {1});
  const Checkpoint before = ledger.checkpoint();
  ledger.drop<Likes>();
  ledger.restore(before);
  EXPECT_TRUE(likes.has(e, e));
  likes.set(e, ledger.create(), {2});
  EXPECT_EQ(likes.size(), 1U);
}

TEST_F(Copies, RestoreRunsOnlyItsOwnListenersAndACloneHasNone) {
  std::string log;
  const Checkpoint before = ledger.checkpoint();
  ledger.destroy(e);
  ledger.create(Number{2});
  const ScopedConnection added = ledger.on_add<Number>([&](Entity) { log += "add "; });
  const ScopedConnection set = ledger.on_set<Number>([&](Entity) { log += "set "; });
  const ScopedConnection removed = ledger.on_remove<Number>([&](Entity) { log += "remove "; });
  ledger.on_restore([&](Ledger& now) { log += std::to_string(now.get<Number>(e).value) + ' '; });
  ledger.restore(before);
  Ledger clone = ledger.clone();
  clone.restore(before);
  clone.create(Number{3});
  ledger.set(e, Number{4});
  EXPECT_EQ(log, "1 set ");
}

#ifdef __cpp_exceptions
TEST_F(Copies, EveryRestoreListenerRunsAlthoughOneThrows) {
  const Checkpoint before = ledger.checkpoint();
  ledger.on_restore([&] { ledger.restore(before); });
  ledger.on_restore([&] { ledger.set(e, Number{7}); });
  EXPECT_ERROR(ledger.restore(before), busy, "on_restore");
  EXPECT_EQ(ledger.get<Number>(e).value, 7);
}
#endif

TEST_F(Copies, ATrackerSeesARestore) {
  const Checkpoint before = ledger.checkpoint();
  const Entity later = ledger.create(Number{2});
  const Tracker tracker = track<Number>(ledger);
  ledger.restore(before);
  EXPECT_TRUE(tracker.changed().contains(e));
  EXPECT_TRUE(tracker.removed().contains(later));
  EXPECT_TRUE(tracker.added().empty());
}

TEST_F(Copies, ResourcesAreRewoundInPlaceButTransientOnesAreLeftAlone) {
  Resources& resources = ledger.resources();
  Number& number = resources.set(Number{1});
  resources.set(Likes{2});
  resources.set(Window{std::make_unique<int>(1)});
  const Checkpoint before = ledger.checkpoint();
  number.value = 5;
  resources.remove<Likes>();
  resources.set(Paint{3});
  *resources.get<Window>().id = 2;
  ledger.restore(before);
  EXPECT_EQ(number.value, 1);
  EXPECT_EQ(resources.get<Likes>().value, 2);
  EXPECT_FALSE(resources.has<Paint>());
  EXPECT_EQ(*resources.get<Window>().id, 2);
  EXPECT_FALSE(ledger.clone().resources().has<Window>());
}

TEST_F(Copies, ACustomStorageIsFilledThroughClearAndSet) {
  int calls = 0;
  ledger.register_storage<Custom>(&calls);
  ledger.create(Custom{1});
  ledger.set(e, Custom{2});
  calls = 0;
  const Checkpoint before = ledger.checkpoint();
  EXPECT_EQ(calls, 0);
  ledger.restore(before);
  EXPECT_EQ(calls, 102);
  EXPECT_EQ(ledger.clone().storage<Custom>().entity_at(1), e);
  EXPECT_EQ(calls, 204) << "the clone's storage is built from the same arguments";
}

TEST_F(Copies, WhatCannotBeCopiedIsNamedWhileThereIsAny) {
  int closed = 0;
  Checkpoint kept = ledger.checkpoint();
  const auto expect_refusal = [&](const char* type) {
    EXPECT_ERROR(ledger.checkpoint(kept), not_copyable, type);
    EXPECT_ERROR(ledger.clone(), not_copyable, type);
    ledger.restore(kept);
    EXPECT_EQ(ledger.clone().size(), 1U);
  };
  ledger.set(e, MoveOnly<>(1));
  expect_refusal("MoveOnly");
  ledger.set(e, Handle{&closed});
  expect_refusal("Handle");
  ledger.set(e, Liar{});
  expect_refusal("Liar");
  ledger.relation<MoveOnly<>>().add(e, e);
  expect_refusal("MoveOnly");
  ledger.resources().set(MoveOnly<>(1));
  expect_refusal("the resource");
  EXPECT_EQ(closed, 0);

  ledger.set(e, SharedHandle{{&closed}});
  EXPECT_TRUE(ledger.clone().has<SharedHandle>(e));
  EXPECT_EQ(closed, 1);
  ledger.clear();
}

TEST_F(Copies, AnEmptyCheckpointAndABusyLedgerAreRefused) {
  Checkpoint first = ledger.checkpoint();
  const Checkpoint second = std::move(first);
  EXPECT_ERROR(ledger.restore(first), invalid_argument, "empty");
  EXPECT_EQ(first.memory_usage(), 0U);
  EXPECT_GT(second.memory_usage(), 0U);
  ledger.defer([&] {
    EXPECT_ERROR(ledger.restore(second), busy, "restore");
    EXPECT_ERROR(ledger.checkpoint(), busy, "checkpoint");
    EXPECT_ERROR(ledger.clone(), busy, "clone");
  });
  EXPECT_TRUE(ledger.alive(e));
}

TEST_F(Copies, OneCheckpointServesLedgersWithOtherTypesAndOutlivesThem) {
  ledger.resources().set(Number{1});
  Checkpoint shared = ledger.checkpoint();
  Entity painted;
  {
    CountingResource memory;
    Ledger other(&memory);
    painted = other.create(Paint{2}, Number{3}, Fixed{4});
    other.resources().set(Paint{5});
    other.checkpoint(shared);
  }
  ledger.restore(shared);
  EXPECT_EQ(ledger.get<Paint>(painted).value + ledger.get<Number>(painted).value, 5);
  EXPECT_FALSE(ledger.resources().has<Number>());
  ledger.destroy(painted);
  EXPECT_TRUE(ledger.storage<Number>().empty() && ledger.storage<Paint>().empty());
  ledger.validate();
}

/// A ledger, and a checkpoint of when it held more values whose copies can throw.
struct Fragile {
  Fragile() {
    for (int number = 0; number < 3; ++number) {
      const Entity made = ledger.create(Throwing<>(number), Throwing<InPools>(number));
      ledger.relation<Likes>().set(made, made, {number});
    }
    ledger.resources().set(Throwing<>(9));
    ledger.checkpoint(full);
    ledger.resources().remove<Throwing<>>();
    ledger.clear();
    ledger.create(Throwing<>(7));
  }

  Ledger ledger;
  Checkpoint full;
  Checkpoint other = ledger.checkpoint();
};

TEST(FailingCopies, LeaveTheLedgerAsItWasAndTheCheckpointEmpty) {
  const Census before = census;
  fail_each_step(
      [] {
        auto state = std::make_unique<Fragile>();
        state->ledger.restore(state->full);
        return state;
      },
      [](auto& state) { state->ledger.checkpoint(state->other); },
      [](auto& state) {
        EXPECT_EQ(state->ledger.size(), 3U);
        EXPECT_TRUE(state->other.empty());
        state->ledger.checkpoint(state->other);
        state->ledger.restore(state->other);
        state->ledger.validate();
      });
  EXPECT_EQ(census, before);
}

TEST(FailingCopies, LeaveARestoredLedgerEmptyAndTellItsListeners) {
  const Census before = census;
  std::size_t indexed = 0;
  fail_each_step(
      [&] {
        auto state = std::make_unique<Fragile>();
        state->ledger.shrink_to_fit();
        indexed = 1;
        state->ledger.on_restore([&](Ledger& now) { indexed = now.size(); });
        return state;
      },
      [](auto& state) { state->ledger.restore(state->full); },
      [&](auto& state) {
        state->ledger.validate();
        EXPECT_LE(state->ledger.size(), 1U) << "it is empty, or as it was";
        EXPECT_EQ(indexed, state->ledger.size());
        state->ledger.restore(state->full);
        EXPECT_EQ(state->ledger.size(), 3U);
        state->ledger.validate();
      });
  EXPECT_EQ(census, before);
}

}  // namespace tarn::test::checkpoint
