// The C API in a program that has no C++ of its own. It reports in TAP.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shared.h"

static int failures;

static void check(bool holds, const char* text, int line) {
  if (holds) return;
  printf("# line %d: %s (%s)\n", line, text, tarn_last_message());
  ++failures;
}

static bool failed_with(tarn_status status, const char* words) {
  // NOLINTNEXTLINE(*-implicit-bool-conversion): in C a comparison is an int
  return tarn_last_status() == status && strstr(tarn_last_message(), words) != NULL;
}

#define CHECK(condition) check(condition, #condition, __LINE__)
#define OK(call) CHECK((call) == TARN_OK)
#define FAILS(call, status, words) CHECK(((void)(call), failed_with(TARN_ERROR_##status, words)))

static void typed_macros_add_set_get_and_remove(tarn_ledger* ledger) {
  const tarn_entity entity = tarn_create(ledger);
  CHECK(!TARN_HAS(ledger, entity, Position) && TARN_TRY_GET(ledger, entity, Position) == NULL);
  OK(tarn_last_status());
  FAILS(TARN_GET(ledger, entity, Position), MISSING, "0v0 has no Position");
  OK(TARN_REMOVE(ledger, entity, Position));
  CHECK(tarn_type_count(ledger) == 0);

  const Position start = {1, 2};
  OK(TARN_SET(ledger, entity, Position, start));
  OK(TARN_ADD(ledger, entity, Position));
  TARN_GET_MUT(ledger, entity, Position)->y += 1;
  CHECK(TARN_GET(ledger, entity, Position)->y == 3);
  OK(TARN_ADD(ledger, entity, Unit));
  CHECK(tarn_is_null(TARN_GET(ledger, entity, Unit)->leader));
  OK(TARN_REMOVE(ledger, entity, Position));
  CHECK(!TARN_HAS(ledger, entity, Position));

  OK(tarn_destroy(ledger, entity));
  CHECK(!tarn_alive(ledger, entity) && !TARN_HAS(ledger, entity, Unit) && tarn_size(ledger) == 0);
  CHECK(TARN_SET(ledger, entity, Position, {.x = 1}) == TARN_ERROR_DEAD_ENTITY);
}

static void an_entity_prints_its_fields(tarn_ledger* ledger) {
  const tarn_entity entity = c_spawn(ledger, TARN_NULL_ENTITY);
  const char* expected =
      "0v0 {Position = {x: 1, y: 2}, Unit = {ready: true, mass: 2.5, team: neutral, "
      "slots: [7, 8, 9], home: {x: 3, y: 4}, leader: null}, Frozen}";
  char text[200];
  CHECK(tarn_print(ledger, entity, NULL, 0) == strlen(expected));
  CHECK(tarn_print(ledger, entity, text, sizeof text) != 0 && strcmp(text, expected) == 0);
  CHECK(tarn_print(ledger, entity, text, 4) != 0 && strcmp(text, "0v0") == 0);
  CHECK(strcmp(tarn_name_of(ledger, tarn_component(ledger, "Unit")), "Unit") == 0);
}

static void bad_arguments_give_a_status(tarn_ledger* ledger) {
  const tarn_entity entity = c_spawn(ledger, TARN_NULL_ENTITY);
  const tarn_id position = TARN_ID(ledger, Position);
  FAILS(tarn_create(NULL), INVALID_ARGUMENT, "null");
  FAILS(tarn_add(ledger, entity, 99), REGISTRATION, "99");
  FAILS(tarn_component(ledger, "Nothing"), REGISTRATION, "Nothing");
  FAILS(tarn_set_all(ledger, entity, NULL, 1), INVALID_ARGUMENT, "null");
  FAILS(tarn_modify(ledger, entity, position, NULL, NULL), INVALID_ARGUMENT, "null");
  FAILS(tarn_intern(ledger, entity, position, NULL), INVALID_ARGUMENT, "not pooled");
  FAILS(tarn_add_link(ledger, entity, position, entity), INVALID_ARGUMENT, "not a relation");
  FAILS(tarn_query_each(NULL, NULL, NULL), INVALID_ARGUMENT, "null");

  const tarn_type namesake = {.name = "Position", .size = 12};
  FAILS(tarn_typed_get(ledger, entity, &namesake), REGISTRATION, "12 bytes");
  const tarn_type nameless = {.size = 4};
  CHECK(tarn_register_component(ledger, &nameless, NULL) == TARN_NONE);
  tarn_field field = {.name = "inner"};
  const tarn_type endless = {.name = "Endless", .size = 4, .fields = &field, .field_count = 1};
  field.type = &endless;
  FAILS(tarn_id_of(ledger, &endless), INVALID_ARGUMENT, "contains itself");
  field.type = TARN_TYPE(double);
  FAILS(tarn_id_of(ledger, &endless), INVALID_ARGUMENT, "Endless");
  tarn_term term = {.kind = TARN_TERM_WITH, .member_count = 1};
  term.members = &term;
  FAILS(tarn_query_new(ledger, &term, 1), INVALID_ARGUMENT, "contains itself");
}

