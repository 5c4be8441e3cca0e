// Saves that are damaged, edited wrongly or greedy.
#include <array>
#include <pthread.h>
#include <random>

#include "io/scratch.hpp"
#include "support/errors.hpp"
#include "support/failures.hpp"
#include "support/thread_executor.hpp"

namespace tarn::test::saved::bad_input {
namespace {

std::string json_with(std::string_view members) {
  return R"({"format": "tarn", "version": 1, )" + std::string(members) + "}";
}

void open(const std::string& bytes, const Limits& limits = {}) {
  Ledger ledger;
  load(ledger, bytes_of(bytes), {.open_unknown_types = true, .limits = limits});
}

TEST(BadSaves, EditedByHandAreRefusedWithThePlaceAndChangeNothing) {
  const std::string good = contents_of(fixture("version1.json"));
  Ledger ledger = sample_ledger();
  int hooks = 0;
  const Connection connection = ledger.on_remove<Health>([&](Entity) { ++hooks; });
  const auto load_with = [&](std::string_view from, std::string_view to) {
    load(ledger, bytes_of(edited(good, from, to)), {.name = "game.json"});
  };
  EXPECT_ERROR(load_with(R"("version": 1)", R"("version": 3)"), bad_file, "game.json:3:14",
               "version 3");
  EXPECT_ERROR(load_with(R"("format": "tarn",)", ""), bad_file, "not a save", "load_prefab");
  EXPECT_ERROR(load_with("-128", "-129"), bad_file, "components.Mixed.rows.0v1.small", "-129");
  EXPECT_ERROR(load_with("[1, 65535]", "[1, 2, 3]"), bad_file, "pair", "only 2 fit");
  EXPECT_ERROR(load_with(R"("1v0": {"max)", R"("1v5": {"max)"), bad_file, "Health.rows",
               "1v5 is not");
  EXPECT_ERROR(load_with(R"("1v0": {"max)", R"("2v0": {"max)"), bad_file, "Health",
               "2v0 is listed twice");
  EXPECT_ERROR(load_with(R"("3v1")", R"("2v1")"), bad_file, "vacant[0]", "twice");
  EXPECT_ERROR(load_with(R"("2v0": 1.5)", R"("1v0": 1.5)"), bad_file, "Health", "timer");
  EXPECT_ERROR(load_with(R"("index": 2)", R"("index": 1)"), bad_file, "Team",
               "pool 1 is listed twice");
  EXPECT_ERROR(load_with(R"("index": 2)", R"("index": 9)"), bad_file, "Team", "no pool 2");
  EXPECT_ERROR(load_with(R"("from": "4v0", "to": "0v1")", R"("from": "4v0", "to": "4v0")"), cycle,
               "ChildOf");
  EXPECT_ERROR(load_with(R"("from": "5v0", "to": "1v0")", R"("from": "0v1", "to": "1v0")"),
               bad_file, "Likes", "twice");
  EXPECT_ERROR(load_with(R"({"amount": 42})", "true"), bad_file, "resources.Likes.value",
               "an object");
  EXPECT_EQ(hooks, 0);
  EXPECT_EQ(saved_as(Format::json, ledger), saved_as(Format::json, sample_ledger()));
  ledger.clear();
}

TEST(BadSaves, InBinaryAreCaughtByTheChecksum) {
  const std::string good = contents_of(fixture("version1.tarn"));
  for (std::size_t at = 24; at < good.size(); at += 11) {
    std::string flipped = good;
    flipped[at] = static_cast<char>(flipped[at] ^ (1 << (at % 8)));
    EXPECT_ERROR(open(flipped), bad_file, "checksum");
    EXPECT_ERROR(open(good.substr(0, at)), bad_file, "cut short");
  }
  EXPECT_ERROR(open(edited(good, "\r\n", "\n")), bad_file, "as text");
  EXPECT_ERROR(open(edited(good, "\x1A\x01", "\x1A\x03")), bad_file, "version 3");
}

TEST(BadSaves, ThatClaimMuchAreRefusedBeforeMemoryIsTaken) {
  Ledger ledger = empty_ledger();
  ledger.create(Mixed{.text = "counted", .friends = std::vector<Entity>(9)});
  const std::string binary = saved_as(Format::binary, ledger);
  std::string long_block = binary;
  long_block[21] = 1;
  std::string many_large = R"("entities": [0], "components": {"A": {"rows": {"0": [[])";
  for (int more = 0; more < 100; ++more) many_large += ",[]";
  many_large += R"(]}, "type": {"vector": {"array": "float64", "length": 2000000}}}})";

  const Allocations taken = allocations_in([&] {
    EXPECT_ERROR(open(json_with(R"("entities": ["4000000000v0"])")), out_of_range,
                 "Limits::entities");
    EXPECT_ERROR(open(json_with(R"("entities": ["200000000v0"])")), out_of_range, "memory_bytes");
    EXPECT_ERROR(open(json_with(many_large)), out_of_range, "memory_bytes");
    EXPECT_ERROR(open(json_with(R"("entities": [], "components": {"A": {"type": "int8",
        "storage": "pooled", "pools": [{"index": 4000000000}]}})")),
                 out_of_range, "memory_bytes");
    EXPECT_ERROR(open(json_with(R"("entities": [], "components": {"A": {"type":
        {"array": "int8", "length": 1e9}}})")),
                 out_of_range, "value_bytes");
    EXPECT_ERROR(open(resealed(long_block)), bad_file, "longer than the rest");
    EXPECT_ERROR(
        open(resealed(edited(binary, std::string("counted\0\0\0\0\x09\xFF\xFF\xFF\xFF\0", 17),
                             std::string("counted\0\0\0\0\xFF\xFF\xFF\xFF\xFF\x7F", 17)))),
        bad_file, "holds fewer");
  });
  EXPECT_LT(taken.bytes, 1'000'000U);
}

TEST(BadSaves, WithARunThatIsTooLongOrLeavesTheEntitiesAreRefused) {
  Ledger ledger = empty_ledger();
  ledger.create_many(77);
  ledger.create_many(200, Mixed{});
  const std::string good = saved_as(Format::binary, ledger);
  const auto run = [](std::uint32_t first, std::uint32_t count) {
    const std::array words{first, count};
    return std::string(reinterpret_cast<const char*>(words.data()), sizeof words);
  };
  const auto with_rows = [&](std::uint32_t first, std::uint32_t count) {
    return resealed(edited(good, run(77, 200), run(first, count)));
  };
  EXPECT_NO_THROW(open(with_rows(0, 200)));
  EXPECT_ERROR(open(with_rows(77, 0)), bad_file, "from 1 to 256");
  EXPECT_ERROR(open(with_rows(77, 0xFFFF'FFFF)), bad_file, "from 1 to 256");
  EXPECT_ERROR(open(with_rows(78, 200)), bad_file, "277");
  EXPECT_ERROR(open(with_rows(0xFFFF'FFF0, 200)), bad_file);
}

TEST(SaveLimits, CanBeLoweredAndRaised) {
  Ledger ledger = empty_ledger();
  Tree deep;
  for (int level = 0; level < 100; ++level) deep = {0, {deep}};
  ledger.create(Mixed{.tree = deep});
  for (const Format format : both_formats) {
    const std::string nested = saved_as(format, ledger, {.depth = 300});
    EXPECT_ERROR(open(nested), out_of_range, "Limits::depth");
    EXPECT_NO_THROW(open(nested, {.depth = 300}));
    const std::string sample = saved_as(format, sample_ledger());
    EXPECT_ERROR(open(sample, {.file_bytes = 100}), out_of_range, "Limits::file_bytes");
    EXPECT_ERROR(open(sample, {.entities = 7}), out_of_range, "Limits::entities");
    EXPECT_ERROR(open(sample, {.types = 3}), out_of_range, "Limits::types");
    EXPECT_ERROR(open(sample, {.fields = 3}), out_of_range, "Limits::fields");
    Ledger bare;
    const Report report = load(bare, bytes_of(sample), {.limits = {.warnings = 2}});
    ASSERT_EQ(report.warnings.size(), 3U);
    EXPECT_NE(report.warnings[2].find("more warnings"), std::string::npos);
  }
  EXPECT_ERROR(open(std::string(100'000, '[')), out_of_range, "Limits::depth");
}

TEST(BadSchemas, AreRefusedWithThePlace) {
  const auto open_types = [](std::string_view types) {
    open(json_with(R"("entities": [], "types": )" + std::string(types)));
  };
  EXPECT_ERROR(open_types(R"({"A": {"fields": {"a": {"optional": "A"}}}})"), bad_file,
               "contains itself");
  EXPECT_ERROR(open_types(R"({"A": {"fields": {"a": "B"}}})"), bad_file, "types.A.fields.a",
               "no type");
  EXPECT_ERROR(open_types(R"({"A": {"fields": {"a": "int8", "a": "int8"}}})"), bad_file, "types.A",
               "twice");
  EXPECT_ERROR(open_types(R"({"A": {"integer": "uint8", "names": {"a": 256}}})"), bad_file,
               "0 to 255");
  EXPECT_ERROR(
      open_types(R"({"A": {"fields": {}}, "B": {"fields": {"a": {"array": "A", "length": 1e4}}},
      "C": {"fields": {"b": "B", "c": {"optional": "B"}}}})"),
      out_of_range, "types.C", "empty parts");
  EXPECT_NO_THROW(
      open_types(R"({"A": {"fields": {"b": {"vector": "B"}}}, "B": {"fields": {"a": "A"}}})"));
}

TEST(LongSchemas, TakeNoStack) {
  constexpr int links = 3000;
  std::string types;
  for (int at = 10'000; at < 10'000 + links; ++at) {
    types += R"("T)" + std::to_string(at) + R"(": {"fields": {"a": {"vector": "T)";
    types += std::to_string(at + 1) + R"("}}}, )";
  }
  std::string text = json_with(R"("entities": [0], "types": {)" + types +
                               R"("T13000": {"fields": {"e": "entity"}}},
      "components": {"A": {"type": "T10000", "rows": {"0": {}}}})");
  const auto round_trip = [](void* file) -> void* {
    const LoadOptions options{.open_unknown_types = true};
    Ledger first;
    load(first, bytes_of(*static_cast<std::string*>(file)), options);
    Ledger second;
    load(second, bytes_of(saved_as(Format::binary, first)), options);
    second.restore(first.checkpoint());
    return by_id::type(second, ComponentId{0})->holds_entities() ? file : nullptr;
  };
  if (!has_threads) GTEST_SKIP() << "a small stack needs a thread";
  pthread_attr_t small_stack;
  ::pthread_attr_init(&small_stack);
  ::pthread_attr_setstacksize(&small_stack, std::size_t{256} << 10U);
  pthread_t thread{};
  ASSERT_EQ(::pthread_create(&thread, &small_stack, round_trip, &text), 0);
  void* result = nullptr;
  ::pthread_join(thread, &result);
  ::pthread_attr_destroy(&small_stack);
  EXPECT_EQ(result, &text);
}

std::string mutated(std::string bytes, std::mt19937& random) {
  constexpr std::string_view likely(
      "\0\1\2\x7F\xFF"
      "0123456789-.e\"v,:[]{}",
      26);
  for (auto edits = 1 + (random() % 2); edits != 0; --edits) {
    const std::size_t at = random() % bytes.size();
    const std::size_t digit = std::min(bytes.find_first_of("0123456789", at), bytes.size() - 1);
    const std::size_t line = std::min(bytes.find('\n', at), bytes.size() - 1);
    const auto roll = random() % 8;
    if (roll < 3) bytes[at] = likely[random() % likely.size()];
    if (roll == 3) bytes[bytes.size() - 1 - (at / 3)] = static_cast<char>(random() % 9);
    if (roll == 4 || roll == 5) bytes[digit] = static_cast<char>('0' + (random() % 10));
    if (roll == 6) bytes.erase(line + 1, bytes.find('\n', line + 1) - line);
    if (roll == 7) bytes.insert(at, bytes.substr(random() % bytes.size(), 8));
  }
  return bytes;
}

TEST(Mutations, AreRefusedCleanlyOrLoadToAValidLedger) {
  constexpr int rounds = 100;
  std::mt19937 random(2024);
  const auto expect_both_outcomes = [&](std::string_view name, auto attempt) {
    const std::string good = contents_of(fixture(name));
    int accepted = 0;
    for (int round = 0; round < rounds; ++round) accepted += attempt(mutated(good, random)) ? 1 : 0;
    EXPECT_TRUE(accepted > 0 && accepted < rounds) << name << ": " << accepted;
  };
  for (const std::string version : {"version1", "version2"}) {
    expect_both_outcomes(version + ".tarn",
                         [](const std::string& bytes) { return try_save(resealed(bytes)); });
    expect_both_outcomes(version + ".json", try_save);
  }
  for (const char* name : {"native.json", "listed.json", "editor.json"}) {
    expect_both_outcomes(name, try_prefab);
  }
  expect_both_outcomes("sample.patch-body",
                       [](const std::string& body) { return try_patch(sealed_patch(body)); });
}

}  // namespace
}  // namespace tarn::test::saved::bad_input
