#include <bitset>
#include <cstddef>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>
#include <variant>

#include <gtest/gtest.h>

#include <tarn/reflect.hpp>

#include "shared.h"
#include "support/errors.hpp"
#include "support/failures.hpp"

namespace tarn::test::mixed {

std::string printed(Ledger& ledger, Entity entity) {
  return (std::ostringstream() << ledger[entity]).str();
}

TEST(MixedProgram, CppReadsWhatCRegisteredAndWroteFirst) {
  Ledger ledger;
  const Entity leader = ledger.create();
  const Entity entity = from_c(c_spawn(to_c(ledger), to_c(leader)));

  EXPECT_EQ(ledger.get<Position>(entity).sum(), 3);
  EXPECT_EQ(ledger.get<Unit>(entity).leader, leader);
  EXPECT_TRUE(ledger.has<Frozen>(entity));
  EXPECT_EQ(ComponentId{c_position_id(to_c(ledger))}, ledger.storage<Position>().id());
  EXPECT_EQ(printed(ledger, entity),
            "1v0 {Position = {x: 1, y: 2}, Unit = {ready: true, mass: 2.5, team: neutral, "
            "slots: [7, 8, 9], home: {x: 3, y: 4}, leader: 0v0}, Frozen}");
}

struct Bag {
  std::map<std::string, int> items{};
  std::variant<int, std::string> label{};
  std::bitset<2> pockets{};
};
BOOST_DESCRIBE_STRUCT(Bag, (), (items, label, pockets))

TEST(MixedProgram, CReachesIntoContainersThatOnlyCppCanDeclare) {
  Ledger ledger;
  reflect<Bag>(ledger, "Bag");
  const Entity entity = ledger.create(Bag{{{"rope", 1}}});
  const auto id = static_cast<tarn_id>(ledger.storage<Bag>().id());
  EXPECT_EQ(c_pack(to_c(ledger), to_c(entity), id, "salt"), 4);
  EXPECT_EQ(
      printed(ledger, entity),
      R"(0v0 {Bag = {items: {"rope": 1, "salt": 3}, label: string "salt", pockets: [false, true]}})");

  const tarn_value bag = tarn_value_of(to_c(ledger), id, &ledger.get<Bag>(entity));
  const tarn_value items = tarn_value_field(bag, "items");
  tarn_scalar label{};
  tarn_value_read(tarn_value_field(tarn_value_field(bag, "label"),
                                   tarn_value_held(tarn_value_field(bag, "label"))),
                  &label);
  EXPECT_STREQ(label.text, "salt");
  EXPECT_NE(tarn_value_find(items, label).address, nullptr);
  EXPECT_TRUE(tarn_value_erase(items, label));
  EXPECT_EQ(tarn_value_size(items), 1U);
#ifdef __cpp_exceptions
  EXPECT_EQ(tarn_value_resize(tarn_value_find(items, label), 1), TARN_ERROR_MISSING);
  EXPECT_EQ(c_pack(to_c(ledger), to_c(ledger.create()), id, "salt"), -1);
  EXPECT_STREQ(tarn_last_message(), "tarn: entity 1v0 has no Bag");
#endif
}

TEST(MixedProgram, CReadsWhatCppRegisteredAndWroteFirst) {
  Ledger ledger;
  const ComponentId id = ledger.register_component<Position>({.inheritance = Inherit::shared});
  const Entity entity = ledger.create(Position{1, 2});
  ledger.get<Position>(entity).move(4, 4);

  EXPECT_EQ(c_read_x(to_c(ledger), to_c(ledger.instantiate(entity))), 5);
  EXPECT_EQ(ComponentId{c_position_id(to_c(ledger))}, id);
  EXPECT_EQ(by_id::type(ledger, id), &type_of<Position>());
}

TEST(MixedProgram, BothLanguagesDescribeTheSameFieldsAtTheSameOffsets) {
  Ledger ledger;
  tarn_type in_c_alone = *c_unit_type();
  in_c_alone.reflect = nullptr;
  const Type& from_c = *by_id::type(ledger, ComponentId{tarn_id_of(to_c(ledger), &in_c_alone)});
  const Type& from_cpp = type_of<Unit>();

  EXPECT_EQ(from_c.size(), sizeof(Unit));
  EXPECT_EQ(from_c.alignment(), alignof(Unit));
  ASSERT_EQ(from_c.fields().size(), 6);
  for (const Field& field : from_cpp.fields()) {
    ASSERT_NE(from_c.find_field(field.name), nullptr);
    EXPECT_EQ(from_c.find_field(field.name)->offset, field.offset);
    EXPECT_EQ(from_c.find_field(field.name)->type->name(), field.type->name());
  }
  // As when a C++ plugin is loaded after a C host has registered the type.
  EXPECT_ERROR(ledger.create(Unit{}), registration, "Unit", "another type has that name");
}

TEST(MixedProgram, PoolsResourcesAndLinksAreTheSameInBoth) {
  Ledger ledger;
  const Entity a = ledger.create();
  const Entity b = ledger.create();
  ASSERT_EQ(c_paint(to_c(ledger), to_c(a), 7), TARN_OK);
  ledger.storage<Paint>().intern(b, {'a', 7});
  EXPECT_EQ(ledger.storage<Paint>().pool_count(), 1);

  ledger.resources().set(Clock{41});
  EXPECT_EQ(c_tick(to_c(ledger)), 42);
  EXPECT_EQ(ledger.resources().get<Clock>().ticks, 42);

  ASSERT_EQ(c_like(to_c(ledger), to_c(a), to_c(b), 3), TARN_OK);
  EXPECT_EQ(ledger.relation<Likes>().get(a, b).amount, 3);
}

TEST(MixedProgram, TheTypedMacrosWorkInCpp) {
  Ledger ledger;
  tarn_ledger* c = to_c(ledger);
  const tarn_entity entity = tarn_create(c);
  EXPECT_EQ(TARN_SET(c, entity, Position, {1, 2}), TARN_OK);
  TARN_GET_MUT(c, entity, Position)->move(1, 1);
  EXPECT_EQ(TARN_GET(c, entity, Position)->sum(), 5);
  EXPECT_FALSE(from_c(TARN_NULL_ENTITY));
}

#ifdef __cpp_exceptions
TEST(MixedProgram, AnExceptionBecomesAStatusAndNeverCrossesAFrameOfC) {
  Ledger ledger;
  const Entity entity = ledger.create(Position{});
  {
    const ScopedConnection hook =
        ledger.on_set<Position>([](Entity) { throw std::logic_error("no moving"); });
    EXPECT_EQ(c_move(to_c(ledger), to_c(entity), 1), TARN_ERROR_EXCEPTION);
    EXPECT_STREQ(tarn_last_message(), "no moving");
    EXPECT_NE(c_move_all(to_c(ledger)), TARN_OK);
    EXPECT_TRUE(std::string(tarn_last_message()).ends_with("no moving"));
  }
  ledger.on_set<Position>([](Entity) { throw 1; });
  EXPECT_EQ(c_move(to_c(ledger), to_c(entity), 1), TARN_ERROR_EXCEPTION);
  ledger.validate();
}

TEST(MixedProgram, AFailedAllocationIsAStatus) {
#ifdef _WIN32
  if (allocations_in([] { const Ledger ledger; }).count == 0)
    GTEST_SKIP() << "a DLL does not call this program's operator new";
#endif
  std::size_t failures = 0;
  for (std::size_t step = 1;; ++step) {
    Ledger ledger;
    const Entity entity = ledger.create();
    tarn_status status = TARN_OK;
    const Outcome outcome =
        fail_step(step, [&] { status = c_paint(to_c(ledger), to_c(entity), 1); });
    ASSERT_NE(outcome, Outcome::threw);
    if (outcome == Outcome::completed) break;
    failures += status == TARN_ERROR_NO_MEMORY ? 1 : 0;
    EXPECT_EQ(ledger.has<Paint>(entity), status == TARN_OK);
    ledger.validate();
  }
  EXPECT_GT(failures, 0);
}
#endif

TEST(MixedProgram, AHookInCCanRefuseAWriteFromCppAndFollowsAMovedLedger) {
  Ledger first;
  tarn_ledger* seen = nullptr;
  ASSERT_EQ(c_refuse_negative_x(to_c(first), &seen), TARN_OK);
  Ledger ledger = std::move(first);
  const Entity entity = ledger.create(Position{1, 0});

  EXPECT_ERROR(ledger.set(entity, Position{-1, 0}), out_of_range, "C callback");
  EXPECT_EQ(ledger.get<Position>(entity).x, 1);
  EXPECT_EQ(seen, to_c(ledger));
}

#ifdef __cpp_exceptions
TEST(MixedProgram, EachStatusOfACallbackComesBackAsItIs) {
  Ledger ledger;
  const auto give = [](tarn_ledger* /*ledger*/, void* status) {
    return *static_cast<tarn_status*>(status);
  };
  for (unsigned number = TARN_OK; number <= TARN_ERROR_CONFLICT; ++number) {
    auto status = static_cast<tarn_status>(number);
    EXPECT_EQ(tarn_defer(to_c(ledger), give, &status), status);
  }
}
#endif

TEST(MixedProgram, TheIdOfATypeThatIsOnlyARelationIsTheRelations) {
  Ledger ledger;
  const Entity fan = ledger.create();
  ASSERT_EQ(c_like(to_c(ledger), to_c(fan), to_c(ledger.create()), 3), TARN_OK);
  EXPECT_EQ(ComponentId{TARN_ID(to_c(ledger), Likes)}, ledger.relation<Likes>().id());
  EXPECT_FALSE(by_id::find_component(ledger, "Likes"));
}

TEST(MixedProgram, TheIdOfARelationThatCppUsedFirstReflectsIt) {
  Ledger ledger;
  const ComponentId id = ledger.relation<Likes>().id();
  EXPECT_EQ(ComponentId{TARN_ID(to_c(ledger), Likes)}, id);
  EXPECT_NE(by_id::type(ledger, id), nullptr);
}

}  // namespace tarn::test::mixed
