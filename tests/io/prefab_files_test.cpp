// Prefab files, and JSON as people type it.
#include "io/scratch.hpp"
#include "support/errors.hpp"

namespace tarn::test::saved::prefab_files {
namespace {

void expect_orc(Ledger& ledger, Entity prefab) {
  EXPECT_TRUE(ledger.has<Prefab>(prefab));
  const Entity orc = ledger.instantiate(prefab);
  EXPECT_EQ(to_json({type_of<Identity>(), &ledger.get<Identity>(orc)}),
            R"({"name": "Orc guérisseur", "entityType": "Enemy"})");
  EXPECT_EQ(to_json({type_of<Position>(), &ledger.get<Position>(orc)}),
            R"({"position": {"x": 100, "y": 200, "z": 0}})");
  EXPECT_EQ(to_json({type_of<Health>(), &ledger.get<Health>(orc)}),
            R"({"maxHealth": 250, "currentHealth": 100, "invulnerable": true})");
}

void expect_orc_in(const std::string& text) {
  SCOPED_TRACE(text);
  Ledger ledger = empty_ledger();
  expect_orc(ledger, load_prefab(ledger, bytes_of(text), {.strict = true}).entity);
}

/// `text` must have no character past U+07FF.
std::string in_utf16(std::string_view text, bool big_endian) {
  std::string bytes;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned code = static_cast<unsigned char>(text[at]);
    if (code >= 0x80)
      code = ((code & 0x1FU) << 6U) | (static_cast<unsigned char>(text[++at]) & 0x3FU);
    bytes.push_back(static_cast<char>(big_endian ? code >> 8U : code));
    bytes.push_back(static_cast<char>(big_endian ? code : code >> 8U));
  }
  return bytes;
}

/// The value of `Mixed` that a prefab gives these fields.
Mixed mixed_from(std::string_view fields) {
  Ledger ledger = empty_ledger();
  const std::string text = R"({"components": {"Mixed": {)" + std::string(fields) + "}}}";
  return ledger.get<Mixed>(load_prefab(ledger, bytes_of(text), {.strict = true}).entity);
}

TEST(PrefabFiles, OfAllThreeShapesGiveTheSamePrefab) {
  for (const std::string_view name : {"native.json", "listed.json", "editor.json"}) {
    Ledger ledger = empty_ledger();
    const Report report = load_prefab(ledger, fixture(name));
    expect_orc(ledger, report.entity);
    EXPECT_EQ(report.warnings.size(), name == "listed.json" ? 2U : 0U) << joined(report);
  }
  const std::string list =
      R"([{"type": "Identity", "properties": {"name": "Orc gu\u00e9risseur", "entityType": 1}},
      {"type": "Position_data", "properties": {"position": [100, 200]}},
      {"type": "Health", "properties": {"maxHealth": 250, "invulnerable": 1}},
      {"type": "Health", "properties": null},
      {"type": "Health", "enabled": false, "properties": {"maxHealth": 1}}])";
  expect_orc_in(list);
  expect_orc_in(R"({"schema_version": 1, "base": null, "children": null, "components": )" + list +
                "}");
}

TEST(PrefabFiles, WarnOfWhatIsUnknownOrInStrictModeThrow) {
  Ledger ledger = empty_ledger();
  EXPECT_ERROR((load_prefab(ledger, fixture("listed.json"), {.strict = true})), bad_file,
               "listed.json:10:64: data.components[2].properties.armour", "Health has no field");
  EXPECT_TRUE(ledger.empty() && by_id::types(ledger).empty());
  std::ifstream stream(fixture("listed.json"));
  EXPECT_NE(joined(load_prefab(ledger, stream))
                .find(R"(:11:16: data.components[3].type: the component "Warcry_data" is skipped)"),
            std::string::npos);
  EXPECT_ERROR(mixed_from(R"("small": 1, "Small": 2)"), bad_file, "twice");
  EXPECT_ERROR((load_prefab(ledger, bytes_of(R"({"compnents": {}})"), {.strict = true})), bad_file,
               "compnents");
  EXPECT_ERROR(load_prefab(ledger, fixture("version1.json")), bad_file, "this is a save");
}

TEST(PrefabFiles, CannotNameAnEntityOfTheLedger) {
  Ledger ledger = empty_ledger();
  ledger.create();
  const Report report = load_prefab(ledger, bytes_of(R"({"components": {"Team": {"leader": 0}}})"));
  EXPECT_EQ(ledger.get<Team>(report.entity).leader, Entity{});
  EXPECT_NE(joined(report).find("1:25: components.Team: a prefab file cannot name an entity"),
            std::string::npos);
  EXPECT_EQ(mixed_from(R"("friends": [null])").friends.size(), 1U);
}

