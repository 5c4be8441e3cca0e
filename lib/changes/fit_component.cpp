#include <boost/unordered/unordered_flat_map.hpp>

#include "component_fitting.hpp"
#include "state_view.hpp"

namespace tarn::detail::changes {

void ComponentFitting::run() {
  if (type_.pooled != (column_.pools() != nullptr))
    raise_misfit({name(), type_.pooled ? " is not" : " is", " pooled in this ledger"});
  if (type_.pooled) fit_pools();
  fit_held(given.removed, own.removed);
  removed_ = destination.listed.size();
  fit_held(given.changed, own.changed);
  fit_added();
  fit_enabling();
  rename_pools();
  check_new_members();
}

void ComponentFitting::fit_held(const Group& theirs, Group& ours) {
  if (theirs.size() == 0) return;
  const auto values = type_.pooled ? nullptr : std::make_shared<ValueList>(own.type, theirs.size());
  for (std::size_t at = 0; at < theirs.size(); ++at) {
    const Entity entity = theirs.entities[at];
    const Entity local = ours.entities.push_back(holder(entity));
    if (&theirs == &given.changed) static_cast<void>(fitting.after(entity));
    if (!destination.listed.insert(local.index())) refuse(entity, " is listed twice for ");
    if (values) {
      values->append(column_.value_of(local));
    } else if (column_.pool_editor().pool_of(local) != destination.pools[theirs.before.pools[at]]) {
      refuse(entity, " is in another pool of ");
    }
  }
  ours.before = {values, theirs.before.pools, {}};
  ours.after.pools = theirs.after.pools;
}

void ComponentFitting::fit_added() {
  for (const Entity entity : given.added.entities) {
    const std::uint32_t index = own.added.entities.push_back(fitting.after(entity)).index();
    const bool is_freed = is_removed(index) && fitting.is_dying(index);
    if (!added_.insert(index) || (column_.indices().contains(index) && !is_freed))
      refuse(entity, " already has a ");
  }
  own.added.after.pools = given.added.after.pools;
}

void ComponentFitting::fit_enabling() {
  for (const Enabling& one : given.enabling) {
    const Entity next = fitting.renamed(one.entity);
    const bool is_new = next && added_.contains(next.index());
    const Entity local = is_new ? next : holder(one.entity);
    if (one.after != shown && !is_new && (!next || is_removed(local.index())))
      refuse(one.entity, " is to be disabled without a ");
    own.enabling.push_back(
        {local, is_new ? shown : hiding_of(column_.hidden(), local.index()), one.after});
  }
}

void fit_component(const TypeFitting& type) { ComponentFitting(type).run(); }

void check_keys(const TypeFitting& type) {
  const ComponentColumn& column = *type.destination.column->as_component();
  if (!column.has_unique_key()) return;
  const KeyOps& keys = *column.keys;
  boost::unordered_flat_map<std::size_t, std::vector<std::pair<Entity, const void*>>> taken;
  for (const Group* group : {&type.own.changed, &type.own.added}) {
    for (std::size_t at = 0; at < group->size(); ++at) {
      const void* value = type.own.value_after(*group, at);
      if (!keys.same(value, value)) continue;  // nothing finds a NaN
      Entity holder = keys.holder(column, value);
      if (holder && type.destination.listed.contains(holder.index())) holder = {};
      auto& alike = taken[keys.hash(value)];
      for (const auto& [entity, other] : alike) holder = keys.same(value, other) ? entity : holder;
      if (holder) {
        raise_misfit({"entity ", to_string(holder), " has the key that the ", column.name(),
                      " of entity ", to_string(group->entities[at]), " is to get"});
      }
      alike.emplace_back(group->entities[at], value);
    }
  }
}

void list_lost_timers(const TypeFitting& type) {
  const HiddenRows& hidden = type.destination.column->as_component()->hidden();
  if (hidden.rows().empty()) return;
  SparseIntSet listed;
  for (const Enabling& one : type.own.enabling) {
    if (one.before != shown) listed.insert(one.entity.index());
  }
  for (const Entity entity : type.own.removed.entities) {
    if (!hidden.rows().contains(entity.index()) || listed.contains(entity.index())) continue;
    type.own.enabling.push_back({entity, hiding_of(hidden, entity.index()), shown});
  }
}

}  // namespace tarn::detail::changes
