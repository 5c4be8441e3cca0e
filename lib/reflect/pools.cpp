#include <algorithm>
#include <utility>

#include <tarn/reflect/pools.hpp>

#include "arguments.hpp"

namespace tarn {
namespace detail {
namespace {

ComponentColumn& comparable_at(const World& world, ComponentId id) {
  ComponentColumn& column = pooled_at(world, id);
  if (column.pool_editor().ops().comparer.same == nullptr) {
    raise(ErrorCode::invalid_argument, {"cannot tell when two values of ", column.name(),
                                        " are equal; give the type an equality and a hash"});
  }
  return column;
}

/// For a look-up, to which an inherited value is simply absent.
std::uint32_t pool_named(const World& world, const ComponentColumn& column, PoolName name) {
  const Entity* member = std::get_if<Entity>(&name);
  if (member != nullptr && world.entities.alive(*member) &&
      pool_of(world, column, *member) == no_pool) {
    raise_missing(*member, column.name());
  }
  return resolve(world, column, name).index();
}

by_id::PoolInfo pool_info(const World& world, const ComponentColumn& column, std::uint32_t pool) {
  const PoolTable& table = *column.pools();
  return {.id = table.id_of(pool),
          .value = pool_value(world, column, pool),
          .size = pool_size(world, column, pool),
          .pinned = table.pinned(pool),
          .interned = table.is_interned(pool)};
}

}  // namespace
}  // namespace detail

namespace by_id {

using detail::ComponentColumn;
using detail::OwnValue;
using detail::pooled_at;
using detail::World;
using detail::world_of;

void intern(Ledger& ledger, Entity entity, ComponentId id, Source value) {
  intern(ledger, {&entity, 1}, id, value);
}

void intern(Ledger& ledger, std::span<const Entity> entities, ComponentId id, Source value) {
  ComponentColumn& column = detail::comparable_at(world_of(ledger), id);
  detail::intern(world_of(ledger), column, entities, OwnValue(column, value).get(),
                 column.pool_editor().ops().comparer);
}

void share(Ledger& ledger, Entity entity, ComponentId id, PoolName from) {
  share(ledger, {&entity, 1}, id, from);
}

void share(Ledger& ledger, std::span<const Entity> entities, ComponentId id, PoolName from) {
  detail::share(world_of(ledger), pooled_at(world_of(ledger), id), entities, from);
}

void modify(Ledger& ledger, std::span<const Entity> entities, ComponentId id, const Edit& edit) {
  ComponentColumn& column = pooled_at(world_of(ledger), id);
  detail::check_given(edit);
  if (column.ops().copy == nullptr) {
    detail::raise(ErrorCode::not_copyable, {column.name(), " cannot be copied: modify one entity"});
  }
  detail::modify(world_of(ledger), column, entities, edit);
}

void set_shared(Ledger& ledger, PoolName pool, ComponentId id, Source value) {
  ComponentColumn& column = pooled_at(world_of(ledger), id);
  detail::set_shared(world_of(ledger), column, pool, OwnValue(column, value).get());
}

void modify_shared(Ledger& ledger, PoolName pool, ComponentId id, const Edit& edit) {
  ComponentColumn& column = pooled_at(world_of(ledger), id);
  detail::check_given(edit);
  detail::modify_shared(world_of(ledger), column, pool, edit);
}

void pin(Ledger& ledger, PoolId pool, ComponentId id) {
  detail::set_pinned(world_of(ledger), pooled_at(world_of(ledger), id), pool, true);
}

void unpin(Ledger& ledger, PoolId pool, ComponentId id) {
  detail::set_pinned(world_of(ledger), pooled_at(world_of(ledger), id), pool, false);
}

std::size_t make_unique(Ledger& ledger, ComponentId id) {
  const ComponentColumn& column = detail::comparable_at(world_of(ledger), id);
  world_of(ledger).queue.check_idle("make_unique");
  return column.pool_editor().merge();
}

PoolInfo pool(const Ledger& ledger, PoolName pool, ComponentId id) {
  const World& world = world_of(ledger);
  const ComponentColumn& column = pooled_at(world, id);
  return detail::pool_info(world, column, detail::pool_named(world, column, pool));
}

bool has_pool(const Ledger& ledger, PoolId pool, ComponentId id) {
  return pooled_at(world_of(ledger), id).pools()->exists(pool);
}

std::size_t pool_count(const Ledger& ledger, ComponentId id) {
  return pooled_at(world_of(ledger), id).pools()->count();
}

std::optional<PoolId> find_pool(const Ledger& ledger, ComponentId id, const void* value) {
  const ComponentColumn& column = detail::comparable_at(world_of(ledger), id);
  if (value == nullptr) detail::raise(ErrorCode::invalid_argument, {"find_pool needs a value"});
  return detail::find_pool(world_of(ledger), column, value, column.pool_editor().ops().comparer);
}

std::vector<PoolInfo> pools(const Ledger& ledger, ComponentId id) {
  const ComponentColumn& column = pooled_at(world_of(ledger), id);
  std::vector<PoolInfo> all;
  all.reserve(column.pools()->count());
  for (std::uint32_t index = 0; index < column.pools()->extent(); ++index) {
    if (column.pools()->exists(index))
      all.push_back(detail::pool_info(world_of(ledger), column, index));
  }
  return all;
}

std::vector<Entity> entity_pool(Ledger& ledger, PoolName pool, ComponentId id) {
  const World& world = world_of(ledger);
  const ComponentColumn& column = pooled_at(world, id);
  const std::uint32_t index = detail::pool_named(world, column, pool);
  detail::PoolTable& table = *column.pools();
  if (!table.members().built()) world.queue.check_not_frozen("the first entity_pool");
  table.build_members();
  std::vector<Entity> members(table.size_of(index));
  std::ranges::transform(table.members().of(index), members.begin(),
                         detail::CurrentGeneration{&world.entities});
  return members;
}

}  // namespace by_id
}  // namespace tarn
