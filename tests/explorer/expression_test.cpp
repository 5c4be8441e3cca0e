// The query language, on a ledger of run-time types.
#include <bitset>
#include <random>
#include <string>
#include <utility>

#include <boost/describe/class.hpp>
#include <gtest/gtest.h>

#include <tarn/inspect/expression.hpp>
#include <tarn/io.hpp>

#include "support/errors.hpp"

namespace tarn::test::expressions {

constexpr std::string_view world = R"({
  "format": "tarn", "version": 1,
  "types": {
    "Tag": {"fields": {}},
    "Team": {"integer": "uint8", "names": {"red": 0, "blue": 1}},
    "Node": {"fields": {"text": "string", "nodes": {"vector": "Node"}}},
    "Unit": {"fields": {"level": "uint8", "big": "uint64", "speed": "float32", "team": "Team",
                        "armed": "boolean", "foe": "entity", "luck": {"optional": "int32"},
                        "at": {"array": "int32", "length": 2}}}
  },
  "entities": ["0v0", "1v0", "2v3", "3v0"],
  "components": {
    "game::Unit": {"type": "Unit", "disabled": ["1v0"], "rows": {
      "0v0": {"level": 3, "big": "18446744073709551615", "speed": 0.1, "team": "blue",
              "armed": true, "foe": "2v3", "luck": 7, "at": [1, -2]},
      "1v0": {"level": 9, "big": "18446744073709551614", "speed": "NaN:ffc00000",
              "at": [-2, 5]}}},
    "Node": {"type": "Node", "rows": {"2v3": {"text": "Root \"é\"", "nodes": [{"text": "Leaf"}]}}},
    "Name": {"type": "string", "rows": {"3v0": "Orc"}},
    "a::Twin": {"type": "Tag"}, "b::Twin": {"type": "Tag"},
    "Box<int, 2>": {"type": "Tag", "rows": {"3v0": {}}},
    "tarn::Disabled": {"type": "Tag", "rows": {"3v0": {}}}
  },
  "relations": {"Likes": {"type": "Tag", "links": [{"from": "0v0", "to": "2v3"},
                                                   {"from": "1v0", "to": "3v0"}]}}
})";

Ledger make_world() {
  Ledger ledger;
  load(ledger, bytes_of(world), {.open_unknown_types = true});
  return ledger;
}

std::vector<Entity> matches_of(const Ledger& ledger, std::string_view query) {
  std::vector<Entity> entities = by_id::all_entities(ledger);
  detail::inspect::keep_matches(ledger, query, entities);
  return entities;
}

using Case = std::pair<std::string_view, std::string_view>;

TEST(Expressions, MatchTheRightEntities) {
  const Ledger ledger = make_world();
  for (const auto& [query, indices] : std::initializer_list<Case>{
           {" ", "0123"},
           {"game::Unit", "01"},
           {"unit&&!Likes==3v0", "0"},
           {"Disabled", "3"},
           {"Prefab || ChildOf || a::Twin", ""},
           {"`Box<int, 2>`", "3"},
           {"2v3 || 0v1", "2"},
           {"Likes", "01"},
           {"Unit.level > 3", "1"},
           {"Unit.level >= 3 && Unit.level <= 3", "0"},
           {"Unit.level != 3", "1"},
           {"Unit.big == 18446744073709551615", "0"},
           {"Unit.speed == 0.1", "0"},
           {"Unit.speed == NaN", "1"},
           {"Unit.speed < Infinity", "0"},
           {"Unit.team == blue", "0"},
           {"Unit.team < 'blue'", "1"},
           {"Unit.armed == true", "0"},
           {"Unit.foe == 2v3", "0"},
           {"Unit.foe == null", "1"},
           {"Unit.luck < 10", "0"},
           {"Unit.at == -2", "01"},
           {"Unit.at.1 == -2", "0"},
           {"Unit.at.2 == -2", ""},
           {"Name == Orc", "3"},
           {"Name == orc", ""},
           {"Name ~ oR", "3"},
           {"Node.nodes.text == Leaf", "2"},
           {R"(Node.text == "Root \"é\"")", "2"},
           {R"("leaf" || 'BLUE')", "02"},
       }) {
    std::string found;
    for (const Entity entity : matches_of(ledger, query)) found += std::to_string(entity.index());
    EXPECT_EQ(found, indices) << query;
  }
}

