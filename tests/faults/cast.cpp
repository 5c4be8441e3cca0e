#include "cast.hpp"

#include <gtest/gtest.h>

namespace tarn::test::faults {
namespace {

Cell read_cell(const Ledger& ledger, Entity entity, Kind kind) {
  const ComponentId id = id_of(kind);
  Cell cell{.x = *static_cast<const int*>(by_id::get(ledger, entity, id)),
            .enabled = by_id::enabled(ledger, entity, id)};
  if (const auto left = by_id::time_left(ledger, entity, id)) {
    cell.seconds_left = static_cast<int>(left->count());
  }
  if (kind == name) {
    cell.rival = ledger.get<Name>(entity).rival;
    EXPECT_EQ(ledger.get<Name>(entity).text, Name::usual);
    EXPECT_TRUE(ledger.get<Name>(entity).grudges == Name{.rival = cell.rival}.grudges);
  } else if (kind == team) {
    const by_id::PoolInfo pool = by_id::pool(ledger, entity, id);
    cell.pool = pool.id.index();
    cell.interned = pool.interned;
  }
  return cell;
}

}  // namespace

void register_cast(Ledger& ledger) {
  reflect<Health>(ledger, "Health");
  reflect<Name>(ledger, "Name");
  reflect<Team>(ledger, "Team");
  reflect<Speed>(ledger, "Speed");
  reflect<Likes>(ledger, "Likes");
  reflect<Needs>(ledger, "Needs");
  for (const char* type : {"Health", "Name", "Team"}) by_id::component(ledger, type);
  ledger.register_component<Speed>({.inheritance = Inherit::shared});
  by_id::register_component(ledger, {.name = "Mana", .type = &type_of<Health>()});
  by_id::relation(ledger, "Likes");
  ledger.register_relation<Needs>({.on_delete_target = Cleanup::destroy});
  by_id::relation(ledger, "ChildOf");
  by_id::relation(ledger, "InstanceOf");
  ledger.require<Name, Health>();
}

Thing read_thing(const Ledger& ledger, Entity entity) {
  Thing thing{.enabled = ledger.enabled(entity), .prefab = ledger.has<Prefab>(entity)};
  for (const Kind kind : kinds) {
    if (by_id::owns(ledger, entity, id_of(kind)))
      thing.cells[kind] = read_cell(ledger, entity, kind);
  }
  for (const Bond bond : bonds) {
    for (const Entity to : by_id::targets(ledger, entity, id_of(bond))) {
      const int x = bond == likes ? ledger.relation<Likes>().get(entity, to).x : 0;
      thing.links[bond].push_back({to, x});
    }
  }
  return thing;
}

std::string describe(const Thing& thing) {
  constexpr std::array kind_names{" health ", " name ", " team ", " speed ", " mana "};
  constexpr std::array bond_names{" likes ", " needs ", " child of ", " instance of "};
  std::string text = thing.prefab ? "prefab" : "entity";
  if (!thing.enabled) text += " disabled";
  for (const Kind kind : kinds) {
    const std::optional<Cell>& cell = thing.cells[kind];
    if (!cell) continue;
    text += kind_names[kind] + std::to_string(cell->x);
    if (cell->rival) text += " against " + to_string(cell->rival);
    if (kind == team)
      text += (cell->interned ? " interned " : " pool ") + std::to_string(cell->pool);
    if (!cell->enabled) text += " off for " + std::to_string(cell->seconds_left);
  }
  for (const Bond bond : bonds) {
    for (const Link& link : thing.links[bond]) {
      text += bond_names[bond] + to_string(link.to) + '=' + std::to_string(link.x);
    }
  }
  return text;
}

}  // namespace tarn::test::faults
