// Saves from an earlier version of the program.
#include "io/scratch.hpp"
#include "support/errors.hpp"

namespace tarn::test::saved::changed_types {
namespace {

/// Health and Team as a later version of the program has them.
struct LaterHealth {
  std::string label = "new";
  double maximum = 0;
  std::optional<bool> invulnerable{};
  using tarn_storage = PooledComponent<LaterHealth>;
};
BOOST_DESCRIBE_STRUCT(LaterHealth, (), (label, maximum, invulnerable))
void tarn_describe(Describe<LaterHealth>& type) { type.renamed("maxHealth", "maximum"); }
struct LaterTeam {
  std::string name;
};
BOOST_DESCRIBE_STRUCT(LaterTeam, (), (name))

TEST(OldSaves, MatchFieldsByNameWhenTypesAndStoragesHaveChanged) {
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
    EXPECT_EQ(health.maximum, 250);
    EXPECT_TRUE(health.invulnerable == true);
    EXPECT_EQ(ledger.get<LaterTeam>(Entity(2)).name, "red");
    EXPECT_EQ(ledger.get<LaterTeam>(Entity(5)).name, "blue");
  }
}

TEST(OldSaves, AreNotWrittenOverWithoutATypeThatWasReflectedTooLate) {
  const Scratch scratch;
  Ledger old = empty_ledger();
  const Entity entity = old.create(Team{"red"});
  const std::string bytes = saved_as(Format::binary, old);
  const auto path = scratch.write("game", bytes);

  Ledger ledger;
  load(ledger, path);
  EXPECT_NO_THROW(static_cast<void>(saved_as(Format::json, ledger)));  // the game has no teams
  reflect<LaterTeam>(ledger, "Team");
  EXPECT_ERROR(save(ledger, path), registration, "Team", "before the load");
  EXPECT_ERROR(save(ledger.clone(), path), registration, "Team");
  EXPECT_ERROR((save(ledger, path, {.only = std::vector{entity}})), registration, "Team");
  EXPECT_EQ(contents_of(path), bytes);

  Ledger new_game = ledger.clone();
  new_game.clear();
  EXPECT_NO_THROW(static_cast<void>(saved_as(Format::json, new_game)));
  load(ledger, path);
  save(ledger, path);
  load(ledger, path, {.strict = true});
  EXPECT_EQ(ledger.get<LaterTeam>(entity).name, "red");
}

struct Corpse {
  int since = 0;
};
BOOST_DESCRIBE_STRUCT(Corpse, (), (since))
void tarn_describe(Describe<Corpse>& type) { type.former_name("Dead"); }

TEST(OldSaves, KeepATypeThatHasTheNameOfABuiltInOne) {
  Ledger old;
  const Layout layout{.fields = {{"since", &type_of<int>()}}};
  const int since = 4;
  const Entity entity = old.create();
  by_id::set(old, entity, by_id::register_component(old, {.name = "Dead", .layout = layout}),
             &since);
  const std::string bytes = saved_as(Format::binary, old);

  Ledger ledger;
  load(ledger, bytes_of(bytes));
  reflect<Corpse>(ledger, "Corpse");
  EXPECT_ERROR(saved_as(Format::binary, ledger), registration, "Corpse", "before the load");
  load(ledger, bytes_of(bytes), {.strict = true});
  EXPECT_EQ(ledger.get<Corpse>(entity).since, 4);
}

TEST(OldSaves, ClaimMemoryForEachCopyOfWhatWasPooled) {
  Ledger old = empty_ledger();
  old.create_many(5000, Team{std::string(100'000, 'x')});
  Ledger ledger;
  reflect<LaterTeam>(ledger, "Team");
  EXPECT_ERROR(load(ledger, bytes_of(saved_as(Format::binary, old))), out_of_range, "Team",
               "memory_bytes");
}

TEST(OldSaves, RefuseANumberThatNoLongerFits) {
  for (const Format format : both_formats) {
    Ledger ledger;
    by_id::register_component(
        ledger,
        {.name = "Health", .layout = {.fields = {{"maxHealth", &Schema::scalar(Kind::int8)}}}});
    EXPECT_ERROR(load(ledger, bytes_of(saved_as(format, sample_ledger()))), bad_file, "Health",
                 "maxHealth", "-128 to 127", "250");
  }
}

TEST(OldSaves, YieldToOptionsThatTheProgramHasChosen) {
  const std::string bytes = saved_as(Format::binary, sample_ledger());
  Ledger ledger = empty_ledger();
  const ComponentId id = ledger.register_relation<Likes>({.acyclic = true});
  EXPECT_NE(joined(load(ledger, bytes_of(bytes))).find("keeps the options"), std::string::npos);
  EXPECT_TRUE(by_id::info(ledger, id).acyclic);

  Ledger stricter = empty_ledger();
  stricter.register_relation<Likes>({.exclusive = true});
  EXPECT_ERROR(load(stricter, bytes_of(bytes)), bad_file, "Likes", "exclusive", "0v1");
}

TEST(OldSaves, YieldToChosenDefaultsTooButNotToAFirstUse) {
  Ledger old = empty_ledger();
  old.register_relation<Likes>({.exclusive = true});
  const std::string exclusive = saved_as(Format::binary, old);

  Ledger chosen = empty_ledger();
  const ComponentId id = chosen.register_relation<Likes>({.exclusive = false});
  chosen = chosen.clone();
  EXPECT_NE(joined(load(chosen, bytes_of(exclusive))).find("keeps the options"), std::string::npos);
  EXPECT_FALSE(by_id::info(chosen, id).exclusive);

  Ledger used = empty_ledger();
  static_cast<void>(used.relation<Likes>());
  Ledger untyped;
  for (Ledger* ledger : {&used, &untyped}) {
    const LoadOptions options{.strict = true, .open_unknown_types = true};
    load(*ledger, bytes_of(exclusive), options);
    EXPECT_TRUE(by_id::info(*ledger, by_id::relation(*ledger, "Likes")).exclusive);
    load(*ledger, fixture("version1.tarn"), options);
    EXPECT_FALSE(by_id::info(*ledger, by_id::relation(*ledger, "Likes")).exclusive);
  }
}

}  // namespace
}  // namespace tarn::test::saved::changed_types