struct Hates {
  int much = 0;
};
BOOST_DESCRIBE_STRUCT(Hates, (), (much))

TEST(Expressions, OnARelationThatHasNoLinkYetMatchNothing) {
  Ledger ledger = make_world();
  reflect<Hates>(ledger, "Hates");
  EXPECT_TRUE(matches_of(ledger, "Hates == 2v3").empty());
}

TEST(Expressions, ThatCannotBeRightNameTheColumnAndTheCause) {
  const Ledger ledger = make_world();
  const std::string deep(100'000, '(');
  for (const auto& [query, message] : std::initializer_list<Case>{
           {"Unit &&",
            "column 8 of the query: expected the name of a component, but found the end"},
           {"(Unit", "column 6 of the query: expected &&, || or )"},
           {"Unit & Name",
            R"(column 6 of the query: expected &&, || or the end, but found "& Name")"},
           {"'é' || Nmae", R"(column 8 of the query: there is no component or relation "Nmae")"},
           {"Twin", R"(could be any of "a::Twin", "b::Twin")"},
           {"Unit.level = 3", "column 12 of the query: expected ==, !="},
           {"Unit.level ==", "expected a value"},
           {"Unit.lvl == 3", R"(Unit has no field "lvl"; it has "level", "big")"},
           {"Unit == 3", "name the field of Unit"},
           {"Unit.level < 256", "column 1 of the query: expected a number from 0 to 255"},
           {"Unit.team == green", R"(expected one of "red", "blue")"},
           {"Unit.level ~ 3", "uint8 holds no text"},
           {"Likes == 3", "Likes == 7v0"},
           {"Name ~ 'orc\\", "column 8 of the query: this quote is not closed"},
           {deep, "64 terms at most"},
       }) {
    EXPECT_ERROR(matches_of(ledger, query), invalid_argument, message);
  }
}

/// A random query on the tags A to D, with no more brackets than it needs. Its model is its truth
/// table: entity `i` has the tags that are the bits of `i`.
struct Formula {
  enum Binding : std::uint8_t { any, all, term };

  std::string text;
  std::bitset<16> holds;
  Binding binding = term;

  [[nodiscard]] std::string inside(Binding outer) const {
    return binding < outer ? '(' + text + ')' : text;
  }

  static Formula random(std::mt19937& dice, int depth) {
    constexpr std::array<unsigned, 4> holders{0xAAAA, 0xCCCC, 0xF0F0, 0xFF00};
    const std::size_t pick = dice() % 4;
    if (depth == 0) return {std::string(1, "ABCD"[pick]), holders.at(pick)};
    const Formula a = random(dice, depth - 1);
    if (pick == 0) return {'!' + a.inside(term), ~a.holds};
    const Formula b = random(dice, depth - 1);
    if (pick == 1) return {a.text + " || " + b.text, a.holds | b.holds, any};
    return {a.inside(all) + "&&" + b.inside(all), a.holds & b.holds, all};
  }
};

TEST(Expressions, AgreeWithTheirTruthTables) {
  Ledger ledger;
  const std::vector<Entity> entities = ledger.create_many(16);
  for (unsigned bit = 0; bit < 4; ++bit) {
    const ComponentId tag = by_id::register_component(ledger, {.name = {"ABCD"[bit]}});
    for (const Entity entity : entities) {
      if (((entity.index() >> bit) & 1U) != 0) by_id::add(ledger, entity, tag);
    }
  }
  std::mt19937 dice(7);
  for (int round = 0; round < 500; ++round) {
    const Formula formula = Formula::random(dice, round % 5);
    std::bitset<16> found;
    for (const Entity entity : matches_of(ledger, formula.text)) found.set(entity.index());
    ASSERT_EQ(found, formula.holds) << formula.text;
  }
}

}  // namespace tarn::test::expressions
