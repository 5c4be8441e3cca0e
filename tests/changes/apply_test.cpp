#include <map>
#include <stdexcept>

#include "fixture.hpp"
#ifdef __cpp_exceptions
#include "support/choosy.hpp"
#endif

namespace tarn::test::changes {
namespace {

using Apply = Pair;

struct Seat {
  int number = 0;
  using tarn_index = UniqueKey<&Seat::number>;
};

struct Threats {
  std::map<Entity, int> by_entity;
};
BOOST_DESCRIBE_STRUCT(Threats, (), (by_entity))

struct Sparkle {
  static constexpr bool tarn_transient = true;
};

TEST_F(Apply, GivesTheSameHandlesAndPools) {
  auto paints = server.storage<Paint>();
  server.destroy(e[1]);
  const Entity born = server.create(Paint{1});
  paints.pin(paints.pool(born));
  paints.intern(e[0], {2});
  paints.share(e[2], e[0]);
  apply(client, next());
  EXPECT_FALSE(client.alive(e[1]));
  for (const Entity entity : {e[0], e[2], born})
    EXPECT_EQ(client.storage<Paint>().pool(entity), paints.pool(entity));
  EXPECT_TRUE(client.storage<Paint>().pinned(paints.pool(born)));
  EXPECT_EQ(client.storage<Paint>().find_pool({2}), paints.pool(e[0]));
  EXPECT_EQ(client.storage<Paint>().pool_count(), 2U);
}

TEST_F(Apply, HooksAndTrackersHearOfJustWhatChanged) {
  std::string heard;
  const auto note = [&heard](const char* what) {
    return [&heard, what](Entity entity) { heard += what + to_string(entity); };
  };
  client.on_add<Health>(note(" add "));
  client.on_set<Health>(note(" set "));
  const ScopedConnection while_heard_lasts = client.on_remove<Health>(
      [&](Entity, const Health& old) { heard += " lose " + std::to_string(old.points); });
  const Tracker painted = track<Paint>(client);
  server.set(e[0], Health{10, 1});
  server.set(e[1], Health{5});
  server.remove<Health>(e[2]);
  server.create(Health{});
  server.set(e[0], Paint{7});
  server.storage<Paint>().set_shared(e[1], {8});
  apply(client, next());
  EXPECT_EQ(heard, " lose 10 add 3v0 set 3v0 set 1v0");
  EXPECT_EQ(painted.changed().size(), 2U);
  EXPECT_FALSE(painted.changed().contains(e[0]));
}

TEST_F(Apply, APatchForAnotherStateNamesWhatDoesNotFit) {
  server.set(e[0], Aim{});
  server.set(e[1], Health{5});
  server.destroy(e[2]);
  server.create_many(2);
  const Patch patch = next();
  const auto after = [&](auto edit) {
    Ledger other = client.clone();
    edit(other);
    const std::uint64_t before = hash(other);
    const detail::Undo check([&] { EXPECT_EQ(hash(other), before); });
    apply(other, patch);
  };
  EXPECT_ERROR(after([&](Ledger& l) { l.set(e[1], Health{6}); }), conflict, "Health of entity 1v0");
  EXPECT_ERROR(after([&](Ledger& l) { l.remove<Health>(e[1]); }), conflict, "1v0 has no Health");
  EXPECT_ERROR(after([&](Ledger& l) { l.set(e[0], Aim{}); }), conflict, "0v0 already has a Aim");
  EXPECT_ERROR(after([&](Ledger& l) { l.destroy(e[2]); }), conflict, "2v0 is not alive");
  EXPECT_ERROR(after([&](Ledger& l) { l.set(e[2], Aim{}); }), conflict, "Aim of entity 2v0");
  EXPECT_ERROR(after([&](Ledger& l) { l.create(); }), conflict, "3v0 is alive already");
}

TEST_F(Apply, KeysCanChangePlacesButNotCollide) {
  server.set(e[0], Seat{1});
  server.set(e[1], Seat{2});
  server.disable<Seat>(e[1]);
  apply(client, next());
  server.set(e[0], Seat{3});
  server.set(e[1], Seat{1});
  server.set(e[0], Seat{2});
  apply(client, next());
  EXPECT_EQ(client.find<Seat>(2), e[0]);
  EXPECT_FALSE(client.enabled<Seat>(e[1]));

  client.set(e[2], Seat{4});
  server.set(e[0], Seat{4});
  EXPECT_ERROR(apply(client, next()), conflict, "2v0 has the key");
}

TEST_F(Apply, LinksCanTurnRoundButNotCloseACycle) {
  server.relation<ChildOf>().add(e[0], e[1]);
  apply(client, next());
  server.relation<ChildOf>().remove(e[0]);
  server.relation<ChildOf>().add(e[1], e[0]);
  apply(client, next());
  EXPECT_EQ(children(client, e[0]), Entities{e[1]});

  client.relation<ChildOf>().add(e[2], e[1]);
  server.relation<ChildOf>().add(e[0], e[2]);
  EXPECT_ERROR(apply(client, next()), conflict, "cycle");
}

TEST_F(Apply, ThePatchHasTheLastWordOverHooksThatRepeatThemselves) {
  for (Ledger* ledger : {&server, &client}) {
    ledger->resources().set(Health{});
    ledger->on_add<Aim>([ledger, counter = e[0]](Entity) {
      ++ledger->resources().get<Health>().points;
      ledger->modify<Health>(counter, [](Health& health) { ++health.points; });
    });
  }
  next();
  server.set(e[1], Aim{});
  apply(client, next());
  EXPECT_EQ(client.resources().get<Health>().points, 1);
  EXPECT_EQ(client.get<Health>(e[0]).points, 11);
}

TEST_F(Apply, AlsoOverHooksThatAnswerEachCorrection) {
  for (Ledger* ledger : {&server, &client}) {
    ledger->on_set<Health>([ledger](Entity entity, Health& health) {
      ++health.armour;
      ledger->storage<Paint>().modify_shared(entity, [](Paint& paint) { ++paint.hue; });
    });
  }
  server.set(e[1], Health{5});
  apply(client, next());
  EXPECT_TRUE(diff(client, server).empty()) << diff(client, server);
}

TEST_F(Apply, HandlesOfDeadEntitiesStayApartAsKeys) {
  reflect<Threats>(server, "Threats");
  server.set(e[0], Threats{{{e[1], 1}, {e[2], 2}}});
  server.destroy(Entities{e[1], e[2]});
  Ledger viewer;
  HandleMap handles;
  apply(viewer, diff(Ledger(), server), handles);
  EXPECT_EQ(viewer.get<Threats>(handles.local(e[0])).by_entity.size(), 2U);
  EXPECT_EQ(hash(viewer, handles), hash(server));
}

TEST_F(Apply, AHookThatMakesAnEntityCannotTakeASlotOfThePatch) {
  Entity made;
  const ScopedConnection while_made_lasts = client.on_remove<Health>(
      [&](Entity) { made = is_applying(client) ? client.create(Sparkle{}) : made; });
  server.remove<Health>(e[0]);
  const Entity born = server.create();
  apply(client, next());
  EXPECT_TRUE(client.alive(born) && client.has<Sparkle>(made));
  EXPECT_NE(made, born);
}

TEST_F(Apply, AClientWithEntitiesOfItsOwnMapsHandles) {
  Ledger viewer = reflected();
  const Entity own = viewer.create(Health{});
  HandleMap handles;
  server.set(e[0], Aim{e[1]});
  next();
  apply(viewer, diff(Ledger(), server), handles);
  EXPECT_EQ(viewer.get<Aim>(handles.local(e[0])).target, handles.local(e[1]));
  EXPECT_EQ(handles.remote(own), Entity{});

  const Entity spark = viewer.create(Sparkle{});
  viewer.relation<ChildOf>().add(spark, handles.local(e[1]));
  viewer.set(handles.local(e[1]), Padded{});
  server.destroy(e[1]);
  apply(viewer, next(), handles);
  EXPECT_FALSE(viewer.alive(spark));
  EXPECT_EQ(viewer.size(), 3U);
  EXPECT_EQ(hash(viewer, handles), hash(server));

  server.set(e[0], Padded{});
  EXPECT_ERROR(apply(viewer, next(), handles), registration, "Padded", "reflect");
}

TEST_F(Apply, WhatItReturnsNamesPoolsByTheMembersThatTheyHaveHere) {
  server.destroy(e[2]);
  client.destroy(e[0]);
  Ledger viewer;
  HandleMap handles;
  apply(viewer, diff(Ledger(), client), handles);
  apply(viewer, apply(client, next()), handles);
  EXPECT_EQ(viewer.size(), 1U);
  EXPECT_EQ(hash(viewer, handles), hash(client));
}

TEST_F(Apply, AMappedClientFollowsAHandleThatARestoreLetsComeAgain) {
  const Entity coming = server.create();
  server.restore(last);
  server.set(e[0], Aim{coming});
  next();
  Ledger viewer = reflected();
  HandleMap handles;
  apply(viewer, diff(Ledger(), server), handles);
  ASSERT_EQ(server.create(), coming);
  apply(viewer, next(), handles);
  EXPECT_EQ(viewer.get<Aim>(handles.local(e[0])).target, handles.local(coming));
}

#ifdef __cpp_exceptions

TEST_F(Apply, ARefusalByBeforeSetLeavesEverything) {
  client.before_set<Health>([](Entity, const Health& next, const Health&) {
    if (next.points < 0) throw std::runtime_error("no");
  });
  const Tracker tracker = track<Health>(client);
  server.destroy(e[0]);
  server.create_many(2, Aim{});
  server.set(e[2], Health{-1});
  const Checkpoint before = client.checkpoint();
  EXPECT_THROW(apply(client, next()), std::runtime_error);
  EXPECT_TRUE(diff(before, client).empty());
  EXPECT_TRUE(tracker.removed().empty());
}

struct Level {
  using tarn_storage = Choosy<Level>;
  int number = 0;
};

TEST_F(Apply, ACustomStorageTakesAPatchAndItsInverse) {
  server.set(e[0], Level{1});
  server.set(e[1], Level{2});
  apply(client, next());
  const std::uint64_t before = hash(client);
  server.destroy(e[0]);
  server.get<Level>(e[1]).number = 3;
  const Entity born = server.create(Level{4});
  const Patch patch = next();
  apply(client, patch);
  EXPECT_EQ(client.storage<Level>().size(), 2U);
  EXPECT_EQ(client.get<Level>(e[1]).number, 3);
  EXPECT_EQ(client.get<Level>(born).number, 4);
  EXPECT_EQ(hash(client), hash(server));
  apply(client, patch.inverse());
  EXPECT_EQ(client.get<Level>(e[0]).number, 1);
  EXPECT_EQ(hash(client), before);
  client.validate();
}

TEST_F(Apply, ARefusalByACustomStorageLeavesEverything) {
  for (const Entity entity : e) server.set(entity, Level{1});
  apply(client, next());
  server.destroy(e[0]);
  server.set(e[1], Health{5}, Level{2});
  server.get<Level>(server.create(Level{})).number = -1;
  const Checkpoint before = client.checkpoint();
  EXPECT_THROW(apply(client, next()), std::range_error);
  EXPECT_TRUE(diff(before, client).empty()) << diff(before, client);
  client.validate();
}

#endif

}  // namespace
}  // namespace tarn::test::changes
