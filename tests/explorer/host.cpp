// A small game with an explorer, for the tests of the routes and of the page. Its hooks write to
// the resource `Log`. It prints its address, and runs until its standard input ends.
//
// Usage: explorer-host [--write] [--save] [--token] [--tight] [--plain] [--tick]
//                      [--conflict] [--port N]
//
// With --plain it has only types that can be copied and compared, so that edits can be undone. With
// --tick, every frame changes the Knight's health, and replaces an entity. With --conflict, a
// save finds the file changed, and a reload heals the King.
#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <chrono>
#include <cstdint>
#include <iostream>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <poll.h>
#include <set>
#include <span>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include <tarn/changes.hpp>
#include <tarn/explorer.hpp>

namespace game {

struct Name {
  std::string text;
};
BOOST_DESCRIBE_STRUCT(Name, (), (text))

struct Health {
  float current = 100;
  float maximum = 100;
  int undescribed = 0;
};
BOOST_DESCRIBE_STRUCT(Health, (), (current, maximum))

struct Material {
  using tarn_storage = tarn::PooledComponent<Material>;
  std::string texture;
  float shine = 0;
};
BOOST_DESCRIBE_STRUCT(Material, (), (texture, shine))

enum class Team : std::uint8_t { red, blue };
BOOST_DESCRIBE_ENUM(Team, red, blue)

struct Mixed {
  std::int64_t low = std::numeric_limits<std::int64_t>::min();
  std::uint64_t high = std::numeric_limits<std::uint64_t>::max();
  double real = std::numeric_limits<double>::quiet_NaN();
  std::vector<double> samples{-0.0, std::bit_cast<double>(0xFFF8'0000'0000'0123U), 5e-324};
  Team team = Team::red;
  bool armed = false;
  std::optional<int> luck;
  tarn::Entity target;
  std::string bytes = "\xFF";
};
BOOST_DESCRIBE_STRUCT(Mixed, (), (low, high, real, samples, team, armed, luck, target, bytes))

/// A component that cannot be copied, and the data of a link.
struct Purse {
  int coins = 0;
  std::unique_ptr<int> owned;
};
BOOST_DESCRIBE_STRUCT(Purse, (), (coins))

struct Log {
  std::vector<std::string> lines;
};
BOOST_DESCRIBE_STRUCT(Log, (), (lines))

enum class Harm : std::uint8_t { none, fire, ice };
BOOST_DESCRIBE_ENUM(Harm, none, fire, ice)
void tarn_describe(tarn::Describe<Harm>& type) { type.flags(); }

struct Pack {
  std::map<std::string, int> items{{"rope", 1}, {"salt", 2}};
  std::set<int> keys{4};
  std::variant<int, Name> label;
  Harm wards = Harm::fire;
  std::chrono::milliseconds delay{250};
  std::bitset<2> slots;
};
BOOST_DESCRIBE_STRUCT(Pack, (), (items, keys, label, wards, delay, slots))

struct Secret {
  int code = 0;
};

namespace {

using Arguments = std::span<char* const>;

bool given(Arguments arguments, std::string_view flag) {
  return std::ranges::count(arguments, flag) != 0;
}

void add_types(tarn::Ledger& ledger) {
  ledger.register_component<Name>({.inheritance = tarn::Inherit::shared});
  ledger.register_component<Purse>();
  ledger.register_relation<Purse>({.on_delete_target = tarn::Cleanup::destroy});
  tarn::reflect<Name>(ledger, "Name");
  tarn::reflect<Health>(ledger, "Health");
  tarn::reflect<Material>(ledger, "Material");
  tarn::reflect<Mixed>(ledger, "Mixed");
  tarn::reflect<Purse>(ledger, "Purse");
  tarn::reflect<Log>(ledger, "Log");
  tarn::reflect<Pack>(ledger, "Pack");
  ledger.resources().set(Log{});
  ledger.resources().set(Secret{});
}

/// 0v0 to 5v1 are one of a kind. 6v0 to 255v0 share a pool, and 256v0 has an equal one.
void populate(tarn::Ledger& ledger) {
  const tarn::Entity king =
      ledger.create(Name{"King"}, Health{80, 120, 7}, Secret{}, Purse{5, std::make_unique<int>()});
  const tarn::Entity knight =
      ledger.create(Name{"Knight"}, Health{}, Material{"steel", 1}, Mixed{});
  const tarn::Entity squire = ledger.create(Name{"Squire"}, Health{});
  ledger.relation<tarn::ChildOf>().add(knight, king);
  ledger.relation<tarn::ChildOf>().add(squire, knight);
  ledger.relation<Purse>().set(knight, king, Purse{30, nullptr});
  ledger.disable(squire);
  ledger.disable<Health>(squire);
  ledger.instantiate(ledger.create(Name{"Orc"}));
  ledger.destroy(ledger.create());
  ledger.create(Name{"<img src=x onerror=alert(1)>"});
  ledger.create_many(250, Health{}, Material{"cloth"});
  ledger.create(Material{"cloth"});
}

void make_plain(tarn::Ledger& ledger) {
  ledger.relation<Purse>().remove(tarn::Entity(1, 0));
  ledger.remove<Purse, Secret>(tarn::Entity(0, 0));
  ledger.resources().remove<Secret>();
}

void play_frame(tarn::Ledger& ledger, tarn::Entity& spark) {
  ledger.get<Health>(tarn::Entity(1, 0)).current += 1;
  ledger.destroy(spark);
  spark = ledger.create(Health{});
  ledger.end_frame();
}

std::string bits_of(const Mixed& mixed) {
  std::string text = std::to_string(mixed.low) + ' ' + std::to_string(mixed.high);
  const auto add = [&text](double real) {
    text.append(" ").append(std::to_string(std::bit_cast<std::uint64_t>(real)));
  };
  add(mixed.real);
  std::ranges::for_each(mixed.samples, add);
  return text;
}

void add_hooks(tarn::Ledger& ledger) {
  const auto log = [&ledger](tarn::Entity entity, const std::string& event) {
    if (tarn::is_applying(ledger)) return;  // undo takes the lines back itself
    ledger.resources().get<Log>().lines.push_back(to_string(entity) + ' ' + event);
  };
  ledger.before_set<Health>([](tarn::Entity, const Health& incoming, const Health&) {
    if (incoming.current < 0) throw std::range_error("health cannot be negative");
  });
  ledger.on_set<Health>([&ledger, log](tarn::Entity entity, const Health& health) {
    log(entity, "Health " + std::to_string(static_cast<int>(health.current)) + ' ' +
                    std::to_string(health.undescribed));
    if (health.current == 0) ledger.destroy(entity);
  });
  ledger.on_set<Material>([log](tarn::Entity e, const Material& value) { log(e, value.texture); });
  ledger.on_set<Mixed>([log](tarn::Entity e, const Mixed& mixed) { log(e, bits_of(mixed)); });
  ledger.on_set<Purse>(
      [log](tarn::Entity e, const Purse& purse) { log(e, purse.owned ? "owns" : "owns nothing"); });
  ledger.on_remove<Name>([log](tarn::Entity e, const Name& name) { log(e, "lost " + name.text); });
}

tarn::ExplorerOptions options_from(Arguments arguments, tarn::Ledger& ledger) {
  tarn::ExplorerOptions options{
      .port = 0, .allow_writes = given(arguments, "--write"), .title = "<b>Game</b>"};
  if (given(arguments, "--port"))
    options.port = static_cast<std::uint16_t>(std::stoi(arguments.back()));
  if (given(arguments, "--save")) options.on_save = [] { std::cerr << "saved\n"; };
  if (given(arguments, "--conflict")) {
    options.on_save = [] { throw tarn::SaveConflict("The game has saved meanwhile."); };
    options.on_save_as = [](std::string_view name) { std::cerr << "saved as " << name << '\n'; };
    options.on_reload = [&ledger] { ledger.set(tarn::Entity(0, 0), Health{80, 500}); };
  }
  if (given(arguments, "--token")) options.token = "open+sesame=";
  if (given(arguments, "--tight")) {
    options.limits = {.body_bytes = 100, .header_bytes = 500, .idle_time = tarn::Seconds(1)};
  }
  return options;
}

}  // namespace
}  // namespace game

int main(int argc, char** argv) try {
  tarn::Ledger ledger;
  game::add_types(ledger);
  game::populate(ledger);
  const game::Arguments arguments(argv, argv + argc);
  if (game::given(arguments, "--plain")) game::make_plain(ledger);
  game::add_hooks(ledger);

  tarn::Explorer explorer(ledger, game::options_from(arguments, ledger));
  std::cout << explorer.url() << '\n' << std::flush;
  tarn::Entity spark;
  for (pollfd input{.fd = 0, .events = POLLIN, .revents = 0}; ::poll(&input, 1, 0) == 0;) {
    if (game::given(arguments, "--tick")) game::play_frame(ledger, spark);
    explorer.poll(tarn::Seconds(0.02));
  }
  ledger.validate();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
