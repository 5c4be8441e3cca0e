#include <tarn/tarn.hpp>

struct Position {
  float x, y;
};
struct Velocity {
  float x, y;
};

int main() {
  tarn::Ledger ledger;
  for (int i = 0; i < 10; ++i) {
    const tarn::Entity entity = ledger.create(Position{0, 0});
    if (i % 2 == 0) ledger.set(entity, Velocity{1, 1});
  }
  ledger.query<Position, const Velocity>().each([](Position& p, const Velocity& v) { p.x += v.x; });
  const tarn::Entity last = ledger.create(Position{0, 0});
  const float x = ledger.get<Position>(last).x;
  ledger.destroy(last);
  return static_cast<int>(x);
}
