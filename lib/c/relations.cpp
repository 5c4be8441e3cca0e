#include <tarn/reflect/relations.hpp>

#include "boundary.hpp"

namespace tarn::c {

extern "C" {

tarn_status tarn_add_link(tarn_ledger* ledger, tarn_entity from, tarn_id relation, tarn_entity to) {
  return status_of(
      [&] { by_id::add_link(ledger_at(ledger), from_c(from), ComponentId{relation}, from_c(to)); });
}

tarn_status tarn_set_link(tarn_ledger* ledger, tarn_entity from, tarn_id relation, tarn_entity to,
                          const void* value) {
  return status_of([&] {
    by_id::set_link(ledger_at(ledger), from_c(from), ComponentId{relation}, from_c(to), value);
  });
}

tarn_status tarn_remove_link(tarn_ledger* ledger, tarn_entity from, tarn_id relation,
                             tarn_entity to) {
  return status_of([&] {
    by_id::remove_link(ledger_at(ledger), from_c(from), ComponentId{relation}, from_c(to));
  });
}

const void* tarn_try_get_link(const tarn_ledger* ledger, tarn_entity from, tarn_id relation,
                              tarn_entity to) {
  return result_of([&] {
    return by_id::try_get_link(ledger_at(ledger), from_c(from), ComponentId{relation}, from_c(to));
  });
}

size_t tarn_targets(const tarn_ledger* ledger, tarn_entity from, tarn_id relation, tarn_entity* out,
                    size_t capacity) {
  return result_of([&] {
    return list_into(by_id::targets(ledger_at(ledger), from_c(from), ComponentId{relation}), out,
                     capacity);
  });
}

size_t tarn_sources(const tarn_ledger* ledger, tarn_id relation, tarn_entity to, tarn_entity* out,
                    size_t capacity) {
  return result_of([&] {
    return list_into(by_id::sources(ledger_at(ledger), ComponentId{relation}, from_c(to)), out,
                     capacity);
  });
}

tarn_status tarn_set_base(tarn_ledger* ledger, tarn_entity entity, tarn_entity base) {
  return status_of([&] { ledger_at(ledger).set_base(from_c(entity), from_c(base)); });
}

tarn_entity tarn_base_of(const tarn_ledger* ledger, tarn_entity entity) {
  return entity_of([&] { return ledger_at(ledger).base_of(from_c(entity)); });
}

tarn_entity tarn_instantiate(tarn_ledger* ledger, tarn_entity base, const tarn_item* overrides,
                             size_t override_count) {
  return entity_of([&] {
    return by_id::instantiate(ledger_at(ledger), from_c(base), items_at(overrides, override_count));
  });
}

}  // extern "C"
}  // namespace tarn::c
