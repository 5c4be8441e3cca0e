#include <stdio.h>

#include <tarn/tarn.h>

TARN_COMPONENT(Position, (int32_t, x));

int main(void) {
  tarn_ledger* ledger = tarn_ledger_new();
  const tarn_entity runner = tarn_create(ledger);
  TARN_SET(ledger, runner, Position, {.x = 3});
  printf("x=%d\n", TARN_GET(ledger, runner, Position)->x);
  tarn_ledger_free(ledger);
}