TEST(PrefabFiles, BuildOnTheirBasesFieldByFieldAndBringTheirChildren) {
  const Scratch scratch;
  scratch.write("parts/axe.json", R"({"components": {"Identity": {"name": "axe"}}})");
  scratch.write("parts/creature.json", R"({"children": ["axe.json"],
      "components": {"Health": {"maxHealth": 30, "currentHealth": 20}, "Frozen": {}}})");
  const auto path = scratch.write("orc.json", R"({"components": {"Health": {"maxHealth": 250}},
      "base": "parts\\creature.json",
      "children": [{"base": "parts/axe.json", "components": {"Disabled": true}, "children": [{}]}]})");
  Ledger ledger = empty_ledger();
  int sets = 0;
  ledger.on_set<Identity>([&](Entity) { ++sets; });
  const Entity prefab = load_prefab(ledger, path, {.strict = true}).entity;
  EXPECT_EQ(ledger.size(), 4U);
  EXPECT_EQ(sets, 2);
  EXPECT_EQ(ledger.query<With<Identity>>().count(), 0U);

  const Entity orc = ledger.instantiate(prefab);
  EXPECT_EQ(ledger.get<Health>(orc).maxHealth, 250);
  EXPECT_EQ(ledger.get<Health>(orc).currentHealth, 20);
  EXPECT_TRUE(ledger.has<Frozen>(orc));
  const LinkedEntities children = ledger.relation<ChildOf>().sources(orc);
  ASSERT_EQ(children.size(), 2U);
  EXPECT_EQ(ledger.get<Identity>(children.front()).name, "axe");
  EXPECT_EQ(ledger.size(), 8U);

  const std::string text = contents_of(path);
  EXPECT_ERROR(load_prefab(ledger, bytes_of(text)), bad_file, "LoadOptions::name");
  EXPECT_TRUE(
      ledger.has<Frozen>(load_prefab(ledger, bytes_of(text), {.name = path.string()}).entity));
}

TEST(PrefabFiles, ThatFormACycleOrMultiplyWithoutEndAreRefused) {
  const Scratch scratch;
  Ledger ledger = empty_ledger();
  scratch.write("b.json", R"({"children": [{"base": "./a.json"}]})");
  EXPECT_ERROR(load_prefab(ledger, scratch.write("a.json", R"({"base": "b.json"})")), cycle,
               "b.json:1:24", "a.json -> ", "b.json -> ");
  EXPECT_ERROR(load_prefab(ledger, scratch.write("c.json", R"({"base": "lost.json"})")), io,
               "c.json:1:10", "lost.json");
  scratch.write("0", "{}");
  for (int level = 1; level <= 40; ++level) {
    const std::string child = '"' + std::to_string(level - 1) + '"';
    scratch.write(std::to_string(level),
                  std::string(R"({"children": [)").append(child + ",").append(child + "]}"));
  }
  EXPECT_ERROR(
      (load_prefab(ledger, scratch / "40", {.limits = {.memory_bytes = 0, .memory_per_byte = 99}})),
      out_of_range, "memory_bytes");
  scratch.write("0", R"({"components": {"Team": {"name": ")" + std::string(9999, 'x') + R"("}}})");
  EXPECT_ERROR(
      (load_prefab(ledger, scratch / "7", {.limits = {.memory_bytes = 0, .memory_per_byte = 99}})),
      out_of_range, "Team.name", "memory_bytes");
  EXPECT_TRUE(ledger.empty());
}

TEST(PrefabFiles, LeaveNoEntityIfAHookThrows) {
  Ledger ledger = empty_ledger();
  ledger.on_set<Health>([](Entity) { throw std::domain_error("hook"); });
  EXPECT_THROW(load_prefab(ledger, fixture("native.json")), std::domain_error);
  EXPECT_TRUE(ledger.empty());
}

