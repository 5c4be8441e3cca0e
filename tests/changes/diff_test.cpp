#include <cstring>

#include "fixture.hpp"

namespace tarn::test::changes {
namespace {

using Diff = Pair;

TEST_F(Diff, ListsEveryKindOfChangeFieldByField) {
  server.get<Health>(e[0]).points = 9;
  server.destroy(e[2]);
  const Entity born = server.create(Health{1, 2});
  server.relation<ChildOf>().add(born, e[0]);
  enable_after<Health>(server, e[1], Seconds(2));
  server.resources().set(Aim{e[1]});
  EXPECT_EQ(text_of(next()), R"(~ 0v0 Health: points 10 -> 9
~ 1v0 Health (enabled -> disabled for 2 s)
- 2v0
- 2v0 Health = {points: 10, armour: 1}
- 2v0 Paint = {hue: 7}
+ 2v1
+ 2v1 Health = {points: 1, armour: 2}
+ 2v1 tarn::ChildOf -> 0v0
+ resource Aim = {target: 1v0}
)");
  EXPECT_TRUE(next().empty());
}

TEST_F(Diff, FindsEachWriteAmongManyRowsThatHaveMoved) {
  const Entities many = server.create_many(9000, Health{});
  for (std::size_t at = 0; at < many.size(); at += 3) server.set(many[at], Aim{});
  next();
  server.end_frame();
  server.storage<Health>().swap_rows(5, 8000);
  server.shrink_to_fit();
  EXPECT_TRUE(next().empty());

  Entities written;
  for (std::size_t at = 0; at < many.size(); at += 1 + (at % 97)) {
    server.get<Health>(written.emplace_back(many[at])).armour = 1;
  }
  Entities listed;
  const Patch patch = next();
  for (const Patch::Change& change : patch.changes()) listed.push_back(change.entity);
  EXPECT_EQ(listed, written);
}

TEST_F(Diff, AnEditOfASharedValueIsOneChange) {
  server.storage<Paint>().set_shared(e[1], {8});
  EXPECT_EQ(text_of(next()), "~ the pool of 0v0 Paint: hue 7 -> 8\n");
  server.set(e[0], Paint{8});
  EXPECT_EQ(text_of(next()), "~ 0v0 Paint (in another pool)\n");
}

TEST_F(Diff, PoolsGoByTheirMembersAndNotTheirIds) {
  client.set(e[0], Paint{7});
  client.storage<Paint>().share(e, e[0]);
  ASSERT_NE(client.storage<Paint>().pool(e[0]), server.storage<Paint>().pool(e[0]));
  EXPECT_TRUE(diff(client, server).empty());
}

TEST_F(Diff, PaddingIsNoChangeAndATypeNeedsNoDescription) {
  server.set(e[0], Padded{1, 2});
  next();
  auto& value = server.get<Padded>(e[0]);
  std::memset(reinterpret_cast<char*>(&value) + 1, 0xAB, 3);
  EXPECT_TRUE(next().empty());
  value.large = 3;
  const Patch patch = next();
  ASSERT_EQ(patch.changes().size(), 1U);
  EXPECT_EQ(static_cast<const Padded*>(patch.changes()[0].before)->large, 2U);
}

TEST_F(Diff, ANewOrderOfChildrenListsOnlyTheOneThatMoved) {
  const Entities kids = server.create_many(4);
  for (const Entity kid : kids) server.relation<ChildOf>().add(kid, e[0]);
  next();
  server.relation<ChildOf>().remove(kids[0]);
  server.relation<ChildOf>().add(kids[0], e[0]);
  EXPECT_EQ(text_of(diff(server, last)), "~ 3v0 tarn::ChildOf -> 0v0 (in another order)\n");
}

TEST_F(Diff, AScopeLimitsTypesAndEntities) {
  for (const Entity entity : e) server.set(entity, Health{}, Aim{});
  server.resources().set(Health{});
  const auto count = [&](const Scope& scope) { return diff(last, server, scope).changes().size(); };
  EXPECT_EQ(count({}), 7U);
  EXPECT_EQ(count(Scope().only<Health>()), 4U);
  EXPECT_EQ(count(Scope().except("Health")), 3U);
  EXPECT_EQ(count(Scope().entities({e[1]})), 2U);
  EXPECT_EQ(count(Scope().only("Aim").entities({e[1], e[2]})), 2U);
  EXPECT_ERROR(count(Scope().only("Helth")), registration, "Helth");
}

TEST_F(Diff, ATypeThatCannotBeComparedIsAnErrorUnlessLeftOut) {
  server.set(e[0], Script{});
  EXPECT_ERROR(diff(last, server), registration, "Script", "cannot be compared");
  EXPECT_TRUE(diff(last, server, Scope().except<Script>()).empty());
  EXPECT_ERROR(diff(Checkpoint(), client), invalid_argument, "empty checkpoint");
  EXPECT_ERROR(client.defer([&] { static_cast<void>(diff(last, client)); }), busy, "diff");
}

}  // namespace
}  // namespace tarn::test::changes
