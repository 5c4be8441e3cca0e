#include <cassert>
#include <cstdint>
#include <map>
#include <span>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include <tarn/reflect.hpp>

namespace {

enum class Team : std::uint8_t { red, blue };
BOOST_DESCRIBE_ENUM(Team, red, blue)

struct Unit {
  std::string name;
  Team team = Team::red;
  std::vector<tarn::Entity> escorts;
};
BOOST_DESCRIBE_STRUCT(Unit, (), (name, team, escorts))

void describing() {
  tarn::Ledger ledger;
  std::ostringstream out;

  tarn::reflect<Unit>(ledger, "Unit");
  const tarn::Entity ship = ledger.create(Unit{"Argo", Team::blue, {}});
  out << ledger[ship];
  assert(out.str() == R"(0v0 {Unit = {name: "Argo", team: blue, escorts: []}})");

  const tarn::ComponentId id = tarn::by_id::component(ledger, "Unit");
  tarn::Value copy(*tarn::by_id::type(ledger, id), tarn::by_id::get(ledger, ship, id));
  copy["team"].write("red");
  copy["escorts"].resize(1);
  copy["escorts"][0].write(ship);
  tarn::by_id::set(ledger, ship, id, copy.address());
  assert(ledger.get<Unit>(ship).escorts.front() == ship);
}

class Texture {
 public:
  Texture() = default;
  explicit Texture(std::string path) : path_(std::move(path)) {}
  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

void tarn_describe(tarn::Describe<Texture>& type) {
  type.saved_as(&Texture::path, [](std::string path) { return Texture(std::move(path)); });
}

struct Chest {
  std::map<std::string, int> items;
  Texture look;
  int cached_weight = -1;
};
BOOST_DESCRIBE_STRUCT(Chest, (), (items, look))

void tarn_describe(tarn::Describe<Chest>& type) { type.not_saved(&Chest::cached_weight); }

void customising() {
  tarn::Value chest(tarn::type_of<Chest>());
  chest["items"].at("rope").write(2);
  chest["look"].write("oak.png");
  assert(chest.type().to_text(chest.address()) == R"({items: {"rope": 2}, look: "oak.png"})");
}

void runtime_types() {
  namespace by_id = tarn::by_id;
  tarn::Ledger ledger;

  tarn::Schema schema;
  const tarn::Type& words = schema.vector(tarn::type_of<std::string>());
  const tarn::ComponentId loot = by_id::register_component(
      ledger, {.name = "Loot",
               .layout = {.fields = {{"gold", &tarn::type_of<int>()}, {"items", &words}}},
               .pooled = true});
  const tarn::ComponentId locked = by_id::register_component(ledger, {.name = "Locked"});

  tarn::Value value(*by_id::type(ledger, loot));
  value["gold"].write(20);
  const std::vector<tarn::Entity> chests = ledger.create_many(3);
  by_id::intern(ledger, chests, loot, value.address());
  by_id::add(ledger, chests[0], locked);

  using by_id::Term;
  const by_id::Query open(ledger, {Term::read(loot), Term::without({locked})});
  std::int64_t gold = 0;
  open.each([&](tarn::Entity, std::span<void* const> values) {
    gold += std::get<std::int64_t>(tarn::ConstValueRef(value.type(), values[0])["gold"].read());
  });
  assert(gold == 40);
}

}  // namespace

int main() {
  describing();
  customising();
  runtime_types();
}
