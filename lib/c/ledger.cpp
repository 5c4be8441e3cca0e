// Ledgers, checkpoints and entities.
#include <algorithm>
#include <sstream>

#include <tarn/ledger/entity_ref.hpp>
#include <tarn/reflect/registry.hpp>

#include "boundary.hpp"

struct tarn_checkpoint {
  tarn::Checkpoint saved;
};

namespace tarn::c {

extern "C" {

tarn_ledger* tarn_ledger_new(void) {
  return result_of([&] { return to_c(*new Ledger); });
}

tarn_status tarn_ledger_free(tarn_ledger* ledger) {
  return status_of([&] {
    if (ledger == nullptr) return;
    static_cast<void>(
        detail::LedgerAccess::world(from_c(ledger)).between_frames("tarn_ledger_free"));
    delete &from_c(ledger);
  });
}

tarn_ledger* tarn_ledger_clone(const tarn_ledger* ledger) {
  return result_of([&] { return to_c(*new Ledger(ledger_at(ledger).clone())); });
}

tarn_status tarn_clear(tarn_ledger* ledger) {
  return status_of([&] { ledger_at(ledger).clear(); });
}

tarn_status tarn_shrink_to_fit(tarn_ledger* ledger) {
  return status_of([&] { ledger_at(ledger).shrink_to_fit(); });
}

tarn_status tarn_validate(const tarn_ledger* ledger) {
  return status_of([&] { ledger_at(ledger).validate(); });
}

size_t tarn_memory_usage(const tarn_ledger* ledger) {
  return result_of([&] { return ledger_at(ledger).memory_usage(); });
}

tarn_status tarn_request_reset(tarn_ledger* ledger) {
  return status_of([&] { ledger_at(ledger).request_reset(); });
}

tarn_status tarn_end_frame(tarn_ledger* ledger) {
  return status_of([&] { ledger_at(ledger).end_frame(); });
}

tarn_checkpoint* tarn_checkpoint_new(const tarn_ledger* ledger) {
  return result_of([&] { return new tarn_checkpoint{ledger_at(ledger).checkpoint()}; });
}

void tarn_checkpoint_free(tarn_checkpoint* checkpoint) { delete checkpoint; }

tarn_status tarn_restore(tarn_ledger* ledger, const tarn_checkpoint* checkpoint) {
  return status_of([&] { ledger_at(ledger).restore(given(checkpoint, "the checkpoint")->saved); });
}

tarn_entity tarn_create(tarn_ledger* ledger) {
  return entity_of([&] { return ledger_at(ledger).create(); });
}

tarn_entity tarn_create_with(tarn_ledger* ledger, const tarn_item* items, size_t item_count) {
  return entity_of([&] { return by_id::create(ledger_at(ledger), items_at(items, item_count)); });
}

tarn_status tarn_create_many(tarn_ledger* ledger, size_t count, const tarn_item* items,
                             size_t item_count, tarn_entity* out) {
  return status_of([&] {
    const auto made = by_id::create_many(ledger_at(ledger), count, items_at(items, item_count));
    list_into(made, out, out != nullptr ? count : 0);
  });
}

bool tarn_alive(const tarn_ledger* ledger, tarn_entity entity) {
  return result_of([&] { return ledger_at(ledger).alive(from_c(entity)); });
}

size_t tarn_size(const tarn_ledger* ledger) {
  return result_of([&] { return ledger_at(ledger).size(); });
}

tarn_status tarn_destroy(tarn_ledger* ledger, tarn_entity entity) {
  return status_of([&] { ledger_at(ledger).destroy(from_c(entity)); });
}

tarn_status tarn_destroy_later(tarn_ledger* ledger, tarn_entity entity) {
  return status_of([&] { ledger_at(ledger).destroy_later(from_c(entity)); });
}

size_t tarn_print(const tarn_ledger* ledger, tarn_entity entity, char* out, size_t capacity) {
  return result_of([&] {
    const std::span room = array_at(out, capacity);
    std::ostringstream text;
    // NOLINTNEXTLINE(*-const-cast): printing only reads
    text << const_cast<Ledger&>(ledger_at(ledger))[from_c(entity)];
    if (!room.empty()) room[text.view().copy(room.data(), room.size() - 1)] = '\0';
    return text.view().size();
  });
}

tarn_id tarn_component(tarn_ledger* ledger, const char* name) {
  return id_from([&] { return by_id::component(ledger_at(ledger), given(name, "the name")); });
}

tarn_id tarn_relation(tarn_ledger* ledger, const char* name) {
  return id_from([&] { return by_id::relation(ledger_at(ledger), given(name, "the name")); });
}

size_t tarn_type_count(const tarn_ledger* ledger) {
  return result_of(
      [&] { return detail::LedgerAccess::world(ledger_at(ledger)).types.all().size(); });
}

const char* tarn_name_of(const tarn_ledger* ledger, tarn_id id) {
  return result_of([&] {
    return detail::LedgerAccess::world(ledger_at(ledger)).types.at(ComponentId{id}).name().c_str();
  });
}

tarn_status tarn_require(tarn_ledger* ledger, tarn_id dependent, tarn_id required) {
  return status_of(
      [&] { by_id::require(ledger_at(ledger), ComponentId{dependent}, ComponentId{required}); });
}

tarn_status tarn_drop(tarn_ledger* ledger, tarn_id id) {
  return status_of([&] { by_id::drop(ledger_at(ledger), ComponentId{id}); });
}

}  // extern "C"
}  // namespace tarn::c
