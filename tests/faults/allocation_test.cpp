// Fails the nth allocation, for every n, in each call that changes a ledger.
#include <array>
#include <bitset>
#include <cstdint>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include <tarn/schedule.hpp>

#include "cast.hpp"
#include "support/failures.hpp"
#include "support/thread_executor.hpp"

namespace tarn::test::faults::allocation {

/// No scene has used it, as a component, a relation or a resource.
struct Fresh {
  int x = 0;
};
BOOST_DESCRIBE_STRUCT(Fresh, (), (x))

// The entities of a scene.
constexpr Entity rich(0);   // has every component, and the last link of each relation
constexpr Entity twin(1);   // shares its pool, and is its child
constexpr Entity bare(2);   // has nothing
constexpr Entity base(3);   // a prefab
constexpr Entity limb(4);   // its child, which refers to it
constexpr Entity loner(5);  // has a pool of its own, a timer, and is to be destroyed
constexpr std::array several{twin, rich, loner};

// The run-time types of a scene, beside the cast.
constexpr ComponentId dye{9};    // pooled
constexpr ComponentId rope{10};  // a relation

void populate(Ledger& ledger) {
  register_cast(ledger);
  const std::span fields = type_of<Name>().fields();
  const Layout as_name{.fields = {fields.begin(), fields.end()}};
  by_id::register_component(ledger, {.name = "Dye", .layout = as_name, .pooled = true});
  by_id::register_relation(ledger, {.name = "Rope", .layout = as_name});
  ledger.create_many(2, Health{1}, Team{2});
  ledger.create_many(4);
  ledger.set(rich, Name{});
  ledger.set(rich, Speed{});
  by_id::add(ledger, rich, std::array{id_of(mana), dye});
  by_id::share(ledger, twin, dye, rich);
  ledger.add<Prefab>(base);
  ledger.storage<Team>().intern(base, {3});
  ledger.set(base, Health{4});
  ledger.set(limb, Name{5, base});
  ledger.set(loner, Team{2});
  ledger.relation<ChildOf>().add(limb, base);
  ledger.relation<ChildOf>().add(twin, rich);
  ledger.relation<Likes>().set(limb, base, {6});
  ledger.relation<Likes>().set(rich, twin, {7});
  ledger.relation<Needs>().add(loner, rich);
  enable_after<Team>(ledger, loner, Seconds(1));
  ledger.destroy_later(loner);
}

/// Other contents, to restore, load or merge.
struct Elsewhere {
  Elsewhere() {
    Ledger ledger;
    populate(ledger);
    ledger.instantiate(base);
    ledger.resources().set(Likes{8});
    ledger.checkpoint(checkpoint);
    save(ledger, binary);
    save(ledger, json, {.format = Format::json});

    ledger.storage<Team>().set_shared(twin, {9});
    ledger.destroy(loner);
    ledger.set(bare, Name{7, rich});
    ledger.remove<Speed>(rich);
    ledger.set(limb, Name{6});
    ledger.relation<ChildOf>().add(twin, ledger.create(Team{5}));
    Ledger start;
    populate(start);
    patch = diff(start, ledger);
  }

  Checkpoint checkpoint;
  std::vector<std::byte> binary;
  std::vector<std::byte> json;
  Patch patch;
};

/// A ledger with some of everything and no spare capacity.
struct Scene {
  explicit Scene(bool listened_to) {
    populate(ledger);
    ledger.set_executor(executor);
    ledger.shrink_to_fit();
    if (!listened_to) return;
    for (const Kind kind : kinds) {
      by_id::listen(
          ledger, id_of(kind), by_id::Hook::on_add,
          [this, kind](const by_id::Event& event) { heard[kind].set(event.entity.index()); });
      by_id::listen(
          ledger, id_of(kind), by_id::Hook::on_remove,
          [this, kind](const by_id::Event& event) { heard[kind].reset(event.entity.index()); });
    }
    const auto parents = ledger.relation<ChildOf>();
    parents.on_add([this](Entity, Entity) { ++links_heard; });
    parents.on_remove([this](Entity, Entity) { --links_heard; });
    const auto start = [this, parents] {
      heard = holders();
      links_heard = parents.size();
    };
    start();
    ledger.on_restore(start);
    teams = track<Team>(ledger);
  }

  using Holders = std::array<std::bitset<64>, kinds.size()>;

  [[nodiscard]] Holders holders() const {
    Holders all;
    const auto& entities = detail::LedgerAccess::world(ledger).entities;  // it must not allocate
    for (std::uint32_t index = 0; index < entities.extent(); ++index) {
      if (!entities.occupied(index)) continue;
      for (const Kind kind : kinds) {
        all[kind][index] = by_id::owns(ledger, entities.at(index), id_of(kind));
      }
    }
    return all;
  }

