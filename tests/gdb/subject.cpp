// What printers_test.py looks at in gdb.
#include <cstdint>
#include <string>
#include <utility>

#include <tarn/keys.hpp>
#include <tarn/reflect.hpp>
#include <tarn/tarn.hpp>

struct Position {
  int x, y;
};

struct Frozen {};

struct Anchor {
  using tarn_storage = tarn::StableComponent<Anchor>;
  int depth;
};

struct Paint {
  using tarn_storage = tarn::PooledComponent<Paint>;
  std::uint32_t colour;
};

struct Seat {
  int number;
  using tarn_index = tarn::UniqueKey<&Seat::number>;
};

struct Likes {
  int amount;
};

namespace {

struct Label {  // it has no linkage, and is not kept in a FlatArray
  std::string text;
};

/// Entity `n` has colour `n`, in a pool of its own. The last row is moved to the front.
tarn::PooledComponent<Paint> paints(std::uint32_t pools) {
  tarn::PooledComponent<Paint> storage;
  for (std::uint32_t n = 0; n < pools; ++n) storage.set(tarn::Entity(n), {n});
  storage.swap_rows(0, pools - 1);
  return storage;
}

void inspect_here() {}

}  // namespace

int main() {  // NOLINT(bugprone-exception-escape)
  [[maybe_unused]] const tarn::Entity null;

  const tarn::SparseIntSet empty_set;
  const tarn::SparseIntSet strays{5, 4'000'000'000, 1};
  tarn::SparseIntSet pages;  // in order, listed, in order
  pages.insert_range(10, 9000);
  pages.swap_rows(4096, 4097);

  const auto one_byte = paints(3);
  const auto two_bytes = paints(300);
  const auto four_bytes = paints(66'000);

  tarn::Ledger ledger;
  ledger.resources().set(Position{8, 9});
  ledger.resources().set(Likes{1});
  ledger.resources().remove<Likes>();
  const tarn::Entity stale = ledger.create();
  ledger.destroy(stale);
  const tarn::Entity ship = ledger.create(Position{1, 2}, Anchor{30}, Paint{7}, Label{"Argo"});
  const tarn::Entity sailor = ledger.create(Position{3, 4}, Frozen{}, Seat{12});
  const tarn::Entity parrot = ledger.create();
  ledger.storage<Paint>().share(sailor, ship);
  ledger.disable<Position>(sailor);
  ledger[sailor].add_link<tarn::ChildOf>(ship).set_link(parrot, Likes{5}).set_link(ship, Likes{6});
  tarn::by_id::add(ledger, parrot, tarn::by_id::register_component(ledger, {.name = "Loud"}));
  tarn::by_id::add_link(ledger, parrot, tarn::by_id::register_relation(ledger, {.name = "Bites"}),
                        sailor);
  [[maybe_unused]] const tarn::EntityRef ref = ledger[ship];
  [[maybe_unused]] const tarn::Ledger& alias = ledger;

  tarn::Ledger source;
  source.create_many(5000, Position{});
  tarn::Ledger map = std::move(source);
  map.set(tarn::Entity(4500), Position{45, 0});
  map.destroy(tarn::Entity(70));

  inspect_here();
}
