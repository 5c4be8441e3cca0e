#include <iostream>

#include <tarn/tarn.hpp>

struct Position {
  int x;
};

struct Speed {
  using tarn_storage = tarn::PooledComponent<Speed>;
  int per_step;
};

int main() {
  tarn::Ledger ledger;
  const auto runners = ledger.create_many(3, Position{1}, Speed{2});
  ledger.query<Position, const Speed>().each(
      [](Position& position, const Speed& speed) { position.x += speed.per_step; });
  std::cout << "x=" << ledger.get<Position>(runners.back()).x
            << " pools=" << ledger.storage<Speed>().pool_count() << '\n';
}
