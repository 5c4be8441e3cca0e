// What a save holds.
#include <bit>
#include <random>

#include <tarn/lifecycle/death.hpp>

#include "io/expect_sample.hpp"
#include "support/errors.hpp"

namespace tarn::test::saved::saves {
namespace {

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

TEST(Saves, OfVersionTwoLoadForGood) {
  for (const char* name : {"version2.json", "version2.tarn"}) {
    Ledger ledger = empty_ledger();
    load(ledger, fixture(name), {.strict = true});
    EXPECT_TRUE(detail::same_value(ledger.get<Hero>(Entity(1)), make_hero(Entity(1), Entity(2))));
    EXPECT_EQ(saved_as(Format::json, ledger), saved_as(Format::json, later_sample_ledger()));
  }
}

/// Every platform writes these bytes and loads them, so each loads the saves of any other.
TEST(Saves, AreTheSameBytesOnEveryPlatform) {
  EXPECT_EQ(saved_as(Format::json, later_sample_ledger()), contents_of(fixture("version2.json")));
  EXPECT_EQ(saved_as(Format::binary, later_sample_ledger()), contents_of(fixture("version2.tarn")));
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

TEST(Saves, KeepTheDeadDead) {
  Ledger original = empty_ledger();
  const ComponentId dead = original.register_component<Dead>({.on_delete = Cleanup::destroy});
  const Entity corpse = original.create();
  original.add<Dead>(corpse);
  for (const Format format : both_formats) {
    Ledger ledger;
    load(ledger, bytes_of(saved_as(format, original)), {.strict = true});
    EXPECT_TRUE(ledger.has<Dead>(corpse));
    EXPECT_EQ(by_id::info(ledger, dead).on_delete, Cleanup::destroy);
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

TEST(JsonValues, AreWrittenAndEditedOneAtATime) {
  Health health{250};
  const ValueRef ref(type_of<Health>(), &health);
  EXPECT_EQ(joined(from_json(ref, R"({"invulnerable": true})")), "");
  EXPECT_ERROR(from_json(ref, R"({"maxHealth": 1, "currentHealth": []})"), bad_file, "1:35",
               "currentHealth");
  EXPECT_EQ(to_json(ref), R"({"maxHealth": 250, "currentHealth": 100, "invulnerable": true})");
  EXPECT_NE(schema_json(type_of<Tree>()).find(R"("branches": {"vector": "Tree"})"),
            std::string::npos);
}

}  // namespace
}  // namespace tarn::test::saved::saves
