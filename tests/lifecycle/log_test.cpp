#include <iomanip>
#include <sstream>

#include <gtest/gtest.h>

#include "components.hpp"

namespace tarn::test::lifecycle_log {

using namespace lifecycle;

using Logging = WithLedger;

TEST_F(Logging, CoversTypesRegisteredBeforeAndAfterItStarts) {
  ledger.register_component<Mass>({.name = "Mass"});
  std::ostringstream out;
  const ScopedConnection log = log_lifecycle(ledger, out << std::setw(40));
  ledger.register_component<Skin>({.name = "Skin"});
  ledger.register_relation<Tile>({.name = "On"});
  ledger.set(e, Mass{1});
  ledger.defer([&] { ledger.add<Skin>(e); });
  ledger.relation<Tile>().add(e, ledger.create());
  ledger.restore(ledger.checkpoint());
  ledger.request_reset();
  ledger.end_frame();
  EXPECT_EQ(out.str(),
            "0v0 add Mass\n0v0 set Mass\n0v0 add Skin\n0v0 add On -> 1v0\nrestore\n"
            "0v0 remove Mass\n0v0 remove Skin\n0v0 remove On -> 1v0\nreset\n");
}

TEST_F(Logging, CanBeSwitchedOffInsideAHookAndLeavesNoCostBehind) {
  ledger.register_component<Mass>({.name = "Mass"});
  std::ostringstream out;
  const ScopedConnection log = log_lifecycle(ledger, out);
  const Connection hook = ledger.on_add<Mass>([&](Entity) { log.disconnect(); });
  ledger.set(e, Mass{1});
  hook.disconnect();
  ledger.set(e, Skin{1});
  EXPECT_EQ(out.str(), "0v0 add Mass\n");
  for (const auto& column : detail::LedgerAccess::world(ledger).types.all()) {
    EXPECT_FALSE(column->watches_writes() || column->watches_removal()) << column->name();
  }
}

TEST_F(Logging, MayOutliveItsLedger) {
  std::ostringstream out;
  ScopedConnection log;
  {
    Ledger ending;
    ending.register_component<Mass>({.name = "Mass"});
    ending.create(Mass{});
    log = log_lifecycle(ending, out);
  }
  EXPECT_EQ(out.str(), "0v0 remove Mass\n");
  EXPECT_FALSE(log.connected());
}

}  // namespace tarn::test::lifecycle_log