  /// All that can be read.
  [[nodiscard]] std::string contents() const {
    std::string text;
    for (const Entity entity : by_id::all_entities(ledger)) {
      text += to_string(entity) + ' ' + describe(read_thing(ledger, entity)) + '\n';
    }
    for (const TypeInfo& type : by_id::types(ledger)) {
      if (type.count + type.pools == 0) continue;
      text +=
          type.name + ' ' + std::to_string(type.count) + ' ' + std::to_string(type.pools) + '\n';
    }
    return text + std::to_string(by_id::resources(ledger).size()) + " resources";
  }

  CountingResource memory;
  BackwardExecutor executor;
  Holders heard;  ///< by the listeners
  std::size_t links_heard = 0;
  Ledger ledger{&memory};
  Tracker teams;
};

/// What a call that has thrown leaves. Beside that, the ledger is always valid and usable, its
/// listeners know what it holds, and nothing leaks.
enum class Leaves : std::uint8_t {
  no_change,
  no_change_unless_queued,
  some_changes,
};
using enum Leaves;

struct Call {
  const char* text;
  Leaves leaves;
  void (*make)(Ledger& ledger);
};

#define CALL(leaves, ...)                                     \
  Call {                                                      \
    #__VA_ARGS__, leaves, [](Ledger& ledger) { __VA_ARGS__; } \
  }

const Name some_name{9};
constexpr auto raise_x = [](auto& value) { ++value.x; };
void raise_first(void* value) { ++*static_cast<int*>(value); }

const Elsewhere& elsewhere() {
  static const Elsewhere made;
  return made;
}

void record_and_apply(Ledger& ledger) {
  Commands commands;
  commands.create(Name{}).add_link<ChildOf>(rich);
  commands.set(bare, Name{});
  commands.destroy(twin);
  commands.apply(ledger);
}

void spawn_in_parallel(const Query<const Health>& query) {
  query.par_each([](const Health&, Commands& commands) { commands.create(Name{}); });
}

void run_a_schedule(Ledger& ledger) {
  Schedule schedule;
  schedule.stage("only").add("one", spawn_in_parallel).add("other", spawn_in_parallel);
  schedule.run(ledger, Seconds(1));
}

void save_to_memory(const Ledger& ledger) {
  std::vector<std::byte> bytes;
  save(ledger, bytes);
}

void start_a_log(Ledger& ledger) {
  std::ostringstream out;
  log_lifecycle(ledger, out).disconnect();
}

void reset(Ledger& ledger) {
  ledger.request_reset();
  ledger.end_frame();
}

constexpr std::string_view prefab_file =
    R"({"components": {"Name": {"x": 1}, "Team": {"x": 2}}, "children": [{"components": {"Health": {}}}]})";

/// Those that may also be made while changes are deferred.
constexpr std::array writes{
    CALL(no_change, ledger.create()),
    CALL(no_change, ledger.create(Health{}, Team{})),
    CALL(no_change, ledger.create(Name{})),
    CALL(no_change, ledger.create_many(3, Health{}, Team{})),
    CALL(no_change, ledger.destroy_later(bare)),
    CALL(some_changes, ledger.destroy(rich)),
    CALL(some_changes, ledger.destroy(several)),

    CALL(no_change, ledger.set(bare, Health{})),
    CALL(no_change, ledger.set(bare, Name{})),
    CALL(no_change, ledger.set(rich, some_name)),
    CALL(no_change, ledger.set(bare, Team{})),
    CALL(no_change, ledger.set(rich, Team{})),
    CALL(no_change, ledger.set(bare, Speed{})),
    CALL(no_change, ledger.set(bare, Fresh{})),
    CALL(no_change, ledger.set(bare, Health{}, Team{})),
    CALL(no_change, ledger.set(loner, Team{}, Health{}, Speed{})),
    CALL(no_change, ledger.add<Health, Team>(bare)),
    CALL(no_change, ledger.emplace<Name>(twin)),
    CALL(no_change, ledger.add<Name>(bare)),
    CALL(no_change, ledger.modify<Team>(rich, raise_x)),
    CALL(no_change, ledger.modify<Health>(rich, raise_x)),
    CALL(no_change, ledger.mark_changed<Health>(rich)),
    CALL(no_change, ledger.remove<Team>(loner)),
    CALL(some_changes, ledger.remove<Name, Team>(rich)),
    CALL(no_change, ledger.resources().set(some_name)),

    CALL(no_change, ledger.storage<Team>().intern(bare, {9})),
    CALL(no_change, ledger.storage<Team>().share(bare, rich)),
    CALL(no_change, ledger.storage<Team>().set_shared(rich, {9})),
    CALL(no_change, ledger.storage<Team>().modify_shared(rich, raise_x)),
    CALL(no_change, ledger.storage<Team>().pin(ledger.storage<Team>().pool(base))),
    CALL(no_change, static_cast<void>(by_id::entity_pool(ledger, rich, id_of(team)))),
    CALL(some_changes, ledger.storage<Team>().intern(several, {9})),
    CALL(some_changes, ledger.storage<Team>().share(std::array{bare, limb}, rich)),
    CALL(some_changes, ledger.storage<Team>().modify(several, raise_x)),

    CALL(no_change, by_id::set(ledger, bare, id_of(name), &some_name)),
    CALL(no_change, by_id::add(ledger, bare, id_of(mana))),
    CALL(no_change, by_id::set(ledger, rich, dye, &some_name)),
    CALL(no_change, by_id::intern(ledger, bare, dye, &some_name)),
    CALL(no_change, by_id::modify(ledger, rich, dye, raise_first)),
    CALL(no_change, by_id::set_shared(ledger, rich, dye, &some_name)),
    CALL(some_changes, by_id::modify(ledger, std::array{rich, twin}, dye, raise_first)),
    CALL(no_change, by_id::set_link(ledger, bare, rope, rich, &some_name)),
    CALL(no_change, by_id::set_resource(ledger, "Name", &some_name)),

    CALL(no_change, ledger.disable(rich)),
    CALL(no_change, ledger.disable<Health>(rich)),
    CALL(no_change, ledger.enable<Team>(loner)),
    CALL(no_change, enable_after<Health>(ledger, rich, Seconds(1))),
    CALL(some_changes, stagger<Health, Team>(ledger, several, Seconds(1))),
    CALL(no_change, advance_timers(ledger, Seconds(1))),
    CALL(some_changes, reap<Health>(ledger, [](const Health&) { return true; })),

    CALL(no_change, ledger.relation<Likes>().set(bare, rich, {1})),
    CALL(no_change, ledger.relation<Fresh>().add(bare, rich)),
    CALL(no_change, ledger.relation<ChildOf>().add(twin, bare)),
    CALL(no_change, ledger.relation<Likes>().remove(rich, twin)),
    CALL(some_changes, ledger.relation<Likes>().remove(rich)),
    CALL(no_change_unless_queued, ledger.relation<ChildOf>().add(rich, base)),
    CALL(some_changes, ledger.add<Prefab>(rich)),
    CALL(no_change_unless_queued, ledger.set_base(loner, rich)),
    CALL(no_change, ledger.instantiate(base, Team{})),
    CALL(no_change, ledger.instantiate_many(base, 2)),

    CALL(some_changes, record_and_apply(ledger)),
    CALL(some_changes, spawn_in_parallel(ledger.query<const Health>())),
    CALL(no_change, ledger.on_set<Health>([](Entity) {})),
    CALL(no_change, static_cast<void>(track<Health>(ledger))),
    CALL(no_change, ledger.require<Speed, Fresh>()),
    CALL(no_change, reflect<Fresh>(ledger, "Fresh")),
    CALL(no_change, ledger.register_component<Fresh>({.name = std::string(Name::usual)})),
    CALL(no_change, by_id::register_component(ledger, {.name = "New", .layout = {.size = 8}})),
    CALL(no_change, by_id::register_resource(ledger, {.name = "New", .layout = {.size = 8}})),
};

constexpr std::array whole_ledger_calls{
    CALL(no_change, ledger.storage<Name>().reserve(100)),
    CALL(no_change, ledger.storage<Name>().pop()),
    CALL(no_change, ledger.storage<Team>().pop()),
    CALL(no_change, ledger.storage<Name>().sort([](auto& a, auto& b) { return a.x > b.x; })),
    CALL(no_change, ledger.sort_together<Name, Health>()),
    CALL(no_change, ledger.sort_by_pool<Team, Health>()),
    CALL(no_change, ledger.storage<Team>().make_unique()),
    CALL(no_change, by_id::make_unique(ledger, dye)),
    CALL(no_change, ledger.shrink_to_fit()),
    CALL(no_change, static_cast<void>(ledger.clone())),
    CALL(no_change, static_cast<void>(ledger.checkpoint())),
    CALL(no_change, save_to_memory(ledger)),
    CALL(no_change, start_a_log(ledger)),
    CALL(some_changes, ledger.storage<Team>().clear()),
    CALL(some_changes, ledger.drop<Team>()),
    CALL(some_changes, ledger.drop<Needs>()),
    CALL(some_changes, ledger.clear()),
    CALL(some_changes, ledger.end_frame()),
    CALL(some_changes, reset(ledger)),
    CALL(some_changes, run_a_schedule(ledger)),
    CALL(no_change, ledger.restore(elsewhere().checkpoint)),
    CALL(no_change, load(ledger, elsewhere().binary)),
    CALL(no_change, apply(ledger, elsewhere().patch)),
    CALL(no_change, static_cast<void>(diff(ledger, elsewhere().checkpoint))),
    CALL(some_changes, merge(ledger, elsewhere().json)),
    CALL(no_change, load_prefab(ledger, bytes_of(prefab_file))),
};

#undef CALL

struct Setting {
  bool queued = false;
  bool listened_to = false;
  Shortage shortage = Shortage::passing;
};

bool replaces_contents(const Call& call) {
  return std::string_view(call.text).find("elsewhere") != std::string_view::npos;
}

void expect_listeners_to_know(const Scene& scene, const Call& call) {
  EXPECT_TRUE(scene.heard == scene.holders());
  if (replaces_contents(call)) return;
  EXPECT_EQ(scene.links_heard, scene.ledger.relation<ChildOf>().size());
  for (const auto& [entity, x] : {std::pair(rich, 2), {twin, 2}, {base, 3}, {loner, 2}}) {
    const Team* now = scene.ledger.try_get<Team>(entity);
    EXPECT_EQ(scene.teams.removed().contains(entity), now == nullptr) << entity;
    EXPECT_TRUE(now == nullptr || now->x == x || scene.teams.changed().contains(entity)) << entity;
  }
}

/// Returns how many of its allocations there were.
std::size_t fail_each_allocation(const Call& call, Setting setting) {
  const auto make = [&](Scene& scene) {
    setting.queued ? scene.ledger.defer([&] { call.make(scene.ledger); }) : call.make(scene.ledger);
  };
  Scene control(setting.listened_to);
  const std::string before = control.contents();
  make(control);
  const std::string after = control.contents();
  const bool keeps = call.leaves == no_change || (call.leaves != some_changes && !setting.queued);

  const auto& result = *::testing::UnitTest::GetInstance()->current_test_info()->result();
  const int earlier_faults = result.total_part_count();
  for (std::size_t step = 1;; ++step) {
    Scene scene(setting.listened_to);
    const Outcome outcome = fail_step(step, [&] { make(scene); }, setting.shortage);
    if (outcome == Outcome::completed) return step - 1;
    SCOPED_TRACE(std::string(call.text) + ", failing allocation " + std::to_string(step));
    EXPECT_NO_THROW(scene.ledger.validate());
    // The listeners and trackers of a call that replaces the contents run once it has done so.
    const bool is_done =
        setting.listened_to && replaces_contents(call) && scene.contents() == after;
    if (!is_done && (outcome == Outcome::absorbed || keeps)) {
      EXPECT_EQ(scene.contents(), outcome == Outcome::absorbed ? after : before);
    }
    if (setting.listened_to) expect_listeners_to_know(scene, call);
    if (outcome == Outcome::threw && keeps && !is_done) make(scene);
    scene.ledger.end_frame();  // would throw if anything were still deferred
    EXPECT_NO_THROW(scene.ledger.validate());
    if (result.total_part_count() != earlier_faults) return step;
  }
}

void fail_each_allocation(std::span<const Call> calls, Setting setting) {
  std::size_t failures = 0;
  for (const Call& call : calls) failures += fail_each_allocation(call, setting);
  EXPECT_GT(failures, calls.size());
}

TEST(OutOfMemory, ADirectWriteKeepsItsPromise) {
  fail_each_allocation(writes, {});
  fail_each_allocation(writes, {.listened_to = true, .shortage = Shortage::lasting});
}

TEST(OutOfMemory, AQueuedWriteKeepsItsPromise) {
  fail_each_allocation(writes, {.queued = true, .shortage = Shortage::lasting});
  fail_each_allocation(writes, {.queued = true, .listened_to = true});
}

TEST(OutOfMemory, ACallOnTheWholeLedgerKeepsItsPromise) {
  fail_each_allocation(whole_ledger_calls, {.shortage = Shortage::lasting});
  fail_each_allocation(whole_ledger_calls, {.listened_to = true});
}

TEST(OutOfMemory, TheFirstUseOfEachFeatureAndAMoveLeaveTheLedgerValid) {
  const auto use = [](Ledger& ledger) {
    populate(ledger);
    ledger = Ledger(std::move(ledger));
  };
  fail_each_step([] { return Ledger(); }, use, [](const Ledger& ledger) { ledger.validate(); });
}

}  // namespace tarn::test::faults::allocation
