#include <vector>

#include "fixture.hpp"

namespace tarn::test::remapping {

struct Squad {
  std::vector<Label> members;
};
BOOST_DESCRIBE_STRUCT(Squad, (), (members))

class Remapping : public ::testing::Test {
 protected:
  Remapping() {
    reflect<Label>(ledger, "Label");
    reflect<Tint>(ledger, "Tint");
    reflect<Squad>(ledger, "Squad");
    ledger.destroy(stale);
    for (Entity* child : {&left, &right}) {
      *child = ledger.create();
      ledger.relation<ChildOf>().add(*child, base);
    }
  }

  std::vector<Entity> children_of(Entity parent) {
    const LinkedEntities children = ledger.relation<ChildOf>().sources(parent);
    return {children.begin(), children.end()};
  }

  Ledger ledger;
  Entity base = ledger.create();
  Entity outside = ledger.create();
  Entity stale = ledger.create();  // `left` takes its slot
  Entity left;
  Entity right;
};

TEST_F(Remapping, ReferencesIntoThePrefabGoIntoTheCopyAndOthersStay) {
  ledger.set(base, Squad{{{"", right}, {"", base}, {"", outside}, {"", stale}, {}}});
  ledger.relation<Label>().set(left, outside, {"", right});
  for (const Entity instance : ledger.instantiate_many(base, 2)) {
    const std::vector<Entity> children = children_of(instance);
    std::vector<Entity> owners;
    for (const Label& label : ledger.get<Squad>(instance).members) owners.push_back(label.owner);
    EXPECT_EQ(owners, (std::vector{children[1], instance, outside, stale, Entity{}}));
    EXPECT_EQ(ledger.relation<Label>().get(children[0], outside).owner, children[1]);
  }
  EXPECT_EQ(ledger.get<Squad>(base).members[0].owner, right);
}

TEST_F(Remapping, APooledValueIsSharedWithinEachCopyOrWithAllIfNothingChanges) {
  const auto tints = ledger.storage<Tint>();
  tints.set(base, {1, outside});
  tints.set(left, {2, base});
  tints.share(right, left);
  for (const Entity instance : ledger.instantiate_many(base, 3)) {
    const std::vector<Entity> children = children_of(instance);
    EXPECT_EQ(tints.pool(instance), tints.pool(base));
    EXPECT_EQ(tints.get(children[0]).source, instance);
    EXPECT_EQ(tints.pool(children[1]), tints.pool(children[0]));
  }
  EXPECT_EQ(tints.pool_count(), 5);
  ledger.validate();
}

TEST_F(Remapping, HooksSeeTheRemappedValueAndOverridesAreLeftAlone) {
  ledger.set(base, Squad{{{"", base}}});
  int heard = 0;
  ledger.on_set<Squad>([&](Entity entity, const Squad& squad) {
    EXPECT_EQ(squad.members[0].owner, entity);
    EXPECT_TRUE(ledger.has<Label>(entity));
    ++heard;
  });
  std::vector<Entity> instances;
  ledger.defer([&] {
    instances = ledger.instantiate_many(base, 3, Label{long_text(1), left}, Tint{4, left});
  });
  EXPECT_EQ(heard, 3);
  for (const Entity instance : instances) {
    EXPECT_EQ(ledger.get<Label>(instance).text, long_text(1));
    EXPECT_EQ(ledger.get<Label>(instance).owner, left);
  }
  EXPECT_EQ(ledger.storage<Tint>().pool_size(ledger.storage<Tint>().pool(instances[0])), 3);
}

}  // namespace tarn::test::remapping
