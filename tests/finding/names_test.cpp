#include <sstream>

#include "fixture.hpp"

namespace tarn::test::finding {
namespace {

class Names : public Finding {
 public:
  Entity named(Entity parent, const std::string& name) {
    return ledger[parent ? child_of(parent) : ledger.create()].set_name(name);
  }

  Entity tank = named({}, "tank");
  Entity turret = named(tank, "turret");
  Entity barrel = named(turret, "barrel");
};

TEST_F(Names, APathLeadsFromTheRootsOrFromAnEntity) {
  EXPECT_EQ(ledger.find_path("tank/turret/barrel"), barrel);
  EXPECT_EQ(ledger.find_path(tank, "turret/barrel"), barrel);
  EXPECT_EQ(ledger.path(barrel), "tank/turret/barrel");
  EXPECT_FALSE(ledger.find_path("turret"));
  EXPECT_FALSE(ledger.find_path("tank/hatch/tank"));
  EXPECT_FALSE(ledger.find_path(Entity{}, "tank"));
  ledger.relation<ChildOf>().add(barrel, tank);
  EXPECT_EQ(ledger.find_path("tank/barrel"), barrel);
}

TEST_F(Names, EveryEntityIsAtItsOwnPath) {
  for (const char* name : {"a/b", "#1v0", "c#", "back\\slash\\", " ", "Ω", ""}) {
    ledger.set_name(turret, name);
    EXPECT_EQ(ledger.name(turret), name);
    EXPECT_EQ(ledger.find_path(ledger.path(barrel)), barrel) << name;
  }
  EXPECT_EQ(ledger.path(barrel), "tank/#1v0/barrel");
  EXPECT_FALSE(ledger.find_path("tank/#1v1"));
  EXPECT_FALSE(ledger.find_path("#1v0"));
}

TEST_F(Names, ABadPathOrTwoSiblingsOfOneNameAreErrors) {
  for (const char* path : {"", "/tank", "tank/", "none//turret", "#"})
    EXPECT_ERROR(ledger.find_path(path), invalid_argument, "empty part");
  EXPECT_ERROR(ledger.find_path("tank\\"), invalid_argument, "backslash");
  named(tank, "turret");
  EXPECT_ERROR(ledger.find_path("tank/turret"), invalid_argument, "more than one", "\"tank\"");
}

TEST_F(Names, OneThatIsToBeDestroyedAtTheEndOfTheFrameGivesWay) {
  ledger.destroy_later(ledger.find_path("tank/turret"));
  const Entity successor = named(tank, "turret");
  EXPECT_EQ(ledger.find_path("tank/turret"), successor);
}

TEST_F(Names, APathSeesWhatWaitsAmongFewSiblingsAndMany) {
  for (const int siblings : {0, 100}) {
    for (int at = 0; at < siblings; ++at) named(tank, std::to_string(at));
    ledger.defer([&] {
      ledger.destroy(turret);
      turret = named(tank, "turret");
      const Entity jeep = named({}, "jeep" + std::to_string(siblings));
      EXPECT_EQ(ledger.find_path("tank/turret"), turret);
      EXPECT_EQ(ledger.find_path(ledger.name(jeep)), jeep);
    });
  }
  EXPECT_EQ(ledger.name(ledger.find_path("tank/57")), "57");
}

TEST_F(Names, OnlyTheChildrenOfAnInstanceTakeTheirNames) {
  const Entity mine = ledger.instantiate(tank);
  EXPECT_EQ(ledger.name(mine), "");
  EXPECT_EQ(ledger.base_of(ledger.find_path(mine, "turret/barrel")), barrel);
  EXPECT_EQ(ledger.find_path("tank"), tank);
  ledger.set_name(mine, "tank");
  EXPECT_EQ(ledger.find_path("tank"), mine);
}

TEST_F(Names, ErrorsAndPrintingShowThem) {
  EXPECT_ERROR(ledger.get<Position>(turret), missing, "1v0 \"turret\" has no");
  EXPECT_ERROR(ledger.relation<ChildOf>().add(tank, barrel), cycle, "\"tank\"", "\"barrel\"");
  std::ostringstream text;
  text << ledger[turret];
  EXPECT_EQ(text.str(), "1v0 \"turret\" {tarn::ChildOf -> 0v0 \"tank\"}");
}

}  // namespace
}  // namespace tarn::test::finding
