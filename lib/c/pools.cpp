#include <tarn/reflect/pools.hpp>

#include "boundary.hpp"

namespace tarn::c {
namespace {

std::vector<Entity> entities_at(const tarn_entity* entities, std::size_t count) {
  std::vector<Entity> all;
  for (const tarn_entity entity : array_at(entities, count)) all.push_back(from_c(entity));
  return all;
}

}  // namespace

extern "C" {

tarn_status tarn_intern(tarn_ledger* ledger, tarn_entity entity, tarn_id id, const void* value) {
  return status_of(
      [&] { by_id::intern(ledger_at(ledger), from_c(entity), ComponentId{id}, value); });
}

tarn_status tarn_intern_all(tarn_ledger* ledger, const tarn_entity* entities, size_t count,
                            tarn_id id, const void* value) {
  return status_of([&] {
    by_id::intern(ledger_at(ledger), entities_at(entities, count), ComponentId{id}, value);
  });
}

tarn_status tarn_share(tarn_ledger* ledger, tarn_entity entity, tarn_id id, tarn_entity from) {
  return status_of(
      [&] { by_id::share(ledger_at(ledger), from_c(entity), ComponentId{id}, from_c(from)); });
}

tarn_status tarn_share_all(tarn_ledger* ledger, const tarn_entity* entities, size_t count,
                           tarn_id id, tarn_pool pool) {
  return status_of([&] {
    by_id::share(ledger_at(ledger), entities_at(entities, count), ComponentId{id}, from_c(pool));
  });
}

tarn_status tarn_set_shared(tarn_ledger* ledger, tarn_pool pool, tarn_id id, const void* value) {
  return status_of(
      [&] { by_id::set_shared(ledger_at(ledger), from_c(pool), ComponentId{id}, value); });
}

tarn_status tarn_modify_shared(tarn_ledger* ledger, tarn_pool pool, tarn_id id, tarn_edit edit,
                               void* context) {
  return status_of([&] {
    by_id::modify_shared(ledger_at(ledger), from_c(pool), ComponentId{id},
                         edit_with(edit, context));
  });
}

tarn_status tarn_pin(tarn_ledger* ledger, tarn_pool pool, tarn_id id) {
  return status_of([&] { by_id::pin(ledger_at(ledger), from_c(pool), ComponentId{id}); });
}

tarn_status tarn_unpin(tarn_ledger* ledger, tarn_pool pool, tarn_id id) {
  return status_of([&] { by_id::unpin(ledger_at(ledger), from_c(pool), ComponentId{id}); });
}

size_t tarn_make_unique(tarn_ledger* ledger, tarn_id id) {
  return result_of([&] { return by_id::make_unique(ledger_at(ledger), ComponentId{id}); });
}

tarn_pool tarn_pool_of(const tarn_ledger* ledger, tarn_entity entity, tarn_id id) {
  return to_c(result_of(
      [&] { return by_id::pool(ledger_at(ledger), from_c(entity), ComponentId{id}).id; }));
}

tarn_pool tarn_find_pool(const tarn_ledger* ledger, tarn_id id, const void* value) {
  return to_c(result_of([&] {
    return by_id::find_pool(ledger_at(ledger), ComponentId{id}, value).value_or(PoolId{});
  }));
}

size_t tarn_pools(const tarn_ledger* ledger, tarn_id id, tarn_pool* out, size_t capacity) {
  return result_of([&] {
    std::vector<PoolId> ids;
    for (const auto& pool : by_id::pools(ledger_at(ledger), ComponentId{id}))
      ids.push_back(pool.id);
    return list_into(ids, out, capacity);
  });
}

size_t tarn_pool_count(const tarn_ledger* ledger, tarn_id id) {
  return result_of([&] { return by_id::pool_count(ledger_at(ledger), ComponentId{id}); });
}

size_t tarn_pool_size(const tarn_ledger* ledger, tarn_pool pool, tarn_id id) {
  return result_of(
      [&] { return by_id::pool(ledger_at(ledger), from_c(pool), ComponentId{id}).size; });
}

const void* tarn_pool_value(const tarn_ledger* ledger, tarn_pool pool, tarn_id id) {
  return result_of(
      [&] { return by_id::pool(ledger_at(ledger), from_c(pool), ComponentId{id}).value; });
}

size_t tarn_entity_pool(tarn_ledger* ledger, tarn_pool pool, tarn_id id, tarn_entity* out,
                        size_t capacity) {
  return result_of([&] {
    return list_into(by_id::entity_pool(ledger_at(ledger), from_c(pool), ComponentId{id}), out,
                     capacity);
  });
}

}  // extern "C"
}  // namespace tarn::c
