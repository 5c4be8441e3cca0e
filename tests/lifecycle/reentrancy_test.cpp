// Hooks that change the ledger, throw, feed each other, and connect or disconnect.
#include <string>
#include <utility>

#include <gtest/gtest.h>

#include "components.hpp"
#include "support/errors.hpp"

namespace tarn::test::reentrancy {

using namespace lifecycle;

template <class T>
class MutatingHook : public WithLedger {
 public:
  MutatingHook() { keep_index<T>(ledger, index); }
  ~MutatingHook() override { EXPECT_EQ(index, values_of<T>(ledger)); }
};
TYPED_TEST_SUITE(MutatingHook, EachStorage, );

TYPED_TEST(MutatingHook, AddsAThousandMoreOfItsType) {
  using T = TypeParam;
  int adds = 0;
  this->ledger.template on_add<T>([&](Entity, const T& value) {
    if (++adds != 1) return;
    for (int n = 0; n < 1000; ++n) this->ledger.create(T{n});
    EXPECT_EQ(value.n, 0);
  });
  this->ledger.set(this->e, T{7});
  EXPECT_EQ(adds, 1001);
  EXPECT_EQ(this->index.at(this->e), 7);
}

TYPED_TEST(MutatingHook, RemovesWhatWasJustAddedAndThenDestroysItsEntity) {
  using T = TypeParam;
  Ledger& ledger = this->ledger;
  trace_hooks<T>(ledger);
  ledger.on_add<T>([&](Entity entity) { ledger.remove<T>(entity); });
  ledger.on_remove<T>([&](Entity entity) {
    ledger.remove<T>(entity);
    ledger.destroy(entity);
    ledger.add<Body>(entity);
  });
  ledger.set(this->e, T{1});
  EXPECT_EQ(heard().size(), 4U) << "add, before, set and remove, once each";
  EXPECT_TRUE(ledger.empty());
}

TYPED_TEST(MutatingHook, ASetOfALeavingValueAddsItAgainAndAnEditLapses) {
  using T = TypeParam;
  Ledger& ledger = this->ledger;
  bool again = false;
  ledger.on_remove<T>([&](Entity entity) {
    if (again) ledger.set(entity, T{10});
    ledger.modify<T>(entity, [](T& value) { ++value.n; });
    ledger.mark_changed<T>(entity);
    ledger.disable<T>(entity);
  });
  ledger.set(this->e, T{1});
  ledger.remove<T>(this->e);
  EXPECT_EQ(this->index, Values{});

  again = true;
  const Values back{{this->e, 11}};
  ledger.set(this->e, T{1});
  ledger.remove<T>(this->e);
  EXPECT_EQ(this->index, back);
  ledger.storage<T>().pop();
  ledger.storage<T>().clear();
  EXPECT_EQ(this->index, back);
  ledger.destroy(this->e);
  EXPECT_EQ(this->index, Values{});
}

TYPED_TEST(MutatingHook, OnRemoveIsTheLastThatIsHeardOfAValue) {
  using T = TypeParam;
  Ledger& ledger = this->ledger;
  Entity first = ledger.create(T{1});
  ledger.on_remove<Body>([&](Entity) { ledger.set(first, T{2}); });
  ledger.add<Body>(first);
  ledger.destroy(first);
  EXPECT_EQ(this->index, Values{});

  first = ledger.create(T{1});
  ledger.add<Body>(ledger.create());
  ledger.clear();
  EXPECT_EQ(this->index, Values{});
}

#ifdef __cpp_exceptions
TYPED_TEST(MutatingHook, ThrowingBeforeTheWriteChangesNothing) {
  using T = TypeParam;
  Ledger& ledger = this->ledger;
  const Entity old = ledger.create(T{1});
  const Connection veto = ledger.before_set<T>([](Entity, const T&, const T&) { throw Refusal(); });
  EXPECT_THROW(ledger.set(old, T{2}), Refusal);
  EXPECT_THROW(ledger.set(this->e, T{2}), Refusal);
  veto.disconnect();
  ledger.on_add<T>(refuse);
  EXPECT_THROW(ledger.create(T{2}), Refusal);
  EXPECT_THROW(ledger.create_many(3, T{2}), Refusal);
  EXPECT_EQ(this->index, (Values{{old, 1}}));
  EXPECT_EQ(ledger.size(), 2U);
}

TYPED_TEST(MutatingHook, ThrowingAfterTheWriteStopsNothing) {
  using T = TypeParam;
  Ledger& ledger = this->ledger;
  ledger.on_set<T>(refuse);
  ledger.on_set<T>(note<T>("set"));
  ledger.on_remove<T>(refuse);
  const Entities all = ledger.create_many(3);
  EXPECT_THROW(ledger.defer([&] {
    for (const Entity entity : all) ledger.set(entity, T{1});
    ledger.set(this->e, T{2});
  }),
               Refusal);
  EXPECT_EQ(heard().size(), 4U);
  EXPECT_EQ(this->index.size(), 4U);
  EXPECT_THROW(ledger.destroy(all), Refusal);
  EXPECT_EQ(this->index, (Values{{this->e, 2}}));
  EXPECT_THROW(ledger.clear(), Refusal);
  EXPECT_TRUE(ledger.empty());
}
#endif

TYPED_TEST(MutatingHook, MayFeedItselfAThousandDeepAndNoMore) {
  using T = TypeParam;
  Ledger& ledger = this->ledger;
  int depth = 1000;
  ledger.on_set<T>([&](Entity entity, const T& value) {
    if (value.n < depth) ledger.set(entity, T{value.n + 1});
  });
  ledger.set(this->e, T{0});
  EXPECT_EQ(this->index.at(this->e), 1000);
  depth = 1002;
  EXPECT_ERROR(ledger.set(this->e, T{0}), feedback, "1000", "0v0");
  ledger.set(this->e, T{1000});
  EXPECT_EQ(this->index.at(this->e), 1002);
}

using Reentrancy = WithLedger;

TEST_F(Reentrancy, TwoRunawayListenersStopInLinearTime) {
  int calls = 0;
  const auto again = [&](Entity entity) {
    if (++calls < 100'000) ledger.mark_changed<Mass>(entity);
  };
  ledger.on_set<Mass>(again);
  ledger.on_set<Mass>(again);
  EXPECT_ERROR(ledger.set(e, Mass{}), feedback, "Mass");
  EXPECT_LT(calls, 5000);
}

TEST_F(Reentrancy, AddAndRemoveHooksThatUndoEachOtherThrow) {
  ledger.on_add<Mass>([&](Entity entity) { ledger.remove<Mass>(entity); });
  ledger.on_remove<Mass>([&](Entity entity) { ledger.add<Mass>(entity); });
  EXPECT_ERROR(ledger.add<Mass>(e), feedback, "1000 rounds");
  ledger.set(e, Skin{1});
  EXPECT_TRUE(ledger.has<Skin>(e));
}

#ifdef __cpp_exceptions
TEST_F(Reentrancy, TheFirstExceptionIsTheOneRethrown) {
  ledger.on_set<Mass>([&](Entity entity) {
    ledger.set(entity, Skin{1});
    throw Refusal();
  });
  ledger.on_set<Skin>([&](Entity) { ledger.clear(); });
  EXPECT_THROW(ledger.set(e, Mass{1}), Refusal);
  EXPECT_TRUE((ledger.has<Mass, Skin>(e)));
  EXPECT_ERROR(ledger.set(e, Skin{2}), busy, "clear");
}

TEST_F(Reentrancy, AHooksWriteToARowThatIsTakenBackIsNeverHeard) {
  ledger.on_set<Mass>(note<Mass>("set"));
  ledger.on_remove<Mass>(note<Mass>("remove"));
  ledger.on_add<Skin>([&](Entity entity) {
    ledger.set(entity, Mass{2});
    throw Refusal();
  });
  EXPECT_THROW(ledger.create(Skin{1}, Mass{1}), Refusal);
  EXPECT_EQ(heard(), Lines{});
  EXPECT_TRUE(ledger.storage<Mass>().empty());
}

TEST_F(Reentrancy, AHookMayEditTheSpanThatIsBeingWritten) {
  const Entities all = ledger.create_many(3);
  Entities waiting;
  int sets = 0;
  ledger.on_set<Skin>([&](Entity entity) {
    std::erase(waiting, entity);
    waiting.shrink_to_fit();
    ++sets;
    throw Refusal();
  });
  const auto skins = ledger.storage<Skin>();
  EXPECT_THROW(skins.intern(waiting = all, Skin{1}), Refusal);
  EXPECT_THROW(skins.modify(waiting = all, [](Skin& skin) { ++skin.n; }), Refusal);
  EXPECT_EQ(sets, 6);
  EXPECT_EQ(values_of<Skin>(ledger), (Values{{all[0], 2}, {all[1], 2}, {all[2], 2}}));
}
#endif

TEST_F(Reentrancy, AListenerMadeInsideAHookHearsTheNextEvent) {
  ledger.on_set<Mass>([&](Entity, const Mass& mass) {
    for (int n = 0; mass.n == 1 && n < 20; ++n) ledger.on_set<Mass>(note<Mass>("new"));
  });
  ledger.set(e, Mass{1});
  EXPECT_EQ(heard(), Lines{});
  ledger.set(e, Mass{2});
  EXPECT_EQ(heard(), Lines(20, "new Mass 2"));
}

TEST_F(Reentrancy, AListenerCutInsideAHookHearsNoMore) {
  Connection self;
  Connection next;
  self = ledger.on_set<Mass>([&, word = std::string(40, 'x')](Entity) {
    self.disconnect();
    next.disconnect();
    trace.push_back(word);
  });
  next = ledger.on_set<Mass>(note<Mass>("next"));
  ledger.on_set<Mass>(note<Mass>("last"));
  ledger.set(e, Mass{1});
  ledger.set(e, Mass{2});
  EXPECT_EQ(heard(), (Lines{std::string(40, 'x'), "last Mass 1", "last Mass 2"}));
}

TEST_F(Reentrancy, AListenerMayOwnTheConnectionOfAnother) {
  ScopedConnection owned = ledger.on_set<Mass>(note<Mass>("owned"));
  ledger.on_set<Mass>([kept = std::move(owned)](Entity) {}).disconnect();
  ledger.set(e, Mass{1});
  EXPECT_EQ(heard(), Lines{});
}

TEST_F(Reentrancy, WhatHooksAddDuringClearIsDropped) {
  Entity spawned;
  ledger.on_remove<Mass>([&](Entity entity) {
    spawned = ledger.create(Body{});
    ledger.add<Body>(entity);
  });
  ledger.set(e, Mass{1});
  ledger.clear();
  EXPECT_TRUE(spawned && ledger.empty());
  EXPECT_EQ(heard(), Lines{});
}

#ifdef __cpp_exceptions
TEST_F(Reentrancy, AtTheEndOfTheLedgerHooksSeeResourcesAndMayThrow) {
  {
    Ledger ending;
    ending.on_remove<Mass>([&](Entity) {
      trace.push_back(ending.resources().get<std::string>());
      ending.create(Mass{2});
      throw Refusal();
    });
    ending.create_many(2, Mass{1});
    ending.resources().set(std::string("here"));
  }
  EXPECT_EQ(heard(), (Lines{"here", "here"}));
}
#endif

}  // namespace tarn::test::reentrancy
