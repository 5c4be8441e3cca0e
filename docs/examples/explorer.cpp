#include <cassert>
#include <iostream>

#include <tarn/explorer.hpp>

struct Health {
  float current = 100;
};
BOOST_DESCRIBE_STRUCT(Health, (), (current))

int main() {
  tarn::Ledger ledger;
  tarn::reflect<Health>(ledger, "Health");
  const tarn::Entity hero = ledger.create(Health{});

  tarn::Explorer explorer(ledger, {.port = 0, .allow_writes = true});
  std::cout << "Open " << explorer.url() << '\n';
  while (ledger.get<Health>(hero).current > 0) {
    ledger.query<Health>().each([](Health& health) { health.current -= 1; });
    ledger.end_frame();
    explorer.poll();  // answers the requests that have arrived, and never waits
  }
  assert(explorer.port() != 0 && explorer.unsaved_edits() == 0);
}
