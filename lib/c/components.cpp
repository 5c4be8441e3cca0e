#include <tarn/lifecycle/timers.hpp>

#include "boundary.hpp"

namespace tarn::c {
namespace {

/// Throws if the type is not registered, as for one that the entity lacks.
ComponentId type_to_read(const Ledger& ledger, Entity entity, const tarn_type* type) {
  if (const auto id = find_type(ledger, type)) return *id;
  detail::raise_unreadable(detail::LedgerAccess::world(ledger), nullptr, type->name, entity);
}

}  // namespace

std::vector<by_id::Item> items_at(const tarn_item* items, std::size_t count) {
  std::vector<by_id::Item> all;
  for (const auto& [id, value] : array_at(items, count)) all.push_back({ComponentId{id}, value});
  return all;
}

extern "C" {

tarn_status tarn_add(tarn_ledger* ledger, tarn_entity entity, tarn_id id) {
  return status_of([&] { by_id::add(ledger_at(ledger), from_c(entity), ComponentId{id}); });
}

tarn_status tarn_set(tarn_ledger* ledger, tarn_entity entity, tarn_id id, const void* value) {
  return status_of([&] { by_id::set(ledger_at(ledger), from_c(entity), ComponentId{id}, value); });
}

tarn_status tarn_set_all(tarn_ledger* ledger, tarn_entity entity, const tarn_item* items,
                         size_t item_count) {
  return status_of(
      [&] { by_id::set(ledger_at(ledger), from_c(entity), items_at(items, item_count)); });
}

tarn_status tarn_remove(tarn_ledger* ledger, tarn_entity entity, tarn_id id) {
  return status_of([&] { by_id::remove(ledger_at(ledger), from_c(entity), ComponentId{id}); });
}

tarn_status tarn_modify(tarn_ledger* ledger, tarn_entity entity, tarn_id id, tarn_edit edit,
                        void* context) {
  return status_of([&] {
    by_id::modify(ledger_at(ledger), from_c(entity), ComponentId{id}, edit_with(edit, context));
  });
}

tarn_status tarn_mark_changed(tarn_ledger* ledger, tarn_entity entity, tarn_id id) {
  return status_of(
      [&] { by_id::mark_changed(ledger_at(ledger), from_c(entity), ComponentId{id}); });
}

bool tarn_has(const tarn_ledger* ledger, tarn_entity entity, tarn_id id) {
  return result_of([&] { return by_id::has(ledger_at(ledger), from_c(entity), ComponentId{id}); });
}

const void* tarn_get(const tarn_ledger* ledger, tarn_entity entity, tarn_id id) {
  return result_of([&] { return by_id::get(ledger_at(ledger), from_c(entity), ComponentId{id}); });
}

const void* tarn_try_get(const tarn_ledger* ledger, tarn_entity entity, tarn_id id) {
  return result_of(
      [&] { return by_id::try_get(ledger_at(ledger), from_c(entity), ComponentId{id}); });
}

void* tarn_get_mut(tarn_ledger* ledger, tarn_entity entity, tarn_id id) {
  return result_of(
      [&] { return by_id::get_mut(ledger_at(ledger), from_c(entity), ComponentId{id}); });
}

tarn_status tarn_typed_add(tarn_ledger* ledger, tarn_entity entity, const tarn_type* type) {
  return status_of(
      [&] { by_id::add(ledger_at(ledger), from_c(entity), use_type(ledger_at(ledger), type)); });
}

tarn_status tarn_typed_set(tarn_ledger* ledger, tarn_entity entity, const tarn_type* type,
                           const void* value) {
  return status_of([&] {
    by_id::set(ledger_at(ledger), from_c(entity), use_type(ledger_at(ledger), type), value);
  });
}

tarn_status tarn_typed_remove(tarn_ledger* ledger, tarn_entity entity, const tarn_type* type) {
  return status_of([&] {
    if (const auto id = find_type(ledger_at(ledger), type))
      by_id::remove(ledger_at(ledger), from_c(entity), *id);
  });
}

const void* tarn_typed_get(const tarn_ledger* ledger, tarn_entity entity, const tarn_type* type) {
  return result_of([&] {
    return by_id::get(ledger_at(ledger), from_c(entity),
                      type_to_read(ledger_at(ledger), from_c(entity), type));
  });
}

const void* tarn_typed_try_get(const tarn_ledger* ledger, tarn_entity entity,
                               const tarn_type* type) {
  return result_of([&] {
    const auto id = find_type(ledger_at(ledger), type);
    return id ? by_id::try_get(ledger_at(ledger), from_c(entity), *id) : nullptr;
  });
}

bool tarn_typed_has(const tarn_ledger* ledger, tarn_entity entity, const tarn_type* type) {
  return result_of([&] {
    const auto id = find_type(ledger_at(ledger), type);
    return id && by_id::has(ledger_at(ledger), from_c(entity), *id);
  });
}

void* tarn_typed_get_mut(tarn_ledger* ledger, tarn_entity entity, const tarn_type* type) {
  return result_of([&] {
    return by_id::get_mut(ledger_at(ledger), from_c(entity),
                          type_to_read(ledger_at(ledger), from_c(entity), type));
  });
}

tarn_status tarn_disable(tarn_ledger* ledger, tarn_entity entity) {
  return status_of([&] { ledger_at(ledger).disable(from_c(entity)); });
}

tarn_status tarn_enable(tarn_ledger* ledger, tarn_entity entity) {
  return status_of([&] { ledger_at(ledger).enable(from_c(entity)); });
}

bool tarn_enabled(const tarn_ledger* ledger, tarn_entity entity) {
  return result_of([&] { return ledger_at(ledger).enabled(from_c(entity)); });
}

tarn_status tarn_disable_component(tarn_ledger* ledger, tarn_entity entity, tarn_id id) {
  return status_of([&] { by_id::disable(ledger_at(ledger), from_c(entity), ComponentId{id}); });
}

tarn_status tarn_enable_component(tarn_ledger* ledger, tarn_entity entity, tarn_id id) {
  return status_of([&] { by_id::enable(ledger_at(ledger), from_c(entity), ComponentId{id}); });
}

bool tarn_component_enabled(const tarn_ledger* ledger, tarn_entity entity, tarn_id id) {
  return result_of(
      [&] { return by_id::enabled(ledger_at(ledger), from_c(entity), ComponentId{id}); });
}

tarn_status tarn_enable_after(tarn_ledger* ledger, tarn_entity entity, tarn_id id, double seconds) {
  return status_of([&] {
    by_id::enable_after(ledger_at(ledger), from_c(entity), ComponentId{id}, Seconds(seconds));
  });
}

tarn_status tarn_advance_timers(tarn_ledger* ledger, double seconds) {
  return status_of([&] { advance_timers(ledger_at(ledger), Seconds(seconds)); });
}

}  // extern "C"
}  // namespace tarn::c
