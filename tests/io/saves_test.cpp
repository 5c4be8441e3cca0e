// What a save holds, and what loading and merging it do.
#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <random>

#include <tarn/lifecycle/timers.hpp>

#include "io/scratch.hpp"
#include "support/errors.hpp"
#include "support/failures.hpp"

namespace tarn::test::saved::saves {
namespace {

using Entities = std::vector<Entity>;

Entities listed(const LinkedEntities& linked) {
  Entities entities;
  for (const Entity entity : linked) entities.push_back(entity);
  return entities;
}

void expect_sample_values(Ledger& ledger) {
  const Entity first(0, 1);
  EXPECT_EQ(ledger.size(), 7U);
  EXPECT_TRUE(
      std::ranges::equal(ledger.storage<Position>().raw().indices(), std::array{5U, 0U, 2U}));
  EXPECT_EQ(ledger.get<Position>(Entity(5)).position.x, 0.1F);
  EXPECT_TRUE(std::signbit(ledger.get<Position>(first).position.z));
  EXPECT_EQ(ledger.get<Health>(Entity(1)).currentHealth, 12.5F);
  EXPECT_TRUE(ledger.get<Health>(Entity(1)).invulnerable);
  EXPECT_TRUE(ledger.has<Frozen>(Entity(1)));
  EXPECT_EQ(ledger.get<const Identity>(Entity(6)).name, "Orc \"guérisseur\"\n");
  EXPECT_EQ(ledger.resources().get<Likes>().amount, 42);

  const Mixed& mixed = ledger.get<Mixed>(first);
  EXPECT_EQ(mixed.small, -128);
  EXPECT_EQ(mixed.low, std::numeric_limits<std::int64_t>::min());
  EXPECT_EQ(mixed.high, std::numeric_limits<std::uint64_t>::max());
  EXPECT_EQ(mixed.real, -std::numeric_limits<double>::infinity());
  EXPECT_EQ(mixed.text, "not \xFF UTF-8");
  EXPECT_EQ(mixed.pair[1], 65535);
  EXPECT_EQ(mixed.friends, (Entities{Entity(7), Entity(3), Entity{}, Entity(99, 1)}));
  EXPECT_TRUE(mixed.target == Entity{});
  EXPECT_TRUE(mixed.maybe.has_value() && !mixed.maybe->has_value());
  EXPECT_EQ(static_cast<int>(mixed.faction), 7);
  EXPECT_EQ(mixed.tree.branches.at(0).branches.at(0).leaf, 3);
  EXPECT_FALSE(ledger.get<Mixed>(Entity(4)).target.has_value());
}

void expect_sample(Ledger& ledger) {
  ledger.validate();
  expect_sample_values(ledger);
  const Entity first(0, 1);
  auto teams = ledger.storage<Team>();
  EXPECT_EQ(teams.pool_count(), 3U);
  EXPECT_EQ(teams.find_pool({"red", Entity(5)}), PoolId(1, 2));
  EXPECT_EQ(teams.pool(Entity(2)), PoolId(1, 2));
  EXPECT_EQ(teams.pool(Entity(5)), teams.pool(Entity(4)));
  EXPECT_FALSE(teams.find_pool({"blue", Entity(3)}));
  EXPECT_TRUE(teams.pinned(PoolId(3, 4)));

  const auto likes = ledger.relation<Likes>();
  EXPECT_EQ(listed(likes.targets(first)), (Entities{Entity(1), Entity(2), Entity(4)}));
  EXPECT_EQ(listed(likes.sources(Entity(1))), (Entities{first, Entity(5)}));
  EXPECT_EQ(likes.get(first, Entity(4)).amount, 5);
  EXPECT_EQ(by_id::info(ledger, likes.id()).on_delete_target, Cleanup::destroy);
  EXPECT_EQ(listed(ledger.relation<ChildOf>().sources(first)), (Entities{Entity(4), Entity(2)}));
  EXPECT_EQ(ledger.base_of(Entity(6)), Entity(7));
  EXPECT_TRUE(ledger.has<Prefab>(Entity(7)));

  EXPECT_FALSE(ledger.enabled(Entity(4)));
  EXPECT_FALSE(ledger.enabled<Position>(Entity(5)));
  EXPECT_EQ(time_left<Health>(ledger, Entity(2)).value_or(Seconds(0)).count(), 1.5);
  const Entity next = ledger.create(Team{"next"});
  EXPECT_EQ(next, Entity(3, 1));
  EXPECT_EQ(teams.pool(next), PoolId(4, 6));
  ledger.end_frame();
  EXPECT_FALSE(ledger.alive(Entity(5)));
}

TEST(Saves, HoldAllThatACheckpointHolds) {
  Ledger original = sample_ledger();
  for (const Format format : both_formats) {
    Ledger ledger = empty_ledger();
    ledger.create_many(20, Health{}, Team{"replaced"});
    EXPECT_EQ(joined(load(ledger, bytes_of(saved_as(format, original)))), "");
    expect_sample(ledger);
  }
  expect_sample(original);
}

TEST(Saves, OfVersionOneLoadForGood) {
  for (const char* name : {"version1.json", "version1.tarn"}) {
    Ledger ledger = empty_ledger();
    load(ledger, fixture(name), {.strict = true});
    expect_sample(ledger);
  }
}

TEST(Saves, OpenWithoutTheirTypesAndAreWrittenBackByteForByte) {
  const Ledger original = sample_ledger();
  for (const Format from : both_formats) {
    Ledger opened;
    load(opened, bytes_of(saved_as(from, original)), {.strict = true, .open_unknown_types = true});
    opened.validate();
    for (const Format to : both_formats) EXPECT_EQ(saved_as(to, opened), saved_as(to, original));
  }
}

void change_at_random(Ledger& ledger, std::mt19937& random, int changes) {
  for (; changes != 0; --changes) {
    const Entities all = ledger.query<With<Position>>().entities();
    const auto roll = static_cast<std::uint32_t>(random() % 16);
    if (roll < 3 || all.empty()) {
      ledger.create(Position{});
      continue;
    }
    const Entity a = all[random() % all.size()];
    const Entity b = all[random() % all.size()];
    if (roll == 3 || roll == 4) ledger.destroy(a);
    if (roll == 5) ledger.set(a, Team{"own"});
    if (roll == 6) ledger.storage<Team>().intern(a, {std::to_string(b.index() % 3)});
    if (roll == 7) ledger.remove<Team>(a);
    if (roll >= 8 && roll < 12) ledger.relation<Likes>().set(a, b, {changes});
    if (roll == 12) ledger.relation<Likes>().remove(a);
    if (roll == 13 && b < a) ledger.relation<ChildOf>().add(a, b);
    if (roll == 14) ledger.destroy_later(a);
    if (roll == 15 && changes % 2 == 0) ledger.shrink_to_fit();
    if (changes % 50 == 0) ledger.end_frame();
  }
}

/// Handles, pool ids and orders, read through the ledger and not through a save.
std::string outline(Ledger& ledger) {
  std::ostringstream out;
  const auto likes = ledger.relation<Likes>();
  for (const Entity entity : ledger.query<With<Position>>().entities()) {
    out << '\n' << entity << ':';
    if (ledger.has<Team>(entity)) out << ledger.storage<Team>().pool(entity);
    for (const Entity to : likes.targets(entity)) out << '>' << to << likes.get(entity, to).amount;
    for (const Entity from : likes.sources(entity)) out << '<' << from;
    for (const Entity child : ledger.relation<ChildOf>().sources(entity)) out << '^' << child;
  }
  return out.str();
}

TEST(Saves, LeadToTheSameHandlesPoolsAndOrdersUnderTheSameCalls) {
  for (std::uint32_t seed = 0; seed < 12; ++seed) {
    std::mt19937 random(seed);
    Ledger original = empty_ledger();
    original.create_many(30, Position{});
    change_at_random(original, random, 210);
    Ledger copy = empty_ledger();
    load(copy, bytes_of(saved_as(both_formats[seed % 2], original)));
    copy.validate();

    std::mt19937 twin = random;
    change_at_random(original, random, 60);
    change_at_random(copy, twin, 60);
    EXPECT_EQ(outline(copy), outline(original)) << "seed " << seed;
  }
}

TEST(Saves, KeepEveryBitOfEveryNumber) {
  std::mt19937_64 random(1);
  std::vector<std::uint64_t> patterns{0,
                                      1,
                                      1ULL << 63U,
                                      0x7FF0ULL << 48U,
                                      0x7FF8ULL << 48U,
                                      0xFFF8ULL << 48U,
                                      ~0ULL,
                                      0x7FEF'FFFF'FFFF'FFFF,
                                      0x7F80'0000,
                                      0x7F7F'FFFF,
                                      0x8000'0000,
                                      0x7FC0'0000,
                                      (1ULL << 53U) + 1};
  while (patterns.size() < 2000) patterns.push_back(random());
  Ledger original = empty_ledger();
  for (const std::uint64_t bits : patterns) {
    original.create(Mixed{.low = static_cast<std::int64_t>(bits),
                          .high = bits,
                          .real = std::bit_cast<double>(bits)},
                    Health{std::bit_cast<float>(static_cast<std::uint32_t>(bits))});
  }
  for (const Format format : both_formats) {
    Ledger ledger = empty_ledger();
    load(ledger, bytes_of(saved_as(format, original)));
    for (std::uint32_t at = 0; at < patterns.size(); ++at) {
      const Mixed& mixed = ledger.get<Mixed>(Entity(at));
      ASSERT_EQ(std::bit_cast<std::uint64_t>(mixed.real), patterns[at]);
      ASSERT_EQ(static_cast<std::uint64_t>(mixed.low), patterns[at]);
      ASSERT_EQ(mixed.high, patterns[at]);
      ASSERT_EQ(std::bit_cast<std::uint32_t>(ledger.get<Health>(Entity(at)).maxHealth),
                static_cast<std::uint32_t>(patterns[at]));
    }
  }
  EXPECT_NE(saved_as(Format::json, original).find(R"("high": "9007199254740993")"),
            std::string::npos);
}

TEST(Saves, WriteAPoolsValueOnceAndTakeAnyNumberOfPools) {
  Ledger original = empty_ledger();
  original.create_many(9000, Team{"shared by all"}, Position{});
  for (const std::size_t pools : {1U, 300U, 66'000U}) {
    while (original.storage<Team>().pool_count() < pools) original.create(Team{});
    const std::string bytes = saved_as(Format::binary, original);
    EXPECT_EQ(bytes.find("shared by all"), bytes.rfind("shared by all"));
    Ledger ledger = empty_ledger();
    load(ledger, bytes_of(bytes));
    EXPECT_EQ(ledger.storage<Team>().pool_count(), pools);
    EXPECT_EQ(ledger.storage<Team>().pool(Entity(8999)), original.storage<Team>().pool(Entity(0)));
    EXPECT_TRUE(saved_as(Format::binary, ledger) == bytes);
  }
}

TEST(Saves, HoldAPendingResetAndTheGenerationOfDroppedSlots) {
  Ledger original = empty_ledger();
  original.create();
  original.destroy(original.create());
  original.shrink_to_fit();
  original.request_reset();
  for (const Format format : both_formats) {
    Ledger ledger = empty_ledger();
    ledger.resources().set(Likes{});
    ledger.resources().set(Vector{1, 2, 3});
    load(ledger, bytes_of(saved_as(format, original)));
    EXPECT_EQ(ledger.create(), Entity(1, 1));
    ledger.end_frame();
    EXPECT_TRUE(ledger.empty());
    EXPECT_FALSE(ledger.resources().has<Likes>());
    EXPECT_TRUE(ledger.resources().has<Vector>()) << "no save can hold it, so it stays";
  }
}

TEST(Saves, SayWhatTheyLeaveOut) {
  Ledger ledger = empty_ledger();
  ledger.create(Vector{}, Health{});
  ledger.resources().set(Tree{});
  std::vector<std::byte> bytes;
  const Report report = save(ledger, bytes);
  ASSERT_EQ(report.warnings.size(), 2U);
  EXPECT_NE(report.warnings[0].find("Vector is left out: it is not described"), std::string::npos);
  EXPECT_NE(report.warnings[1].find("Tree"), std::string::npos);
  EXPECT_ERROR((save(ledger, bytes, {.strict = true})), registration, "Vector");
}

/// Health and Team as a later version of the program has them.
struct LaterHealth {
  std::string label = "new";
  double maxhealth = 0;
  std::optional<bool> invulnerable{};
  using tarn_storage = PooledComponent<LaterHealth>;
};
BOOST_DESCRIBE_STRUCT(LaterHealth, (), (label, maxhealth, invulnerable))
struct LaterTeam {
  std::string name;
};
BOOST_DESCRIBE_STRUCT(LaterTeam, (), (name))

TEST(Saves, MatchFieldsByNameWhenTypesAndStoragesHaveChanged) {
  for (const Format format : both_formats) {
    const std::string bytes = saved_as(format, sample_ledger());
    Ledger ledger;
    reflect<LaterHealth>(ledger, "Health");
    reflect<LaterTeam>(ledger, "Team");
    EXPECT_ERROR((load(ledger, bytes_of(bytes), {.strict = true})), bad_file, "Frozen");
    EXPECT_TRUE(by_id::types(ledger).empty());

    const Report report = load(ledger, bytes_of(bytes));
    ledger.validate();
    EXPECT_EQ(report.warnings.size(), 8U) << joined(report);
    EXPECT_NE(joined(report).find(R"(has no field "currentHealth")"), std::string::npos);
    EXPECT_NE(joined(report).find(R"(component "Mixed" is skipped)"), std::string::npos);
    const LaterHealth& health = ledger.get<LaterHealth>(Entity(1));
    EXPECT_EQ(health.label, "new");
    EXPECT_EQ(health.maxhealth, 250);
    EXPECT_TRUE(health.invulnerable == true);
    EXPECT_EQ(ledger.get<LaterTeam>(Entity(2)).name, "red");
    EXPECT_EQ(ledger.get<LaterTeam>(Entity(5)).name, "blue");
  }
}

struct alignas(64) Awkward {
  using tarn_storage = StableComponent<Awkward>;
  explicit Awkward(std::uint32_t first) : words{first} {}
  void on_create(Entity entity) { words[15] = entity.index() + 1; }
  std::array<std::uint32_t, 16> words;
};
BOOST_DESCRIBE_STRUCT(Awkward, (), (words))

TEST(Saves, TakeAwkwardTypesAndOpaqueBytes) {
  const auto make = [] {
    Ledger ledger;
    reflect<Awkward>(ledger, "Awkward");
    by_id::register_component(ledger, {.name = "Blob", .layout = {.size = 3}});
    return ledger;
  };
  Ledger original = make();
  const Entity entity = original.create(Awkward(7));
  original.get<Awkward>(entity).words[15] = 0;
  const ComponentId blob = by_id::component(original, "Blob");
  by_id::set(original, entity, blob, "\x01\x02\xFF");
  for (const Format format : both_formats) {
    Ledger ledger = make();
    load(ledger, bytes_of(saved_as(format, original)), {.strict = true});
    EXPECT_EQ(ledger.get<Awkward>(entity).words[0], 7U);
    EXPECT_EQ(ledger.get<Awkward>(entity).words[15], 1U) << "on_create has run";
    EXPECT_EQ(to_json({*by_id::type(ledger, blob), by_id::get(ledger, entity, blob)}),
              R"({"hex": "0102ff"})");
  }
}

TEST(Saves, RefuseANumberThatNoLongerFits) {
  for (const Format format : both_formats) {
    Ledger ledger;
    by_id::register_component(
        ledger,
        {.name = "Health", .layout = {.fields = {{"maxHealth", &Schema::scalar(Kind::int8)}}}});
    EXPECT_ERROR(load(ledger, bytes_of(saved_as(format, sample_ledger()))), bad_file, "Health",
                 "maxHealth", "-128 to 127", "250");
  }
}

TEST(Saves, YieldToOptionsThatTheProgramHasChosen) {
  const std::string bytes = saved_as(Format::binary, sample_ledger());
  Ledger ledger = empty_ledger();
  const ComponentId id = ledger.register_relation<Likes>({.acyclic = true});
  EXPECT_NE(joined(load(ledger, bytes_of(bytes))).find("keeps the options"), std::string::npos);
  EXPECT_TRUE(by_id::info(ledger, id).acyclic);

  Ledger stricter = empty_ledger();
  stricter.register_relation<Likes>({.exclusive = true});
  EXPECT_ERROR(load(stricter, bytes_of(bytes)), bad_file, "Likes", "exclusive", "0v1");
}

TEST(LoadHooks, RemoveTheOldAndThenAddTheNewAsASetWould) {
  Ledger original = empty_ledger();
  const Entity entity = original.create(Health{7}, Team{"red"});
  original.relation<Likes>().set(entity, entity, {3});

  Ledger ledger = empty_ledger();
  ledger.create(Health{1});
  std::ostringstream log;
  ledger.on_remove<Health>([&](Entity, Health& old) { log << "remove " << old.maxHealth << ", "; });
  ledger.on_add<Health>([&](Entity e, Health& stored) {
    log << "add " << stored.maxHealth << ", ";
    stored.maxHealth = 50;
    ledger.set(e, Frozen{});
  });
  ledger.before_set<Health>([&](Entity, Health& incoming, Health& stored) {
    log << stored.maxHealth << " becomes " << incoming.maxHealth << ", ";
  });
  ledger.on_set<Health>([&](Entity, Health& now) { log << "set " << now.maxHealth << ", "; });
  ledger.on_add<Team>([&](Entity, const Team& stored) { log << "add '" << stored.name << "', "; });
  ledger.on_set<Team>([&](Entity, const Team& now) { log << "set " << now.name << ", "; });
  ledger.relation<Likes>().on_set(
      [&](Entity, Entity, Likes& now) { log << "link " << now.amount << ", "; });

  load(ledger, bytes_of(saved_as(Format::binary, original)));
  EXPECT_EQ(log.str(), "remove 1, link 3, add 100, 50 becomes 7, add '', set 7, set red, ");
  EXPECT_TRUE(ledger.has<Frozen>(entity));
  ledger.clear();
}

TEST(LoadHooks, ThatThrowDoNotStopTheLoad) {
  Ledger ledger = empty_ledger();
  ledger.on_add<Health>([](Entity) { throw std::domain_error("hook"); });
  EXPECT_THROW(load(ledger, fixture("version1.tarn")), std::domain_error);
  expect_sample(ledger);
}

TEST(LoadHooks, AddOnlyRequiredTypesThatTheFileDoesNotKnow) {
  Ledger ledger = empty_ledger();
  ledger.require<Health, Vector, Position>();
  load(ledger, fixture("version1.json"));
  EXPECT_TRUE(ledger.has<Vector>(Entity(1)));
  EXPECT_FALSE(ledger.has<Position>(Entity(1)));
}

TEST(Loading, KeepsQueriesGoodAndThrowsInALoop) {
  Ledger ledger = empty_ledger();
  ledger.create_many(2, Position{});
  auto query = ledger.query<With<Position>>();
  EXPECT_EQ(query.entities(), (Entities{Entity(0), Entity(1)}));
  load(ledger, fixture("version1.tarn"));
  EXPECT_EQ(query.entities(), (Entities{Entity(0, 1), Entity(2)}));
  ledger.defer([&] { EXPECT_ERROR(load(ledger, fixture("version1.tarn")), busy, "load"); });
}

TEST(Loading, LeavesAValidLedgerWhereverMemoryRunsOut) {
  Ledger original = empty_ledger();
  const Entities e =
      original.create_many(2, Position{}, Team{"a name too long for a small string"});
  original.relation<Likes>().set(e[0], e[1], {1});
  original.disable<Team>(e[0]);
  const std::string bytes = saved_as(Format::binary, original);
  const auto make = [] {
    Ledger ledger = empty_ledger();
    ledger.create(Team{});
    return ledger;
  };
  fail_each_step(
      make, [&](Ledger& ledger) { load(ledger, bytes_of(bytes)); },
      [](Ledger& ledger) { ledger.validate(); });
  fail_each_step(
      make, [&](Ledger& ledger) { merge(ledger, bytes_of(bytes)); },
      [](Ledger& ledger) {
        ledger.validate();
        EXPECT_EQ(ledger.size(), 1U);
      });
}

TEST(Merging, RemapsReferencesInsideTheFileOnceAndNullsTheOthers) {
  for (const Format format : both_formats) {
    Ledger ledger = sample_ledger();
    ledger.resources().set(Likes{1});
    int sets = 0;
    ledger.on_set<Team>([&](Entity) { ++sets; });
    const Entities added = merge(ledger, bytes_of(saved_as(format, sample_ledger()))).entities;
    ledger.validate();
    ASSERT_EQ(added.size(), 7U);  // from the indices 0, 1, 2, 4, 5, 6 and 7
    EXPECT_EQ(ledger.size(), 14U);
    EXPECT_EQ(sets, 4);
    EXPECT_EQ(ledger.get<Mixed>(added[0]).friends, (Entities{added[6], {}, {}, {}}));
    EXPECT_EQ(ledger.get<Mixed>(Entity(0, 1)).friends[0], Entity(7));
    auto teams = ledger.storage<Team>();
    EXPECT_EQ(teams.find_pool({"red", added[4]}), teams.pool(added[2]));
    EXPECT_EQ(teams.pool(added[1]), teams.pool(added[2]));
    EXPECT_EQ(teams.get(added[3]).leader, Entity{});
    EXPECT_EQ(listed(ledger.relation<Likes>().targets(added[0])),
              (Entities{added[1], added[2], added[3]}));
    EXPECT_EQ(listed(ledger.relation<ChildOf>().sources(added[0])), (Entities{added[3], added[2]}));
    EXPECT_EQ(ledger.base_of(added[5]), added[6]);
    EXPECT_FALSE(ledger.enabled<Health>(added[2]));
    EXPECT_EQ(ledger.resources().get<Likes>().amount, 1);
    ledger.end_frame();
    EXPECT_FALSE(ledger.alive(added[4]));
  }
}

TEST(Merging, JoinsAnEqualInternedPool) {
  Ledger ledger = empty_ledger();
  auto teams = ledger.storage<Team>();
  teams.intern(ledger.create(), {"red"});
  merge(ledger, bytes_of(saved_as(Format::binary, ledger)));
  ledger.validate();
  EXPECT_EQ(teams.size(), 2U);
  EXPECT_EQ(teams.pool_count(), 1U);
}

TEST(JsonValues, AreWrittenAndEditedOneAtATime) {
  Health health{250};
  const ValueRef ref(type_of<Health>(), &health);
  EXPECT_EQ(joined(from_json(ref, R"({"invulnerable": true})")), "");
  EXPECT_ERROR(from_json(ref, R"({"maxHealth": 1, "currentHealth": []})"), bad_file, "1:35",
               "currentHealth");
  EXPECT_EQ(to_json(ref), R"({"maxHealth": 250, "currentHealth": 100, "invulnerable": true})");
  EXPECT_NE(
      schema_json(type_of<Tree>()).find(R"("branches": {"vector": "tarn::test::saved::Tree"})"),
      std::string::npos);
}

}  // namespace
}  // namespace tarn::test::saved::saves
