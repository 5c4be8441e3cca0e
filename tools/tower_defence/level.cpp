#include "level.hpp"

#include <tarn/lifecycle.hpp>

#include "components.hpp"

namespace defence {
namespace {

Prefabs make_prefabs(tarn::Ledger& ledger) {
  using namespace std::chrono_literals;
  using tarn::Prefab;

  const Prefabs prefabs{
      .runner = ledger.create(Prefab{}, Material{"runner", 'r'}, Breed{.speed = 9, .bounty = 4}),
      .brute = ledger.create(Prefab{}, Material{"brute", 'B'}, Breed{.speed = 6, .bounty = 9}),
      .tower = ledger.create(Prefab{}, Material{"tower", 'T'}),
  };
  for (const Gun& gun : {Gun{.range = 6, .damage = 2, .reload = 250ms},
                         Gun{.range = 12, .damage = 8, .reload = 1500ms}}) {
    ledger.relation<tarn::ChildOf>().add(ledger.create(gun), prefabs.tower);
  }
  return prefabs;
}

void start_attempt(tarn::Ledger& ledger) {
  ledger.resources().set(Attempt{});
  ledger.instantiate(ledger.resources().get<Prefabs>().tower, Position{road_length / 2});
}

}  // namespace

void set_up_level(tarn::Ledger& ledger) {
  ledger.register_component<Breed>({.inheritance = tarn::Inherit::shared});

  tarn::Resources& resources = ledger.resources();
  resources.set(make_prefabs(ledger));
  resources.set(Record{});
  resources.set(Radar{});
  resources.set(Orders{});

  ledger.on_add<tarn::Dead>([&](tarn::Entity creep) {
    resources.get<Attempt>().gold += ledger.get<const Breed>(creep).bounty;
    ++resources.get<Record>().kills;
  });
  ledger.on_reset([&] { ++resources.get<Record>().defeats; });
  ledger.on_reset(start_attempt);

  start_attempt(ledger);
}

}  // namespace defence
