// The functions of the C API. Each does what the C++ call of that name does.
//
// No exception leaves them. One that fails returns its status or, if it returns something else,
// false, 0, null or `TARN_NONE`; `tarn_last_status` then tells that from an answer.
//
// A function that lists entities writes up to `capacity` of them, and returns how many there are.
#pragma once

#include <tarn/c/types.h>

// NOLINTBEGIN(modernize-*): this is C
#ifdef __cplusplus
extern "C" {
#endif

/// Of the last other call on this thread. The message is empty after a success, and good until the
/// next call.
tarn_status tarn_last_status(void);
const char* tarn_last_message(void);

// Ledgers.

tarn_ledger* tarn_ledger_new(void);
/// Runs the remove hooks. Null is ignored. It fails inside a hook or a loop of that ledger.
tarn_status tarn_ledger_free(tarn_ledger* ledger);
tarn_ledger* tarn_ledger_clone(const tarn_ledger* ledger);
tarn_status tarn_clear(tarn_ledger* ledger);
tarn_status tarn_shrink_to_fit(tarn_ledger* ledger);
tarn_status tarn_validate(const tarn_ledger* ledger);
size_t tarn_memory_usage(const tarn_ledger* ledger);
tarn_status tarn_defer(tarn_ledger* ledger, tarn_action action, void* context);
tarn_status tarn_request_reset(tarn_ledger* ledger);
tarn_status tarn_end_frame(tarn_ledger* ledger);

tarn_checkpoint* tarn_checkpoint_new(const tarn_ledger* ledger);
void tarn_checkpoint_free(tarn_checkpoint* checkpoint);
tarn_status tarn_restore(tarn_ledger* ledger, const tarn_checkpoint* checkpoint);

// Entities.

tarn_entity tarn_create(tarn_ledger* ledger);
tarn_entity tarn_create_with(tarn_ledger* ledger, const tarn_item* items, size_t item_count);
/// `out` takes the `count` handles, unless it is null.
tarn_status tarn_create_many(tarn_ledger* ledger, size_t count, const tarn_item* items,
                             size_t item_count, tarn_entity* out);
bool tarn_alive(const tarn_ledger* ledger, tarn_entity entity);
size_t tarn_size(const tarn_ledger* ledger);
/// A stale handle is no error.
tarn_status tarn_destroy(tarn_ledger* ledger, tarn_entity entity);
tarn_status tarn_destroy_later(tarn_ledger* ledger, tarn_entity entity);
/// All that the entity has, as `snprintf` would write it.
size_t tarn_print(const tarn_ledger* ledger, tarn_entity entity, char* out, size_t capacity);

// Types. Null options are the defaults.

tarn_id tarn_register_component(tarn_ledger* ledger, const tarn_type* type,
                                const tarn_component_options* options);
tarn_id tarn_register_relation(tarn_ledger* ledger, const tarn_type* type,
                               const tarn_relation_options* options);
/// The component of that type, which its first use registers; or the relation, if it is only that.
tarn_id tarn_id_of(tarn_ledger* ledger, const tarn_type* type);
/// By name: also the built-in "Disabled", "Prefab", "Dead", "ChildOf" and "InstanceOf", and what
/// C++ has reflected. They fail if there is none.
tarn_id tarn_component(tarn_ledger* ledger, const char* name);
tarn_id tarn_relation(tarn_ledger* ledger, const char* name);
/// Ids count up from 0.
size_t tarn_type_count(const tarn_ledger* ledger);
/// It is good until a type is next registered.
const char* tarn_name_of(const tarn_ledger* ledger, tarn_id id);
tarn_status tarn_require(tarn_ledger* ledger, tarn_id dependent, tarn_id required);
tarn_status tarn_drop(tarn_ledger* ledger, tarn_id id);

// Components. A value is copied before the call returns; a null one is the default value.

tarn_status tarn_add(tarn_ledger* ledger, tarn_entity entity, tarn_id id);
tarn_status tarn_set(tarn_ledger* ledger, tarn_entity entity, tarn_id id, const void* value);
tarn_status tarn_set_all(tarn_ledger* ledger, tarn_entity entity, const tarn_item* items,
                         size_t item_count);
/// Removing what is absent is no error.
tarn_status tarn_remove(tarn_ledger* ledger, tarn_entity entity, tarn_id id);
tarn_status tarn_modify(tarn_ledger* ledger, tarn_entity entity, tarn_id id, tarn_edit edit,
                        void* context);
tarn_status tarn_mark_changed(tarn_ledger* ledger, tarn_entity entity, tarn_id id);
bool tarn_has(const tarn_ledger* ledger, tarn_entity entity, tarn_id id);
/// For `get` and `get_mut` it is a failure if the entity has none.
const void* tarn_get(const tarn_ledger* ledger, tarn_entity entity, tarn_id id);
const void* tarn_try_get(const tarn_ledger* ledger, tarn_entity entity, tarn_id id);
void* tarn_get_mut(tarn_ledger* ledger, tarn_entity entity, tarn_id id);

// The same by type, for the macros. Only the first two register it.

tarn_status tarn_typed_add(tarn_ledger* ledger, tarn_entity entity, const tarn_type* type);
tarn_status tarn_typed_set(tarn_ledger* ledger, tarn_entity entity, const tarn_type* type,
                           const void* value);
tarn_status tarn_typed_remove(tarn_ledger* ledger, tarn_entity entity, const tarn_type* type);
bool tarn_typed_has(const tarn_ledger* ledger, tarn_entity entity, const tarn_type* type);
const void* tarn_typed_get(const tarn_ledger* ledger, tarn_entity entity, const tarn_type* type);
const void* tarn_typed_try_get(const tarn_ledger* ledger, tarn_entity entity,
                               const tarn_type* type);
void* tarn_typed_get_mut(tarn_ledger* ledger, tarn_entity entity, const tarn_type* type);

// Enabling.

tarn_status tarn_disable(tarn_ledger* ledger, tarn_entity entity);
tarn_status tarn_enable(tarn_ledger* ledger, tarn_entity entity);
bool tarn_enabled(const tarn_ledger* ledger, tarn_entity entity);
tarn_status tarn_disable_component(tarn_ledger* ledger, tarn_entity entity, tarn_id id);
tarn_status tarn_enable_component(tarn_ledger* ledger, tarn_entity entity, tarn_id id);
bool tarn_component_enabled(const tarn_ledger* ledger, tarn_entity entity, tarn_id id);
tarn_status tarn_enable_after(tarn_ledger* ledger, tarn_entity entity, tarn_id id, double seconds);
tarn_status tarn_advance_timers(tarn_ledger* ledger, double seconds);

// Pooled components.

tarn_status tarn_intern(tarn_ledger* ledger, tarn_entity entity, tarn_id id, const void* value);
tarn_status tarn_intern_all(tarn_ledger* ledger, const tarn_entity* entities, size_t count,
                            tarn_id id, const void* value);
tarn_status tarn_share(tarn_ledger* ledger, tarn_entity entity, tarn_id id, tarn_entity from);
tarn_status tarn_share_all(tarn_ledger* ledger, const tarn_entity* entities, size_t count,
                           tarn_id id, tarn_pool pool);
tarn_status tarn_set_shared(tarn_ledger* ledger, tarn_pool pool, tarn_id id, const void* value);
tarn_status tarn_modify_shared(tarn_ledger* ledger, tarn_pool pool, tarn_id id, tarn_edit edit,
                               void* context);
tarn_status tarn_pin(tarn_ledger* ledger, tarn_pool pool, tarn_id id);
tarn_status tarn_unpin(tarn_ledger* ledger, tarn_pool pool, tarn_id id);
/// Returns how many pools went.
size_t tarn_make_unique(tarn_ledger* ledger, tarn_id id);
tarn_pool tarn_pool_of(const tarn_ledger* ledger, tarn_entity entity, tarn_id id);
tarn_pool tarn_find_pool(const tarn_ledger* ledger, tarn_id id, const void* value);
/// Lists the pools, as other functions list entities.
size_t tarn_pools(const tarn_ledger* ledger, tarn_id id, tarn_pool* out, size_t capacity);
size_t tarn_pool_count(const tarn_ledger* ledger, tarn_id id);
size_t tarn_pool_size(const tarn_ledger* ledger, tarn_pool pool, tarn_id id);
const void* tarn_pool_value(const tarn_ledger* ledger, tarn_pool pool, tarn_id id);
size_t tarn_entity_pool(tarn_ledger* ledger, tarn_pool pool, tarn_id id, tarn_entity* out,
                        size_t capacity);

// Queries. One may be kept for as long as its ledger, and freed before or after that.

tarn_query* tarn_query_new(tarn_ledger* ledger, const tarn_term* terms, size_t term_count);
/// These make another query, for the members of one pool or the sources of one target.
tarn_query* tarn_query_in_pool(const tarn_query* query, tarn_id id, tarn_pool pool);
tarn_query* tarn_query_related_to(const tarn_query* query, tarn_id relation, tarn_entity target);
/// Another, in the order of the values of a read or write term. `context` must last as long as it.
tarn_query* tarn_query_order_by(const tarn_query* query, tarn_id id, tarn_less less, void* context);
void tarn_query_free(tarn_query* query);
tarn_status tarn_query_each(const tarn_query* query, tarn_body body, void* context);
/// Calls `on_pool` for each pool of `id` that has a match, then `body` for each of those.
tarn_status tarn_query_each_pool(const tarn_query* query, tarn_id id, tarn_pool_body on_pool,
                                 tarn_body body, void* context);
size_t tarn_query_count(const tarn_query* query);
size_t tarn_query_entities(const tarn_query* query, tarn_entity* out, size_t capacity);

// Hooks. With a null `out` the listener stays for good; otherwise `*out` must be freed.

tarn_status tarn_listen(tarn_ledger* ledger, tarn_id id, tarn_hook hook, bool skip_disabled,
                        tarn_listener listener, void* context, tarn_connection** out);
tarn_status tarn_on_reset(tarn_ledger* ledger, tarn_action action, void* context,
                          tarn_connection** out);
tarn_status tarn_on_restore(tarn_ledger* ledger, tarn_action action, void* context,
                            tarn_connection** out);
/// Disconnects the listener, if its ledger still exists, and frees the handle.
void tarn_disconnect(tarn_connection* connection);

// Resources.

/// Only a transient resource needs this: others are registered on first use.
tarn_status tarn_register_resource(tarn_ledger* ledger, const tarn_type* type, bool transient);
tarn_status tarn_set_resource(tarn_ledger* ledger, const tarn_type* type, const void* value);
/// Null if there is none, which is no failure.
void* tarn_try_get_resource(tarn_ledger* ledger, const tarn_type* type);
tarn_status tarn_remove_resource(tarn_ledger* ledger, const tarn_type* type);

// Relations and inheritance.

/// A link that exists stays as it is.
tarn_status tarn_add_link(tarn_ledger* ledger, tarn_entity from, tarn_id relation, tarn_entity to);
tarn_status tarn_set_link(tarn_ledger* ledger, tarn_entity from, tarn_id relation, tarn_entity to,
                          const void* value);
tarn_status tarn_remove_link(tarn_ledger* ledger, tarn_entity from, tarn_id relation,
                             tarn_entity to);
/// Null if they are not linked, which is no failure.
const void* tarn_try_get_link(const tarn_ledger* ledger, tarn_entity from, tarn_id relation,
                              tarn_entity to);
size_t tarn_targets(const tarn_ledger* ledger, tarn_entity from, tarn_id relation, tarn_entity* out,
                    size_t capacity);
size_t tarn_sources(const tarn_ledger* ledger, tarn_id relation, tarn_entity to, tarn_entity* out,
                    size_t capacity);

tarn_status tarn_set_base(tarn_ledger* ledger, tarn_entity entity, tarn_entity base);
tarn_entity tarn_base_of(const tarn_ledger* ledger, tarn_entity entity);
tarn_entity tarn_instantiate(tarn_ledger* ledger, tarn_entity base, const tarn_item* overrides,
                             size_t override_count);

static inline bool tarn_is_null(tarn_entity entity) { return entity.index == TARN_NONE; }
static inline bool tarn_same(tarn_entity a, tarn_entity b) {
  // NOLINTNEXTLINE(*-implicit-bool-conversion): in C a comparison is an int
  return a.index == b.index && a.generation == b.generation;
}

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*)
