#include <assert.h>
#include <string.h>

#include <tarn/tarn.h>

// clang-format off
TARN_ENUM(Team, (red)(blue));
TARN_COMPONENT(Position, (float, x)(float, y),
  float sum() const { return x + y; });
TARN_COMPONENT(Unit, (Team, team)(Position, waypoints, 4)(tarn_entity, leader));
TARN_POOLED_COMPONENT(Paint, (uint32_t, colour));
TARN_TAG(Frozen);
// clang-format on

static tarn_status fall(tarn_ledger* ledger, tarn_entity entity, void* const* values, void* step) {
  Position* position = values[0];
  position->y -= *(const float*)step;
  return position->y <= 0 ? TARN_ADD(ledger, entity, Frozen) : TARN_OK;
}

int main(void) {
  tarn_ledger* ledger = tarn_ledger_new();
  const tarn_entity ball = tarn_create(ledger);
  TARN_SET(ledger, ball, Position, {.x = 1, .y = 2});
  tarn_intern(ledger, ball, TARN_ID(ledger, Paint), TARN_VALUE(Paint, {0xFF0000}));
  assert(TARN_GET(ledger, ball, Position)->y == 2);

  assert(TARN_GET(ledger, ball, Unit) == NULL);
  assert(tarn_last_status() == TARN_ERROR_MISSING);
  assert(strcmp(tarn_last_message(), "tarn: entity 0v0 has no Unit") == 0);

  const tarn_term frozen = {.kind = TARN_TERM_HAS, .id = TARN_ID(ledger, Frozen)};
  const tarn_term terms[] = {
      {.kind = TARN_TERM_WRITE, .id = TARN_ID(ledger, Position)},
      {.kind = TARN_TERM_WITHOUT, .members = &frozen, .member_count = 1},
  };
  tarn_query* falling = tarn_query_new(ledger, terms, 2);
  float step = 2;
  tarn_query_each(falling, fall, &step);
  assert(tarn_query_count(falling) == 0);
  tarn_query_free(falling);

  tarn_ledger_free(ledger);
}