static void darken(void* paint, void* by) { ((Paint*)paint)->colour -= *(int*)by; }

static void pools_are_shared_edited_and_merged(tarn_ledger* ledger) {
  const tarn_id paint = TARN_ID(ledger, Paint);
  tarn_entity all[4];
  OK(tarn_create_many(ledger, 4, NULL, 0, all));
  OK(tarn_intern_all(ledger, all, 2, paint, TARN_VALUE(Paint, {'a', 7})));
  Paint dirty;
  for (size_t at = 0; at < sizeof dirty; ++at) ((unsigned char*)&dirty)[at] = 0xAB;
  dirty.shade = 'a';
  dirty.colour = 7;
  OK(tarn_set(ledger, all[2], paint, &dirty));
  OK(tarn_share(ledger, all[3], paint, all[2]));
  CHECK(tarn_pool_count(ledger, paint) == 2 && tarn_make_unique(ledger, paint) == 1);

  const tarn_pool pool = tarn_find_pool(ledger, paint, &dirty);
  int by = 2;
  CHECK(tarn_pool_size(ledger, pool, paint) == 4);
  OK(tarn_modify_shared(ledger, pool, paint, darken, &by));
  OK(tarn_modify(ledger, all[0], paint, darken, &by));
  CHECK(TARN_GET(ledger, all[0], Paint)->colour == 3 &&
        TARN_GET(ledger, all[1], Paint)->colour == 5);
  CHECK(tarn_find_pool(ledger, paint, &dirty).index == TARN_NONE);
  FAILS(TARN_GET_MUT(ledger, all[0], Paint), READ_ONLY, "Paint");

  tarn_entity member;
  tarn_pool listed[2];
  CHECK(tarn_entity_pool(ledger, pool, paint, &member, 1) == 3);
  CHECK(tarn_pool_of(ledger, member, paint).index == pool.index);
  CHECK(tarn_pools(ledger, paint, listed, 2) == 2 && listed[0].serial == pool.serial);
  OK(tarn_share_all(ledger, all, 1, paint, pool));
  OK(tarn_set_shared(ledger, pool, paint, TARN_VALUE(Paint, {'b', 1})));
  OK(tarn_pin(ledger, pool, paint));
  OK(tarn_clear(ledger));
  CHECK(((const Paint*)tarn_pool_value(ledger, pool, paint))->shade == 'b');
  OK(tarn_unpin(ledger, pool, paint));
  FAILS(tarn_pool_size(ledger, pool, paint), STALE_POOL, "Paint");
}

static tarn_status step_and_freeze(tarn_ledger* ledger, tarn_entity entity, void* const* values,
                                   void* painted) {
  ((Position*)values[0])->x += 1;
  *(int*)painted += values[1] != NULL;
  OK(TARN_ADD(ledger, entity, Frozen));
  CHECK(TARN_HAS(ledger, entity, Frozen));
  CHECK(tarn_ledger_free(ledger) == TARN_ERROR_BUSY);
  return TARN_OK;
}

static tarn_status count_matches(tarn_pool pool, const void* value, size_t matches, void* total) {
  CHECK(pool.index == 0 && ((const Paint*)value)->colour == 7);
  *(int*)total += 100 * (int)matches;
  return TARN_OK;
}

static tarn_status stop_at_once(tarn_ledger* ledger, tarn_entity entity, void* const* values,
                                void* visits) {
  CHECK(tarn_alive(ledger, entity) && values[0] != NULL);
  ++*(int*)visits;
  return TARN_STOP;
}

