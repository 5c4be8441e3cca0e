#include <algorithm>
#include <utility>

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include <tarn/ledger/pooled_writes.hpp>

namespace tarn::detail {

PoolId resolve(const World& world, const ComponentColumn& column, PoolName name) {
  const PoolTable& pools = *column.pools();
  if (const PoolId* id = std::get_if<PoolId>(&name)) return pools.id_of(pools.index_of(*id));
  const Entity member = std::get<Entity>(name);
  world.entities.check_alive(member, column.name());
  check_owns(world, column, member);
  return pools.id_of(pools.pool_of()[pools.indices().row_of(member.index())]);
}

void check_name(const World& world, const ComponentColumn& column, PoolName name) {
  const Entity* member = std::get_if<Entity>(&name);
  if (member != nullptr && !world.queue.empty()) {
    world.entities.check_alive(*member, column.name());
  } else {
    static_cast<void>(resolve(world, column, name));
  }
}

bool has_gone(const World& world, const ComponentColumn& column, PoolName name) {
  const Entity* member = std::get_if<Entity>(&name);
  return member != nullptr ? !world.entities.alive(*member)
                           : !column.pools()->exists(std::get<PoolId>(name));
}

void check_all_alive(const World& world, const Column& column, std::span<const Entity> entities) {
  const SparseIntSet& rows = column.indices();
  for (const Entity entity : entities) {
    rows.prefetch(entity.index());  // the write comes next
    if (!world.entities.alive(entity)) raise_dead(entity, column.name());
  }
}

std::vector<Entity> survivors(const World& world, std::vector<Entity> entities) {
  std::erase_if(entities, [&world](Entity entity) { return !world.entities.alive(entity); });
  return entities;
}

bool change_pools(World& world, ComponentColumn& column, std::span<const Entity> entities,
                  FunctionRef<std::uint32_t()> pool) {
  PoolTable& table = *column.pools();
  if (world.queue.deferring() || column.watches_writes() || table.members().built()) return false;
  if (entities.empty()) return false;

  // Finding every row before touching any lets the cache misses overlap.
  boost::container::small_vector<std::uint32_t, 1024> rows(entities.size(),
                                                           boost::container::default_init);
  const SparseIntSet& indices = table.indices();
  const NarrowArray::View pool_of = table.pool_of().view();
  std::uint32_t* next = rows.data();
  for (const Entity entity : entities) {
    const std::size_t row = indices.row_of(entity.index());
    if (row == SparseIntSet::npos || !world.entities.alive(entity)) return false;
    pool_of.prefetch(row);
    *next++ = static_cast<std::uint32_t>(row);
  }

  Deferral deferral(world.queue);
  table.move_all({rows.data(), rows.size()}, pool(),
                 [&column](std::uint32_t gone) { column.pool_ops->drop(column, gone); });
  deferral.close();
  return true;
}

void write_together(World& world, std::span<const Entity> entities, const Write& first) {
  Write next = first;
  FirstError errors;
  for (const Entity entity : entities) {
    if (!write_now(world, entity, {&next, 1}, errors)) break;
    next = share_of(*first.column, entity);
  }
  errors.rethrow();
}

void notify_set_all(ComponentColumn& column, std::span<const Entity> entities) {
  if (column.on_set.empty()) return;
  FirstError errors;
  boost::unordered_flat_set<std::uint32_t> told;
  for (const Entity entity : entities) {
    if (told.insert(entity.index()).second) notify_set(column, entity, errors);
  }
  errors.rethrow();
}

void edit_pool(World& world, ComponentColumn& column, PoolId id, void* incoming,
               FunctionRef<void()> edit) {
  if (column.before_set.empty() && column.on_set.empty()) return edit();
  column.pools()->build_members();
  const auto members = column.pools()->members().of(id.index());
  void* stored = column.pool_value(id);

  FirstError errors;
  if (incoming != nullptr) {
    for (const std::uint32_t index : members) {
      column.before_set.emit({world.entities.at(index), stored, incoming}, errors);
      errors.rethrow();
    }
  }
  edit();
  for (const std::uint32_t index : members) {
    column.on_set.emit({world.entities.at(index), stored}, errors);
  }
  errors.rethrow();
}

}  // namespace tarn::detail
