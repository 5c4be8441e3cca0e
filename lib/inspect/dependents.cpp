#include <algorithm>
#include <vector>

#include <tarn/inspect/dependents.hpp>
#include <tarn/ledger/ledger.hpp>
#include <tarn/ledger/removal.hpp>
#include <tarn/reflect/components.hpp>
#include <tarn/reflect/relations.hpp>

namespace tarn::detail::inspect {
namespace {

/// The links that lead to one of `targets`, which are sorted, from any other entity.
std::size_t count_links_into(const Ledger& ledger, std::span<const Entity> targets,
                             ComponentId relation) {
  std::size_t count = 0;
  for (const Entity target : targets) {
    for (const Entity source : by_id::sources(ledger, relation, target)) {
      count += std::ranges::binary_search(targets, source) ? 0U : 1U;
    }
  }
  return count;
}

}  // namespace

std::size_t count_heirs(const Ledger& ledger, std::span<const Entity> bases,
                        const TypeInfo& component) {
  if (component.inheritance != Inherit::shared) return 0;
  const auto instances = ledger.relation<InstanceOf>();
  std::vector<Entity> waiting(bases.begin(), bases.end());
  std::erase_if(waiting, [&](Entity base) { return !by_id::has(ledger, base, component.id); });
  std::size_t count = 0;
  while (!waiting.empty()) {
    const Entity base = waiting.back();
    waiting.pop_back();
    for (const Entity instance : instances.sources(base)) {
      if (by_id::owns(ledger, instance, component.id)) continue;
      if (std::ranges::binary_search(bases, instance)) continue;
      waiting.push_back(instance);
      ++count;
    }
  }
  return count;
}

void put_dependents(JsonObject& json, const Ledger& ledger, Entity entity) {
  std::vector<Entity> dying = due_to_die_with(LedgerAccess::world(ledger), {&entity, 1});
  std::erase(dying, entity);  // a cycle leads back to it
  json.number("destroyed", dying.size());
  dying.push_back(entity);
  std::ranges::sort(dying);

  const std::vector<TypeInfo> types = by_id::types(ledger);
  const auto put_losses = [&](std::string_view name, bool of_relations) {
    json.object(name, [&](JsonObject& losses) {
      for (const TypeInfo& info : types) {
        if (info.is_relation != of_relations) continue;
        const std::size_t count = of_relations ? count_links_into(ledger, dying, info.id)
                                               : count_heirs(ledger, dying, info);
        if (count != 0) losses.number(info.name, count);
      }
    });
  };
  put_losses("lost_values", false);
  put_losses("lost_links", true);
}

}  // namespace tarn::detail::inspect
