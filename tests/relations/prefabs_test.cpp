#include <memory>
#include <stdexcept>

#include "relations/fixture.hpp"
#include "support/errors.hpp"
#include "support/failures.hpp"

namespace tarn::test::relations::prefabs {

struct Skin {
  using tarn_storage = PooledComponent<Skin>;
  std::string texture;
};

struct Stats {
  int speed = 0;
};

/// `a` is a prefab with one component of each kind.
class Prefabs : public FourEntities {
 public:
  Prefabs() {
    ledger.register_component<Stats>({.inheritance = Inherit::shared});
    ledger.set(a, Prefab{}, Health{10}, Skin{"orc"}, Stats{3});
  }

  RelationRef<ChildOf> parents = ledger.relation<ChildOf>();
};

TEST_F(Prefabs, AreSkippedByQueriesThatDoNotNameTheTag) {
  EXPECT_EQ(ledger.query<Health>().count(), 0U);
  EXPECT_EQ((ledger.query<Health, With<Prefab>>().entities()), Entities{a});
  EXPECT_EQ(ledger.get<Health>(a).points, 10);
}

TEST_F(Prefabs, TagTheirDescendantsWhicheverComesFirst) {
  parents.add(c, b);
  parents.add(b, a);
  EXPECT_TRUE(ledger.has<Prefab>(c));

  const Entity child = ledger.create();
  parents.add(child, d);
  EXPECT_FALSE(ledger.has<Prefab>(child));
  ledger.set_base(ledger.create(), d);
  EXPECT_TRUE(ledger.has<Prefab>(d));
  EXPECT_TRUE(ledger.has<Prefab>(child));
}

TEST_F(Prefabs, AnInstanceCopiesOnceAndSharesPools) {
  ledger.disable(a);
  const Entity orc = ledger.instantiate(a);
  ledger.set(a, Health{99});
  EXPECT_EQ(ledger.base_of(orc), a);
  EXPECT_EQ(ledger.get<Health>(orc).points, 10);
  EXPECT_EQ(ledger.storage<Skin>().pool(orc), ledger.storage<Skin>().pool(a));
  EXPECT_EQ(ledger.query<Health>().entities(), Entities{orc});
}

TEST_F(Prefabs, StayEditableAfterUse) {
  const Entity before = ledger.instantiate(a);
  ledger.set(a, Likes{4});
  EXPECT_EQ(ledger.get<Likes>(ledger.instantiate(a)).amount, 4);
  EXPECT_FALSE(ledger.has<Likes>(before));
}

TEST_F(Prefabs, SetBaseCopiesOnlyWhatTheEntityLacks) {
  ledger.set(b, Health{1});
  ledger.set_base(b, a);
  EXPECT_EQ(ledger.get<Health>(b).points, 1);
  EXPECT_EQ(ledger.get<Skin>(b).texture, "orc");
  EXPECT_ERROR(ledger.set_base(a, b), cycle, "0v0", "1v0");
  EXPECT_ERROR(ledger.set_base(c, c), cycle);
  EXPECT_FALSE(ledger.has<Prefab>(b) || ledger.has<Prefab>(c));
}

TEST_F(Prefabs, ASharedValueIsReadThroughLive) {
  ledger.set_base(b, a);
  ledger.set_base(c, b);
  ledger.get<Stats>(a).speed = 4;
  EXPECT_TRUE(ledger.has<Stats>(c));
  EXPECT_EQ(&ledger.get<const Stats>(c), &ledger.get<Stats>(a));
  EXPECT_EQ(std::as_const(ledger).get<Stats>(c).speed, 4);
  EXPECT_EQ(ledger.try_get<Stats>(c), nullptr);
  EXPECT_ERROR(ledger.get<Stats>(c), read_only, "2v0", "Stats", "inherits");
  EXPECT_ERROR(ledger.modify<Stats>(c, [](Stats&) {}), read_only);

  ledger.add<Stats>(c);
  EXPECT_EQ(ledger.get<const Stats>(c).speed, 4);
  ledger.set(c, Stats{9});
  EXPECT_EQ(ledger.get<Stats>(c).speed, 9);
  EXPECT_TRUE(ledger.remove<Stats>(c));
  EXPECT_FALSE(ledger.remove<Stats>(c));
  EXPECT_EQ(ledger.get<const Stats>(c).speed, 4);
}

TEST_F(Prefabs, ConstTermsSeeASharedValueAndWritableOnesDoNot) {
  const Entities orcs = ledger.instantiate_many(a, 3);
  ledger.set(orcs[1], Stats{20});
  ledger.set(d, Stats{100});
  const auto readers = ledger.query<const Stats, With<Health>>();
  const auto total = [&] {
    int sum = 0;
    readers.each([&](const Stats& stats) { sum += stats.speed; });
    return sum;
  };
  for (int use = 0; use < 3; ++use) EXPECT_EQ(total(), 26);
  EXPECT_EQ((ledger.query<Stats, With<Health>>().entities()), Entities{orcs[1]});
  EXPECT_EQ((ledger.query<Health, Without<Stats>>().count()), 0U);

  ledger.add<Prefab>(d);
  for (int use = 0; use < 3; ++use) EXPECT_EQ(total(), 26);
  ledger.set_base(orcs[0], d);
  EXPECT_EQ(total(), 123);
}

TEST_F(Prefabs, InstancesOutliveTheirBaseWithWhatTheyCopied) {
  const Entity orc = ledger.instantiate(a);
  ledger.destroy(a);
  EXPECT_EQ(ledger.base_of(orc), Entity{});
  EXPECT_EQ(ledger.get<Skin>(orc).texture, "orc");
  EXPECT_FALSE(ledger.has<Stats>(orc));
  EXPECT_ERROR(ledger.instantiate(a), dead_entity, "0v0");
}

TEST_F(Prefabs, ManyInstancesTakeOverridesAndOnePoolIndexEach) {
  const Entities plain = ledger.instantiate_many(a, 500, Health{5});
  const Entities red = ledger.instantiate_many(a, 500, Skin{"red"}, Stats{8});
  const auto skins = ledger.storage<Skin>();
  EXPECT_EQ(skins.pool_count(), 2U);
  EXPECT_EQ(skins.pool_size(skins.pool(a)), 501U);
  EXPECT_EQ(ledger.get<Health>(plain.back()).points, 5);
  EXPECT_EQ(ledger.get<Health>(red.back()).points, 10);
  EXPECT_EQ(ledger.get<Stats>(red.back()).speed, 8);
  EXPECT_TRUE(ledger.instantiate_many(a, 0, Skin{"none"}).empty());
  EXPECT_EQ(skins.pool_count(), 2U);
}

TEST_F(Prefabs, ChildrenAreCopiedInOrderWithLinksRemapped) {
  const auto likes = ledger.relation<Likes>();
  ledger.set(b, Health{1}, Stats{7});
  ledger.set(c, Health{2});
  parents.add(c, a);
  parents.add(b, a);
  likes.set(a, b, {1});
  likes.set(b, a, {2});
  likes.set(c, d, {3});

  for (const Entity orc : ledger.instantiate_many(a, 2)) {
    const Entities children = listed(parents.sources(orc));
    ASSERT_EQ(children.size(), 2U);
    EXPECT_EQ(ledger.get<Health>(children[0]).points, 2);
    EXPECT_EQ(ledger.get<const Stats>(children[1]).speed, 7);
    EXPECT_EQ(listed(likes.targets(orc)), Entities{children[1]});
    EXPECT_EQ(likes.get(children[1], orc).amount, 2);
    EXPECT_EQ(likes.get(children[0], d).amount, 3);
  }
  EXPECT_EQ(ledger.query<Health>().count(), 6U);
  EXPECT_FALSE(parents.has(ledger.instantiate(b)));
}

TEST_F(Prefabs, AnInstanceIsOneBatchThatSeesItsBaseAndSetsEachValueOnce) {
  ledger.on_add<Health>([&](Entity entity) {
    log.push_back("add " + name(ledger.base_of(entity)) +
                  (ledger.has<Skin>(entity) ? "+skin" : ""));
  });
  ledger.on_set<Health>(
      [&](Entity, Health& health) { log.push_back(std::to_string(health.points)); });
  ledger.on_set<Skin>([&](Entity, const Skin& skin) { log.push_back(skin.texture); });
  ledger.instantiate_many(a, 2, Health{5});
  EXPECT_EQ(log, (Log{"add a+skin", "orc", "5", "add a+skin", "orc", "5"}));
  EXPECT_EQ(ledger.storage<Skin>().pool_count(), 1U);
}

TEST_F(Prefabs, InsideDeferAnInstanceCanBeReadAndGoesIfItsBaseDiesFirst) {
  Entity orc;
  Entity orphan;
  ledger.defer([&] {
    orc = ledger.instantiate(a, std::make_unique<int>(6));
    EXPECT_TRUE(ledger.alive(orc));
    EXPECT_EQ(ledger.get<Health>(orc).points, 10);
    ledger.modify<Health>(orc, [](Health& health) { ++health.points; });
    ledger.destroy(a);
    orphan = ledger.instantiate(a);
  });
  EXPECT_EQ(ledger.get<Health>(orc).points, 11);
  EXPECT_EQ(*ledger.get<std::unique_ptr<int>>(orc), 6);
  EXPECT_FALSE(ledger.alive(orphan));
}

TEST_F(Prefabs, AValueThatCannotBeCopiedIsRefusedBeforeAnythingChanges) {
  ledger.set(b, std::make_unique<int>(1));
  parents.add(b, a);
  EXPECT_ERROR(ledger.instantiate(a), not_copyable, "unique_ptr", "1v0");
  EXPECT_ERROR(ledger.set_base(c, b), not_copyable);
  EXPECT_EQ(ledger.size(), 4U);
  EXPECT_EQ(ledger.base_of(c), Entity{});
  EXPECT_EQ(*ledger.get<std::unique_ptr<int>>(ledger.instantiate(b, std::make_unique<int>(2))), 2);
}

TEST_F(Prefabs, SurviveAResetEvenUnderAnOrdinaryParent) {
  parents.add(b, a);
  parents.add(a, c);
  ledger.instantiate(a);
  ledger.request_reset();
  ledger.end_frame();
  EXPECT_EQ(ledger.size(), 2U);
  EXPECT_EQ(parents.target(b), a);
}

TEST_F(Prefabs, TheBuiltInTagsCannotBeShared) {
  EXPECT_ERROR(ledger.register_component<Disabled>({.inheritance = Inherit::shared}), registration);
}

TEST(PrefabFailures, AnInstantiateThatFailsLeavesNoEntity) {
  for (const bool hooked : {false, true}) {
    const Entity root(0);
    fail_each_step(
        [&] {
          Ledger ledger;
          const Entities parts = ledger.create_many(2, Health{1}, Skin{std::string(40, 'x')});
          ledger.relation<ChildOf>().add(parts[1], root);
          ledger.relation<Likes>().add(root, parts[1]);
          if (hooked) ledger.on_add<Health>([](Entity) {});
          return ledger;
        },
        [&](Ledger& ledger) { ledger.instantiate_many(root, 3, Stats{1}); },
        [&](Ledger& ledger) {
          ledger.validate();
          EXPECT_EQ(ledger.size(), 2U);
          EXPECT_EQ(ledger.storage<Skin>().size(), 2U);
        });
  }
}

}  // namespace tarn::test::relations::prefabs