static void queries_nest_and_defer(tarn_ledger* ledger) {
  const tarn_id position = TARN_ID(ledger, Position);
  const tarn_id paint = TARN_ID(ledger, Paint);
  const tarn_id child_of = tarn_relation(ledger, "ChildOf");
  tarn_entity all[4];
  OK(tarn_create_many(ledger, 4, &(tarn_item){position, NULL}, 1, all));
  OK(c_paint(ledger, all[0], 7));
  OK(c_paint(ledger, all[1], 7));
  OK(TARN_ADD(ledger, all[1], Frozen));
  OK(tarn_add_link(ledger, all[2], child_of, all[3]));

  const tarn_term either[] = {{.id = paint}, {.id = child_of}};
  const tarn_term terms[] = {
      {.kind = TARN_TERM_WRITE, .id = position},
      {.kind = TARN_TERM_OPTIONAL_READ, .id = paint},
      {.kind = TARN_TERM_ANY_OF, .members = either, .member_count = 2},
      {.kind = TARN_TERM_WITHOUT,
       .members = &(tarn_term){.id = TARN_ID(ledger, Frozen)},
       .member_count = 1},
  };
  tarn_query* query = tarn_query_new(ledger, terms, 4);
  tarn_query* children = tarn_query_related_to(query, child_of, all[3]);
  tarn_query* pooled = tarn_query_in_pool(query, paint, tarn_pool_of(ledger, all[0], paint));
  tarn_entity found;
  CHECK(tarn_query_count(query) == 2);
  CHECK(tarn_query_entities(children, &found, 1) == 1 && tarn_same(found, all[2]));
  CHECK(tarn_query_entities(pooled, &found, 1) == 1 && tarn_same(found, all[0]));

  int visits = 0;
  OK(tarn_query_each(query, stop_at_once, &visits));
  CHECK(visits == 1);

  int total = 0;
  OK(tarn_query_each_pool(query, paint, count_matches, step_and_freeze, &total));
  OK(tarn_query_each(query, step_and_freeze, &total));
  CHECK(total == 101 && tarn_query_count(query) == 0);
  CHECK(c_read_x(ledger, all[2]) == 1 && c_read_x(ledger, all[3]) == 0);
  tarn_query_free(pooled);
  tarn_query_free(children);
  tarn_query_free(query);
}

static tarn_status write_and_read_back(tarn_ledger* ledger, void* victim) {
  const tarn_entity entity = *(tarn_entity*)victim;
  for (int hit = 0; hit < 3; ++hit) {
    if (!TARN_HAS(ledger, entity, Position)) OK(TARN_SET(ledger, entity, Position, {0}));
    TARN_GET_MUT(ledger, entity, Position)->x += 10;
  }
  const tarn_entity doomed = tarn_create(ledger);
  OK(TARN_SET(ledger, doomed, Position, {.x = 5}));
  OK(tarn_destroy(ledger, doomed));
  CHECK(c_read_x(ledger, doomed) == 5);
  *(tarn_entity*)victim = doomed;
  return TARN_OK;
}

static void deferred_writes_are_read_back(tarn_ledger* ledger) {
  const tarn_entity entity = tarn_create(ledger);
  tarn_entity passed = entity;
  OK(tarn_defer(ledger, write_and_read_back, &passed));
  CHECK(c_read_x(ledger, entity) == 30 && !tarn_alive(ledger, passed));
}

static char heard[32];

static tarn_status note(const tarn_event* event, void* letter) {
  CHECK(tarn_alive(event->ledger, event->entity) && event->value != NULL);
  heard[strlen(heard)] = *(char*)letter;
  return TARN_OK;
}

static void hooks_run_in_order_after_requirements(tarn_ledger* ledger) {
  static char letters[] = "abstP";
  const tarn_id unit = TARN_ID(ledger, Unit);
  const tarn_id position = TARN_ID(ledger, Position);
  tarn_connection* connection = NULL;
  for (tarn_hook hook = TARN_ON_ADD; hook <= TARN_ON_REMOVE; ++hook) {
    OK(tarn_listen(ledger, unit, hook, false, note, &letters[hook], NULL));
  }
  OK(tarn_listen(ledger, position, TARN_ON_ADD, false, note, &letters[4], &connection));
  OK(tarn_require(ledger, unit, position));
  FAILS(tarn_require(ledger, position, unit), CYCLE, "Position");

  const tarn_entity entity = tarn_create_with(ledger, &(tarn_item){unit, NULL}, 1);
  OK(tarn_mark_changed(ledger, entity, unit));
  OK(tarn_remove(ledger, entity, unit));
  tarn_disconnect(connection);
  OK(tarn_add(ledger, tarn_create(ledger), position));
  CHECK(strcmp(heard, "Pabsst") == 0);

  static tarn_ledger* seen;
  OK(c_refuse_negative_x(ledger, &seen));
  CHECK(c_move(ledger, entity, -5) == TARN_ERROR_OUT_OF_RANGE && c_read_x(ledger, entity) == 0);
  CHECK(seen == ledger);
}

