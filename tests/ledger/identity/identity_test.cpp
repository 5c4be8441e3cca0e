// Which C++ types share a storage.
#include <gtest/gtest.h>

#include <tarn/reflect.hpp>

#include "modules.hpp"
#include "support/errors.hpp"

namespace tarn::test::identity {
namespace {

struct Secret {
  int x;
};

TEST(TypeIdentity, AHostAndAPluginShareAStorageWhicheverMeetsTheTypeFirst) {
  for (const bool host_first : {true, false}) {
    Ledger ledger;
    if (host_first) ledger.create(First{1}, Second{2});
    const Entity guest = create_in_plugin(ledger);
    if (!host_first) ledger.create(First{1}, Second{2});

    EXPECT_EQ(ledger.get<First>(guest).x, 10);
    EXPECT_EQ(ledger.get<Second>(guest).x, 20);
    EXPECT_EQ(sum_in_plugin(ledger), 33);
    ledger.destroy(guest);
    EXPECT_EQ(sum_in_plugin(ledger), 3);
    EXPECT_ERROR(get_in_plugin(ledger, guest), dead_entity);
  }
}

TEST(TypeIdentity, ADefaultArgumentMakesNoSecondTypeWhetherItIsSpelledOrNot) {
  for (const bool host_first : {true, false}) {
    Ledger ledger;
    if (host_first) ledger.create(Grid<int>{}, List<Grid<char>>{});
    const Entity guest = create_templates_in_plugin(ledger);
    reflect<Grid<int>>(ledger, "Grid");
    EXPECT_EQ(ledger.get<Grid<int>>(guest).cell, 1);
    EXPECT_EQ((ledger.get<Grid<int, 3>>(guest).cell), 2);
    EXPECT_EQ(ledger.get<List<Grid<char>>>(guest).first.cell, 3);
    EXPECT_FALSE((ledger.has<Grid<int, 4>>(guest)));
    EXPECT_FALSE(ledger.has<Grid<float>>(guest));
  }
}

TEST(TypeIdentity, NamesakesInAnonymousNamespacesHaveAStorageEach) {
  Ledger ledger;
  const Entity entity = create_in_plugin(ledger);
  const ComponentId neighbours = set_in_neighbour(ledger, entity);
  EXPECT_FALSE(ledger.has<Secret>(entity));
  ledger.set(entity, Secret{50});
  EXPECT_NE(ledger.register_component<Secret>(), neighbours);
  EXPECT_EQ(get_in_plugin(ledger, entity), 30);
}

TEST(TypeIdentity, NamesakesInTwoFunctionsHaveAStorageEach) {
  Ledger ledger;
  const Entity entity = ledger.create();
  const auto one = [&] {
    struct Local {};
    ledger.add<Local>(entity);
    return ledger.has<Local>(entity);
  };
  const auto other = [&] {
    struct Local {};
    return ledger.has<Local>(entity);
  };
  EXPECT_TRUE(one());
  EXPECT_FALSE(other());
}

}  // namespace
}  // namespace tarn::test::identity
