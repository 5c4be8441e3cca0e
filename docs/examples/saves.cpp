#include <cassert>
#include <filesystem>
#include <string>
#include <vector>

#include <tarn/io.hpp>

namespace {

struct Health {
  float current = 100;
  tarn::Entity healer{};
};
BOOST_DESCRIBE_STRUCT(Health, (), (current, healer))

void quick_save() {
  tarn::Ledger ledger;
  tarn::reflect<Health>(ledger, "Health");
  const tarn::Entity priest = ledger.create(Health{});
  const tarn::Entity knight = ledger.create(Health{40, priest});

  tarn::save(ledger, "quick-save.json");

  ledger.destroy(knight);
  tarn::load(ledger, "quick-save.json");
  assert(ledger.get<Health>(knight).healer == priest);

  tarn::Ledger next_run;
  tarn::reflect<Health>(next_run, "Health");  // before the load
  const tarn::Report report = tarn::load(next_run, "quick-save.json");
  assert(report.warnings.empty() && next_run.get<Health>(knight).current == 40);

  const std::vector<tarn::Entity> added = tarn::merge(ledger, "quick-save.json").entities;
  assert(ledger.size() == 4 && ledger.get<Health>(added[1]).healer == added[0]);

  std::vector<std::byte> bytes;
  tarn::save(ledger, bytes);

  tarn::Ledger tool;  // it has no C++ types
  tarn::load(tool, bytes, {.open_unknown_types = true});
  const tarn::ComponentId health = tarn::by_id::component(tool, "Health");
  const tarn::ValueRef value(*tarn::by_id::type(tool, health),
                             tarn::by_id::get_mut(tool, knight, health));
  tarn::from_json(value, R"({"current": 99.5})");
  assert(tarn::to_json(value) == R"({"current": 99.5, "healer": "0v0"})");
  tarn::save(tool, bytes);

  tarn::load(ledger, bytes);
  assert(ledger.get<Health>(knight).current == 99.5F);
  std::filesystem::remove("quick-save.json");
}

void prefab_from_text() {
  tarn::Ledger ledger;
  tarn::reflect<Health>(ledger, "Health");
  const std::string text = R"({"components": {"Health": {"current": 250}}})";
  const tarn::Report report = tarn::load_prefab(ledger, tarn::bytes_of(text), {.strict = true});

  const tarn::Entity orc = ledger.instantiate(report.entity);
  assert(ledger.get<Health>(orc).current == 250);
}

}  // namespace

int main() {
  quick_save();
  prefab_from_text();
}