static void entities_and_components_are_disabled(tarn_ledger* ledger) {
  const tarn_entity entity = c_spawn(ledger, TARN_NULL_ENTITY);
  const tarn_id position = TARN_ID(ledger, Position);
  tarn_query* query = tarn_query_new(ledger, &(tarn_term){.id = position}, 1);
  OK(tarn_disable(ledger, entity));
  CHECK(!tarn_enabled(ledger, entity) && tarn_query_count(query) == 0);
  CHECK(tarn_has(ledger, entity, tarn_component(ledger, "Disabled")));
  OK(tarn_enable(ledger, entity));
  OK(tarn_disable_component(ledger, entity, position));
  CHECK(tarn_enabled(ledger, entity) && tarn_query_count(query) == 0);
  OK(tarn_enable_component(ledger, entity, position));
  CHECK(tarn_query_count(query) == 1);
  OK(tarn_enable_after(ledger, entity, position, 1));
  OK(tarn_advance_timers(ledger, 0.5));
  CHECK(!tarn_component_enabled(ledger, entity, position));
  OK(tarn_advance_timers(ledger, 0.5));
  CHECK(tarn_component_enabled(ledger, entity, position));
  tarn_query_free(query);
}

static void instances_inherit_and_are_remapped(tarn_ledger* ledger) {
  const tarn_id position = tarn_register_component(
      ledger, TARN_TYPE(Position), &(tarn_component_options){.inheritance = TARN_INHERIT_SHARED});
  const tarn_id child_of = tarn_relation(ledger, "ChildOf");
  const tarn_entity base = c_spawn(ledger, TARN_NULL_ENTITY);
  OK(tarn_add_link(ledger, c_spawn(ledger, base), child_of, base));

  const tarn_entity instance = tarn_instantiate(ledger, base, NULL, 0);
  tarn_entity child;
  CHECK(tarn_same(tarn_base_of(ledger, instance), base));
  CHECK(tarn_sources(ledger, child_of, instance, &child, 1) == 1);
  CHECK(tarn_same(TARN_GET(ledger, child, Unit)->leader, instance));
  OK(c_move(ledger, base, 9));
  CHECK(((const Position*)tarn_get(ledger, instance, position))->x == 9);
  FAILS(tarn_get_mut(ledger, instance, position), READ_ONLY, "inherits");
  // NOLINTNEXTLINE(*-suspicious-call-argument): the wrong way round, to close a cycle
  FAILS(tarn_set_base(ledger, base, instance), CYCLE, "cycle");
}

static void links_hold_data_and_follow_their_options(tarn_ledger* ledger) {
  const tarn_id likes = tarn_register_relation(
      ledger, TARN_TYPE(Likes),
      &(tarn_relation_options){.on_delete_target = TARN_CLEANUP_DESTROY, .exclusive = true});
  tarn_entity all[3];
  tarn_entity target;
  OK(tarn_create_many(ledger, 3, NULL, 0, all));
  OK(tarn_add_link(ledger, all[0], likes, all[1]));
  OK(tarn_set_link(ledger, all[0], likes, all[2], TARN_VALUE(Likes, {4})));
  CHECK(tarn_targets(ledger, all[0], likes, &target, 1) == 1 && tarn_same(target, all[2]));
  CHECK(((const Likes*)tarn_try_get_link(ledger, all[0], likes, all[2]))->amount == 4);
  OK(tarn_add_link(ledger, all[1], likes, all[2]));
  OK(tarn_remove_link(ledger, all[1], likes, all[2]));
  OK(tarn_destroy_later(ledger, all[2]));
  OK(tarn_end_frame(ledger));
  CHECK(!tarn_alive(ledger, all[0]) && tarn_alive(ledger, all[1]));
}

