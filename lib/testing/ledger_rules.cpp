// The storage inside a Ledger and its queries.
#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <vector>

#include <tarn/tarn.hpp>
#include <tarn/testing/dice.hpp>

#include "trial.hpp"

namespace tarn::detail::conformance {
namespace {

const LedgerCalls& calls_of(const Trial& trial) {
  const LedgerCalls* calls = trial.candidate().ledger_calls();
  applies_if(calls != nullptr,
             "a Ledger keeps this value type in another storage; to run this rule, name the "
             "storage in the type's `using tarn_storage`, or specialise tarn::storage_for");
  return *calls;
}

/// A Ledger and the number that each entity's value should have. Of its entities, two in three have
/// a value and every second has a `Partner`, added in different orders.
struct Scene {
  Trial& trial;
  const LedgerCalls& calls;
  Ledger ledger;
  std::vector<Entity> entities;
  std::map<Entity, int> numbers;

  explicit Scene(Trial& owner) : trial(owner), calls(calls_of(owner)) {
    calls.prepare(ledger);
    entities = ledger.create_many(trial.at_most(300));
    for (const std::uint32_t n : Dice(5).shuffled(entities.size())) {
      if (n % 3 != 0) set(entities[n]);
    }
    for (std::size_t n = 0; n < entities.size(); n += 2) {
      ledger.set(entities[n], Partner{trial.fresh_number()});
    }
    trial.note("filling a Ledger");
  }

  void set(Entity entity) { calls.set(ledger, entity, numbers[entity] = trial.fresh_number()); }
  void remove(Entity entity) {
    calls.remove(ledger, entity);
    numbers.erase(entity);
  }
  void destroy(Entity entity) {
    ledger.destroy(entity);
    numbers.erase(entity);
  }

  void verify_value(Entity entity, const void* value, std::string_view source) const {
    const auto found = numbers.find(entity);
    const bool right = found == numbers.end()
                           ? value == nullptr
                           : value != nullptr && trial.candidate().holds(value, found->second);
    if (right) return;
    fail({"after ", trial.last_call(), ", ", source, " is wrong for entity ", to_string(entity)});
  }

  void verify() {
    for (const Entity entity : entities)
      verify_value(entity, calls.try_get(ledger, entity), "try_get");
    ledger.validate();
  }

  [[nodiscard]] std::size_t partnered() const {
    return static_cast<std::size_t>(std::ranges::count_if(
        numbers, [this](const auto& entry) { return ledger.has<Partner>(entry.first); }));
  }

  void verify_join() {
    std::set<Entity> seen;
    calls.join(ledger, [&](Entity entity, const void* value, Partner partner) {
      verify_value(entity, value, "the value in a join");
      require(partner.number == ledger.get<Partner>(entity).number, "a join mixed up two rows");
      require(seen.insert(entity).second, "a join visited an entity twice");
    });
    require(seen.size() == partnered(), "a join missed an entity");
  }
};

void sets_and_removes(Trial& trial) {
  Scene scene(trial);
  scene.verify();
  trial.note("Ledger::set and Ledger::remove");
  for (std::size_t n = 0; n < 30; ++n) scene.set(scene.entities[n]);
  for (std::size_t n = 10; n < 50; ++n) scene.remove(scene.entities[n]);
  scene.verify();
}

void destroy_takes_the_value(Trial& trial) {
  Scene scene(trial);
  trial.note("Ledger::destroy, and reuse of the slots");
  for (std::size_t n = 0; n < 30; ++n) scene.destroy(scene.entities[n]);
  for (std::size_t n = 0; n < 30; ++n) {
    scene.entities.push_back(scene.ledger.create());
    if (n % 2 == 0) scene.set(scene.entities.back());
  }
  scene.verify();
}

void clear_takes_every_value(Trial& trial) {
  Scene scene(trial);
  trial.note("Ledger::clear");
  scene.ledger.clear();
  scene.numbers.clear();
  require(scene.calls.indices(scene.ledger).empty(), "Ledger::clear left rows");
  scene.entities.push_back(scene.ledger.create());
  scene.set(scene.entities.back());
  scene.verify();
}

void query_visits_each_value(Trial& trial) {
  Scene scene(trial);
  std::set<Entity> seen;
  scene.calls.each(scene.ledger, [&](Entity entity, const void* value) {
    scene.verify_value(entity, value, "the value in a query");
    require(seen.insert(entity).second, "a query visited an entity twice");
  });
  require(seen.size() == scene.numbers.size(), "a query missed an entity");
}

void query_joins(Trial& trial) {
  Scene scene(trial);
  scene.verify_join();
  trial.note("making this the smaller storage of the join");
  for (std::size_t n = 20; n < scene.entities.size(); ++n) scene.remove(scene.entities[n]);
  scene.verify_join();
}

void query_writes(Trial& trial) {
  applies_if(trial.facts().assignable, "the values cannot be assigned through value_at");
  Scene scene(trial);
  trial.note("writes in a query");
  scene.calls.assign_from_partners(scene.ledger);
  for (auto& [entity, number] : scene.numbers) {
    if (const Partner* partner = scene.ledger.try_get<Partner>(entity)) number = partner->number;
  }
  scene.verify();
}

void changes_in_a_query_wait(Trial& trial) {
  Scene scene(trial);
  trial.note("changes made inside a query");
  const std::size_t rows = scene.numbers.size();
  std::size_t visits = 0;
  scene.calls.each(scene.ledger, [&](Entity entity, const void* value) {
    scene.verify_value(entity, value, "the value in a query");
    const std::size_t visit = visits++;
    if (visit % 3 == 0) scene.remove(entity);
    if (visit % 3 == 1) scene.destroy(entity);
    if (visit < 20 && trial.facts().movable) scene.set(scene.entities[3 * visit]);
  });
  require(visits == rows, "the query did not visit just the rows that it began with");
  scene.verify();
}

void sorts_with_another(Trial& trial) {
  Scene scene(trial);
  trial.note("sort_together");
  scene.calls.sort_with_partners(scene.ledger);
  const SparseIntSet& ours = scene.calls.indices(scene.ledger);
  const SparseIntSet& theirs = scene.ledger.storage<Partner>().raw().indices();
  require(std::equal(ours.begin(), ours.begin() + static_cast<std::ptrdiff_t>(scene.partnered()),
                     theirs.begin()),
          "the shared entities do not come first, in one order");
  scene.verify();
  scene.verify_join();
}

constexpr std::array ledger_table{
    Rule{"SetsAndRemoves", "a Ledger reads back what was set and not what was removed",
         sets_and_removes},
    Rule{"DestroyTakesTheValue", "an entity's value goes with it, and its slot starts empty",
         destroy_takes_the_value},
    Rule{"ClearTakesEveryValue", "Ledger::clear leaves the storage empty and usable",
         clear_takes_every_value},
    Rule{"AQueryVisitsEachValue", "a query visits each entity once, with its value",
         query_visits_each_value},
    Rule{"AQueryJoins", "a join visits each entity that has both components once", query_joins},
    Rule{"AQueryWrites", "a write in a query reaches the storage", query_writes},
    Rule{"ChangesInAQueryWait", "rows added and removed in a query come and go when it ends",
         changes_in_a_query_wait},
    Rule{"SortsWithAnother", "sort_together lines the storage up with another and changes no value",
         sorts_with_another},
};

}  // namespace

std::span<const Rule> ledger_rules() { return ledger_table; }

}  // namespace tarn::detail::conformance
