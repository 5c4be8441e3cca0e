#include <optional>
#include <set>
#include <stdexcept>

#include "fixture.hpp"

namespace tarn::test::changes {
namespace {

struct Undoing : Pair {
  void hurt(const std::string& name, int points) {
    history.step(name, [&] { server.get<Health>(e[0]).points = points; });
  }
  [[nodiscard]] int points() const { return server.get<Health>(e[0]).points; }

  History history{server};
};

TEST_F(Undoing, GoesBackAndForthByName) {
  hurt("one", 1);
  hurt("two", 2);
  hurt("nothing", 2);
  EXPECT_EQ(history.undo_name(), "two");
  EXPECT_TRUE(history.undo() && history.undo() && !history.undo());
  EXPECT_EQ(points(), 10);
  EXPECT_EQ(history.redo_name(), "one");
  EXPECT_TRUE(history.redo());
  hurt("three", 3);
  EXPECT_FALSE(history.redo());
  EXPECT_TRUE(history.undo());
  EXPECT_EQ(points(), 1);
}

TEST_F(Undoing, ADestroyedTreeComesBackInPlaceAlthoughOthersWereMade) {
  const Entity last_child = server.create();
  for (const Entity child : {e[1], last_child}) server.relation<ChildOf>().add(child, e[0]);
  server.relation<ChildOf>().add(e[2], e[1]);
  server.destroy_later(e[1]);
  history.step("delete", [&] { server.destroy(e[1]); });
  const Entity meanwhile = server.create(Health{3});
  server.shrink_to_fit();
  ASSERT_TRUE(history.undo());
  server.end_frame();
  EXPECT_EQ(children(server, e[0]), (Entities{e[1], last_child}));
  EXPECT_EQ(server.get<Paint>(e[2]).hue, 7);
  EXPECT_EQ(server.get<Health>(meanwhile).points, 3);
  server.validate();
}

TEST_F(Undoing, NoHandleIsIssuedTwice) {
  std::set<Entity> issued(e.begin(), e.end());
  history.step("replace", [&] {
    for (Entity entity = e[1]; issued.size() < 6; issued.insert(entity = server.create()))
      server.destroy(entity);
  });
  ASSERT_TRUE(history.undo());
  history.clear();
  server.shrink_to_fit();
  server.restore(server.checkpoint());
  server.destroy(e[1]);
  EXPECT_EQ(server.create(), Entity(1, 4));
  server.validate();
}

TEST_F(Undoing, SlotsAreFreeAgainOnceNoStepNeedsThem) {
  history.step("delete", [&] { server.destroy(e[1]); });
  EXPECT_EQ(server.clone().create(), Entity(1, 1));
  history = History(server);
  EXPECT_EQ(server.create(), Entity(1, 1));
}

TEST_F(Undoing, TheOldestStepsGoAtTheBound) {
  hurt("one", 1);
  const std::size_t each = history.memory_usage();
  server.create_many(10'000, Health{});
  history = History(server, {.max_bytes = 3 * each});
  for (int step = 2; step < 9; ++step) hurt("any", step);
  EXPECT_EQ(history.memory_usage(), 3 * each);
  while (history.undo()) {
  }
  EXPECT_EQ(points(), 5);
}

TEST_F(Undoing, LeavesOtherChangesAloneAndRefusesAConflict) {
  hurt("one", 1);
  server.set(e[1], Health{4});
  server.set(e[0], Health{2, 1});
  EXPECT_ERROR(history.undo(), conflict, "Health of entity 0v0");
  server.set(e[0], Health{1, 1});
  EXPECT_TRUE(history.undo());
  EXPECT_EQ(server.get<Health>(e[1]).points, 4);
}

TEST_F(Undoing, DestroysNoEntityThatALinkOutOfItsScopeLeadsFrom) {
  history = History(server, {.scope = Scope().only<Health>()});
  const auto group = [&] { server.relation<ChildOf>().add(e[0], server.create()); };
  history.step("group", group);
  ASSERT_TRUE(history.undo());
  history.begin("group again");
  group();
  history.cancel();
  EXPECT_EQ(server.query<>().entities(), e);
  EXPECT_FALSE(server.relation<ChildOf>().target(e[0]));
  server.validate();
}

TEST_F(Undoing, KeepsTheOrderOfChildrenAmongOthersOutOfItsScope) {
  const Entity parent = server.create();
  for (const Entity child : e) server.relation<ChildOf>().add(child, parent);
  history = History(server, {.scope = Scope().entities({parent, e[0], e[1]})});
  history.step("delete", [&] { server.destroy(e[0]); });
  ASSERT_TRUE(history.undo());
  EXPECT_EQ(children(server, parent), e);
}

TEST_F(Undoing, WhatAStepMakesOutOfItsScopeLeavesTheSlotsOfWhatItDestroys) {
  history = History(server, {.scope = Scope().entities(e)});
  std::vector<Entity> made;
  const auto replace_two = [&] {
    server.destroy(e[0]);
    server.destroy(e[1]);
    made = server.create_many(2);
    made.push_back(server.create());
  };
  history.step("replace", replace_two);
  ASSERT_TRUE(history.undo());
  EXPECT_EQ(points(), 10);
  for (const Entity entity : made) EXPECT_TRUE(server.alive(entity));

  history.begin("again");
  replace_two();
  history.cancel();
  EXPECT_TRUE(server.alive(e[0]) && server.alive(e[1]));

  history.step("for good", replace_two);
  history.clear();
  EXPECT_EQ(server.create().index(), e[0].index());
  server.validate();
}

TEST_F(Undoing, AnEntitySharesAgainWithThoseOutOfItsScope) {
  const auto paints = server.storage<Paint>();
  const Entity inside = server.create(Paint{8});
  const Entity outside = server.create();
  paints.share(outside, inside);
  history = History(server, {.scope = Scope().entities({inside})});
  history.step("delete", [&] { server.destroy(inside); });
  ASSERT_TRUE(history.undo());
  EXPECT_EQ(paints.pool(inside), paints.pool(outside));

  ASSERT_TRUE(history.redo());
  paints.set_shared(outside, Paint{9});
  ASSERT_TRUE(history.undo());
  EXPECT_EQ(paints.get(inside).hue, 8);
  EXPECT_EQ(paints.get(outside).hue, 9);
  server.validate();
}

TEST_F(Undoing, AnEntityDoesNotShareWithOneThatJoinedItsPoolInTheStep) {
  const auto paints = server.storage<Paint>();
  const Entity a = server.create(Paint{8});
  const Entity b = server.create(Paint{8});
  for (const Scope& scope : {Scope(), Scope().entities({a, b})}) {
    history = History(server, {.scope = scope});
    history.step("merge", [&] {
      paints.share(b, a);
      server.destroy(a);
    });
    ASSERT_TRUE(history.undo());
    EXPECT_NE(paints.pool(a), paints.pool(b));
  }
}

TEST_F(Undoing, AnotherHistorysStepLeavesItsSlotsGuarded) {
  history = History(server, {.scope = Scope().entities(e)});
  History other(server, {.scope = Scope().entities(e)});
  history.begin("drag");
  other.step("nothing", [] {});
  server.destroy(e[0]);
  EXPECT_NE(server.create().index(), e[0].index());
  history.cancel();
  EXPECT_EQ(points(), 10);
}

TEST_F(Undoing, AnEditOfOneEntityLeavesThoseThatShareItsPoolLater) {
  const Entity own = server.create(Paint{1});
  history.step("paint", [&] { server.set(own, Paint{2}); });
  const Entity twin = server.duplicate(own);
  ASSERT_TRUE(history.undo());
  EXPECT_EQ(server.get<Paint>(own).hue, 1);
  EXPECT_EQ(server.get<Paint>(twin).hue, 2);
  server.validate();
}

TEST_F(Undoing, AnEntityGetsItsPoolBackWhateverBecameOfTheOtherMembers) {
  const auto paints = server.storage<Paint>();
  history.step("delete", [&] { server.destroy(e[2]); });
  server.set(e[0], Paint{9});
  ASSERT_TRUE(history.undo());
  EXPECT_EQ(paints.pool(e[2]), paints.pool(e[1]));
  ASSERT_TRUE(history.redo());
  server.destroy(Entities{e[0], e[1]});
  ASSERT_TRUE(history.undo());
  EXPECT_EQ(paints.get(e[2]).hue, 7);
  EXPECT_EQ(paints.pool_count(), 1U);
  EXPECT_TRUE(history.redo() && paints.empty());
  server.validate();
}

TEST_F(Undoing, AnEntityLeavesItsPoolAgainWhateverBecameOfTheOtherMembers) {
  history.step("delete", [&] { server.destroy(e[0]); });
  for (const Entity other : {e[1], e[2]}) {
    ASSERT_TRUE(history.undo());
    server.destroy(other);
    ASSERT_TRUE(history.redo());
    server.validate();
  }
  EXPECT_EQ(server.storage<Paint>().pool_count(), 0U);
}

TEST_F(Undoing, AStepCanSpanFramesNestAndBeCancelled) {
  history.begin("drag");
  hurt("inner", 1);
  server.end_frame();
  history.begin("slip");
  server.destroy(e[0]);
  history.cancel();
  EXPECT_ERROR(history.undo(), busy, "drag");
  history.commit();
  EXPECT_EQ(points(), 1);
  EXPECT_TRUE(history.undo() && !history.undo());
  EXPECT_ERROR(history.commit(), invalid_argument, "no step");
}

TEST_F(Undoing, RefusesToBeginWhatItCouldNotRecord) {
  server.set(e[0], Script{});
  EXPECT_ERROR(hurt("one", 1), registration, "Script");
  EXPECT_EQ(points(), 10);
}

TEST_F(Undoing, BringsBackTheOptionsOfADroppedTypeAndASlotThatWasShrunkAway) {
  const ComponentId id = server.register_component<Aim>({.inheritance = Inherit::shared});
  server.set(e[0], Aim{});
  history.step("tidy", [&] {
    server.drop<Aim>();
    server.destroy(e[2]);
    server.shrink_to_fit();
  });
  server.create();
  EXPECT_TRUE(history.undo() && server.alive(e[2]));
  EXPECT_EQ(by_id::info(server, id).inheritance, Inherit::shared);
}

TEST_F(Undoing, FollowsItsLedgerAndOutlastsIt) {
  history.step("delete", [&] { server.destroy(e[1]); });
  std::optional<Ledger> moved(std::move(server));
  EXPECT_TRUE(history.undo() && moved->alive(e[1]) && history.redo());
  moved.reset();
  EXPECT_ERROR(history.undo(), invalid_argument, "has ended");
}

#ifdef __cpp_exceptions

TEST_F(Undoing, AStepThatThrowsIsTakenBack) {
  const auto fail = [&] {
    server.destroy(e[0]);
    throw std::runtime_error("no");
  };
  EXPECT_THROW(history.step("fail", fail), std::runtime_error);
  EXPECT_EQ(points(), 10);
  EXPECT_FALSE(history.undo());

  const auto add_script = [&] {
    server.destroy_later(e[2]);
    server.destroy(e[0]);
    server.set(e[1], Script{});
  };
  EXPECT_ERROR(history.step("script", add_script), registration, "Script");
  server.end_frame();
  EXPECT_TRUE(diff(last, server).empty());
}

#endif

}  // namespace
}  // namespace tarn::test::changes
