// Saves of keys, names, remainders and chosen entities.
#include <vector>

#include <gtest/gtest.h>

#include <tarn/io.hpp>
#include <tarn/keys.hpp>
#include <tarn/schedule.hpp>

#include "support/errors.hpp"

namespace tarn::test::parts {

struct Seat {
  int number = 0;
  Entity neighbour{};
  using tarn_index = UniqueKey<&Seat::number>;
};
BOOST_DESCRIBE_STRUCT(Seat, (), (number, neighbour))

struct Weather {
  int rain = 0;
};
BOOST_DESCRIBE_STRUCT(Weather, (), (rain))

namespace {

class Parts : public ::testing::TestWithParam<Format> {
 public:
  Parts() {
    for (Ledger* one : {&ledger, &other}) {
      reflect<Seat>(*one, "Seat");
      reflect<Weather>(*one, "Weather");
    }
    ledger.set(bus, Seat{1, stop});
    ledger[driver].set(Seat{2, bus}).add_link<ChildOf>(bus).set_name("driver");
    ledger.set_name(bus, "bus");
  }

  Ledger ledger;
  Ledger other;
  Entity stop = ledger.create();
  Entity bus = ledger.create();
  Entity driver = ledger.create();
  std::vector<std::byte> file;
};

TEST_P(Parts, KeysNamesTreesAndRemaindersComeBack) {
  Schedule schedule;
  schedule.stage("physics").fixed_step(Seconds(1));
  schedule.run(ledger, Seconds(0.1));
  ledger.disable_tree(bus);
  save(ledger, file, {.format = GetParam()});
  other.create(Seat{9});
  load(other, file, {.strict = true});
  EXPECT_EQ(other.find<Seat>(2), driver);
  EXPECT_FALSE(other.find<Seat>(9));
  EXPECT_EQ(other.find_path("bus/driver"), driver);
  EXPECT_EQ(Remainders(other).of("physics"), 0.1);
  other.enable_tree(bus);
  EXPECT_TRUE(other.enabled(driver));
}

TEST_P(Parts, AMergeThatWouldRepeatAUniqueKeyChangesNothing) {
  save(ledger, file, {.format = GetParam()});
  const Entity first = other.create(Seat{2});
  EXPECT_ERROR(merge(other, file), invalid_argument, "Seat", "unique");
  EXPECT_EQ(other.size(), 1U);
  EXPECT_EQ(other.find<Seat>(2), first);
  EXPECT_FALSE(other.find<Seat>(1));
  other.validate();
}

TEST_P(Parts, ChosenEntitiesAreSavedWithTheirDescendantsAlone) {
  struct Undescribed {
    int x;
  };
  ledger.set(stop, Undescribed{});
  ledger.resources().set(Weather{1});
  save(ledger, file, {.format = GetParam(), .only = std::vector{bus}});
  other.create();
  EXPECT_EQ(merge(other, file, {.strict = true}).entities.size(), 2U);
  const Entity new_bus = other.find<Seat>(1);
  EXPECT_FALSE(other.get<Seat>(new_bus).neighbour);
  EXPECT_EQ(other.get<Seat>(other.find_path("bus/driver")).neighbour, new_bus);
  EXPECT_FALSE(other.resources().has<Weather>());
  load(ledger, file);
  EXPECT_EQ(ledger.resources().get<Weather>().rain, 1);
}

INSTANTIATE_TEST_SUITE_P(Formats, Parts, ::testing::Values(Format::binary, Format::json));

TEST(PartsOfText, APrefabFileGivesNames) {
  Ledger ledger;
  const auto text = bytes_of(R"({"name": "tank", "children": [{"name": "turret"}]})");
  const Entity tank = load_prefab(ledger, text).entity;
  EXPECT_EQ(ledger.find_path("tank"), tank);
  EXPECT_EQ(ledger.name(ledger.find_path(ledger.instantiate(tank), "turret")), "turret");
}

TEST(PartsOfText, ARemainderMustBeAShareOfAStep) {
  Ledger ledger;
  const auto text = bytes_of(R"({"format": "tarn", "version": 2, "remainders": {"physics": 1}})");
  EXPECT_ERROR(load(ledger, text), bad_file, "physics", "below 1");
}

}  // namespace
}  // namespace tarn::test::parts
