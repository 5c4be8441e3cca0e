#include "model.hpp"

#include <algorithm>
#include <utility>

#include <gtest/gtest.h>

namespace tarn::test::faults {
namespace {

Entity copy_or(const Model::Copies& copies, Entity original, Entity otherwise) {
  const auto found = copies.find(original);
  return found != copies.end() ? found->second : otherwise;
}

}  // namespace

Entity Model::target(Entity from, Bond bond) const {
  const std::vector<Link>& links = things.at(from).links[bond];
  return links.empty() ? Entity{} : links.front().to;
}

bool Model::leads(Entity from, Bond bond, Entity to) const {
  while (from && from != to) from = target(from, bond);
  return from == to;
}

Entities Model::tree(Entity root) const {
  Entities members;
  for (const auto& [entity, thing] : things) {
    if (entity == root || (!thing.links[child_of].empty() && leads(entity, child_of, root))) {
      members.push_back(entity);
    }
  }
  return members;
}

const Cell* Model::speed_of(Entity entity) const {
  for (; entity; entity = target(entity, instance_of)) {
    if (const std::optional<Cell>& own = things.at(entity).cells[speed]) return &*own;
  }
  return nullptr;
}

std::uint32_t Model::lowest_free_index() const {
  std::uint32_t index = 0;
  for (auto at = things.begin(); at != things.end() && at->first.index() == index; ++at) ++index;
  return index;
}

void Model::create(Entity entity) {
  EXPECT_GE(entity.generation(), next_generation_[entity.index()]) << entity << " is not new";
  next_generation_[entity.index()] = entity.generation() + 1;
  things[entity] = {};
}

void Model::destroy(Entity entity, bool spare_prefabs) {
  if (things.erase(entity) == 0) return;
  Entities dependents;
  for (auto& [source, thing] : things) {
    for (const Bond bond : bonds) {
      if (thing.links[bond].empty()) continue;
      const bool linked =
          std::erase_if(thing.links[bond], [&](Link link) { return link.to == entity; }) != 0;
      const bool dies = (bond == needs || bond == child_of) && !(spare_prefabs && thing.prefab);
      if (linked && dies) dependents.push_back(source);
    }
  }
  for (const Entity dependent : dependents) destroy(dependent, spare_prefabs);
}

void Model::clear() {
  things.clear();
  doomed.clear();
}

void Model::end_frame() {
  for (const Entity entity : std::exchange(doomed, {})) destroy(entity);
  if (!std::exchange(resets, false)) return;
  for (const auto& [entity, thing] : std::map(things)) {
    if (!thing.prefab) destroy(entity, true);
  }
}

Cell& Model::add(Entity entity, Kind kind) {
  std::optional<Cell>& own = cell(entity, kind);
  if (own) return *own;
  if (kind == name) add(entity, health);
  return own.emplace(Cell{.pool = kind == team ? ++pools_made_ : 0});
}

void Model::set(Entity entity, Kind kind, int x, Entity rival) {
  if (kind == team) return share(entity, {.x = x, .pool = ++pools_made_});
  Cell& own = add(entity, kind);
  own.x = x;
  if (kind == name) own.rival = rival;
}

void Model::each_team(FunctionRef<void(Cell&)> visit) {
  for (auto& [entity, thing] : things) {
    if (thing.cells[team]) visit(*thing.cells[team]);
  }
}

std::size_t Model::interned_pool(int x) {
  std::size_t pool = ++pools_made_;
  each_team([&](const Cell& member) {
    if (member.interned && member.x == x) pool = member.pool;
  });
  return pool;
}

void Model::intern(Entity entity, int x) {
  share(entity, {.x = x, .pool = interned_pool(x), .interned = true});
}

void Model::share(Entity entity, const Cell& donor) {
  Cell& own = add(entity, team);
  own.x = donor.x;
  own.pool = donor.pool;
  own.interned = donor.interned;
}

void Model::set_shared(std::size_t pool, int x) {
  each_team([&](Cell& member) {
    if (member.pool != pool) return;
    member.x = x;
    member.interned = false;
  });
}

void Model::pin(std::size_t pool) {
  pinned.insert(pool);
  each_team([&](Cell& member) { member.interned &= member.pool != pool; });
}

void Model::make_unique() {
  std::map<int, std::size_t> pool_of_value;
  each_team([&](Cell& member) {
    if (pinned.contains(member.pool)) return;
    member.pool = pool_of_value.try_emplace(member.x, member.pool).first->second;
    member.interned = true;
  });
}

void Model::tick() {
  for (auto& [entity, thing] : things) {
    if (!thing.enabled) continue;
    for (std::optional<Cell>& own : thing.cells) {
      if (own && own->seconds_left != 0) own->enabled = --own->seconds_left == 0;
    }
  }
}

void Model::link(Entity from, Bond bond, Entity to, int x) {
  std::vector<Link>& links = things.at(from).links[bond];
  if (const auto old = std::ranges::find(links, to, &Link::to); old != links.end()) {
    old->x = x;
    return;
  }
  if (bond == child_of || bond == instance_of) links.clear();
  links.push_back({to, x});
  if (bond == child_of && things.at(to).prefab) make_prefab(from);
}

void Model::make_prefab(Entity root) {
  for (const Entity member : tree(root)) things.at(member).prefab = true;
}

void Model::inherit(Entity entity, Entity base) {
  for (const Kind kind : {health, name, team, mana}) {
    const std::optional<Cell> given = cell(base, kind);
    if (!given || cell(entity, kind)) continue;
    kind == team ? share(entity, *given) : set(entity, kind, given->x, given->rival);
    cell(entity, kind)->enabled = given->enabled;
    cell(entity, kind)->seconds_left = given->seconds_left;
  }
}

void Model::set_base(Entity entity, Entity base) {
  if (target(entity, instance_of) == base) return;
  link(entity, instance_of, base);
  make_prefab(base);
  inherit(entity, base);
}

void Model::instantiate(Entity base, const Copies& copies) {
  make_prefab(base);
  const Entities parts = tree(base);
  ASSERT_EQ(copies.size(), parts.size());
  for (const Entity part : parts) create(copies.at(part));
  for (const Entity part : parts) {
    const Entity copy = copies.at(part);
    link(copy, instance_of, part);
    inherit(copy, part);
    things.at(copy).enabled = part == base || things.at(part).enabled;
    if (auto& own = cell(copy, name)) own->rival = copy_or(copies, own->rival, own->rival);
    for (const Bond bond : {likes, needs, child_of}) {
      if (bond == child_of && part == base) continue;
      for (const auto [to, x] : things.at(part).links[bond]) {
        link(copy, bond, copy_or(copies, to, to), x);
      }
    }
  }
}

void Model::duplicate(const Copies& copies) {
  for (const auto& [original, copy] : copies) {
    create(copy);
    Thing& thing = things[copy] = things.at(original);
    for (std::vector<Link>& links : thing.links) {
      for (Link& link : links) link.to = copy_or(copies, link.to, link.to);
    }
    if (auto& own = thing.cells[name]) {
      own->rival = copy_or(copies, own->rival, own->rival);
      add(copy, health);
    }
  }
}

void Model::merge(const Model& file, const Copies& copies) {
  std::map<std::size_t, std::size_t> pools;
  for (auto [original, thing] : file.things) {
    if (auto& own = thing.cells[name]) own->rival = copy_or(copies, own->rival, Entity{});
    if (auto& own = thing.cells[team]) {
      const std::size_t fresh = own->interned ? interned_pool(own->x) : ++pools_made_;
      own->pool = pools.try_emplace(own->pool, fresh).first->second;
    }
    for (std::vector<Link>& links : thing.links) {
      for (Link& link : links) link.to = copies.at(link.to);
    }
    create(copies.at(original));
    things[copies.at(original)] = thing;
    if (file.doomed.contains(original)) doomed.insert(copies.at(original));
  }
  if (!resource) resource = file.resource;
}

void Model::check_look_ups(const Ledger& ledger, Entity entity, bool lingers) const {
  if (!things.contains(entity)) return;
  const Thing& expected = things.at(entity);
  Thing found = read_thing(ledger, entity);
  for (const Kind kind : kinds) {
    if (lingers && !expected.cells[kind]) found.cells[kind].reset();
    if (found.cells[kind] && expected.cells[kind])
      found.cells[kind]->pool = expected.cells[kind]->pool;
  }
  for (const Bond bond : bonds) {
    std::erase_if(found.links[bond], [&](Link link) {
      return lingers && std::ranges::count(expected.links[bond], link.to, &Link::to) == 0;
    });
  }
  ASSERT_TRUE(found == expected) << entity << " reads as\n  " << describe(found)
                                 << "\nand should be\n  " << describe(expected);
  if (lingers) return;

  const auto teams = ledger.storage<Team>();
  std::size_t children = 0;
  for (const auto& [other, thing] : things) {
    children += target(other, child_of) == entity ? 1U : 0U;
    if (!thing.cells[team] || !expected.cells[team]) continue;
    ASSERT_EQ(teams.pool(other) == teams.pool(entity),
              thing.cells[team]->pool == expected.cells[team]->pool)
        << entity << " and " << other;
  }
  ASSERT_EQ(ledger.relation<ChildOf>().sources(entity).size(), children) << entity;
  const auto* seen = ledger.try_get<Speed>(entity);
  ASSERT_EQ(seen != nullptr ? seen->x : -1, speed_of(entity) != nullptr ? speed_of(entity)->x : -1);
}

void Model::patch_to(const Model& goal) {
  std::erase_if(doomed, [this](Entity entity) { return !things.contains(entity); });
  things = goal.things;
  pinned = goal.pinned;
  resource = goal.resource;
  pools_made_ = std::max(pools_made_, goal.pools_made_);
  for (const auto& [entity, thing] : things) {
    std::uint32_t& next = next_generation_[entity.index()];
    next = std::max(next, entity.generation() + 1);
  }
}

void Model::check(const Ledger& ledger) const {
  ledger.validate();
  ASSERT_EQ(ledger.size(), things.size());
  const auto teams = ledger.storage<Team>();
  std::map<std::size_t, std::size_t> pool_by_index;
  std::set<std::size_t> pools = pinned;
  for (const auto& [entity, expected] : things) {
    ASSERT_TRUE(ledger.alive(entity)) << entity;
    Thing found = read_thing(ledger, entity);
    if (found.cells[team] && expected.cells[team]) {
      const std::size_t pool = expected.cells[team]->pool;
      found.cells[team]->pool =
          pool_by_index.try_emplace(found.cells[team]->pool, pool).first->second;
      pools.insert(pool);
      ASSERT_EQ(teams.pinned(teams.pool(entity)), pinned.contains(pool)) << entity;
    }
    ASSERT_TRUE(found == expected)
        << entity << " is\n  " << describe(found) << "\nand should be\n  " << describe(expected);
    const Cell* inherited = speed_of(entity);
    const auto* seen = ledger.try_get<Speed>(entity);
    ASSERT_EQ(seen != nullptr ? seen->x : -1, inherited != nullptr ? inherited->x : -1) << entity;
  }
  ASSERT_EQ(teams.pool_count(), pools.size());
  const auto* held = ledger.resources().try_get<Likes>();
  ASSERT_EQ(held != nullptr ? held->x : -1, resource.value_or(-1));
}

}  // namespace tarn::test::faults
