// The types that the C and the C++ half of the mixed program both include.
#pragma once

#include <tarn/tarn.h>

// NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size): this is C
// clang-format off
TARN_ENUM(Team, (red)(blue)(neutral, -1));

TARN_COMPONENT(Position, (float, x)(float, y),
  [[nodiscard]] float sum() const { return x + y; }
  void move(float dx, float dy) { x += dx, y += dy; });

TARN_COMPONENT(Unit,
  (bool, ready)(double, mass)(Team, team)(uint8_t, slots, 3)(Position, home)(tarn_entity, leader));

TARN_POOLED_COMPONENT(Paint, (char, shade)(int64_t, colour));
TARN_COMPONENT(Clock, (uint64_t, ticks));
TARN_COMPONENT(Likes, (int, amount));
TARN_TAG(Frozen);
// clang-format on

#ifdef __cplusplus
extern "C" {
#endif

// What the C half does for the tests in C++.

tarn_entity c_spawn(tarn_ledger* ledger, tarn_entity leader);
tarn_id c_position_id(tarn_ledger* ledger);
const tarn_type* c_unit_type(void);
float c_read_x(const tarn_ledger* ledger, tarn_entity entity);
tarn_status c_move(tarn_ledger* ledger, tarn_entity entity, float x);
tarn_status c_move_all(tarn_ledger* ledger);
tarn_status c_paint(tarn_ledger* ledger, tarn_entity entity, int64_t colour);
tarn_status c_refuse_negative_x(tarn_ledger* ledger, tarn_ledger** seen);
uint64_t c_tick(tarn_ledger* ledger);
tarn_status c_like(tarn_ledger* ledger, tarn_entity from, tarn_entity to, int amount);
/// Adds an item to a C++ `Bag`, opens it, and returns how many things are in it, or -1.
int64_t c_pack(tarn_ledger* ledger, tarn_entity entity, tarn_id bag, const char* item);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size)