TEST(TypedJson, LoadsInAnyEncodingAndWithAnyLineEnd) {
  const std::string text = "// an orc\n" + contents_of(fixture("native.json"));
  for (const std::string_view line_end : {"\r\n", "\r"}) {
    std::string changed;
    for (const char c : text) changed += c == '\n' ? line_end : std::string_view(&c, 1);
    expect_orc_in(changed);
  }
  expect_orc_in("\xEF\xBB\xBF" + text);
  expect_orc_in("\xFF\xFE" + in_utf16(text, false));
  expect_orc_in("\xFE\xFF" + in_utf16(text, true));
  EXPECT_ERROR(expect_orc_in(in_utf16(text, false)), bad_file, "UTF-16 without a byte-order mark");

  std::string smile;
  const ValueRef ref(type_of<std::string>(), &smile);
  from_json(ref, std::string("\xFF\xFE\"\0\x3D\xD8\x00\xDE\xAC\x20\"\0", 12));
  EXPECT_EQ(smile, "😀€");
  EXPECT_ERROR(from_json(ref, std::string("\xFF\xFE\"\0\x3D\xD8\"\0", 8)), bad_file, "UTF-16",
               "half");
  from_json(ref, std::string("\0\0\xFE\xFF\0\0\0\"\0\0\x20\xAC\0\0\0\"", 16));
  EXPECT_EQ(smile, "€");
  EXPECT_ERROR(from_json(ref, "\n \"gu\xE9risseur\""), bad_file, "2:5", "UTF-8");
}

TEST(TypedJson, MayHaveCommentsTrailingCommasQuotedNumbersAndOtherLetterCase) {
  expect_orc_in(R"({ /* for the swamp */ "Components": {
      "identity": {"NAME": "Orc guérisseur", "entitytype": "enemy",},  // a healer
      "POSITION_DATA": {"position": {"X": "100", "y": " +2e2 "}},
      "Health": {"maxHealth": "250.0", "invulnerable": "True"},
    }, } // the end)");
  EXPECT_EQ(mixed_from(R"("small": 5.0)").small, 5);
  EXPECT_EQ(mixed_from(R"("small": "-1.28e2")").small, -128);
  EXPECT_EQ(mixed_from(R"("high": 18446744073709551615.000)").high, ~std::uint64_t{0});
  EXPECT_EQ(mixed_from(R"("low": 9007199254740993.0)").low, 9'007'199'254'740'993);
  EXPECT_EQ(mixed_from(R"("high": -0.0)").high, 0U);
  EXPECT_EQ(mixed_from(R"("text": 1.50)").text, "1.50");
}

TEST(TypedJson, EndsACommentAtItsFirstEnd) {
  Vector vector{};
  const ValueRef ref(type_of<Vector>(), &vector);
  from_json(ref, R"({"x":1, /* a **/ "y":2, /* "b */ "z":3} /** doc **/)", {.strict = true});
  EXPECT_EQ(to_json(ref), R"({"x": 1, "y": 2, "z": 3})");
  EXPECT_EQ(mixed_from(R"("text": "/* \" */ //")").text, "/* \" */ //");
  EXPECT_ERROR(from_json(ref, R"({/* é */ "x": true})"), bad_file, "1:15");
  EXPECT_ERROR(from_json(ref, R"({"x": 1} /*/)"), bad_file, "1:10", "does not end");
}

TEST(PrefabFiles, DisableChildrenAndComponentsThatAnOverrideCanEnable) {
  const Scratch scratch;
  scratch.write("lamp.json",
                R"({"components": {"Health": {}, "Disabled": {}}, "enabled": {"Health": false}})");
  Ledger ledger = empty_ledger();
  const Entity prefab =
      load_prefab(ledger,
                  scratch.write("room.json", R"({"base": "lamp.json", "children": ["lamp.json",
      {"base": "lamp.json", "components": {"Disabled": false}, "enabled": {"Health": true}}]})"),
                  {.strict = true})
          .entity;
  const Entity room = ledger.instantiate(prefab);
  const auto lamps = ledger.relation<ChildOf>().sources(room);
  std::vector<bool> enabled{ledger.enabled(room), ledger.enabled<Health>(room)};
  for (const Entity lamp : lamps)
    enabled.insert(enabled.end(), {ledger.enabled(lamp), ledger.enabled<Health>(lamp)});
  EXPECT_EQ(enabled, (std::vector{true, false, false, false, true, true}));
  EXPECT_TRUE(ledger.enabled<Health>(ledger.instantiate(prefab, Health{5})));
  EXPECT_ERROR(load_prefab(ledger, bytes_of(R"({"enabled": {"Health": false}})")), bad_file,
               "has no Health");
}

