// What loading and merging do to a ledger, and what its hooks hear.
#include "io/expect_sample.hpp"
#include "support/errors.hpp"
#include "support/failures.hpp"

namespace tarn::test::saved::loading {
namespace {

TEST(LoadHooks, RemoveTheOldAndThenAddTheNewAsASetWould) {
  Ledger original = empty_ledger();
  const Entity entity = original.create(Health{7}, Team{"red"});
  original.relation<Likes>().set(entity, entity, {3});

  Ledger ledger = empty_ledger();
  ledger.create(Health{1});
  std::ostringstream log;
  ledger.on_remove<Health>([&](Entity, Health& old) { log << "remove " << old.maxHealth << ", "; });
  ledger.on_add<Health>([&](Entity e, Health& stored) {
    log << "add " << stored.maxHealth << ", ";
    stored.maxHealth = 50;
    ledger.set(e, Frozen{});
  });
  ledger.before_set<Health>([&](Entity, Health& incoming, Health& stored) {
    log << stored.maxHealth << " becomes " << incoming.maxHealth << ", ";
  });
  ledger.on_set<Health>([&](Entity, Health& now) { log << "set " << now.maxHealth << ", "; });
  ledger.on_add<Team>([&](Entity, const Team& stored) { log << "add '" << stored.name << "', "; });
  ledger.on_set<Team>([&](Entity, const Team& now) { log << "set " << now.name << ", "; });
  ledger.relation<Likes>().on_set(
      [&](Entity, Entity, Likes& now) { log << "link " << now.amount << ", "; });

  load(ledger, bytes_of(saved_as(Format::binary, original)));
  EXPECT_EQ(log.str(), "remove 1, link 3, add 100, 50 becomes 7, add '', set 7, set red, ");
  EXPECT_TRUE(ledger.has<Frozen>(entity));
  ledger.clear();
}

TEST(LoadHooks, HearOfEachValueFirstByOnAddWhateverTheyWrite) {
  Ledger ledger = empty_ledger();
  const Entities e = ledger.create_many(2, Health{7});
  const std::string bytes = saved_as(Format::binary, ledger);
  std::ostringstream log;
  ledger.on_add<Health>([&](Entity entity) {
    log << "add " << entity << ", ";
    if (entity == e[0]) ledger.set(e[1], Health{9});
  });
  ledger.on_set<Health>(
      [&](Entity entity, Health& now) { log << entity << '=' << now.maxHealth << ", "; });
  load(ledger, bytes_of(bytes));
  EXPECT_EQ(log.str(), "add 0v0, add 1v0, 0v0=7, 1v0=7, 1v0=9, ");
}

TEST(LoadHooks, ThatThrowDoNotStopTheLoad) {
  Ledger ledger = empty_ledger();
  ledger.on_add<Health>([](Entity) { throw std::domain_error("hook"); });
  EXPECT_THROW(load(ledger, fixture("version1.tarn")), std::domain_error);
  expect_sample(ledger);
}

TEST(LoadHooks, AddOnlyRequiredTypesThatTheFileDoesNotKnow) {
  Ledger ledger = empty_ledger();
  ledger.require<Health, Vector, Position>();
  load(ledger, fixture("version1.json"));
  EXPECT_TRUE(ledger.has<Vector>(Entity(1)));
  EXPECT_FALSE(ledger.has<Position>(Entity(1)));
}

TEST(Loading, KeepsQueriesGoodAndThrowsInALoop) {
  Ledger ledger = empty_ledger();
  ledger.create_many(2, Position{});
  auto query = ledger.query<With<Position>>();
  EXPECT_EQ(query.entities(), (Entities{Entity(0), Entity(1)}));
  load(ledger, fixture("version1.tarn"));
  EXPECT_EQ(query.entities(), (Entities{Entity(0, 1), Entity(2)}));
  ledger.defer([&] { EXPECT_ERROR(load(ledger, fixture("version1.tarn")), busy, "load"); });
}

TEST(Loading, LeavesAValidLedgerWhereverMemoryRunsOut) {
  Ledger original = empty_ledger();
  const Entities e =
      original.create_many(2, Position{}, Team{"a name too long for a small string"});
  original.relation<Likes>().set(e[0], e[1], {1});
  original.disable<Team>(e[0]);
  const std::string bytes = saved_as(Format::binary, original);
  const auto make = [] {
    Ledger ledger = empty_ledger();
    ledger.create(Team{});
    return ledger;
  };
  fail_each_step(
      make, [&](Ledger& ledger) { load(ledger, bytes_of(bytes)); },
      [](Ledger& ledger) { ledger.validate(); });
  fail_each_step(
      make, [&](Ledger& ledger) { merge(ledger, bytes_of(bytes)); },
      [](Ledger& ledger) {
        ledger.validate();
        EXPECT_EQ(ledger.size(), 1U);
      });
}

TEST(Merging, RemapsReferencesInsideTheFileOnceAndNullsTheOthers) {
  for (const Format format : both_formats) {
    Ledger ledger = sample_ledger();
    ledger.resources().set(Likes{1});
    int sets = 0;
    ledger.on_set<Team>([&](Entity) { ++sets; });
    const Entities added = merge(ledger, bytes_of(saved_as(format, sample_ledger()))).entities;
    ledger.validate();
    ASSERT_EQ(added.size(), 7U);  // from the indices 0, 1, 2, 4, 5, 6 and 7
    EXPECT_EQ(ledger.size(), 14U);
    EXPECT_EQ(sets, 4);
    EXPECT_EQ(ledger.get<Mixed>(added[0]).friends, (Entities{added[6], {}, {}, {}}));
    EXPECT_EQ(ledger.get<Mixed>(Entity(0, 1)).friends[0], Entity(7));
    auto teams = ledger.storage<Team>();
    EXPECT_EQ(teams.find_pool({"red", added[4]}), teams.pool(added[2]));
    EXPECT_EQ(teams.pool(added[1]), teams.pool(added[2]));
    EXPECT_EQ(teams.get(added[3]).leader, Entity{});
    EXPECT_EQ(listed(ledger.relation<Likes>().targets(added[0])),
              (Entities{added[1], added[2], added[3]}));
    EXPECT_EQ(listed(ledger.relation<ChildOf>().sources(added[0])), (Entities{added[3], added[2]}));
    EXPECT_EQ(ledger.base_of(added[5]), added[6]);
    EXPECT_FALSE(ledger.enabled<Health>(added[2]));
    EXPECT_EQ(ledger.resources().get<Likes>().amount, 1);
    ledger.end_frame();
    EXPECT_FALSE(ledger.alive(added[4]));
  }
}

TEST(Merging, CostsTheFileAndNotTheLinksThatTheLedgerHas) {
  const std::string bytes = saved_as(Format::binary, sample_ledger());
  const auto bytes_to_merge_beside = [&](std::size_t links) {
    Ledger ledger = sample_ledger();
    for (const Entity child : ledger.create_many(links))
      ledger.relation<ChildOf>().add(child, Entity(0, 1));
    merge(ledger, bytes_of(bytes));  // this one may make arrays grow
    return allocations_in([&] { merge(ledger, bytes_of(bytes)); }).bytes;
  };
  EXPECT_EQ(bytes_to_merge_beside(10'000), bytes_to_merge_beside(100));
}

TEST(Merging, JoinsAnEqualInternedPool) {
  Ledger ledger = empty_ledger();
  auto teams = ledger.storage<Team>();
  teams.intern(ledger.create(), {"red"});
  merge(ledger, bytes_of(saved_as(Format::binary, ledger)));
  ledger.validate();
  EXPECT_EQ(teams.size(), 2U);
  EXPECT_EQ(teams.pool_count(), 1U);
}

}  // namespace
}  // namespace tarn::test::saved::loading