static tarn_status tick(tarn_ledger* ledger, void* context) {
  (void)context;
  return c_tick(ledger) != 0 ? TARN_OK : TARN_ERROR_MISSING;
}

static void resources_follow_checkpoints_unless_transient(tarn_ledger* ledger) {
  OK(tarn_register_resource(ledger, TARN_TYPE(Likes), true));
  OK(TARN_SET_RESOURCE(ledger, Likes, {1}));
  OK(tarn_defer(ledger, tick, NULL));
  tarn_checkpoint* checkpoint = tarn_checkpoint_new(ledger);
  OK(tarn_on_reset(ledger, tick, NULL, NULL));
  OK(tarn_request_reset(ledger));
  OK(tarn_end_frame(ledger));
  CHECK(c_tick(ledger) == 3);

  OK(TARN_SET_RESOURCE(ledger, Likes, {2}));
  OK(tarn_on_restore(ledger, tick, NULL, NULL));
  OK(tarn_restore(ledger, checkpoint));
  CHECK(TARN_TRY_GET_RESOURCE(ledger, Clock)->ticks == 2 &&
        TARN_TRY_GET_RESOURCE(ledger, Likes)->amount == 2);
  OK(tarn_remove_resource(ledger, TARN_TYPE(Clock)));
  CHECK(TARN_TRY_GET_RESOURCE(ledger, Clock) == NULL);
  tarn_checkpoint_free(checkpoint);
}

static void copy_number(void* at, const void* from, void* blocks) {
  const int* original = *(int* const*)from;
  int* copy = original != NULL ? malloc(sizeof *copy) : NULL;
  if (copy != NULL) *copy = *original;
  *(int*)blocks += copy != NULL;
  *(int**)at = copy;
}

static void free_number(void* value, void* blocks) {
  *(int*)blocks -= *(int**)value != NULL;
  free(*(int**)value);
}

static void values_that_own_memory_are_copied_and_freed(tarn_ledger* ledger) {
  static int blocks;
  const tarn_type boxed = {
      .name = "Boxed",
      .size = sizeof(int*),
      .functions = {.copy = copy_number, .destroy = free_number, .context = &blocks}};
  const tarn_id id = tarn_id_of(ledger, &boxed);
  for (int number = 0; number < 20; ++number) {
    const int* value = &number;
    OK(tarn_set(ledger, tarn_create(ledger), id, (const void*)&value));
  }
  OK(tarn_destroy(ledger, (tarn_entity){3, 0}));
  OK(tarn_shrink_to_fit(ledger));
  tarn_ledger* clone = tarn_ledger_clone(ledger);
  CHECK(blocks == 38 && **(int* const*)tarn_try_get(clone, (tarn_entity){19, 0}, id) == 19);
  CHECK(tarn_memory_usage(clone) > 19 * sizeof(int*));
  OK(tarn_ledger_free(clone));
  OK(tarn_drop(ledger, id));
  CHECK(blocks == 0);
}

#define CASE(test) {#test, test}

int main(void) {
  static const struct {
    const char* name;
    void (*run)(tarn_ledger* ledger);
  } cases[] = {
      CASE(typed_macros_add_set_get_and_remove),
      CASE(an_entity_prints_its_fields),
      CASE(bad_arguments_give_a_status),
      CASE(pools_are_shared_edited_and_merged),
      CASE(queries_nest_and_defer),
      CASE(deferred_writes_are_read_back),
      CASE(hooks_run_in_order_after_requirements),
      CASE(entities_and_components_are_disabled),
      CASE(instances_inherit_and_are_remapped),
      CASE(links_hold_data_and_follow_their_options),
      CASE(resources_follow_checkpoints_unless_transient),
      CASE(values_that_own_memory_are_copied_and_freed),
  };
  const size_t count = sizeof cases / sizeof cases[0];
  printf("1..%zu\n", count);
  for (size_t at = 0; at < count; ++at) {
    const int before = failures;
    tarn_ledger* ledger = tarn_ledger_new();
    cases[at].run(ledger);
    OK(tarn_validate(ledger));
    OK(tarn_ledger_free(ledger));
    printf("%s %zu - %s\n", failures == before ? "ok" : "not ok", at + 1, cases[at].name);
  }
  return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
