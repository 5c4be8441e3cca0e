// What hooks find does not depend on other listeners, or on what happened before a `restore`.
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "components.hpp"
#include "support/errors.hpp"

namespace tarn::test::passive {

using namespace lifecycle;

struct First {};

template <class T>
class PassiveListeners : public WithLedger {};
TYPED_TEST_SUITE(PassiveListeners, EachStorage);

TYPED_TEST(PassiveListeners, ChangeNothingThatAnotherTypesHookWrites) {
  Ledger& ledger = this->ledger;
  ledger.on_add<First>([&](Entity entity) {
    ledger.modify<TypeParam>(entity, [](TypeParam& value) { value.n += 10; });
  });
  EXPECT_EQ(ledger.get<TypeParam>(ledger.create(First{}, TypeParam{1})).n, 11);
  trace_hooks<TypeParam>(ledger);
  EXPECT_EQ(ledger.get<TypeParam>(ledger.create(First{}, TypeParam{1})).n, 11);
  const Lines lines = heard();
  EXPECT_EQ(lines.front(), "add " + std::string(TypeParam::label) + " 0");
  EXPECT_EQ(lines.back(), "set " + std::string(TypeParam::label) + " 11");
  EXPECT_EQ(ledger.get<TypeParam>(ledger.create(TypeParam{1}, First{})).n, 11);
}

using Listeners = WithLedger;

TEST_F(Listeners, ABeforeSetThatIsConnectedInsideOnAddHearsThatWrite) {
  ledger.on_add<Mass>([&](Entity) {
    ledger.before_set<Mass>([](Entity, Mass& incoming, Mass&) { incoming.n *= 2; });
  });
  ledger.set(e, Mass{4});
  EXPECT_EQ(ledger.get<Mass>(e).n, 8);
}

TEST_F(Listeners, KeepTheirOrderWhileMostComeAndGo) {
  std::vector<int> calls;
  std::vector<ScopedConnection> connections;
  connections.reserve(1000);
  for (int n = 0; n < 1000; ++n)
    connections.emplace_back(ledger.on_add<First>([&calls, n](Entity) { calls.push_back(n); }));
  for (std::size_t n = 0; n < 1000; ++n) {
    if (n % 400 != 7) connections[n].disconnect();
  }
  connections[407].disconnect();
  connections[0] = ledger.on_add<First>([&](Entity) { calls.push_back(-1); });
  ledger.add<First>(e);
  EXPECT_EQ(calls, (std::vector{7, 807, -1}));
}

template <int n>
struct Late {
  void on_destroy() const { trace.push_back(std::to_string(n)); }
};

TEST_F(Listeners, RestoreRewindsTheOrderOfAnEntitysHooks) {
  const Checkpoint start = ledger.checkpoint();
  const auto second = ledger.storage<Late<2>>();
  ledger[e].add<Late<1>, Late<2>>().destroy();
  EXPECT_EQ(heard(), (Lines{"2", "1"}));

  ledger.restore(start);
  ledger[e].add<Late<1>, Late<2>>().destroy();
  EXPECT_EQ(heard(), (Lines{"1", "2"}));

  ledger.restore(start);
  second.add(e);
  ledger[e].add<Late<1>>().destroy();
  EXPECT_EQ(heard(), (Lines{"2", "1"}));
}

#ifdef __cpp_exceptions
TEST_F(Listeners, ThatMultiplyTheQueueAreStoppedBeforeMemoryRunsOut) {
  std::size_t asked = 0;
  ledger.on_set<Skin>([&](Entity entity) {
    for (int copy = 0; copy < 30; ++copy, ++asked) ledger.mark_changed<Skin>(entity);
  });
  EXPECT_ERROR(ledger.set(e, Skin{}), feedback, "at once");
  EXPECT_LT(asked, 1'200'000U);
}
#endif

}  // namespace tarn::test::passive
