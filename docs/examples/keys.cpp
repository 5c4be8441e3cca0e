#include <cassert>

#include <tarn/keys.hpp>

namespace {

struct Cell {
  int x, y;
};

struct Piece {
  Cell at;
  using tarn_index = tarn::UniqueKey<&Piece::at>;  // after the member that it names
};

struct Health {
  int points;
  using tarn_index = tarn::RangeKey<&Health::points>;
};

void keys() {
  tarn::Ledger ledger;
  const tarn::Entity rook = ledger.create(Piece{{0, 0}}, Health{40});
  ledger.create(Piece{{0, 1}}, Health{90});

  ledger.modify<Piece>(rook, [](Piece& piece) { piece.at.x = 5; });
  assert(ledger.find<Piece>({5, 0}) == rook && !ledger.find<Piece>({0, 0}));
  assert(ledger.query<const Piece>().key_between<Health>(1, 50).count() == 1);
}

void two_moves_to_one_cell() {
  tarn::Ledger ledger;
  const tarn::Entity rook = ledger.create(Piece{{0, 0}});
  const tarn::Entity king = ledger.create(Piece{{0, 1}});
  const Cell to{1, 1};

  tarn::Commands commands;
  for (const tarn::Entity piece : {rook, king}) {
    commands.run([piece, to](tarn::Ledger& now) {
      if (now.alive(piece) && !now.find<Piece>(to)) now.set(piece, Piece{to});
    });
  }
  commands.apply(ledger);
  assert(ledger.find<Piece>(to) == rook && ledger.find<Piece>({0, 1}) == king);

  ledger.remove<Piece>(rook);  // an exchange
  ledger.set(king, Piece{to});
  ledger.set(rook, Piece{{0, 1}});
  assert(ledger.find<Piece>(to) == king);
}

void names() {
  tarn::Ledger ledger;
  const tarn::Entity tank = ledger[ledger.create()].set_name("tank");
  const tarn::Entity turret =
      ledger[ledger.create()].set_name("turret").add_link<tarn::ChildOf>(tank);

  assert(ledger.find_path("tank/turret") == turret && ledger.find_path(tank, "turret") == turret);
  assert(ledger.path(turret) == "tank/turret");
}

}  // namespace

int main() {
  keys();
  two_moves_to_one_cell();
  names();
}
