#include "fixture.hpp"

namespace tarn::test::changes {
namespace {

using Hash = Pair;

TEST_F(Hash, IsTheSameOnEveryPlatform) {
  server.set(e[0], Aim{e[2]});
  server.set_name(e[1], "a name");
  server.relation<ChildOf>().add(e[1], e[0]);
  enable_after<Health>(server, e[2], Seconds(0.5));
  EXPECT_EQ(hash(server), 16'689'251'306'325'903'786U);
  EXPECT_EQ(hash(server.checkpoint()), hash(server));
}

TEST_F(Hash, IgnoresTheOrderOfRowsAndOfTypes) {
  client.storage<Health>().swap_rows(0, 2);
  client.register_component<Aim>();
  EXPECT_EQ(hash(client), hash(server));
  EXPECT_EQ(hash(client, Scope().entities(e)), hash(server));
}

TEST_F(Hash, ChangesJustForTheTypeThatDiffers) {
  const auto differing = [&](auto edit) {
    Ledger other = server.clone();
    edit(other);
    std::string names;
    TypeHashes theirs = hash_by_type(server);
    for (const auto& [name, value] : hash_by_type(other))
      names += theirs[name] != value ? name : "";
    return hash(other) != hash(server) ? names : "none";
  };
  server.set(e[0], Health{11, 1});
  for (const Entity child : {e[1], e[2]}) server.relation<ChildOf>().add(child, e[0]);
  EXPECT_EQ(differing([&](Ledger& l) { std::swap(l.get<Health>(e[0]), l.get<Health>(e[1])); }),
            "Health");
  EXPECT_EQ(differing([&](Ledger& l) { l.disable<Health>(e[0]); }), "Health");
  EXPECT_EQ(differing([&](Ledger& l) { l.set(e[0], Paint{7}); }), "Paint");
  EXPECT_EQ(differing([&](Ledger& l) { l.resources().set(Aim{}); }), "Aim");
  EXPECT_EQ(differing([&](Ledger& l) { l.create(); }), "tarn::Entity");
  EXPECT_EQ(differing([&](Ledger& l) {
              l.relation<ChildOf>().remove(e[1]);
              l.relation<ChildOf>().add(e[1], e[0]);
            }),
            "tarn::ChildOf");
}

TEST_F(Hash, RefusesATypeWhoseBytesAreNotItsValue) {
  server.set(e[0], Padded{});
  EXPECT_ERROR(hash(server), registration, "Padded", "reflect");
  EXPECT_EQ(hash(server, Scope().except<Padded>()), hash(client));
}

}  // namespace
}  // namespace tarn::test::changes
