// Maps, variants and the rest, in each feature that looks inside a value.
#include "io/scratch.hpp"
#include "support/errors.hpp"

namespace tarn::test::saved::containers {
namespace {

constexpr Entity first(0);
constexpr Entity second(1);

bool same(const Hero& a, const Hero& b) { return detail::same_value(a, b); }

Ledger with_a_hero() {
  Ledger ledger = empty_ledger();
  ledger.create_many(2);
  ledger.set(first, make_hero(first, second));
  return ledger;
}

Hero hero_from(std::string_view json) {
  Hero hero;
  from_json({type_of<Hero>(), &hero}, json, {.strict = true});
  return hero;
}

TEST(Containers, ArePrintedAndWrittenInTheOrderOfTheirKeys) {
  const Hero hero = make_hero(first, second);
  EXPECT_EQ(
      type_of<Hero>().to_text(&hero),
      R"({items: {"arrow": 30, "sword": 1}, threat: {0v0: 2, 1v0: 0.5}, )"
      R"(notes: {{first: 0, second: -1}: "cave", {first: 1, second: 2}: "well"}, )"
      R"(wards: {ice, fire|acid}, allies: {1v0}, state: Chasing {prey: 1v0, speed: 3}, )"
      R"(last_words: {0: true, 1: "Run", 2: 0v0}, quests: [true, false, true, false, false], )"
      R"(seen: [true, false], queue: [1v0, 0v0], cooldown: 1500ms, resists: fire|ice|64, )"
      R"(portrait: "hero.png", home: {x: 1, y: 2}})");
  const std::string json = to_json({type_of<Hero>(), &hero});
  EXPECT_TRUE(json.starts_with(
      R"({"items": {"arrow": 30, "sword": 1}, "threat": {"0v0": 2, "1v0": 0.5}, )"
      R"("notes": [[{"first": 0, "second": -1}, "cave"], [{"first": 1, "second": 2}, "well"]], )"
      R"("wards": ["ice", "fire|acid"], "allies": ["1v0"], "state": {"Chasing": {"prey": "1v0", )"))
      << json;
  EXPECT_TRUE(same(hero_from(json), hero));
}

TEST(Containers, ComeBackFromASaveAlsoByWayOfATool) {
  Ledger original = with_a_hero();
  Chain chain{1, std::make_unique<Chain>(Chain{2})};
  chain.forks[7] = std::make_unique<Chain>(Chain{3});
  chain.forks[8] = nullptr;
  original.get<Hero>(first).items["\xFF"] = 2;
  original.set(second, std::move(chain));
  for (const Format format : both_formats) {
    Ledger tool;
    load(tool, bytes_of(saved_as(format, original)), {.strict = true, .open_unknown_types = true});
    tool = tool.clone();
    for (const Format to : both_formats) EXPECT_EQ(saved_as(to, tool), saved_as(to, original));

    Ledger ledger = empty_ledger();
    load(ledger, bytes_of(saved_as(format, tool)), {.strict = true});
    EXPECT_TRUE(same(ledger.get<Hero>(first), original.get<Hero>(first)));
    const Chain& loaded = ledger.get<Chain>(second);
    EXPECT_EQ(loaded.next->length, 2);
    EXPECT_EQ(loaded.forks.at(7)->length, 3);
    EXPECT_EQ(loaded.forks.at(8), nullptr);
  }
}

TEST(Containers, GiveEqualBytesWhateverTheirHistory) {
  std::array ledgers{with_a_hero(), with_a_hero()};
  auto& forwards = ledgers[0].get<Hero>(first).threat;
  auto& backwards = ledgers[1].get<Hero>(first).threat;
  backwards.reserve(1000);
  for (std::uint32_t at = 0; at < 50; ++at) forwards[Entity(at)] = backwards[Entity(49 - at)] = 1;
  for (const Format format : both_formats) {
    EXPECT_EQ(saved_as(format, ledgers[0]), saved_as(format, ledgers[1]));
  }
}

TEST(Containers, HaveTheirEntitiesRemappedByMergeAndInstantiate) {
  const std::string bytes = saved_as(Format::binary, with_a_hero());
  Ledger ledger = with_a_hero();
  const std::vector<Entity> added = merge(ledger, bytes_of(bytes), {.strict = true}).entities;
  EXPECT_TRUE(same(ledger.get<Hero>(added[0]), make_hero(added[0], added[1])));

  ledger.relation<ChildOf>().add(second, first);
  const Entity copy = ledger.instantiate(first);
  EXPECT_TRUE(same(ledger.get<Hero>(copy),
                   make_hero(copy, ledger.relation<ChildOf>().sources(copy).front())));
  EXPECT_TRUE(same(ledger.get<Hero>(first), make_hero(first, second)));

  Ledger tool;
  tool.create_many(2);
  merge(tool, bytes_of(bytes), {.open_unknown_types = true});
  load(ledger, bytes_of(saved_as(Format::json, tool)));
  EXPECT_TRUE(same(ledger.get<Hero>(Entity(2)), make_hero(Entity(2), Entity(3))));
}

TEST(Containers, WarnWhenAMergeMakesKeysEqual) {
  Ledger original = with_a_hero();
  original.get<Hero>(first).threat = {{Entity(8), 1}, {Entity(9), 2}, {second, 3}};
  const std::string bytes = saved_as(Format::binary, original);
  Ledger ledger = empty_ledger();
  EXPECT_ERROR((merge(ledger, bytes_of(bytes), {.strict = true})), bad_file, "Hero", "had died");
  EXPECT_EQ(ledger.size(), 0U);
  const Report report = merge(ledger, bytes_of(bytes));
  EXPECT_EQ(report.warnings.size(), 1U);
  EXPECT_EQ(ledger.get<Hero>(report.entities[0]).threat.at(Entity{}), 2);
}

struct Kit {
  using tarn_storage = PooledComponent<Kit, Dedup::on_write>;
  Hero hero;
};

TEST(Containers, ArePooledByTheirContentsAsCppAndAsRunTimeTypes) {
  Ledger tool;
  load(tool, bytes_of(saved_as(Format::json, with_a_hero())), {.open_unknown_types = true});
  const Type& type = *by_id::type(tool, by_id::component(tool, "Hero"));
  const ComponentId id =
      by_id::register_component(tool, {.name = "Kit", .type = &type, .pooled = true});
  Ledger ledger;
  for (const std::string_view change :
       {"{}", R"({"items": {"a": 1}})", R"({"items": {"a": 2}})", R"({"state": {"int32": 0}})",
        R"({"portrait": "b"})", R"({"home": [0, -0.0]})", R"({"cooldown": 1})",
        R"({"seen": [false]})", R"({"quests": [true]})", R"({"wards": ["fire", "ice"]})",
        R"({"wards": ["ice", "fire"]})"}) {
    Value value(type);
    from_json(value.ref(), R"({"home": [0, 0]})");
    from_json(value.ref(), change);
    for (int twice = 0; twice < 2; ++twice) {
      ledger.create(Kit{hero_from(change)});
      by_id::intern(tool, tool.create(), id, value.address());
    }
  }
  EXPECT_EQ(ledger.storage<Kit>().pool_count(), 10U);
  EXPECT_EQ(by_id::pool_count(tool, id), 10U);
}

void edit_by_id(ValueRef hero) {
  hero["items"].at("bow").write(2);
  hero["items"].at("sword").write(5);
  EXPECT_TRUE(hero["items"].erase("arrow"));
  EXPECT_FALSE(hero["items"].erase("arrow"));
  hero["allies"].insert(first);
  EXPECT_TRUE(hero["allies"].find(first) && !hero["allies"].find(Entity(7)));
  EXPECT_EQ(hero["notes"].find(hero["notes"].keys().at(1))->read(), Scalar("well"));
  EXPECT_EQ(hero["state"].held(), "Chasing");
  EXPECT_ERROR(hero["state"]["Idle"], missing, "holds Chasing");
  hero["state"].emplace("int32").write(9);
  hero["resists"].write("acid|fire");
  hero["portrait"].write("other.png");
  EXPECT_ERROR(hero["items"][0], invalid_argument, "keys");
}

TEST(Containers, AreEditedByIdAlikeInCppAndRunTimeTypes) {
  Hero expected = make_hero(first, second);
  expected.items = {{"bow", 2}, {"sword", 5}};
  expected.allies.insert(first);
  expected.state = 9;
  expected.resists = static_cast<Harm>(5);
  expected.portrait = Asset("other.png");

  Ledger tool;
  load(tool, bytes_of(saved_as(Format::json, with_a_hero())), {.open_unknown_types = true});
  Ledger typed = with_a_hero();
  for (Ledger* ledger : {&typed, &tool}) {
    const ComponentId id = by_id::component(*ledger, "Hero");
    const ValueRef hero(*by_id::type(*ledger, id), by_id::get_mut(*ledger, first, id));
    edit_by_id(hero);
    EXPECT_EQ(to_json(hero), to_json({type_of<Hero>(), &expected}));
  }

  const ValueRef quests = ValueRef(type_of<Hero>(), &expected)["quests"];
  Value bits = quests.stand_in();
  bits.ref()[4].write(true);
  quests.set_stand_in(bits);
  EXPECT_EQ(expected.quests, 0b10101);
}

/// Its default value has nothing to save, and its keys may differ in what is not saved.
struct Mesh {
  std::shared_ptr<const Vector> size{};
  bool operator<(const Mesh& other) const { return size < other.size; }
};
void tarn_describe(Describe<Mesh>& type) {
  type.saved_as(
      [](const Mesh& mesh) { return mesh.size ? *mesh.size : throw std::logic_error("null"); },
      [](Vector size) { return Mesh{std::make_shared<Vector>(size)}; });
}
struct Script {
  std::variant<int, std::vector<Script>> value{};
};
void tarn_describe(Describe<Script>& type) {
  type.saved_as([](const Script& script) { return script.value; },
                [](auto value) { return Script{std::move(value)}; });
}

TEST(StandIns, AreAskedOnlyOfRealValuesAndMustTellKeysApart) {
  Ledger ledger;
  reflect<Mesh>(ledger, "Mesh");
  reflect<std::set<Mesh>>(ledger, "Meshes");
  const Entity entity = ledger.create(Mesh{std::make_shared<Vector>(Vector{1, 2, 3})});
  for (const Format format : both_formats) load(ledger, bytes_of(saved_as(format, ledger)));
  load_prefab(ledger, bytes_of(R"({"components": {"Mesh": {"x": 1, "y": 2, "z": 3}}})"));
  for (const char* text : {R"({"components": {"Mesh": [1, 2, 3]}})",
                           R"({"components": {"Mesh": {"X": 1, "Y": 2, "Z": 3}}})"})
    EXPECT_EQ(ledger.get<Mesh>(load_prefab(ledger, bytes_of(text)).entity).size->z, 3);
  Mesh edited = ledger.get<Mesh>(entity);
  from_json({type_of<Mesh>(), &edited}, R"({"y": 5})");
  EXPECT_EQ(edited.size->y + edited.size->z, 8);
  from_json({type_of<Mesh>(), &edited}, R"({"x": 1, "X": 2, "y": 5})");
  EXPECT_EQ(edited.size->z, 3);

  ledger.set(entity, std::set{edited, Mesh{std::make_shared<Vector>(*edited.size)}});
  EXPECT_ERROR(saved_as(Format::binary, ledger), invalid_argument, "two of its keys");
  EXPECT_ERROR(type_of<Script>(), invalid_argument, "Script", "container of itself");
}

TEST(Containers, ThatAreLargeOrCannotBeCopiedAreEditedToo) {
  Chain chain{.length = 4};
  const ValueRef ref(type_of<Chain>(), &chain);
  from_json(ref, R"({"next": {"length": 2}})");
  EXPECT_ERROR(from_json(ref, R"({"length": 1, "next": 7})"), bad_file);
  EXPECT_EQ(chain.length + chain.next->length, 6);

  const auto fog = std::make_unique<std::bitset<5000>>();
  from_json({type_of<std::bitset<5000>>(), fog.get()}, "[false, true]");
  EXPECT_EQ(fog->to_ulong(), 2U);
}

TEST(Containers, AreReadAsPeopleTypeThem) {
  EXPECT_EQ(hero_from(R"({"items": [["a", "1"]]})").items.at("a"), 1);
  EXPECT_EQ(std::get<Chasing>(hero_from(R"({"state": "chasing"})").state).speed, 1);
  EXPECT_EQ(hero_from(R"({"resists": "Fire | ice"})").resists, static_cast<Harm>(3));
  EXPECT_EQ(hero_from(R"({"resists": ["acid", 1]})").resists, static_cast<Harm>(5));
  EXPECT_EQ(std::get<1>(hero_from(R"({"last_words": [true, "Go"]})").last_words), "Go");
  EXPECT_ERROR(hero_from(R"({"items": {"a": 1, "a": 2}})"), bad_file, "items", "given twice");
  EXPECT_ERROR(hero_from(R"({"items": [["a"]]})"), bad_file, "one key and one value");
  EXPECT_ERROR(hero_from(R"({"state": {"Fleeing": {}}})"), bad_file, R"("Idle", "Chasing")",
               "Fleeing");
  EXPECT_ERROR(hero_from(R"({"resists": "fire|wind"})"), bad_file, "1:13", "acid");
  EXPECT_ERROR(hero_from(R"({"portrait": "missing"})"), bad_file, "portrait", "no such asset");
}

}  // namespace
}  // namespace tarn::test::saved::containers
