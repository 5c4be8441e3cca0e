// Calls and refusals that no test of a feature's main paths meets.
#include <array>
#include <cstdint>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include <tarn/lifecycle.hpp>
#include <tarn/schedule.hpp>

#include "cast.hpp"
#include "support/errors.hpp"

namespace tarn::test::faults::corners {

using by_id::Term;

class Corners : public ::testing::Test {
 public:
  Corners() { register_cast(ledger); }

  Ledger ledger;
};

TEST_F(Corners, AQueryOfMoreThanFourValuesFindsScatteredRows) {
  const Entities made = ledger.create_many(600);
  std::vector<Term> terms;
  for (const Kind kind : kinds) {
    // Each storage gets its own order: 7, 11, 13, 17 and 19 have no factor of 600.
    for (std::size_t at = 0; at < made.size(); ++at) {
      const Entity entity = made[at * std::array{7U, 11U, 13U, 17U, 19U}[kind] % made.size()];
      const Name value{static_cast<int>(entity.index()) + kind};
      by_id::set(ledger, entity, id_of(kind), &value);
    }
    terms.push_back(kind == mana ? Term::optional_write(id_of(kind)) : Term::read(id_of(kind)));
  }
  const by_id::Query query(ledger, terms);
  std::size_t right = 0;
  query.each([&](Entity entity, std::span<void* const> values) {
    for (const Kind kind : kinds) {
      right += *static_cast<int*>(values[kind]) == static_cast<int>(entity.index()) + kind ? 1 : 0;
    }
  });
  EXPECT_EQ(right, made.size() * kinds.size());
  EXPECT_FALSE(query.empty());
  ledger.clear();
  EXPECT_TRUE(query.empty());
}

TEST_F(Corners, InstancesByIdTakeOverridesAndLinks) {
  const Entity base = ledger.create(Health{1});
  ledger.relation<Likes>().add(base, base);
  const int x = 2;
  const std::array overrides{by_id::Item{id_of(mana), &x}};
  const Entities made = by_id::instantiate_many(ledger, base, 2, overrides);
  ASSERT_EQ(made.size(), 2U);
  for (const Entity entity : made) {
    EXPECT_EQ(read_thing(ledger, entity).cells[mana], Cell{.x = 2});
    EXPECT_TRUE(by_id::has_link(ledger, entity, id_of(likes), entity));
    EXPECT_FALSE(by_id::has_link(ledger, entity, id_of(likes), base));
  }
}

TEST_F(Corners, ACheckpointCountsTheBytesOfLinksAndRunTimeValues) {
  const Entities made = ledger.create_many(1000);
  const std::size_t bare = ledger.checkpoint().memory_usage();
  for (const Entity entity : made) ledger.relation<Likes>().add(entity, made[0]);
  const std::size_t linked = ledger.checkpoint().memory_usage();
  for (const Entity entity : made) by_id::add(ledger, entity, id_of(mana));
  EXPECT_GE(linked, bare + (made.size() * 20));
  EXPECT_GE(ledger.checkpoint().memory_usage(), linked + (made.size() * 4));

  auto at = ledger.relation<Likes>().sources(made[0]).begin();
  EXPECT_EQ(*at++, made[0]);
  EXPECT_EQ(*at, made[1]);
}

TEST_F(Corners, AnAssignedScheduleRunsTheSystemsOfTheOther) {
  std::string log;
  Schedule first;
  first.stage("old").add("old", [&log](Ledger&) { log += "old"; });
  Schedule second;
  second.stage("new").add("new", [&log](Ledger&) { log += "new"; });
  first = std::move(second);
  first.run(ledger, Seconds(1));
  second.run(ledger, Seconds(1));
  EXPECT_EQ(log, "new");
}

TEST_F(Corners, AnAssignedValueTakesTheTypeOfTheOther) {
  const std::int16_t number = -300;
  Value value(type_of<Health>());
  value = Value(Schema::scalar(tarn::Kind::int16), &number);
  std::ostringstream out;
  out << std::as_const(value).ref();
  EXPECT_EQ(out.str(), "-300");
}

TEST_F(Corners, AWaitingTickCountsByWhetherTheEntityWasEnabledAtItsCall) {
  const Entity entity = ledger.create(Health{});
  enable_after<Health>(ledger, entity, Seconds(10));
  const auto left = [&] { return time_left<Health>(ledger, entity); };
  ledger.defer([&] {
    advance_timers(ledger, Seconds(1));
    ledger.disable(entity);
    EXPECT_EQ(left(), Seconds(9));
    advance_timers(ledger, Seconds(2));
    ledger.enable(entity);
    EXPECT_EQ(left(), Seconds(9));
    advance_timers(ledger, Seconds(4));
    EXPECT_EQ(left(), Seconds(5));
  });
  EXPECT_EQ(left(), Seconds(5));
}

TEST_F(Corners, TypesThatMakeNoSenseAreRefused) {
  Schema schema;
  const Type& declared = schema.declare("Later");
  EXPECT_ERROR(schema.array(declared, 2), invalid_argument, "Later", "not defined yet");
  EXPECT_ERROR(Schema().define(declared, {}), invalid_argument, "another schema");
  EXPECT_ERROR(schema.enumeration("Side", tarn::Kind::string, {}), invalid_argument, "Side");
  EXPECT_ERROR(Schema::scalar(tarn::Kind::vector), invalid_argument, "no scalar");
  const ComponentDescriptor both{.name = "Both", .type = &type_of<Health>(), .layout = {.size = 4}};
  EXPECT_ERROR(by_id::register_component(ledger, both), invalid_argument, "Both", "not both");
}

TEST_F(Corners, ASaveThatMakesNoSenseIsRefused) {
  const auto load_with = [this](const std::string& members) {
    load(ledger, bytes_of(R"({"format": "tarn", "version": 1, )" + members + '}'));
  };
  EXPECT_ERROR(load_with(R"("entities": ["0v2147483647"])"), bad_file, "below 2^31 - 1");
  EXPECT_ERROR(load_with(R"("entities": [], "types": {"A": {"fields": {}}, "A": {"fields": {}}})"),
               bad_file, "twice");
}

}  // namespace tarn::test::faults::corners
