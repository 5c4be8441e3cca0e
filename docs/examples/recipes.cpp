#include <cassert>
#include <cstddef>
#include <cstdlib>
#include <random>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include <tarn/changes.hpp>
#include <tarn/io.hpp>
#include <tarn/keys.hpp>

namespace tile_map {

struct Terrain {
  using tarn_storage = tarn::PooledComponent<Terrain, tarn::Dedup::on_write>;
  std::string name;
  bool solid;
};

struct Cell {
  std::size_t x, y;
};

struct Map {
  std::size_t width;
  std::vector<tarn::Entity> tiles;
  [[nodiscard]] tarn::Entity at(Cell c) const { return tiles.at((c.y * width) + c.x); }
};

struct Standing {
  Cell on;
  using tarn_index = tarn::UniqueKey<&Standing::on>;
};

bool try_move(tarn::Ledger& ledger, tarn::Entity walker, Cell to) {
  const tarn::Entity tile = ledger.resources().get<Map>().at(to);
  if (ledger.get<Terrain>(tile).solid || ledger.find<Standing>(to)) return false;
  ledger.set(walker, Standing{to});
  return true;
}

void run() {
  tarn::Ledger ledger;
  const Map& map =
      ledger.resources().set(Map{100, ledger.create_many(10'000, Terrain{"grass", false})});
  for (std::size_t y = 0; y < 100; ++y) ledger.set(map.at({5, y}), Terrain{"river", true});
  assert(ledger.storage<Terrain>().pool_count() == 2);

  const tarn::Entity hero = ledger.create(Standing{{4, 0}});
  ledger.create(Standing{{4, 1}});
  assert(!try_move(ledger, hero, {5, 0}) && !try_move(ledger, hero, {4, 1}));

  ledger.storage<Terrain>().set_shared(map.at({5, 99}), {"ice", false});  // the whole river
  assert(try_move(ledger, hero, {5, 0}) && ledger.find<Standing>({5, 0}) == hero);
}

}  // namespace tile_map

namespace inventory {

struct Weight {
  int grams;
};

struct Inside {};

int total_weight(const tarn::Ledger& ledger, tarn::Entity item) {
  int grams = ledger.get<Weight>(item).grams;
  for (const tarn::Entity part : ledger.relation<Inside>().sources(item)) {
    grams += total_weight(ledger, part);
  }
  return grams;
}

void run() {
  tarn::Ledger ledger;
  ledger.register_relation<Inside>(
      {.on_delete_target = tarn::Cleanup::destroy, .exclusive = true, .acyclic = true});
  const auto inside = ledger.relation<Inside>();

  const tarn::Entity chest = ledger.create(Weight{9000});
  const tarn::Entity backpack = ledger.create(Weight{500});
  const tarn::Entity purse = ledger.create(Weight{50});
  inside.add(purse, chest);
  for (const tarn::Entity coin : ledger.create_many(10, Weight{8})) inside.add(coin, purse);

  inside.add(purse, backpack);  // it leaves the chest, and its coins come along
  assert(total_weight(ledger, backpack) == 630 && inside.sources(chest).empty());

  ledger.destroy(backpack);
  assert(ledger.size() == 1);  // the chest
}

}  // namespace inventory

namespace scene_tree {

struct Local {
  float x, scale;
};
struct Global {
  float x, scale;
};

void run() {
  tarn::Ledger ledger;
  ledger.require<Local, Global>();
  const auto node = [&](const char* name, Local local) {
    return ledger[ledger.create(local)].set_name(name);
  };
  const tarn::Entity ship = node("ship", {100, 2});
  const tarn::Entity mast = node("mast", {5, 1}).add_link<tarn::ChildOf>(ship);
  const tarn::Entity flag = node("flag", {1, 1}).add_link<tarn::ChildOf>(mast);

  using Above = tarn::Optional<tarn::FromAncestor<Global>>;
  const auto nodes = ledger.query<Global, const Local, Above>().parents_first();
  const auto place = [](Global& global, const Local& local, const Global* above) {
    const Global origin = above != nullptr ? *above : Global{0, 1};
    global = {origin.x + (origin.scale * local.x), origin.scale * local.scale};
  };
  nodes.each(place);
  assert(ledger.get<Global>(ledger.find_path("ship/mast/flag")).x == 112);

  ledger[flag].add_link<tarn::ChildOf>(ship);  // a new parent replaces the old
  nodes.each(place);
  assert(ledger.get<Global>(flag).x == 102);

  ledger.disable_tree(ship);  // queries now skip all three
  assert(nodes.empty());
}

}  // namespace scene_tree

namespace batched_drawing {

struct Position {
  float x, y;
};

struct Sprite {
  using tarn_storage = tarn::PooledComponent<Sprite, tarn::Dedup::on_write>;
  std::string texture;
};

struct Hidden {};

struct DrawCall {
  std::string texture;
  std::vector<Position> instances;
};

void run() {
  tarn::Ledger ledger;
  ledger.storage<Sprite>().set_row_order(tarn::RowOrder::by_pool);
  for (int n = 0; n < 900; ++n) ledger.create(Position{}, Sprite{n % 3 == 0 ? "oak" : "fir"});
  ledger.create(Position{}, Sprite{"ghost"}, Hidden{});
  ledger.end_frame();

  std::vector<DrawCall> calls;
  const auto visible = ledger.query<const Position, tarn::Without<Hidden>>();
  visible.each_pool<Sprite>([&](const Sprite& sprite, auto members) {
    DrawCall& call = calls.emplace_back(DrawCall{sprite.texture, {}});
    call.instances.reserve(members.count());
    members.each([&](const Position& position) { call.instances.push_back(position); });
  });
  assert(calls.size() == 2 && calls[0].texture == "oak" && calls[0].instances.size() == 300);
}

}  // namespace batched_drawing

namespace undo {

struct Position {
  int x;
};

struct Selected {};

void run() {
  tarn::Ledger level;
  const tarn::Entity crate = level.create(Position{0}, Selected{});
  const auto selection = level.query<Position, tarn::With<Selected>>();
  const auto drag = [&](int dx) { selection.each([dx](Position& p) { p.x += dx; }); };
  tarn::History history(level, {.scope = tarn::Scope().except<Selected>()});

  history.begin("Move");  // the mouse button goes down
  for (int frame = 0; frame < 30; ++frame) drag(1);
  history.commit();  // and up

  history.begin("Move");
  drag(500);
  history.cancel();  // Escape
  assert(level.get<Position>(crate).x == 30);

  level.remove<Selected>(crate);  // a click elsewhere
  history.undo();
  assert(level.get<Position>(crate).x == 0 && selection.empty() && !history.undo_name());
  history.redo();
  assert(level.get<Position>(crate).x == 30);
}

}  // namespace undo

namespace replication {

struct Position {
  int x;
};
BOOST_DESCRIBE_STRUCT(Position, (), (x))

struct Orders {  // no client may see these
  int destination;
};

struct Player {
  tarn::Entity avatar;
  tarn::Ledger known{};  // what the server has told this player so far
};

std::vector<std::byte> packet_for(Player& player, const tarn::Ledger& server) {
  const int here = server.get<Position>(player.avatar).x;
  const auto in_sight = server.query<const Position>().where<Position>(
      [here](const Position& p) { return std::abs(p.x - here) <= 10; });
  const tarn::Scope scope = tarn::Scope().only<Position>().entities(in_sight.entities());

  tarn::Ledger visible;
  tarn::apply(visible, tarn::diff(tarn::Ledger(), server, scope));
  std::vector<std::byte> packet = tarn::write_patch(tarn::diff(player.known, visible));
  player.known = std::move(visible);
  return packet;
}

void run() {
  tarn::Ledger server;
  tarn::Ledger client;
  tarn::reflect<Position>(server, "Position");
  tarn::reflect<Position>(client, "Position");
  Player player{server.create(Position{0})};
  const tarn::Entity wolf = server.create(Position{5}, Orders{0});
  const tarn::Entity bear = server.create(Position{50}, Orders{0});

  tarn::apply(client, tarn::read_patch(client, packet_for(player, server)));
  assert(client.get<Position>(wolf).x == 5 && !client.has<Orders>(wolf) && !client.alive(bear));

  server.set(player.avatar, Position{45});
  tarn::apply(client, tarn::read_patch(client, packet_for(player, server)));
  assert(client.get<Position>(bear).x == 50 && !client.alive(wolf));

  server.set(player.avatar, Position{0});
  tarn::apply(client, tarn::read_patch(client, packet_for(player, server)));
  assert(client.alive(wolf) && tarn::hash(client) == tarn::hash(player.known));
}

}  // namespace replication

namespace random_numbers {

struct Dice {
  std::minstd_rand engine;
};

void tarn_describe(tarn::Describe<Dice>& type) {
  type.saved_as([](const Dice& dice) { return (std::ostringstream() << dice.engine).str(); },
                [](const std::string& text) {
                  Dice dice;
                  std::istringstream in(text);
                  in.exceptions(std::ios::failbit);
                  in >> dice.engine;
                  return dice;
                });
}

void run() {
  tarn::Ledger ledger;
  tarn::reflect<Dice>(ledger, "Dice");
  ledger.resources().set(Dice{}).engine.discard(10);
  std::vector<std::byte> bytes;
  tarn::save(ledger, bytes);

  const auto roll = ledger.resources().get<Dice>().engine();
  tarn::load(ledger, bytes);
  assert(ledger.resources().get<Dice>().engine() == roll);
}

}  // namespace random_numbers

namespace upgrading_a_save {

struct OldHero {  // the last release saved this as "Hero"
  int health = 0;
  int gold = 0;
};
BOOST_DESCRIBE_STRUCT(OldHero, (), (health, gold))

struct Health {
  int points = 0;
};
BOOST_DESCRIBE_STRUCT(Health, (), (points))

struct Purse {
  int gold = 0;
};
BOOST_DESCRIBE_STRUCT(Purse, (), (gold))

void load_game(tarn::Ledger& ledger, const std::vector<std::byte>& bytes) {
  tarn::reflect<OldHero>(ledger, "Hero");
  tarn::reflect<Health>(ledger, "Health");
  tarn::reflect<Purse>(ledger, "Purse");
  tarn::load(ledger, bytes, {.strict = true});

  // Not a query, which would skip prefabs and whatever is disabled.
  const auto old = ledger.storage<OldHero>();
  while (!old.empty()) {
    const auto [entity, hero] = old.pop();
    ledger.set(entity, Health{hero.health}, Purse{hero.gold});
  }
}

void run() {
  tarn::Ledger last_release;
  tarn::reflect<OldHero>(last_release, "Hero");
  const tarn::Entity asleep = last_release.create(OldHero{7, 120}, tarn::Disabled{});
  std::vector<std::byte> bytes;
  tarn::save(last_release, bytes);

  tarn::Ledger ledger;
  load_game(ledger, bytes);
  assert(ledger.get<Purse>(asleep).gold == 120 && !ledger.has<OldHero>(asleep));

  tarn::save(ledger, bytes);
  load_game(ledger, bytes);  // a new save has nothing to convert
  assert(ledger.get<Health>(asleep).points == 7);
}

}  // namespace upgrading_a_save

int main() {
  tile_map::run();
  inventory::run();
  scene_tree::run();
  batched_drawing::run();
  undo::run();
  replication::run();
  random_numbers::run();
  upgrading_a_save::run();
}
