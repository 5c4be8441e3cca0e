#include <algorithm>
#include <optional>

#include <boost/unordered/unordered_flat_map.hpp>

#include "fitting.hpp"
#include "pools_by_value.hpp"
#include "state_view.hpp"

namespace tarn::detail::changes {
namespace {

class ComponentFitting : TypeFitting {
 public:
  explicit ComponentFitting(const TypeFitting& parts)
      : TypeFitting(parts), type_(*given.type), column_(*destination.column->as_component()) {}

  void run() {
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

 private:
  [[nodiscard]] const std::string& name() const noexcept { return type_.recipe.name; }
  [[nodiscard]] bool is_removed(std::uint32_t index) const noexcept {
    return destination.listed.row_of(index) < removed_;
  }
  [[noreturn]] void refuse(Entity entity, std::string_view cause) const {
    raise_misfit({"entity ", to_string(entity), cause, name()});
  }
  [[nodiscard]] Entity holder(Entity entity) const {
    const Entity local = fitting.before(entity);
    if (!column_.contains(local)) refuse(entity, " has no ");
    return local;
  }

  void fit_held(const Group& theirs, Group& ours) {
    if (theirs.size() == 0) return;
    const auto values =
        type_.pooled ? nullptr : std::make_shared<ValueList>(own.type, theirs.size());
    for (std::size_t at = 0; at < theirs.size(); ++at) {
      const Entity entity = theirs.entities[at];
      const Entity local = ours.entities.push_back(holder(entity));
      if (&theirs == &given.changed) static_cast<void>(fitting.after(entity));
      if (!destination.listed.insert(local.index())) refuse(entity, " is listed twice for ");
      if (values) {
        values->append(column_.value_of(local));
      } else if (column_.pool_editor().pool_of(local) !=
                 destination.pools[theirs.before.pools[at]]) {
        refuse(entity, " is in another pool of ");
      }
    }
    ours.before = {values, theirs.before.pools, {}};
    ours.after.pools = theirs.after.pools;
  }

  void fit_added() {
    for (const Entity entity : given.added.entities) {
      const std::uint32_t index = own.added.entities.push_back(fitting.after(entity)).index();
      const bool is_freed = is_removed(index) && fitting.is_dying(index);
      if (!added_.insert(index) || (column_.indices().contains(index) && !is_freed))
        refuse(entity, " already has a ");
    }
    own.added.after.pools = given.added.after.pools;
  }

  void fit_enabling() {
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

  /// The inverse will name the pools by these.
  void check_new_members() const {
    for (std::size_t at = 0; at < own.pools.size(); ++at) {
      const PoolSide& side = own.pools[at].after;
      const bool is_named = side.member ? will_be_in(side.member.index(), at)
                                        : !side.exists() || side.state == PoolState::pinned;
      if (!is_named) refuse(given.pools[at].after.member, " is in another pool of ");
    }
  }
  [[nodiscard]] bool will_be_in(std::uint32_t index, std::size_t pool) const {
    if (added_.contains(index)) return own.added.after.pools[added_.row_of(index)] == pool;
    if (!destination.listed.contains(index))
      return destination.pools[pool] != no_pool &&
             column_.pool_editor().pool_of(Entity(index)) == destination.pools[pool];
    return !is_removed(index) &&
           own.changed.after.pools[destination.listed.row_of(index) - removed_] == pool;
  }

  /// A pinned pool that no member names: by its id, or else by its value.
  std::uint32_t find_pinned(const PoolChange& change) {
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
    if (pool == no_pool)
      raise_misfit({"no pinned pool of ", name(), " has the value that it names"});
    return pool;
  }

  /// Whether the members that name a pool need not be in it any more: entities only enter or leave
  /// the pool, and the patch has its id and its value.
  [[nodiscard]] bool has_mere_hints(const PoolChange& change) const {
    return fitting.handles == nullptr && given.value_before(change) != nullptr &&
           change.before.member && !change.edited && change.before.state == change.after.state;
  }
  [[nodiscard]] bool has_strayed(const PoolChange& change) const {
    const Entity member = change.before.member;
    return has_mere_hints(change) &&
           (!fitting.world.entities.alive(member) || !column_.contains(member) ||
            !type_.same(given.value_before(change), column_.value_of(member)));
  }

  /// For a pool that has no member, or whose member has strayed. If it has gone, those who are to
  /// enter it get a new one.
  std::uint32_t find_by_id(const PoolChange& change) {
    if (!change.before.member || change.before.state == PoolState::pinned)
      return find_pinned(change);
    const PoolId id = change.before.id;
    return column_.pools()->exists(id) ? id.index() : no_pool;
  }

  void find_pools() {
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

  /// Gives real members to the pools whose hints are stale. O(rows), if there is one.
  void rename_pools() {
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

  void fit_pools() {
    find_pools();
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
      ours.after = {stays && theirs.before.state == theirs.after.state ? ours.before.state
                                                                       : theirs.after.state,
                    pool != no_pool ? ours.before.id : new_id, fitting.renamed(theirs.after.member),
                    next(*new_values)};
      stays ? void(new_values->append(column_.pool_editor().value(pool)))
            : fitting.append_renamed(*new_values, type_, given.value_after(theirs));
    }
    own.pool_values_before = old_values;
    own.pool_values_after = new_values;
  }

  const PatchType& type_;
  const ComponentColumn& column_;
  std::size_t removed_ = 0;  // the first of `listed`
  SparseIntSet added_;
  SparseIntSet claimed_;
  SparseIntSet strayed_;  // places of pools
  std::optional<PoolsByValue> pinned_;
};

}  // namespace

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
