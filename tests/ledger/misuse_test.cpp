// Mistakes that are refused, and the verbs that every handle has.
#include <memory>
#include <string>

#include <gtest/gtest.h>

#include <tarn/reflect.hpp>

#include "support/components.hpp"
#include "support/errors.hpp"

namespace tarn::test::misuse {

struct Follows {
  int x = 0;
};

struct Key {
  using tarn_storage = PooledComponent<Key, Dedup::on_write>;
  std::unique_ptr<int> x;

  friend bool operator==(const Key& a, const Key& b) { return *a.x == *b.x; }
  friend std::size_t hash_value(const Key& key) { return static_cast<std::size_t>(*key.x); }
};

TEST(Subscript, IsCheckedInEveryBuild) {
  Ledger ledger;
  const auto positions = ledger.storage<Position>();
  const StorageRef<const Position> view = positions;
  const Entity placed = ledger.create(Position{1});
  const Entity bare = ledger.create();
  const Entity dead = ledger.create(Position{2});
  ledger.destroy(dead);
  EXPECT_ERROR(positions[bare], missing, "1v0", "Position");
  EXPECT_ERROR(view[bare], missing, "1v0", "Position");
  EXPECT_ERROR(positions[dead], dead_entity, "2v0");
  EXPECT_ERROR(positions[std::size_t{1}], out_of_range);
  EXPECT_ERROR(view[std::size_t{1}], out_of_range);
  EXPECT_EQ(&positions.get_unchecked(placed), &positions[placed]);
  EXPECT_EQ(view.get_unchecked(placed).x, 1);
}

template <class R>
void expect_component_verbs_to_refuse(Ledger& ledger, Entity entity) {
  const std::string advice = "relation<" + std::string(detail::type_name<R>) + ">()";
  EXPECT_ERROR(ledger.has<R>(entity), invalid_argument, advice);
  EXPECT_ERROR(ledger.try_get<R>(entity), invalid_argument, advice);
  EXPECT_ERROR(ledger.get<const R>(entity), invalid_argument, advice);
  EXPECT_ERROR(ledger.enabled<R>(entity), invalid_argument, advice);
  EXPECT_ERROR(ledger.remove<R>(entity), invalid_argument, advice);
  EXPECT_ERROR(ledger.set(entity, R{}), invalid_argument, advice);
  EXPECT_ERROR(ledger.on_add<R>([](Entity) {}), invalid_argument, advice);
  EXPECT_ERROR(ledger.storage<const R>(), invalid_argument, advice);
}

TEST(ComponentVerbs, RefuseATypeThatIsOnlyARelation) {
  Ledger ledger;
  const Entity entity = ledger.create();
  expect_component_verbs_to_refuse<ChildOf>(ledger, entity);
  ledger.relation<Follows>().add(entity, entity);
  expect_component_verbs_to_refuse<Follows>(ledger, entity);

  ledger.register_component<Follows>();
  ledger.set(entity, Follows{1});
  EXPECT_EQ(ledger.get<Follows>(entity).x, 1);
}

TEST(Pop, RefusesASharedValueThatCannotBeCopiedBeforeAnyHook) {
  int removals = 0;
  Ledger ledger;
  const Entities both = ledger.create_many(2, Key{std::make_unique<int>(1)});
  ledger.on_remove<Key>([&](Entity) { ++removals; });
  EXPECT_ERROR(ledger.storage<Key>().pop(both[0]), not_copyable, "0v0", "Key");
  EXPECT_EQ(removals, 0);
  ledger.remove<Key>(both[1]);
  EXPECT_EQ(*ledger.storage<Key>().pop(both[0]).x, 1);
  EXPECT_EQ(removals, 2);
}

TEST(ModifyById, EditsAndInternsAnUnsharedValueThatCannotBeCopied) {
  Ledger ledger;
  const auto keys = ledger.storage<Key>();
  const Entity a = ledger.create(Key{std::make_unique<int>(1)});
  const Entity b = ledger.create(Key{std::make_unique<int>(3)});
  const auto increase = [](void* key) { ++*static_cast<Key*>(key)->x; };
  by_id::modify(ledger, a, keys.id(), increase);
  EXPECT_EQ(keys.find_pool(Key{std::make_unique<int>(2)}), keys.pool(a));
  ledger.defer([&] { by_id::modify(ledger, a, keys.id(), increase); });
  EXPECT_EQ(keys.pool(a), keys.pool(b));
  EXPECT_ERROR(by_id::modify(ledger, a, keys.id(), increase), not_copyable, "shares", "Key");
}

TEST(Verbs, AreOnStorageRefAndCommands) {
  int changes = 0;
  Ledger ledger;
  const auto positions = ledger.storage<Position>();
  const auto materials = ledger.storage<Material>();
  const Entity entity = ledger.create(Material{1});
  positions.add(entity);
  positions[entity].x = 2;
  positions.add(entity);
  ledger.on_set<Position>([&](Entity, Position& value) { changes += value.x; });
  positions.mark_changed(entity);
  EXPECT_EQ(changes, 2);

  const PoolId pool = materials.pool(entity);
  Commands commands;
  commands.emplace<std::string>(entity, std::size_t{3}, 'a');
  commands.pin<Material>(pool);
  commands.remove<Material>(entity);
  commands.apply(ledger);
  EXPECT_EQ(ledger.get<std::string>(entity), "aaa");
  EXPECT_TRUE(materials.pinned(pool));
  commands.unpin<Material>(pool);
  commands.pin<Material>(pool);  // it has gone by then
  commands.apply(ledger);
  EXPECT_EQ(materials.pool_count(), 0U);
}

TEST(Verbs, ForLinksAndPoolsAreOnEntityRef) {
  Ledger ledger;
  const EntityRef a = ledger[ledger.create()];
  const EntityRef b = ledger[ledger.create()];
  const Entity base = ledger.create(Position{1});
  a.add_link<Follows>(base).set_link(b, Follows{2}).set_base(base);
  EXPECT_EQ(a.get_link<Follows>(b).x + a.get<Position>().x, 3);
  EXPECT_EQ(a.targets<Follows>().size(), 2U);
  EXPECT_EQ(b.sources<Follows>().front(), a.entity());
  EXPECT_EQ(a.remove_link<Follows>(base).target<Follows>(), b.entity());
  EXPECT_TRUE(a.has_link<Follows>(b));
  EXPECT_FALSE(a.remove_links<Follows>().has_link<Follows>(b));

  a.intern(Material{4});
  b.share<Material>(a.entity()).set_shared(Material{5});
  b.modify_shared<Material>([](Material& value) { ++value.x; });
  EXPECT_EQ(a.get<Material>().x, 6);
  EXPECT_EQ(a.pool<Material>(), b.pool<Material>());
}

TEST(Verbs, ForTreesAndCopiesAreOnEntityRef) {
  Ledger ledger;
  const EntityRef root = ledger[ledger.create(Position{1})];
  const EntityRef child = ledger[ledger.create()].add_link<ChildOf>(root);
  root.disable_tree();
  EXPECT_FALSE(child.enabled());
  root.enable_tree();
  EXPECT_TRUE(child.enabled());

  const EntityRef twin = root.duplicate(Position{2});
  EXPECT_EQ(twin.get<Position>().x, 2);
  EXPECT_EQ(twin.sources<ChildOf>().size(), 1U);
  EXPECT_EQ(root.instantiate().base_of(), root.entity());
}

}  // namespace tarn::test::misuse
