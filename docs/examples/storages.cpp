#include <cassert>
#include <mutex>
#include <string>

#include <tarn/tarn.hpp>

struct Position {
  float x, y;
};

struct Lock {
  using tarn_storage = tarn::StableComponent<Lock>;
  std::mutex mutex;
};

template <>
struct tarn::storage_for<std::string> {
  using type = tarn::PooledComponent<std::string>;
};

namespace {

void in_a_ledger() {
  tarn::Ledger ledger;
  const tarn::Entity door = ledger.create(Position{1, 2}, std::string("oak"));
  ledger.emplace<Lock>(door);
  const Lock* lock = &ledger.get<Lock>(door);
  for (int n = 0; n < 100; ++n) ledger.emplace<Lock>(ledger.create());
  assert(&ledger.get<Lock>(door) == lock);
  assert(ledger.storage<std::string>().pool_count() == 1);
}

void on_its_own() {
  tarn::Component<Position> positions;
  positions.set(tarn::Entity(7), {1, 2});
  positions.set(tarn::Entity(3), {3, 4});
  positions.set(tarn::Entity(9), {5, 6});
  positions.remove(tarn::Entity(7));  // entity 9 moves to row 0

  for (Position& position : positions.data()) position.x += 10;
  assert(positions.indices()[0] == 9 && positions[0].x == 15);
}

void sets() {
  const tarn::SparseIntSet visible{5, 1, 4'000'000'000};
  const tarn::SparseIntSet moving{1, 2, 5};
  const tarn::SparseIntSet both = visible & moving;
  assert(both.size() == 2 && both[0] == 5 && both.is_subset_of(moving));
}

}  // namespace

int main() {
  in_a_ledger();
  on_its_own();
  sets();
}
