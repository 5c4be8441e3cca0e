#include <cassert>
#include <iostream>
#include <sstream>

#include <tarn/changes.hpp>
#include <tarn/io.hpp>

struct Position {
  float x, y;
};
BOOST_DESCRIBE_STRUCT(Position, (), (x, y))

struct Health {
  int points;
};
BOOST_DESCRIBE_STRUCT(Health, (), (points))

namespace {

tarn::Ledger make_ledger() {
  tarn::Ledger ledger;
  tarn::reflect<Position>(ledger, "Position");
  tarn::reflect<Health>(ledger, "Health");
  return ledger;
}

void first_patch() {
  tarn::Ledger ledger = make_ledger();
  const tarn::Entity hero = ledger.create(Position{0, 0}, Health{10});

  const tarn::Checkpoint before = ledger.checkpoint();
  ledger.get<Health>(hero).points -= 3;

  const tarn::Patch patch = tarn::diff(before, ledger);
  std::cout << patch;  // ~ 0v0 Health: points 10 -> 7

  tarn::apply(ledger, patch.inverse());
  assert(ledger.get<Health>(hero).points == 10);

  const tarn::Scope scope = tarn::Scope().only<Position, Health>().entities({hero});
  assert(tarn::diff(before, ledger, scope).empty());

  tarn::History history(ledger);
  history.step("Delete hero", [&] { ledger.destroy(hero); });
  assert(history.undo_name() == "Delete hero");

  history.undo();
  assert(ledger.get<Health>(hero).points == 10);  // the same handle
}

void server_and_client() {
  tarn::Ledger server = make_ledger();
  tarn::Ledger client = make_ledger();
  std::stringstream wire;  // stands for a socket
  tarn::Checkpoint sent = server.checkpoint();

  for (int frame = 0; frame < 10; ++frame) {
    server.create(Position{0, 0}, Health{frame});
    server.query<Position>().each([](Position& position) { position.x += 1; });
    tarn::write_patch(tarn::diff(sent, server), wire);
    server.checkpoint(sent);

    tarn::apply(client, tarn::read_patch(client, wire));
    assert(tarn::hash(client) == tarn::hash(server));
  }

  client.get<Health>(tarn::Entity(4)).points = 99;  // a bug in the client

  tarn::TypeHashes theirs = tarn::hash_by_type(server);
  std::string out_of_step;
  for (const auto& [type, hash] : tarn::hash_by_type(client)) {
    if (theirs[type] != hash) out_of_step = type;
  }
  assert(out_of_step == "Health");

  tarn::Ledger viewer = make_ledger();
  viewer.create(Position{5, 5});  // a particle, which the server knows nothing of

  tarn::HandleMap handles;
  tarn::apply(viewer, tarn::diff(tarn::Ledger(), server), handles);
  assert(viewer.get<Health>(handles.local(tarn::Entity(4))).points == 4);
  assert(tarn::hash(viewer, handles) == tarn::hash(server));
}

}  // namespace

int main() {
  first_patch();
  server_and_client();
}