TEST(PrefabFiles, OverrideAChildOfTheirBaseByItsName) {
  const Scratch scratch;
  scratch.write(
      "room.json",
      R"({"children": [{"name": "Lamp", "components": {"Health": [5, 6], "Disabled": {}}}]})");
  Ledger ledger = empty_ledger();
  const auto lit = scratch.write(
      "lit.json",
      R"({"base": "room.json", "overrides": {"Lamp": {"components": {"Disabled": false, "Health": [7]}}}})");
  const Entity lamp =
      ledger.relation<ChildOf>().sources(load_prefab(ledger, lit, {.strict = true}).entity).front();
  EXPECT_TRUE(ledger.enabled(lamp));
  EXPECT_EQ(ledger.get<Health>(lamp).maxHealth + ledger.get<Health>(lamp).currentHealth, 13);
  EXPECT_ERROR(load_prefab(ledger, bytes_of(R"({"overrides": {"Lamp": {}}})")), bad_file, "Lamp",
               "0 children");
  EXPECT_EQ(
      joined(load_prefab(ledger, bytes_of(R"({"enabled": true, "data": {"components": []}})"))),
      "");
}

TEST(TypedJson, FillsACharArrayFromAString) {
  std::array<char, 4> name{'a', 'b', 'c', 'd'};
  const ValueRef ref(type_of<decltype(name)>(), &name);
  from_json(ref, R"("Ox")");
  EXPECT_ERROR(from_json(ref, R"("Ogre")"), bad_file, "fewer than 4 bytes");
  EXPECT_EQ(name, (std::array<char, 4>{'O', 'x'}));
}

TEST(TypedJson, RefusesNumbersThatDoNotFit) {
  EXPECT_ERROR(mixed_from(R"("small": 128)"), bad_file, "1:36: components.Mixed.small",
               "-128 to 127");
  EXPECT_ERROR(mixed_from(R"("small": 5.5)"), bad_file, "whole");
  EXPECT_ERROR(mixed_from(R"("small": 1.0000000000000000000001)"), bad_file, "whole");
  EXPECT_ERROR(mixed_from(R"("high": -1)"), bad_file, "from 0 to");
  EXPECT_ERROR(mixed_from(R"("high": 18446744073709551616)"), bad_file, "from 0 to");
  EXPECT_ERROR(mixed_from(R"("low": 1e300)"), bad_file, "9223372036854775807");
  EXPECT_ERROR(mixed_from(R"("real": 1e999)"), bad_file, "fits a 64-bit float");
  EXPECT_ERROR(mixed_from(R"("real": "1,5")"), bad_file, "comma");
  EXPECT_ERROR(mixed_from(R"("real": "")"), bad_file, "a number");
  EXPECT_ERROR(mixed_from(R"("small": true)"), bad_file, "a number");
  EXPECT_ERROR(mixed_from(R"("faction": "Elf")"), bad_file, R"("Player", "Enemy")");
  float single = 0;
  EXPECT_ERROR(from_json({type_of<float>(), &single}, "1e39"), bad_file, "32-bit");
  EXPECT_ERROR(from_json({type_of<float>(), &single}, "1e-60"), bad_file, "32-bit");
}

TEST(TypedJson, RefusesALetterCaseThatFitsTwoNames) {
  const Type& byte = Schema::scalar(Kind::uint8);
  Value value(Schema().structure("Twins", {.fields = {{"ab", &byte}, {"AB", &byte}}}));
  from_json(value.ref(), R"({"AB": 1})");
  EXPECT_EQ(to_json(value.ref()), R"({"ab": 0, "AB": 1})");
  EXPECT_ERROR(from_json(value.ref(), R"({"Ab": 1})"), bad_file, R"(could be "ab" or "AB")");
}

TEST(TypedJson, ErrorsCountLinesAndCharacters) {
  EXPECT_ERROR(mixed_from("\"text\": \"é\\\"\", /* ] */ // \"\r\n \"maybe\": [null], \"target\": "
                          "null, \"pair\": {}"),
               bad_file, "2:43: components.Mixed.pair", "a list");
  EXPECT_ERROR(mixed_from("\n\"text\": \"éé\" \"small\": 1"), bad_file, "2:14", "comma");
  EXPECT_ERROR(mixed_from("'small': 1"), bad_file, "1:27", "double quotes");
  EXPECT_ERROR(mixed_from(R"("real": -Infinity)"), bad_file, "in quotes");
  EXPECT_ERROR(mixed_from("```"), bad_file, "Markdown");
  EXPECT_ERROR(mixed_from(R"("text": "/\"", /**/ "small": /5)"), bad_file, "1:56", "/5");
  EXPECT_ERROR(mixed_from(R"("small": /* 5)"), bad_file, "1:36", "does not end");
  EXPECT_ERROR(mixed_from("}"), bad_file, "1:30", "has ended");
  EXPECT_ERROR(mixed_from(R"("tree": {)"), bad_file, "ends before");
  EXPECT_ERROR(mixed_from(R"("pair": "[1, true]")"), bad_file, "1:35: components.Mixed.pair: [1]");
}

}  // namespace
}  // namespace tarn::test::saved::prefab_files
