#include "shared.h"

tarn_entity c_spawn(tarn_ledger* ledger, tarn_entity leader) {
  const tarn_entity entity = tarn_create(ledger);
  TARN_SET(ledger, entity, Position, {1, 2});
  TARN_SET(ledger, entity, Unit, {true, 2.5, neutral, {7, 8, 9}, {3, 4}, leader});
  TARN_ADD(ledger, entity, Frozen);
  return entity;
}

tarn_id c_position_id(tarn_ledger* ledger) { return TARN_ID(ledger, Position); }

const tarn_type* c_unit_type(void) { return TARN_TYPE(Unit); }

float c_read_x(const tarn_ledger* ledger, tarn_entity entity) {
  const Position* position = TARN_TRY_GET(ledger, entity, Position);
  return position != NULL ? position->x : -1;
}

tarn_status c_move(tarn_ledger* ledger, tarn_entity entity, float x) {
  return TARN_SET(ledger, entity, Position, {.x = x});
}

static tarn_status move_one(tarn_ledger* ledger, tarn_entity entity, void* const* values,
                            void* context) {
  (void)context;
  return c_move(ledger, entity, ((const Position*)values[0])->x + 1);
}

tarn_status c_move_all(tarn_ledger* ledger) {
  const tarn_term term = {.kind = TARN_TERM_READ, .id = TARN_ID(ledger, Position)};
  tarn_query* query = tarn_query_new(ledger, &term, 1);
  const tarn_status status = tarn_query_each(query, move_one, NULL);
  tarn_query_free(query);
  return status;
}

tarn_status c_paint(tarn_ledger* ledger, tarn_entity entity, int64_t colour) {
  return tarn_intern(ledger, entity, TARN_ID(ledger, Paint), TARN_VALUE(Paint, {'a', colour}));
}

static tarn_status refuse_negative_x(const tarn_event* event, void* seen) {
  *(tarn_ledger**)seen = event->ledger;
  return ((const Position*)event->incoming)->x < 0 ? TARN_ERROR_OUT_OF_RANGE : TARN_OK;
}

tarn_status c_refuse_negative_x(tarn_ledger* ledger, tarn_ledger** seen) {
  return tarn_listen(ledger, TARN_ID(ledger, Position), TARN_BEFORE_SET, false, refuse_negative_x,
                     (void*)seen, NULL);
}

uint64_t c_tick(tarn_ledger* ledger) {
  if (TARN_TRY_GET_RESOURCE(ledger, Clock) == NULL) TARN_SET_RESOURCE(ledger, Clock, {0});
  return ++TARN_TRY_GET_RESOURCE(ledger, Clock)->ticks;
}

tarn_status c_like(tarn_ledger* ledger, tarn_entity from, tarn_entity to, int amount) {
  const tarn_id likes = tarn_register_relation(ledger, TARN_TYPE(Likes), NULL);
  return tarn_set_link(ledger, from, likes, to, TARN_VALUE(Likes, {amount}));
}

static tarn_status add_up(tarn_value key, tarn_value value, void* sum) {
  (void)key;
  tarn_scalar count;
  const tarn_status status = tarn_value_read(value, &count);
  if (status == TARN_OK) *(int64_t*)sum += count.integer;
  return status;
}

static tarn_status set_second_bit(tarn_value bits, void* context) {
  (void)context;
  return tarn_value_write(tarn_value_element(bits, 1),
                          (tarn_scalar){TARN_SCALAR_BOOL, .boolean = true});
}

int64_t c_pack(tarn_ledger* ledger, tarn_entity entity, tarn_id bag, const char* item) {
  const tarn_value value = tarn_value_of(ledger, bag, tarn_get_mut(ledger, entity, bag));
  const tarn_value items = tarn_value_field(value, "items");
  const tarn_scalar name = {.kind = TARN_SCALAR_TEXT, .text = item};
  const tarn_scalar three = {.kind = TARN_SCALAR_SIGNED, .integer = 3};
  int64_t sum = 0;
  if (tarn_value_write(tarn_value_insert(items, name), three) != TARN_OK ||
      tarn_value_write(tarn_value_emplace(tarn_value_field(value, "label"), "string"), name) !=
          TARN_OK ||
      tarn_value_stand_in(tarn_value_field(value, "pockets"), true, set_second_bit, NULL) !=
          TARN_OK ||
      tarn_value_each(items, add_up, &sum) != TARN_OK) {
    return -1;
  }
  return sum;
}
