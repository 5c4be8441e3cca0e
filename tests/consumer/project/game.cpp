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
  // Newer compilers must not take these for references into the temporary handles.
  const Position& last = ledger.storage<Position>().get(runners.back());
  for (const auto& pool : ledger.storage<Speed>().pools()) {
    std::cout << "x=" << last.x << " sharing=" << pool.size << '\n';
  }
}
