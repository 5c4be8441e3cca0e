// What each kind of term and of value becomes.
#include <gmock/gmock.h>

#include "export/reading.hpp"
#include "io/sample.hpp"
#include "support/errors.hpp"

namespace tarn::test::exported {
namespace {

using saved::Frozen;
using saved::Health;
using saved::Identity;
using saved::Likes;
using saved::Team;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

Table column_of(Ledger& ledger, ComponentId id, std::vector<Entity> entities) {
  return Table(to_arrow(ledger, std::move(entities), {&id, 1}));
}

TEST(ExportedTerms, EachArgumentIsAColumnAndAnAbsentOneIsNull) {
  Ledger ledger = saved::empty_ledger();
  ledger.create(Health{9, 3, true}, Team{"red"}, Frozen{});
  ledger.create(Health{8, 1, false});
  ledger.create(Team{"blue"});
  ledger.disable<Team>(ledger.create(Health{7, 2, false}, Team{"off"}));
  ledger.create(Health{}, Likes{});
  const Table table(to_arrow(ledger
                                 .query<Health, Optional<const Team>, Optional<Frozen>,
                                        Optional<Identity>, Without<Likes>>()
                                 .order_by<Health>(&Health::currentHealth)));
  EXPECT_THAT(table.columns, ElementsAre("Health:+s(maxHealth:f, currentHealth:f, invulnerable:b)",
                                         "Team:+s(name:i[u], leader:i[u])", "Frozen:b",
                                         "Identity:+s(name:u, entityType:i[u])"));
  EXPECT_THAT(table.rows,
              ElementsAre("{1v0 {8 1 false} null false null}", "{3v0 {7 2 false} null false null}",
                          "{0v0 {9 3 true} {red null} true null}"));
}

TEST(ExportedTerms, LinksAndTheValuesOfParentsAreColumnsToo) {
  Ledger ledger = saved::empty_ledger();
  const Entity top = ledger.create(Likes{1});
  ledger.relation<ChildOf>().add(ledger.create(Likes{2}), top);
  const Table table(to_arrow(
      std::as_const(ledger)
          .query<const Likes, Optional<FromParent<Likes>>, Optional<LinkTo<const ChildOf>>>()));
  EXPECT_THAT(table.columns,
              ElementsAre("Likes:+s(amount:i)", "parent_Likes:+s(amount:i)", "tarn::ChildOf:u"));
  EXPECT_THAT(table.rows, ElementsAre("{0v0 {1} null null}", "{1v0 {2} {1} 0v0}"));
}

TEST(ExportedTerms, ATypeThatIsNotDescribedIsLeftOutWithAWarning) {
  Ledger ledger;
  ledger.create(Likes{1});
  ArrowStream stream = to_arrow(ledger.query<Likes>());
  EXPECT_THAT(stream.warnings(), ElementsAre(HasSubstr("Likes is left out")));
  EXPECT_THAT(Table(stream.get()).rows, ElementsAre("{0v0}"));
}

TEST(ExportedValues, InheritedAndDisabledValuesAndAllLinksCount) {
  Ledger ledger = saved::sample_ledger();
  EXPECT_THAT(column_of(ledger, by_id::component(ledger, "Identity"), {Entity(6), Entity(1)}).rows,
              ElementsAre("{6v0 {Orc \"guérisseur\"\n Enemy}}", "{1v0 null}"));
  EXPECT_THAT(column_of(ledger, by_id::component(ledger, "Position"), {Entity(5)}).rows,
              ElementsAre("{5v0 {{0.1 5 -0}}}"));
  const Table likes =
      column_of(ledger, by_id::relation(ledger, "Likes"), {Entity(0, 1), Entity(1)});
  EXPECT_THAT(likes.columns, ElementsAre("Likes:+l(item:+s(target:u, value:+s(amount:i)))"));
  EXPECT_THAT(likes.rows, ElementsAre("{0v1 [{1v0 {2}} {2v0 {3}} {4v0 {5}}]}", "{1v0 null}"));
  EXPECT_ERROR(to_arrow(ledger, {Entity(3)}), dead_entity, "3v0");
}

TEST(ExportedValues, NumbersAreExactAndBadBytesAreEscaped) {
  Ledger ledger = saved::sample_ledger();
  const ComponentId mixed = by_id::component(ledger, "Mixed");
  ArrowStream stream = to_arrow(ledger, {Entity(0, 1), Entity(4)}, {&mixed, 1});
  EXPECT_THAT(stream.warnings(), ElementsAre(HasSubstr("Mixed has bytes that are not UTF-8")));
  const Table table(stream.get());
  EXPECT_THAT(table.columns,
              ElementsAre("Mixed:+s(small:c, low:l, high:L, real:g, text:u, pair:+l(item:S), "
                          "friends:+l(item:u), target:u, maybe:+l(item:i), faction:i[u], "
                          "tree:+s(leaf:s, branches:+l(item:u)))"));
  EXPECT_THAT(
      table.rows,
      ElementsAre("{0v1 {-128 -9223372036854775808 18446744073709551615 -inf not \\xFF UTF-8 "
                  "[1 65535] [7v0 3v0 null 99v1] null [] 7 "
                  R"({1 [{"leaf": 2, "branches": [{"leaf": 3, "branches": []}]} )"
                  R"({"leaf": 4, "branches": []}]}}})",
                  "{4v0 {0 0 0 0  [0 0] [] null null Player {0 []}}}"));
}

TEST(ExportedValues, ContainersVariantsAndStandInsHaveColumns) {
  Ledger ledger = saved::later_sample_ledger();
  const Table table = column_of(ledger, by_id::component(ledger, "Hero"), {Entity(1), Entity(2)});
  EXPECT_THAT(table.columns,
              ElementsAre("Hero:+s(items:+m(entries:+s(key:u, value:i)), "
                          "threat:+m(entries:+s(key:u, value:f)), "
                          "notes:+l(item:+s(key:+s(first:i, second:i), value:u)), "
                          "wards:+l(item:u), allies:+l(item:u), "
                          "state:+s(Idle:b, Chasing:+s(prey:u, speed:f), int32:i), "
                          "last_words:+s(0:b, 1:u, 2:u), quests:+l(item:b), seen:+l(item:b), "
                          "queue:+l(item:u), cooldown:l, resists:i[u], portrait:u, "
                          "home:+s(x:f, y:f))"));
  EXPECT_THAT(table.rows,
              ElementsAre("{1v0 {[{arrow 30} {sword 1}] [{1v0 2} {2v0 0.5}] "
                          "[{{0 -1} cave} {{1 2} well}] [ice fire|acid] [2v0] {null {2v0 3} null} "
                          "{true Run 1v0} [true false true false false] [true false] [2v0 1v0] "
                          "1500 fire|ice|64 hero.png {1 2}}}",
                          "{2v0 null}"));
}

TEST(ExportedValues, APooledStandInIsReadForEachRow) {
  Ledger ledger;
  const ComponentId id = by_id::register_component(
      ledger, {.name = "Art", .type = &type_of<saved::Asset>(), .pooled = true});
  for (const char* path : {"a.png", "b.png", "a.png"}) {
    const saved::Asset asset(path);
    by_id::set(ledger, ledger.create(), id, &asset);
  }
  const Table table = column_of(ledger, id, by_id::all_entities(ledger));
  EXPECT_THAT(table.columns, ElementsAre("Art:i[u]"));
  EXPECT_THAT(table.rows, ElementsAre("{0v0 a.png}", "{1v0 b.png}", "{2v0 a.png}"));
}

TEST(ExportedValues, OpaqueBytesAreBinaryUnlessTheyOwnSomething) {
  Schema schema;
  OneValue plain(schema.structure("Blob", {.size = 2}));
  std::ranges::fill_n(static_cast<char*>(plain.value().address()), 2, '\xFE');
  const Table table(plain.stream());
  EXPECT_THAT(table.columns, ElementsAre("It:z"));
  EXPECT_THAT(table.rows, ElementsAre("{0v0 \xFE\xFE}"));

  const OneValue owner(
      schema.structure("Owner", {.size = 8, .functions = {.destroy = [](void*) {}}}));
  EXPECT_THAT(owner.stream().warnings(), ElementsAre(HasSubstr("no field describes")));
  EXPECT_THAT(Table(owner.stream()).rows, ElementsAre("{0v0 null}"));
}

TEST(ExportedValues, NamesDifferInMoreThanTheirLetterCase) {
  Schema schema;
  const Type* byte = &Schema::scalar(Kind::uint8);
  OneValue one(schema.structure("S", {.fields = {{"x", byte}, {"X", byte}, {"x_2", byte}}}));
  by_id::register_component(one.ledger, {.name = "Entity", .type = byte});
  EXPECT_THAT(Table(to_arrow(one.ledger, {one.entity})).columns,
              ::testing::IsSupersetOf({"It:+s(x:C, X_2:C, x_2_2:C)", "Entity_2:C"}));
}

TEST(ExportedValues, ADeepTypeEndsInJson) {
  Schema schema;
  const Type* type = &Schema::scalar(Kind::uint8);
  for (int level = 0; level < 18; ++level) type = &schema.array(*type, 1);
  const Table table(OneValue(*type).stream());
  EXPECT_THAT(table.columns, ElementsAre(HasSubstr("item:u)")));
  EXPECT_THAT(table.rows,
              ElementsAre("{0v0 " + std::string(18, '[') + '0' + std::string(18, ']') + '}'));
}

TEST(ExportedValues, WhatWouldNeverEndIsRefused) {
  Schema schema;
  const Type* type = &Schema::scalar(Kind::uint8);
  for (int level = 0; level < 7; ++level) {
    Layout layout;
    for (const char* name : {"a", "b", "c", "d", "e", "f", "g", "h"}) {
      layout.fields.push_back({name, &schema.vector(*type)});
    }
    type = &schema.structure("Level" + std::to_string(level), layout);
  }
  EXPECT_ERROR(OneValue(*type).stream(), out_of_range, "It", "65536 fields");

  OneValue chain(type_of<saved::Chain>());
  auto* link = static_cast<saved::Chain*>(chain.value().address());
  for (int count = 0; count < 200; ++count)
    link = (link->next = std::make_unique<saved::Chain>()).get();
  EXPECT_ERROR(chain.stream(), out_of_range, "0v0", "It nests deeper");
}

}  // namespace
}  // namespace tarn::test::exported
