// Requirements, resources, enabling, resets and printing.
#include <memory>
#include <sstream>
#include <string>

#include <gtest/gtest.h>

#include "components.hpp"
#include "support/errors.hpp"

namespace tarn::test::ledger_rules {

using namespace lifecycle;

using Requirements = WithLedger;

TEST_F(Requirements, AreAddedFirstTransitivelyAndOnlyFromNowOn) {
  ledger.set(e, Skin{1});
  ledger.require<Skin, Tile>();
  ledger.require<Tile, Mass>();
  ledger.set(e, Skin{2});
  EXPECT_FALSE(ledger.has<Tile>(e));

  ledger.on_add<Mass>(note<Mass>("add"));
  ledger.on_add<Tile>(note<Tile>("add"));
  ledger.on_add<Skin>(note<Skin>("add"));
  const Lines in_order{"add Mass 0", "add Tile 0", "add Skin 0"};
  const Entity given = ledger.create(Skin{1}, Mass{5});
  EXPECT_EQ(heard(), in_order);
  EXPECT_EQ(ledger.get<Mass>(given).n, 5);
  ledger.defer([&] { ledger.storage<Skin>().share(ledger.create(), e); });
  EXPECT_EQ(heard(), in_order);

  ledger.remove<Tile>(given);
  ledger.add<Tile>(given);
  EXPECT_EQ(heard(), Lines{"add Tile 0"});
  EXPECT_EQ(ledger.get<Mass>(given).n, 5);
}

TEST_F(Requirements, RefuseACycle) {
  ledger.require<Skin, Tile>();
  ledger.require<Tile, Mass>();
  EXPECT_ERROR((ledger.require<Mass, Skin>()), cycle, "Mass", "Skin");
  EXPECT_ERROR((ledger.require<Mass, Mass>()), cycle, "Mass");
  EXPECT_FALSE(ledger.has<Skin>(ledger.create(Mass{})));
}

using LedgerResources = WithLedger;

TEST_F(LedgerResources, AreOneValuePerTypeApartFromComponents) {
  Resources& resources = ledger.resources();
  EXPECT_ERROR(resources.get<Mass>(), missing, "resource", "Mass");
  const Mass& mass = resources.set(Mass{1});
  ledger.set(e, Mass{9});
  ledger.defer([&] { EXPECT_EQ(resources.set(Mass{2}).n, 2); });
  ledger.clear();
  EXPECT_EQ(resources.try_get<Mass>(), &mass);
  EXPECT_EQ(mass.n, 2);
  EXPECT_FALSE(Ledger().resources().has<Mass>());
  EXPECT_TRUE(resources.remove<Mass>());
  EXPECT_FALSE(resources.remove<Mass>());
  EXPECT_EQ(resources.try_get<Mass>(), nullptr);
}

TEST_F(LedgerResources, OutliveEveryComponent) {
  using Token = std::shared_ptr<void>;
  const auto token = [](const char* name) {
    return Token(nullptr, [name](void*) { trace.emplace_back(name); });
  };
  {
    Ledger ending;
    ending.create(token("component"));
    ending.resources().set(token("resource"));
  }
  EXPECT_EQ(heard(), (Lines{"component", "resource"}));
}

using Enabling = WithLedger;

TEST_F(Enabling, QueriesSkipADisabledEntityUnlessATermNamesTheTag) {
  ledger.set(e, Mass{1});
  const Entity other = ledger.create(Mass{2});
  const auto masses = ledger.query<const Mass>();
  ledger.defer([&] {
    ledger.disable(e);
    EXPECT_FALSE(ledger.enabled(e));
    EXPECT_EQ(masses.count(), 2U);
  });
  EXPECT_FALSE(ledger.enabled(e));
  EXPECT_EQ(ledger.get<Mass>(e).n, 1);
  EXPECT_EQ(masses.entities(), Entities{other});
  EXPECT_EQ(ledger.query<With<Inactive>>().entities(), Entities{e});
  EXPECT_EQ(ledger.query<Active>().entities(), Entities{other});
  ledger.enable(e);
  EXPECT_EQ(masses.count(), 2U);
}

TEST_F(Enabling, ADisabledComponentIsHiddenFromQueriesAloneUntilItGoes) {
  ledger.set(e, Body{1}, Skin{2});
  ledger.disable<Skin>(e);
  ledger.set(e, Skin{3});
  EXPECT_TRUE(ledger.has<Skin>(e) && ledger.enabled<Body>(e) && !ledger.enabled<Skin>(e));
  EXPECT_EQ(ledger.query<const Skin>().count(), 0U);
  EXPECT_EQ(ledger.query<Without<Skin>>().count(), 1U);
  EXPECT_ERROR(ledger.disable<Mass>(e), missing, "Mass");

  ledger.remove<Skin>(e);
  ledger.add<Skin>(e);
  EXPECT_TRUE(ledger.enabled<Skin>(e));
  ledger.disable<Skin>(e);
  ledger.destroy(e);
  EXPECT_TRUE(ledger.enabled<Skin>(ledger.create(Skin{})));
  EXPECT_ERROR(ledger.enable(e), dead_entity, "0v0");
}

using Reset = WithLedger;

TEST_F(Reset, DestroysAllButPrefabsOnceAndThenRunsTheListeners) {
  const Entity prefab = ledger.create();
  ledger.add<Prefab>(prefab);
  ledger.set(e, Mass{1});
  ledger.disable(e);
  ledger.resources().set(Mass{5});
  ledger.on_remove<Mass>(note<Mass>("remove"));
  ledger.on_reset([] { trace.emplace_back("first"); });
  Entity fresh;
  ledger.on_reset([&](Ledger& now) {
    fresh = now.create(Mass{2});
    trace.push_back(std::to_string(now.get<Mass>(fresh).n));
  });
  ledger.request_reset();
  ledger.defer([&] { ledger.request_reset(); });
  EXPECT_TRUE(ledger.alive(e));
  ledger.end_frame();
  ledger.end_frame();
  EXPECT_EQ(heard(), (Lines{"remove Mass 1", "first", "2"}));
  EXPECT_TRUE(ledger.alive(prefab) && ledger.alive(fresh) && !ledger.alive(e));
  EXPECT_EQ(ledger.resources().get<Mass>().n, 5);
}

TEST_F(Reset, TakesWhatRemoveHooksSpawn) {
  ledger.set(e, Mass{1});
  const Entity debris = ledger.create(Prefab{}, Skin{1});
  ledger.relation<ChildOf>().add(ledger.create(Skin{2}), debris);
  ledger.on_remove<Mass>([&](Entity) {
    ledger.create(Mass{2});
    ledger.create_many(2, Mass{3});
    ledger.instantiate(debris);
  });
  ledger.request_reset();
  ledger.end_frame();
  EXPECT_EQ(ledger.size(), 2U) << "the prefab and its child";
  EXPECT_TRUE(ledger.storage<Mass>().empty());
}

#ifdef __cpp_exceptions
TEST_F(Reset, ThatIsRequestedDuringEndFrameWaitsForTheNext) {
  int resets = 0;
  ledger.on_reset([] { throw Refusal(); });
  ledger.on_reset([&] {
    if (++resets == 1) ledger.request_reset();
    EXPECT_ERROR(ledger.end_frame(), busy, "on_reset");
  });
  ledger.request_reset();
  EXPECT_THROW(ledger.end_frame(), Refusal);
  EXPECT_EQ(resets, 1);
  EXPECT_THROW(ledger.end_frame(), Refusal);
  ledger.end_frame();
  EXPECT_EQ(resets, 2);
}
#endif

using Printing = WithLedger;

TEST_F(Printing, ShowsTypesTimersCountsAndPools) {
  ledger = Ledger();
  ledger.register_component<Mass>({.name = "Mass"});
  ledger.register_component<Skin>({.name = "Skin"});
  e = ledger.create(Mass{});
  ledger.create_many(12, Skin{});
  enable_after<Mass>(ledger, e, Seconds(0.5));
  std::ostringstream out;
  out << std::hex << ledger[e] << '\n' << ledger;
  EXPECT_TRUE(out.str().starts_with("0v0 {Mass (disabled for 0.5 s)}\nLedger: 13 entities, "))
      << out.str();
  EXPECT_NE(out.str().find("Skin          12           1 "), std::string::npos) << out.str();
}

}  // namespace tarn::test::ledger_rules
