#include "moves.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include <gtest/gtest.h>

#include "support/errors.hpp"
#include "support/thread_executor.hpp"

namespace tarn::test::faults {
namespace {

/// Calls `fn(value)` with a value of the turn's kind. `Mana` is laid out as `Health`.
void with_value(const Turn& t, const auto& fn) {
  if (t.kind == name) return fn(Name{t.x, t.b});
  if (t.kind == team) return fn(Team{t.x});
  if (t.kind == speed) return fn(Speed{t.x});
  fn(Health{t.x});
}

bool has_room(const Turn& t, std::size_t more) {
  return t.model.things.size() + more <= t.board.crowd;
}

// Entities and components.

void create(const Turn& t) {
  if (!has_room(t, 1)) return;
  const Entity made = t.heads ? t.ledger.create(Health{t.x}, Team{t.x}) : t.ledger.create();
  EXPECT_TRUE(t.board.deferring || made.index() == t.model.lowest_free_index()) << made;
  t.model.create(made);
  if (!t.heads) return;
  t.model.set(made, health, t.x);
  t.model.set(made, team, t.x);
}

void create_many(const Turn& t) {
  const std::size_t count = t.board.dice.below(t.board.crowd / 2);
  if (!has_room(t, count)) return;
  const Entities made = t.ledger.create_many(count, Health{t.x}, Team{t.x});
  for (const Entity entity : made) {
    t.model.create(entity);
    t.model.set(entity, health, t.x);
    entity == made[0] ? t.model.set(entity, team, t.x)
                      : t.model.share(entity, *t.model.cell(made[0], team));
  }
}

void destroy(const Turn& t) {
  const std::size_t count = t.heads ? static_cast<std::size_t>(t.ledger.destroy(t.a))
                                    : t.ledger.destroy(Entities{t.a, t.b, t.a});
  EXPECT_EQ(count, t.heads || t.a == t.b ? 1U : 2U);
  const std::map<Entity, Thing> before = t.x == 0 ? t.model.things : std::map<Entity, Thing>();
  t.board.lingers = true;
  t.model.destroy(t.a);
  if (!t.heads) t.model.destroy(t.b);
  for (const auto& [entity, thing] : before) {
    EXPECT_TRUE(t.model.things.contains(entity) || !t.ledger.destroy(entity)) << entity;
  }
  if (t.board.deferring || t.x != 0) return;
  EXPECT_ERROR(t.ledger.set(t.a, Health{}), dead_entity);
}

void destroy_later(const Turn& t) {
  t.ledger.destroy_later(t.a);
  t.model.doomed.insert(t.a);
}

void set(const Turn& t) {
  with_value(t, [&](const auto& value) {
    t.by_id() ? by_id::set(t.ledger, t.a, id_of(t.kind), &value) : t.ledger.set(t.a, value);
  });
  t.model.set(t.a, t.kind, t.x, t.b);
}

void add(const Turn& t) {
  by_id::add(t.ledger, t.a, id_of(t.kind));
  if (t.kind != speed || t.model.speed_of(t.a) == nullptr) t.model.add(t.a, t.kind);
}

void remove(const Turn& t) {
  with_value(t, [&]<class T>(const T&) {
    const bool had =
        t.by_id() ? by_id::remove(t.ledger, t.a, id_of(t.kind)) : t.ledger.remove<T>(t.a);
    EXPECT_EQ(had, t.cell().has_value());
  });
  t.board.lingers = true;
  t.cell().reset();
}

void increase(void* value) { ++*static_cast<int*>(value); }

void modify(const Turn& t) {
  if (!t.cell()) return;
  with_value(t, [&]<class T>(const T&) {
    t.by_id() ? by_id::modify(t.ledger, t.a, id_of(t.kind), increase)
              : t.ledger.modify<T>(t.a, [](T& value) { ++value.x; });
  });
  t.model.set(t.a, t.kind, t.cell()->x + 1, t.cell()->rival);
}

/// Code as people write it: it branches on a look-up, and writes through what that gives.
void hit(const Turn& t) {
  if (t.board.lingers && !t.cell()) return;
  if (t.kind == team) {
    const auto teams = t.ledger.storage<Team>();
    const Team* own = teams.try_get(t.a);
    teams.set(t.a, {own != nullptr ? own->x + 1 : 1});
  } else if (auto* x = static_cast<int*>(by_id::try_get_mut(t.ledger, t.a, id_of(t.kind)))) {
    ++*x;
    by_id::mark_changed(t.ledger, t.a, id_of(t.kind));
  } else {
    by_id::add(t.ledger, t.a, id_of(t.kind));
    if (t.kind == speed && t.model.speed_of(t.a) != nullptr) return;
    by_id::modify(t.ledger, t.a, id_of(t.kind), increase);
  }
  const Cell old = t.cell().value_or(Cell{});
  t.model.set(t.a, t.kind, old.x + 1, old.rival);
}

/// With types that the model leaves out, and that the hooks of a `Game` edit.
void score(const Turn& t) {
  if (t.heads) {
    t.ledger.set(t.a, Score{t.x}, Health{t.x}, Rank{t.x});
    return t.model.set(t.a, health, t.x);
  }
  if (!has_room(t, 1)) return;
  const Entity made = t.ledger.create(Health{t.x}, Rank{t.x}, Score{t.x});
  t.model.create(made);
  t.model.set(made, health, t.x);
}

void write_resource(const Turn& t) {
  t.heads ? void(t.ledger.resources().set(Likes{t.x})) : void(t.ledger.resources().remove<Likes>());
  t.model.resource = t.heads ? std::optional(t.x) : std::nullopt;
}

// Pools.

void intern(const Turn& t) {
  const auto teams = t.ledger.storage<Team>();
  t.heads ? teams.intern(t.a, {t.x}) : teams.intern(Entities{t.a, t.b}, {t.x});
  t.model.intern(t.a, t.x);
  if (!t.heads) t.model.intern(t.b, t.x);
}

void share(const Turn& t) {
  const std::optional<Cell> donor = t.model.cell(t.b, team);
  if (!donor) return;
  t.heads ? t.ledger.storage<Team>().share(t.a, t.b)
          : by_id::share(t.ledger, t.a, id_of(team), t.b);
  t.model.share(t.a, *donor);
}

void modify_some(const Turn& t) {
  const std::optional<Cell> first = t.model.cell(t.a, team);
  const std::optional<Cell> second = t.model.cell(t.b, team);
  if (!first || !second) return;
  t.ledger.storage<Team>().modify(Entities{t.a, t.b}, [](Team& value) { ++value.x; });
  t.model.set(t.a, team, first->x + 1);
  first->pool == second->pool ? t.model.share(t.b, *t.model.cell(t.a, team))
                              : t.model.set(t.b, team, second->x + 1);
}

void write_shared(const Turn& t) {
  const std::optional<Cell> own = t.model.cell(t.a, team);
  if (!own) return;
  t.heads ? t.ledger.storage<Team>().set_shared(t.a, {t.x})
          : by_id::modify_shared(t.ledger, t.a, id_of(team), increase);
  t.model.set_shared(own->pool, t.heads ? t.x : own->x + 1);
}

void pin(const Turn& t) {
  const auto teams = t.ledger.storage<Team>();
  if (t.model.pinned.size() > 3) {
    if (t.board.deferring) return;  // `pools` is a loop, and lacks those that wait
    for (const by_id::PoolInfo& pool : by_id::pools(t.ledger, id_of(team))) {
      if (pool.pinned) teams.unpin(pool.id);
    }
    t.model.pinned.clear();
  } else if (const std::optional<Cell> own = t.model.cell(t.a, team)) {
    teams.pin(teams.pool(t.a));
    t.model.pin(own->pool);
    if (t.board.deferring) return;
    EXPECT_EQ(by_id::entity_pool(t.ledger, t.a, id_of(team)).size(),
              teams.pool_size(teams.pool(t.a)));
  }
}

void make_unique(const Turn& t) {
  t.ledger.storage<Team>().make_unique();
  t.model.make_unique();
}

// Enabling and timers.

void switch_entity(const Turn& t) {
  t.x == 0 ? t.ledger.disable(t.a) : t.ledger.enable(t.a);
  t.model.things.at(t.a).enabled = t.x != 0;
}

void switch_component(const Turn& t) {
  if (!t.cell()) return;
  if (t.heads) {
    by_id::enable_after(t.ledger, t.a, id_of(t.kind), Seconds(t.x));
  } else {
    (t.x == 0 ? by_id::enable : by_id::disable)(t.ledger, t.a, id_of(t.kind));
  }
  t.cell()->enabled = t.x == 0;
  t.cell()->seconds_left = t.heads ? t.x : 0;
}

void tick(const Turn& t) {
  advance_timers(t.ledger, Seconds(1));
  t.model.tick();
}

// Links and prefabs.

void link(const Turn& t) {
  if (t.x == 0) {
    t.ledger.relation<Needs>().add(t.a, t.b);
    t.model.link(t.a, needs, t.b);
  } else if (t.heads) {
    t.ledger.relation<Likes>().set(t.a, t.b, {t.x});
    t.model.link(t.a, likes, t.b, t.x);
  } else if (!t.model.leads(t.b, child_of, t.a)) {
    t.ledger.relation<ChildOf>().add(t.a, t.b);
    t.model.link(t.a, child_of, t.b);
  } else {
    EXPECT_ERROR(t.ledger.relation<ChildOf>().add(t.a, t.b), cycle);
  }
}

void unlink(const Turn& t) {
  const Bond bond = bonds[t.board.dice.below(bonds.size())];
  std::vector<Link>& links = t.model.things.at(t.a).links[bond];
  if (links.empty()) return;
  EXPECT_TRUE(t.heads ? by_id::remove_link(t.ledger, t.a, id_of(bond), links[0].to)
                      : by_id::remove_links(t.ledger, t.a, id_of(bond)));
  EXPECT_FALSE(by_id::remove_link(t.ledger, t.a, id_of(bond), links[0].to));
  t.board.lingers = true;
  links.erase(links.begin(), t.heads ? links.begin() + 1 : links.end());
}

void set_base(const Turn& t) {
  if (t.model.leads(t.b, instance_of, t.a)) {
    EXPECT_ERROR(t.ledger.set_base(t.a, t.b), cycle);
    return;
  }
  t.ledger.set_base(t.a, t.b);
  t.model.set_base(t.a, t.b);
}

void instantiate(const Turn& t) {
  const std::size_t count = t.heads ? 1 : 2;
  if (!has_room(t, count * t.model.tree(t.a).size())) return;
  for (const Entity root : t.ledger.instantiate_many(t.a, count)) {
    Model::Copies copies{{t.a, root}};
    for (Entities open{root}; !open.empty(); open.erase(open.begin())) {
      for (const Entity child : t.ledger.relation<ChildOf>().sources(open.front())) {
        open.push_back(copies[t.ledger.base_of(child)] = child);
      }
    }
    t.model.instantiate(t.a, copies);
  }
}

void duplicate(const Turn& t) {
  if (t.board.lingers || !has_room(t, t.model.tree(t.a).size())) return;
  const auto tree = t.ledger.relation<ChildOf>();
  Model::Copies copies{{t.a, t.ledger.duplicate(t.a)}};
  for (Entities open{t.a}; !open.empty(); open.erase(open.begin())) {
    const LinkedEntities twins = tree.sources(copies[open.front()]);
    auto twin = twins.begin();
    for (const Entity child : tree.sources(open.front())) {
      copies[open.emplace_back(child)] = *twin;
      ++twin;
    }
  }
  t.model.duplicate(copies);
}

void switch_tree(const Turn& t) {
  t.ledger.disable_tree(t.a);
  for (const Entity member : t.model.tree(t.a)) EXPECT_FALSE(t.ledger.enabled(member)) << member;
  t.ledger.enable_tree(t.a);
  t.model.things.at(t.a).enabled = true;
}

void label(const Turn& t) {
  t.heads ? t.ledger.set(t.a, Badge{t.x}) : void(t.ledger.remove<Badge>(t.a));
  const std::string own = "entity " + to_string(t.a);
  t.ledger.set_name(t.a, own);
  EXPECT_TRUE(t.ledger.path(t.a).ends_with(own));
}

// Loops and frames.

/// What the loops and the system do: each Health goes up by 1, and its entity dies at 9.
void age(Model& model) {
  Entities dying;
  for (auto& [entity, thing] : model.things) {
    std::optional<Cell>& own = thing.cells[health];
    if (thing.enabled && !thing.prefab && own && own->enabled && ++own->x == 9) {
      dying.push_back(entity);
    }
  }
  for (const Entity entity : dying) model.destroy(entity);
}

void age_in_parallel(const Query<Health>& query) {
  query.par_each([](Entity entity, Health& value, Commands& commands) {
    commands.mark_changed<Health>(entity);
    if (++value.x == 9) commands.destroy(entity);
  });
}

void loop(const Turn& t) {
  age(t.model);
  if (t.heads) return age_in_parallel(t.ledger.query<Health>());
  t.ledger.query<Health>().each([&](Entity entity, Health& value) {
    if (++value.x == 9) t.ledger.destroy(entity);
    t.ledger.mark_changed<Health>(entity);
  });
}

void end_frame(const Turn& t) {
  if (t.board.dice.below(20) == 0) {
    t.ledger.request_reset();
    t.model.resets = true;
    return;
  }
  t.heads ? t.board.schedule.run(t.ledger, Seconds(1)) : t.ledger.end_frame();
  if (t.heads) {
    t.model.tick();
    age(t.model);
  }
  t.model.end_frame();
}

// The whole ledger.

/// None of these changes what can be read.
void rearrange(const Turn& t) {
  if (t.kind == health) t.ledger.sort_together<Health, Name>();
  if (t.kind == name) t.ledger.shrink_to_fit();
  if (t.kind == team) t.ledger.sort_by_pool<Team, Health>();
  if (t.kind == speed) t.ledger = Ledger(std::move(t.ledger));
  if (t.kind == mana) t.model.check(t.ledger.clone());
}

void empty_out(const Turn& t) {
  if (t.x == 0) {
    t.ledger.clear();
    return t.model.clear();
  }
  const bool drops = t.kind == team && t.heads;
  drops ? t.ledger.drop<Team>() : by_id::clear(t.ledger, id_of(t.kind));
  for (auto& [entity, thing] : t.model.things) thing.cells[t.kind].reset();
  if (drops) t.model.pinned.clear();
}

void roll_back(const Turn& t) {
  Board& board = t.board;
  if (t.heads || board.checkpoint.empty()) {
    t.ledger.checkpoint(board.checkpoint);
    board.at_checkpoint = t.model;
  } else {
    t.ledger.restore(board.checkpoint);
    t.model = board.at_checkpoint;
  }
}

/// Goes to the state of the checkpoint by a patch, and perhaps back.
void patch(const Turn& t) {
  const Checkpoint& goal = t.board.checkpoint;
  if (goal.empty()) return;
  const Checkpoint start = t.ledger.checkpoint();
  const Patch there = diff(t.ledger, goal);
  const Patch done =
      apply(t.ledger, t.x % 2 == 0 ? there : read_patch(t.ledger, write_patch(there)));
  ASSERT_EQ(hash_by_type(t.ledger), hash_by_type(goal));
  ASSERT_TRUE(diff(goal, t.ledger).empty()) << diff(goal, t.ledger);
  const Model before = t.model;
  t.model.patch_to(t.board.at_checkpoint);
  if (t.heads) return;
  apply(t.ledger, t.x < 2 ? there.inverse() : done.inverse());
  ASSERT_EQ(hash_by_type(t.ledger), hash_by_type(start));
  t.model.patch_to(before);
}

void use_file(const Turn& t) {
  Board& board = t.board;
  if (t.x < 2 || board.file.empty()) {
    save(t.ledger, board.file, {.format = t.heads ? Format::json : Format::binary, .strict = true});
    board.in_file = t.model;
  } else if (t.heads && has_room(t, board.in_file.things.size())) {
    const Entities made = merge(t.ledger, board.file, {.strict = true}).entities;
    ASSERT_EQ(made.size(), board.in_file.things.size());
    Model::Copies copies;
    for (const auto& [original, thing] : board.in_file.things) {
      copies.emplace(original, made[copies.size()]);
    }
    t.model.merge(board.in_file, copies);
  } else {
    load(t.ledger, board.file, {.strict = true});
    t.model = board.in_file;
  }
}

}  // namespace

Board::Board(std::uint64_t seed, std::size_t most) : dice(seed), crowd(most) {
  static BackwardExecutor executor;
  register_cast(ledger);
  reflect<Score>(ledger, "Score");
  reflect<Rank>(ledger, "Rank");
  reflect<Badge>(ledger, "Badge");
  ledger.register_component<Score>();
  ledger.register_component<Rank>();
  ledger.set_executor(executor);
  schedule.stage("update").add("age", age_in_parallel);
}

std::span<const Move> deferrable_moves() {
  static constexpr auto moves = std::to_array<Move>({
      {"create", 120, create},
      {"create_many", 8, create_many},
      {"destroy", 30, destroy},
      {"destroy_later", 10, destroy_later},
      {"set", 200, set},
      {"add", 40, add},
      {"remove", 80, remove},
      {"modify", 80, modify},
      {"hit", 80, hit},
      {"score", 30, score},
      {"write_resource", 5, write_resource},
      {"intern", 40, intern},
      {"share", 40, share},
      {"modify_some", 15, modify_some},
      {"write_shared", 20, write_shared},
      {"switch_entity", 30, switch_entity},
      {"switch_component", 60, switch_component},
      {"tick", 15, tick},
      {"link", 100, link},
      {"unlink", 40, unlink},
      {"pin", 10, pin},
      {"set_base", 10, set_base},
      {"instantiate", 15, instantiate},
      {"duplicate", 15, duplicate},
      {"switch_tree", 10, switch_tree},
      {"label", 30, label},
  });
  return moves;
}

std::span<const Move> direct_moves() {
  static constexpr auto moves = std::to_array<Move>({
      {"make_unique", 4, make_unique},
      {"loop", 10, loop},
      {"end_frame", 15, end_frame},
      {"rearrange", 10, rearrange},
      {"empty_out", 2, empty_out},
      {"roll_back", 8, roll_back},
      {"patch", 8, patch},
      {"use_file", 8, use_file},
  });
  return moves;
}

}  // namespace tarn::test::faults
