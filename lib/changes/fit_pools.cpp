// The part of `ComponentFitting` that finds a patch's pools in the ledger, and names them anew.
#include <boost/unordered/unordered_flat_map.hpp>

#include "component_fitting.hpp"
#include "state_view.hpp"

namespace tarn::detail::changes {

/// The inverse will name the pools by these.
void ComponentFitting::check_new_members() const {
  for (std::size_t at = 0; at < own.pools.size(); ++at) {
    const PoolSide& side = own.pools[at].after;
    const bool is_named = side.member ? will_be_in(side.member.index(), at)
                                      : !side.exists() || side.state == PoolState::pinned;
    if (!is_named) refuse(given.pools[at].after.member, " is in another pool of ");
  }
}
bool ComponentFitting::will_be_in(std::uint32_t index, std::size_t pool) const {
  if (added_.contains(index)) return own.added.after.pools[added_.row_of(index)] == pool;
  if (!destination.listed.contains(index))
    return destination.pools[pool] != no_pool &&
           column_.pool_editor().pool_of(Entity(index)) == destination.pools[pool];
  return !is_removed(index) &&
         own.changed.after.pools[destination.listed.row_of(index) - removed_] == pool;
}

/// A pinned pool that no member names: by its id, or else by its value.
std::uint32_t ComponentFitting::find_pinned(const PoolChange& change) {
  const PoolTable& table = *column_.pools();
  const void* wanted = given.value_before(change);
  const auto fits = [&](std::uint32_t pool) {
    return table.pinned(pool) && !claimed_.contains(pool) &&
           fitting.is_base(type_, wanted, column_.pool_editor().value(pool));
  };
  if (table.exists(change.before.id) && fits(change.before.id.index()))
    return change.before.id.index();
  if (!pinned_) {
    pinned_.emplace(type_);
    for (const bool unused : {false, true}) {
      for (std::uint32_t pool = 0; pool < table.extent(); ++pool) {
        if (table.pinned(pool) && (table.size_of(pool) == 0) == unused)
          pinned_->add(pool, column_.pool_editor().value(pool));
      }
    }
  }
  const std::uint32_t pool = pinned_->take(wanted, fits);
  if (pool == no_pool) raise_misfit({"no pinned pool of ", name(), " has the value that it names"});
  return pool;
}

/// Whether the members that name a pool need not be in it any more: entities only enter or leave
/// the pool, and the patch has its id and its value.
bool ComponentFitting::has_mere_hints(const PoolChange& change) const {
  return fitting.handles == nullptr && given.value_before(change) != nullptr &&
         change.before.member && !change.edited && change.before.state == change.after.state;
}
bool ComponentFitting::has_strayed(const PoolChange& change) const {
  const Entity member = change.before.member;
  return has_mere_hints(change) &&
         (!fitting.world.entities.alive(member) || !column_.contains(member) ||
          !type_.same(given.value_before(change), column_.value_of(member)));
}

/// For a pool that has no member, or whose member has strayed. If it has gone, those who are to
/// enter it get a new one.
std::uint32_t ComponentFitting::find_by_id(const PoolChange& change) {
  if (!change.before.member || change.before.state == PoolState::pinned) return find_pinned(change);
  const PoolId id = change.before.id;
  return column_.pools()->exists(id) ? id.index() : no_pool;
}

void ComponentFitting::find_pools() {
  destination.pools.resize(given.pools.size(), no_pool);
  for (std::uint32_t at = 0; at < given.pools.size(); ++at) {
    if (has_strayed(given.pools[at])) strayed_.insert(at);
  }
  for (const bool by_member : {true, false}) {
    for (std::uint32_t at = 0; at < given.pools.size(); ++at) {
      const PoolChange& change = given.pools[at];
      const PoolSide& side = change.before;
      if (!side.exists() || (side.member && !strayed_.contains(at)) != by_member) continue;
      const std::uint32_t pool = destination.pools[at] =
          by_member ? column_.pool_editor().pool_of(holder(side.member)) : find_by_id(change);
      if (pool == no_pool) continue;
      if (!claimed_.insert(pool)) refuse(side.member, " is in another pool of ");
      if (column_.pools()->pinned(pool) != (side.state == PoolState::pinned))
        refuse(side.member, " is not pinned or unpinned as expected in its pool of ");
    }
  }
}

/// A pool that has gone from a step's scope lives on if only entities out of that are in it.
void ComponentFitting::find_survivors() {
  const Focus focus(*fitting.step_scope);
  if (focus.has_all_entities()) return;
  SparseIntSet in_scope;
  for (const Entity entity : focus.entities()) {
    if (fitting.world.entities.alive(entity) && column_.contains(entity))
      in_scope.insert(column_.pool_editor().pool_of(entity));
  }
  const PoolTable& table = *column_.pools();
  for (std::size_t at = 0; at < given.pools.size(); ++at) {
    const PoolChange& change = given.pools[at];
    const PoolSide& side = change.after;
    if (change.before.exists() || !side.member || side.state == PoolState::pinned) continue;
    const std::uint32_t pool = side.id.index();
    if (table.exists(side.id) && !table.pinned(pool) && !in_scope.contains(pool) &&
        type_.same(given.value_after(change), column_.pool_editor().value(pool)) &&
        claimed_.insert(pool)) {
      destination.pools[at] = pool;
    }
  }
}

/// Gives real members to the pools whose hints are stale. O(rows), if there is one.
void ComponentFitting::rename_pools() {
  SparseIntSet stale;
  boost::unordered_flat_map<std::uint32_t, PoolChange*> by_pool;
  for (std::uint32_t at = 0; at < own.pools.size(); ++at) {
    PoolChange& ours = own.pools[at];
    const bool is_named = ours.after.member && will_be_in(ours.after.member.index(), at);
    if (!has_mere_hints(given.pools[at]) || (is_named && !strayed_.contains(at))) continue;
    ours.before.member = ours.after.member = {};
    stale.insert(at);
    by_pool.emplace(destination.pools[at], &ours);
  }
  if (stale.empty()) return;
  for (std::size_t row = 0; row < column_.indices().size(); ++row) {
    const auto found = by_pool.find(column_.pools()->pool_of()[row]);
    if (found == by_pool.end()) continue;
    const std::uint32_t index = column_.indices().id_at(row);
    PoolChange& ours = *found->second;
    ours.before.member = fitting.world.entities.at(index);
    if (!destination.listed.contains(index) && !fitting.is_dying(index))
      ours.after.member = ours.before.member;
  }
  for (const Group* group : {&own.changed, &own.added}) {
    for (std::size_t at = 0; at < group->size(); ++at) {
      const std::uint32_t place = group->after.pools[at];
      if (stale.contains(place)) own.pools[place].after.member = group->entities[at];
    }
  }
  for (const std::uint32_t at : stale) {
    PoolSide& side = own.pools[at].after;
    if (!side.member && side.state != PoolState::pinned) side = {};
  }
}

void ComponentFitting::fit_pools() {
  find_pools();
  if (fitting.step_scope != nullptr) find_survivors();
  const PoolTable& table = *column_.pools();
  const auto old_values = std::make_shared<ValueList>(own.type, given.pools.size());
  const auto new_values = std::make_shared<ValueList>(own.type, given.pools.size());
  const auto next = [](const ValueList& list) { return static_cast<std::uint32_t>(list.size()); };
  for (std::size_t at = 0; at < given.pools.size(); ++at) {
    const PoolChange& theirs = given.pools[at];
    PoolChange& ours = own.pools.emplace_back(PoolChange{{}, {}, theirs.edited});
    const std::uint32_t pool = destination.pools[at];
    if (pool != no_pool) {
      const Entity member = theirs.before.member;
      ours.before = {table.state_of(pool), table.id_of(pool),
                     member && fitting.handles != nullptr ? fitting.before(member) : member,
                     next(*old_values)};
      old_values->append(column_.pool_editor().value(pool));
    }
    if (!theirs.after.exists()) continue;
    const bool stays = pool != no_pool && !theirs.edited;
    const PoolId new_id = fitting.handles != nullptr ? PoolId{} : theirs.after.id;
    const bool keeps_state =
        stays && (!theirs.before.exists() || theirs.before.state == theirs.after.state);
    ours.after = {keeps_state ? ours.before.state : theirs.after.state,
                  pool != no_pool ? ours.before.id : new_id, fitting.renamed(theirs.after.member),
                  next(*new_values)};
    stays ? void(new_values->append(column_.pool_editor().value(pool)))
          : fitting.append_renamed(*new_values, type_, given.value_after(theirs));
  }
  own.pool_values_before = old_values;
  own.pool_values_after = new_values;
}

}  // namespace tarn::detail::changes
