// What a type says of its past, in saves of both formats and in prefab files.
#include <numbers>

#include <gmock/gmock.h>

#include "io/scratch.hpp"
#include "support/errors.hpp"

namespace tarn::test::saved::evolution {
namespace {

using namespace std::chrono_literals;

template <class T>
struct Has {
  T value{};
  BOOST_DESCRIBE_CLASS(Has, (), (value), (), ())
};

/// What a save of `old` loads as in a program where the type is `Now`, followed by any warning or
/// error without its place. It must be the same in both formats.
template <class Now, class Old>
std::string becomes(Old old, const std::string& name = "It") {
  Ledger before;
  reflect<Old>(before, name);
  before.create(std::move(old));
  std::vector<std::string> results;
  const auto cause = [](const std::string& text) { return text.substr(text.rfind(": ") + 2); };
  for (const Format format : both_formats) {
    Ledger ledger;
    reflect<Now>(ledger, "It");
    try {
      const Report report = load(ledger, bytes_of(saved_as(format, before)));
      const Now* value = ledger.try_get<Now>(Entity(0));
      results.push_back(value != nullptr ? type_of<Now>().to_text(value) : "nothing");
      for (const std::string& warning : report.warnings) results.back() += "; " + cause(warning);
    } catch (const Error& error) {
      results.push_back("refused; " + cause(error.what()));
    }
  }
  EXPECT_EQ(results[0], results[1]);
  return results[0];
}

template <class Now, class Old>
std::string converted(Old old) {
  const std::string text = becomes<Has<Now>>(Has<Old>{std::move(old)});
  return text.starts_with("{value: ") ? text.substr(8, text.size() - 9) : text;
}

#define EXPECT_MATCH(text, pattern) EXPECT_THAT(text, ::testing::ContainsRegex(pattern))

struct Gas {
  int T, t;  // NOLINT(*-identifier-naming)
};
BOOST_DESCRIBE_STRUCT(Gas, (), (T, t))
struct HotGas {
  int T;  // NOLINT(*-identifier-naming)
};
BOOST_DESCRIBE_STRUCT(HotGas, (), (T))

TEST(Schemas, MatchNamesInTheirExactLetterCase) {
  EXPECT_MATCH(becomes<HotGas>(Gas{300, 5}), R"(^.T: 300.; .*HotGas has no field "t"$)");
  EXPECT_MATCH(becomes<HotGas>(HotGas{300}, "it"), "^nothing; .*no described type");
}

TEST(Numbers, KeepTheirExactValueOrAreRefused) {
  EXPECT_EQ(converted<double>(1e15F), "999999986991104");
  EXPECT_EQ(converted<std::int64_t>(1e15F), "999999986991104");
  EXPECT_EQ(converted<std::optional<double>>(0.1F), "0.10000000149011612");
  EXPECT_EQ(converted<float>(std::numbers::pi), "3.1415927");
  EXPECT_EQ(converted<std::vector<double>>(std::array{0.1F}), "[0.10000000149011612]");
  EXPECT_EQ(converted<std::string>(7), R"("7")");
  EXPECT_MATCH(converted<int>(0.5F), "^refused; expected a whole number");
  EXPECT_MATCH(converted<std::int64_t>(0x1p63F), "^refused");
  EXPECT_MATCH(converted<float>(1e300), "^refused.*32-bit float");
}

struct Packed {
  bool on = true;
  std::int32_t gone = 0;
  Vector at{};
  std::int16_t count = 0;
};
BOOST_DESCRIBE_STRUCT(Packed, (), (on, gone, at, count))
struct Reordered {
  std::int8_t count = 0;
  double gained = 7;
  Vector at{};
  bool on = true;
};
BOOST_DESCRIBE_STRUCT(Reordered, (), (count, gained, at, on))

TEST(Numbers, AreConvertedInEachRowAsInTheFirst) {
  Ledger old;
  reflect<Packed>(old, "It");
  for (std::int16_t row = 0; row < 3; ++row)
    old.create(Packed{row != 2, -1, {1, 2, static_cast<float>(row)}, row});
  Ledger ledger;
  reflect<Reordered>(ledger, "It");
  load(ledger, bytes_of(saved_as(Format::binary, old)));
  EXPECT_EQ(type_of<Reordered>().to_text(&ledger.get<Reordered>(Entity(2))),
            "{count: 2, gained: 7, at: {x: 1, y: 2, z: 2}, on: false}");
  old.create(Packed{.count = 128});
  EXPECT_ERROR(load(ledger, bytes_of(saved_as(Format::binary, old))), bad_file, "It: count", "128");
}

TEST(Durations, AreConvertedToTheirNewUnit) {
  EXPECT_EQ(converted<std::chrono::milliseconds>(2s), "2000ms");
  EXPECT_EQ(converted<std::chrono::duration<float>>(1500ms), "1.5s");
  EXPECT_EQ(converted<std::chrono::milliseconds>(std::chrono::duration<float>(0.1F)), "100ms");
  EXPECT_MATCH(converted<std::chrono::seconds>(1500ms), "^refused.*1500ms");
}

TEST(ChangedContainers, KeepTheirContents) {
  EXPECT_EQ(converted<std::set<int>>(std::vector<std::int8_t>{3, 1}), "{1, 3}");
  EXPECT_EQ((converted<std::map<int, double>>(std::map<std::int8_t, int>{{1, 2}})), "{1: 2}");
  EXPECT_EQ(converted<std::bitset<3>>(std::bitset<2>(2)), "[false, true, false]");
  EXPECT_EQ(converted<Vector>(std::array{1, 2}), "{x: 1, y: 2, z: 0}");
  EXPECT_EQ(converted<Asset>(std::string("a.png")), R"("a.png")");
  EXPECT_EQ(converted<int>(std::make_optional(4)), "4");
  EXPECT_MATCH(converted<int>(std::optional<int>()), "^refused.*no longer optional");
  EXPECT_MATCH(converted<int>(Vector{}), "^refused.*cannot become int32");
  EXPECT_MATCH(converted<std::bitset<1>>(std::bitset<2>()), "^refused.*only 1 fit");
}

enum class OldKind : std::uint8_t { orc, cart, boat };
BOOST_DESCRIBE_ENUM(OldKind, orc, cart, boat)
enum class Sort : std::int8_t { other = -1, wagon, orc };
BOOST_DESCRIBE_ENUM(Sort, other, wagon, orc)
void tarn_describe(Describe<Sort>& type) {
  type.renamed("cart", "wagon");
  type.fallback("other");
}
enum class OldHarm : std::uint8_t { none = 0, ice = 1, fire = 2, wind = 4 };
BOOST_DESCRIBE_ENUM(OldHarm, none, ice, fire, wind)

struct Hunting {
  Entity quarry{};
  float speed = 1;
};
BOOST_DESCRIBE_STRUCT(Hunting, (), (quarry, speed))
void tarn_describe(Describe<Hunting>& type) {
  type.former_name("Chasing");
  type.renamed("prey", "quarry");
}

TEST(FormerNames, AreFoundForTypesFieldsEnumeratorsAndAlternatives) {
  EXPECT_EQ(becomes<Hunting>(Chasing{Entity(0), 2}, "Chasing"), "{quarry: 0v0, speed: 2}");
  EXPECT_EQ(converted<std::vector<Sort>>(std::vector{OldKind::cart, OldKind::orc}), "[wagon, orc]");
  using Old = std::variant<Idle, Chasing, std::int64_t>;
  using Now = std::variant<Hunting, bool, std::int16_t>;
  EXPECT_EQ(converted<Now>(Old(Chasing{})), "Hunting {quarry: null, speed: 1}");
  EXPECT_EQ(converted<Now>(Old(5)), "int16 5");
  EXPECT_MATCH(converted<Now>(Old()), R"(^refused; expected one of "Hunting".* found "Idle")");
}

namespace walk {
struct State {};
}  // namespace walk
namespace swim {
struct State {};
}  // namespace swim

TEST(Alternatives, ThatShareALabelAreToldApartByMoreThanTheirPlace) {
  EXPECT_MATCH((converted<std::variant<swim::State, walk::State>>(
                   std::variant<walk::State, swim::State>(swim::State{}))),
               "::swim::State$");
  using Long = Has<unsigned long>;  // NOLINT(google-runtime-int)
  EXPECT_MATCH((converted<std::variant<Has<int>, Long>>(std::variant<Long, Has<int>>(Long{3}))),
               "::Has<unsignedlong> .value: 3.$");
  using Seconds = std::chrono::duration<int>;
  using Minutes = std::chrono::duration<int, std::ratio<60>>;
  EXPECT_EQ((converted<std::variant<Minutes, Seconds>>(std::variant<Seconds, Minutes>(Seconds(2)))),
            "duration<1/1> 2s");
  EXPECT_MATCH((converted<std::variant<std::string, float>>(std::variant<int, float>(5))),
               "^refused");
}

struct Hiding : Has<int> {
  int value = 0;
};
BOOST_DESCRIBE_STRUCT(Hiding, (Has<int>), (value))
struct Plainly : Has<int> {};
BOOST_DESCRIBE_STRUCT(Plainly, (Has<int>), ())

TEST(Fields, StayWithTheirBaseWhenAnotherHidesThemOrNoLongerDoes) {
  EXPECT_EQ(becomes<Hiding>(Plainly{{40}}), "{Has::value: 40, value: 0}");
  EXPECT_MATCH(becomes<Plainly>(Hiding{{40}, 3}), "^.value: 40.; ");
  EXPECT_EQ(becomes<Plainly>(Has<int>{40}), "{value: 40}");
}

TEST(Enums, FallBackWithAWarningAndKeepTheirFlagsByName) {
  EXPECT_MATCH(becomes<Has<Sort>>(Has<OldKind>{OldKind::boat}),
               R"(^.value: other.; .*no "boat", so it is read as "other")");
  EXPECT_EQ(converted<Harm>(static_cast<OldHarm>(0x13)), "fire|ice|16");
  EXPECT_EQ(converted<Harm>(OldHarm::ice), "ice");
  EXPECT_MATCH(converted<Harm>(OldHarm::wind), "^refused.*wind");
  EXPECT_MATCH(converted<OldHarm>(static_cast<Harm>(3)), "^refused.*fire.ice");
}

struct Span1 {
  std::string name = "a b";
  int feet = 0;
};
BOOST_DESCRIBE_STRUCT(Span1, (), (name, feet))
struct Span2 {
  std::string name;
  int inches = 0;
};
BOOST_DESCRIBE_STRUCT(Span2, (), (name, inches))
void tarn_describe(Describe<Span2>& type) {
  type.version<Span1>(2, [](const Span1& old) { return Span2{old.name, 12 * old.feet}; });
}
struct Span3 {
  std::string first, last;
  int inches = 0;
};
BOOST_DESCRIBE_STRUCT(Span3, (), (first, last, inches))
void tarn_describe(Describe<Span3>& type) {
  type.version<Span2>(3, [](const Span2& old) {
    const std::size_t gap = old.name.find(' ');
    if (gap == std::string::npos) throw std::runtime_error("the name has one part");
    return Span3{old.name.substr(0, gap), old.name.substr(gap + 1), old.inches};
  });
}

TEST(Versions, AreUpgradedStepByStepWhereverTheValueIs) {
  EXPECT_EQ(becomes<Span3>(Span1{"x y", 2}), R"({first: "x", last: "y", inches: 24})");
  EXPECT_EQ(converted<std::vector<Span3>>(std::vector{Span2{"x y", 5}}),
            R"([{first: "x", last: "y", inches: 5}])");
  EXPECT_EQ(becomes<Span3>(Span3{"x", "y", 1}), R"({first: "x", last: "y", inches: 1})");
  EXPECT_EQ(becomes<Span3>(Span2{"x", 5}), "refused; the name has one part");
  EXPECT_MATCH(becomes<Span2>(Span3{}), "^refused; it has version 3 of .*Span2, which is newer");
}

TEST(Versions, SurviveAToolAndCanBeGivenToRunTimeTypes) {
  Ledger old;
  reflect<Span2>(old, "Length");
  const Entity entity = old.create(Span2{"x y", 5});
  Ledger tool;
  load(tool, bytes_of(saved_as(Format::json, old)), {.open_unknown_types = true});

  Ledger ledger;
  const Evolution past{.former_names = {"Length"},
                       .version = 3,
                       .earlier = &type_of<Span2>(),
                       .upgrade = [](void* from, void* to) {
                         *static_cast<int*>(to) = 25 * static_cast<Span2*>(from)->inches;
                       }};
  const ComponentId id = by_id::register_component(
      ledger, {.name = "Span", .layout = {.fields = {{"mm", &type_of<int>()}}, .evolution = past}});
  load(ledger, bytes_of(saved_as(Format::binary, tool)), {.strict = true});
  EXPECT_EQ(*static_cast<const int*>(by_id::get(ledger, entity, id)), 125);
}

TEST(Evolutions, ThatCannotBeRightAreRefused) {
  const auto with = [](const Evolution& past) {
    Schema().structure(
        "S", {.fields = {{"a", &type_of<int>()}, {"b", &type_of<int>()}}, .evolution = past});
  };
  EXPECT_ERROR(with({.renames = {{"x", "y"}}}), invalid_argument, R"("y", which it lacks)");
  EXPECT_ERROR(with({.renames = {{"a", "b"}}}), invalid_argument, "in use");
  EXPECT_ERROR(with({.fallback = "a"}), invalid_argument, "fallback");
  EXPECT_ERROR((with({.version = 2, .earlier = &type_of<Span2>(), .upgrade = [](void*, void*) {}})),
               invalid_argument, "lower version");
}

TEST(OldPrefabFiles, LoadWithFormerNamesFallbacksAndUpgrades) {
  const Scratch scratch;
  Ledger ledger;
  reflect<Hunting>(ledger, "Hunting");
  reflect<Has<Sort>>(ledger, "Identity");
  reflect<Span3>(ledger, "Span");
  const auto span_in = [&](const std::string& text) {
    const Entity prefab =
        load_prefab(ledger, scratch.write("child.json", text), {.strict = true}).entity;
    return type_of<Span3>().to_text(&ledger.get<Span3>(prefab));
  };
  const Report report = load_prefab(
      ledger,
      bytes_of(
          R"({"components": {"chasing_data": {"Prey": null, "speed": 4}, "Identity": {"value": "Vehicle"}}})"));
  EXPECT_EQ(ledger.get<Hunting>(report.entity).speed, 4);
  EXPECT_EQ(ledger.get<Has<Sort>>(report.entity).value, Sort::other);
  ASSERT_EQ(report.warnings.size(), 1U);
  EXPECT_MATCH(report.warnings[0], R"(1:.*no "Vehicle")");

  scratch.write("old.json", R"({"components": {"Span": {"name": "x y", "feet": 1}}})");
  scratch.write("new.json", R"({"components": {"Span": {"first": "p", "inches": 3}}})");
  EXPECT_EQ(span_in(R"({"base": "old.json", "components": {"Span": {"feet": 2}}})"),
            R"({first: "x", last: "y", inches: 24})");
  EXPECT_EQ(span_in(R"({"base": "old.json", "components": {"Span": {"inches": 2}}})"),
            R"({first: "x", last: "y", inches: 2})");
  EXPECT_EQ(
      span_in(R"({"base": "new.json", "components": {"Span": {"$version": 3, "inches": 2}}})"),
      R"({first: "p", last: "", inches: 2})");
  EXPECT_ERROR(span_in(R"({"base": "new.json", "components": {"Span": {"feet": 2}}})"), bad_file,
               "version 1", "$version");
  EXPECT_ERROR(span_in(R"({"components": {"Span": {"$version": 4}}})"), bad_file, "newer");
  EXPECT_ERROR(span_in(R"({"components": {"Hunting": {"$version": 2}}})"), bad_file, "newer");
}

struct OldLife {
  int percent = 100;
  int regrowth = 0;
};
BOOST_DESCRIBE_STRUCT(OldLife, (), (percent, regrowth))
struct Life {
  int points = 50;
  int regrowth = 0;
};
BOOST_DESCRIBE_STRUCT(Life, (), (points, regrowth))
void tarn_describe(Describe<Life>& type) {
  type.version<OldLife>(2, [](const OldLife& old) { return Life{old.percent / 2, old.regrowth}; });
}
struct Boss {
  Life own{900};
  std::optional<Life> shield{};
  std::array<Life, 1> heads{};
};
BOOST_DESCRIBE_STRUCT(Boss, (), (own, shield, heads))

TEST(OldPrefabFiles, ChangeOnlyWhatTheyGiveOfAVersionedPart) {
  const Scratch scratch;
  Ledger ledger;
  reflect<Boss>(ledger, "Boss");
  const auto over = [&](const std::string& base, const std::string& own) {
    scratch.write("base.json", R"({"components": {"Boss": )" + base + "}}");
    const auto file =
        scratch.write("own.json", R"({"base": "base.json", "components": {"Boss": )" + own + "}}");
    const Boss& boss = ledger.get<Boss>(load_prefab(ledger, file, {.strict = true}).entity);
    return std::array{boss.own.points, boss.shield->points, boss.shield->regrowth,
                      boss.heads[0].points};
  };
  const std::string regrowth =
      R"({"own": {"regrowth": 2}, "shield": {"regrowth": 2}, "heads": [{"regrowth": 2}]})";
  EXPECT_EQ(over(R"({"shield": {"points": 200}, "heads": [{"points": 7}]})", regrowth),
            (std::array{900, 200, 2, 7}));
  EXPECT_EQ(over(R"({"shield": {"percent": 10}, "heads": [{"percent": 4}]})", regrowth),
            (std::array{900, 5, 2, 2}));
  EXPECT_EQ(over(regrowth, R"({"shield": {"percent": 10}})"), (std::array{900, 5, 2, 50}));
}

struct Unique {
  using tarn_storage = PooledComponent<Unique, Dedup::on_write>;
  std::string name;
};
BOOST_DESCRIBE_STRUCT(Unique, (), (name))

TEST(EqualPools, BecomeOneInATypeThatNowInternsOnWrite) {
  Ledger old = empty_ledger();
  for (int pool = 0; pool < 100; ++pool) old.create(Team{"red"});
  old.storage<Team>().intern(old.create(), {"red", Entity(3)});
  for (const Format format : both_formats) {
    Ledger ledger;
    reflect<Unique>(ledger, "Team");
    load(ledger, bytes_of(saved_as(format, old)));
    merge(ledger, bytes_of(saved_as(format, old)));
    ledger.validate();
    EXPECT_EQ(ledger.storage<Unique>().size(), 202U);
    EXPECT_EQ(ledger.storage<Unique>().pool_count(), 1U);
  }
}

#undef EXPECT_MATCH

}  // namespace
}  // namespace tarn::test::saved::evolution
