// `diff`: the entities, and which types are the same in both states.
#include <algorithm>
#include <functional>
#include <utility>

#include <boost/unordered/unordered_flat_map.hpp>

#include <tarn/changes/patch.hpp>

#include "comparison.hpp"

namespace tarn {
namespace detail::changes {
namespace {

bool is_same_type(const PatchType& a, const PatchType& b) {
  const Recipe& x = a.recipe;
  const Recipe& y = b.recipe;
  if (a.role != b.role || (x.key == nullptr) != (y.key == nullptr)) return false;
  if (x.key == nullptr) return x.name == y.name && interchangeable(x, y);
  const bool is_runtime = a.declared && !a.declared->is_native();
  return same_type(*x.key, *y.key) && (!is_runtime || a.described->same_layout(*b.described));
}

std::size_t type_hash_of(const PatchType& type) noexcept {
  const Recipe& recipe = type.recipe;
  return recipe.key != nullptr ? recipe.key->hash : std::hash<std::string>{}(recipe.name);
}

void compare_enabling(const Comparison& states) {
  const auto& [population, before, after, changes] = states;
  const auto add = [&states](Enabling one) {
    if (one.before != one.after && states.population.focus->takes(one.entity))
      states.changes.enabling.push_back(one);
  };
  for (const std::uint32_t index : before.hidden->rows()) {
    add({population.before->at(index), hiding_of(*before.hidden, index),
         population.reused.contains(index) ? shown : hiding_of(*after.hidden, index)});
  }
  for (const std::uint32_t index : after.hidden->rows()) {
    if (before.hidden->rows().contains(index) && !population.reused.contains(index)) continue;
    add({population.after->at(index), shown, hiding_of(*after.hidden, index)});
  }
}

void compare_resource(const Comparison& states) {
  const auto& [population, before, after, changes] = states;
  if (before.type && after.type && states.is_unchanged(before.value(0), after.value(0))) return;
  Group& if_it_exists = before.type ? changes.changed : changes.added;
  Group& group = after.type ? if_it_exists : changes.removed;
  const Run only{0, 0, 1};
  group.entities.push_back({});
  if (before.type) group.before.values = values_of({&only, 1}, &Run::before, before, changes.type);
  if (after.type) group.after.values = values_of({&only, 1}, &Run::after, after, changes.type);
}

void compare(PatchData& patch, const Population& population, const TypeView& before,
             const TypeView& after) {
  const bool knows_more = before.type && (!after.type || after.type->described == nullptr);
  TypeChanges changes{knows_more ? before.type : after.type};
  changes.type->check_can_diff(before.can_copy && after.can_copy);
  const Comparison states{population, before, after, changes};
  if (changes.type->role == PatchType::Role::resource) {
    compare_resource(states);
  } else if (changes.type->role == PatchType::Role::relation) {
    compare_links(states);
  } else {
    changes.type->pooled ? compare_pools(states) : compare_values(states);
    compare_enabling(states);
  }
  if (!changes.empty()) patch.types.push_back(std::move(changes));
}

}  // namespace

Population::Population(const EntityTable& earlier, const EntityTable& later, const Focus& wanted)
    : before(&earlier), after(&later), focus(&wanted) {
  earlier.for_each_difference(later, [&](std::uint32_t index) {
    const bool was = index < earlier.extent() && earlier.occupied(index);
    const bool is = index < later.extent() && later.occupied(index);
    if (was && wanted.takes(earlier.at(index))) destroyed.push_back(earlier.at(index));
    if (is && wanted.takes(later.at(index))) created.push_back(later.at(index));
    if (was && is) reused.insert(index);
  });
}

bool Comparison::holds_return(const void* value) const {
  return changes.type->described->any_entity(value, [this](Entity entity) {
    return population.after->alive(entity) && !population.before->alive(entity);
  });
}

}  // namespace detail::changes

Patch diff(StateRef before, StateRef after, const Scope& scope) {
  using namespace detail::changes;
  const Focus focus(scope);
  focus.check_names({before, after});
  const StateView earlier(before, focus);
  const StateView later(after, focus);
  Population population(*earlier.entities, *later.entities, focus);

  const auto patch = std::make_shared<PatchData>();
  patch->modules.keep_all(*earlier.modules);
  patch->modules.keep_all(*later.modules);
  patch->is_whole = focus.has_all_types() && focus.has_all_entities();

  boost::unordered_flat_map<std::size_t, std::vector<const TypeView*>> by_hash;
  for (const TypeView& view : earlier.types) by_hash[type_hash_of(*view.type)].push_back(&view);
  std::vector<bool> is_matched(earlier.types.size());
  const TypeView absent;
  for (const TypeView& view : later.types) {
    const TypeView* twin = &absent;
    for (const TypeView* other : by_hash[type_hash_of(*view.type)]) {
      if (!is_same_type(*other->type, *view.type)) continue;
      twin = other;
      is_matched[static_cast<std::size_t>(other - earlier.types.data())] = true;
    }
    compare(*patch, population, *twin, view);
  }
  for (std::size_t at = 0; at < earlier.types.size(); ++at) {
    if (!is_matched[at]) compare(*patch, population, earlier.types[at], absent);
  }
  patch->destroyed = std::move(population.destroyed);
  patch->created = std::move(population.created);
  return Patch(patch);
}

}  // namespace tarn
