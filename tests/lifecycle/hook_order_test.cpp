// Which hooks each call runs, and in what order.
#include <string>
#include <utility>

#include <gtest/gtest.h>

#include "components.hpp"
#include "support/errors.hpp"
#include "support/values.hpp"

namespace tarn::test::hook_order {

using namespace lifecycle;

template <class T>
class HookOrder : public WithLedger {
 public:
  HookOrder() { trace_hooks<T>(ledger); }

  /// The trace, without the name of the type.
  static Lines steps() {
    Lines lines = heard();
    for (std::string& line : lines) line.erase(line.find(T::label), 5);
    return lines;
  }
};
TYPED_TEST_SUITE(HookOrder, EachStorage, );

TYPED_TEST(HookOrder, OfEachWrite) {
  using T = TypeParam;
  Ledger& ledger = this->ledger;
  ledger.set(this->e, T{1});
  EXPECT_EQ(this->steps(), (Lines{"add 0", "before 0>1", "set 1"}));
  ledger.set(this->e, T{2});
  EXPECT_EQ(this->steps(), (Lines{"before 1>2", "set 2"}));
  ledger.modify<T>(this->e, [](T& value) { ++value.n; });
  ledger.mark_changed<T>(this->e);
  EXPECT_EQ(this->steps(), (Lines{"set 3", "set 3"}));
  ledger.add<T>(this->e);
  EXPECT_EQ(this->steps(), Lines{});
  ledger.add<T>(ledger.create());
  EXPECT_EQ(this->steps(), Lines{"add 0"});

  ledger.defer([&] {
    ledger.create(T{4});
    EXPECT_EQ(this->steps(), Lines{});
  });
  EXPECT_EQ(this->steps(), (Lines{"add 0", "before 0>4", "set 4"}));
}

TYPED_TEST(HookOrder, OfEachRemovalWhichSeesTheValueInPlace) {
  using T = TypeParam;
  Ledger& ledger = this->ledger;
  ledger.on_remove<T>([&](Entity entity) { EXPECT_TRUE(ledger.has<T>(entity)); });
  Entities all;
  for (int n = 0; n < 4; ++n) all.push_back(ledger.create(T{n}));
  heard();
  ledger.remove<T>(all[0]);
  ledger.remove<T>(all[0]);
  ledger.destroy(all[1]);
  ledger.destroy_later(all[2]);
  EXPECT_EQ(this->steps(), (Lines{"remove 0", "remove 1"}));
  ledger.end_frame();
  ledger.clear();
  EXPECT_EQ(this->steps(), (Lines{"remove 2", "remove 3"}));
  {
    Ledger ending = std::move(ledger);
    ledger = std::move(ending);
    ledger.create(T{5});
    heard();
    ledger = Ledger();
  }
  EXPECT_EQ(this->steps(), Lines{"remove 5"});
}

TYPED_TEST(HookOrder, AtTheEndOfTheLedger) {
  {
    Ledger ending;
    trace_hooks<TypeParam>(ending);
    ending.create(TypeParam{6});
    heard();
  }
  EXPECT_EQ(this->steps(), Lines{"remove 6"});
}

TYPED_TEST(HookOrder, EveryWritePathKeepsAnIndexRight) {
  using T = TypeParam;
  Ledger& ledger = this->ledger;
  keep_index<T>(ledger, this->index);
  const auto storage = ledger.storage<T>();
  const auto right = [&] { return this->index == values_of<T>(ledger); };
  const auto bump = [](T& value) { value.n += 100; };

  for (const bool queued : {false, true}) {
    const auto keeps = [&](FunctionRef<void()> write) {
      const Values before = this->index;
      queued ? ledger.defer(write) : write();
      return right() && this->index != before;
    };
    Entities all;
    EXPECT_TRUE(keeps([&] { all = ledger.create_many(6, T{1}); }));
    EXPECT_TRUE(keeps([&] { ledger.create(T{2}); }));
    EXPECT_TRUE(keeps([&] { ledger.add<T>(ledger.create()); }));
    EXPECT_TRUE(keeps([&] { ledger[all[0]].set(T{3}); }));
    EXPECT_TRUE(keeps([&] { ledger.emplace<T>(all[0], T{4}); }));
    EXPECT_TRUE(keeps([&] { storage.set(all[0], T{5}); }));
    EXPECT_TRUE(keeps([&] { storage.modify(all[0], bump); }));
    if constexpr (Pooled<T>) {
      EXPECT_TRUE(keeps([&] { storage.intern(all[1], T{6}); }));
      EXPECT_TRUE(keeps([&] { storage.share(all[2], all[1]); }));
      EXPECT_TRUE(keeps([&] { storage.set_shared(all[1], T{7}); }));
      EXPECT_TRUE(keeps([&] { storage.modify_shared(storage.pool(all[1]), bump); }));
      EXPECT_TRUE(keeps([&] { storage.modify(all, bump); }));
      EXPECT_TRUE(keeps([&] { storage.share(all, all[0]); }));
      EXPECT_TRUE(keeps([&] { storage.intern(all, T{8}); }));
    }
    EXPECT_TRUE(keeps([&] { ledger.instantiate(all[5]); }));
    EXPECT_TRUE(keeps([&] { ledger.set_base(ledger.create(), all[5]); }));
    EXPECT_TRUE(keeps([&] { storage.remove(all[0]); }));
    EXPECT_TRUE(keeps([&] { ledger.destroy(all); }));
  }
  storage.pop();
  EXPECT_TRUE(right());
  storage.clear();
  ledger.create(T{9});
  ledger.drop<T>();
  EXPECT_TRUE(this->index.empty());
}

using Hooks = WithLedger;

TEST_F(Hooks, MembersRunBetweenTheListeners) {
  trace_hooks<Body>(ledger);
  ledger.set(e, Body{1});
  EXPECT_EQ(heard(), (Lines{"add Body 0", "before Body 0>1", "create Body 1", "set Body 1"}));
  ledger.set(e, Body{2});
  EXPECT_EQ(heard(), (Lines{"before Body 1>2", "set Body 2"}));
  ledger.remove<Body>(e);
  EXPECT_EQ(heard(), (Lines{"remove Body 2", "destroy Body 2"}));
  ledger.add<Body>(e);
  ledger.destroy(e);
  EXPECT_EQ(heard(), (Lines{"add Body 0", "create Body 0", "remove Body 0", "destroy Body 0"}));
}

TEST_F(Hooks, MembersRunWithoutListeners) {
  Ledger().create_many(2, Body{1});
  EXPECT_EQ(heard(), (Lines{"create Body 1", "create Body 1", "destroy Body 1", "destroy Body 1"}));
}

TEST_F(Hooks, NoListenerMeetsAFinalisedValueInAClear) {
  ledger.on_remove<Body>(note<Body>("remove"));
  for (const bool whole : {false, true}) {
    ledger.create(Body{1});
    ledger.create(Body{2});
    heard();
    whole ? ledger.clear() : ledger.storage<Body>().clear();
    EXPECT_EQ(heard(),
              (Lines{"remove Body 1", "remove Body 2", "destroy Body 1", "destroy Body 2"}));
  }
}

TEST_F(Hooks, ABatchRunsEachStepForAllItsTypes) {
  trace_hooks<Body>(ledger);
  trace_hooks<Skin>(ledger);
  ledger.set(e, Body{1}, Skin{2});
  EXPECT_EQ(heard(), (Lines{"add Body 0", "add Skin 0", "before Body 0>1", "before Skin 0>2",
                            "create Body 1", "set Body 1", "set Skin 2"}));
  ledger.on_remove<Skin>([&](Entity entity) { EXPECT_TRUE(ledger.has<Body>(entity)); });
  ledger.remove<Body, Skin>(e);
  EXPECT_EQ(heard(), (Lines{"remove Body 1", "remove Skin 2", "destroy Body 1"}));
}

TEST_F(Hooks, AnotherTypesHookFindsTheRealValueWhoeverListens) {
  ledger.on_add<Skin>(
      [&](Entity entity) { trace.push_back(std::to_string(ledger.get<Mass>(entity).n)); });
  ledger.create(Skin{1}, Mass{7});
  ledger.on_add<Mass>([](Entity) {});
  ledger.create(Skin{1}, Mass{7});
  EXPECT_EQ(heard(), (Lines{"7", "7"}));
}

TEST_F(Hooks, AValueWithNoDefaultSkipsTheFirstBeforeSet) {
  using Value = NoDefault<>;
  ledger.on_add<Value>(
      [](Entity, Value& value) { trace.push_back(std::to_string(value.number())); });
  ledger.before_set<Value>([](Entity, Value&, Value&) { trace.emplace_back("before"); });
  ledger.set(e, Value(3));
  EXPECT_EQ(heard(), Lines{"3"});
  ledger.set(e, Value(4));
  EXPECT_EQ(heard(), Lines{"before"});
}

TEST_F(Hooks, BeforeSetMayEditTheIncomingValue) {
  ledger.before_set<Mass>([](Entity, Mass& incoming, Mass& stored) { incoming.n += stored.n; });
  ledger.set(e, Mass{2});
  ledger.set(e, Mass{3});
  EXPECT_EQ(ledger.get<Mass>(e).n, 5);
}

TEST_F(Hooks, SetSharedRunsThemForEachMemberAndMakeUniqueForNone) {
  const Entities pair = ledger.create_many(2, Skin{1});
  ledger.set(e, Skin{2});
  trace_hooks<Skin>(ledger);
  ledger.storage<Skin>().set_shared(pair[0], Skin{2});
  EXPECT_EQ(ledger.storage<Skin>().make_unique(), 1U);
  EXPECT_EQ(heard(), (Lines{"before Skin 1>2", "before Skin 1>2", "set Skin 2", "set Skin 2"}));
}

TEST_F(Hooks, AWriteThroughAReferenceRunsNone) {
  ledger.set(e, Mass{1});
  trace_hooks<Mass>(ledger);
  ledger.get<Mass>(e).n = 2;
  EXPECT_EQ(heard(), Lines{});
  ledger.mark_changed<Mass>(e);
  EXPECT_EQ(heard(), Lines{"set Mass 2"});
  EXPECT_ERROR(ledger.mark_changed<Skin>(e), missing, "Skin");
}

TEST_F(Hooks, AListenerMaySkipDisabledEntities) {
  ledger.on_set<Mass>(note<Mass>("all"));
  ledger.on_set<Mass>(note<Mass>("enabled"), {.skip_disabled = true});
  ledger.set(e, Mass{1});
  ledger.disable(e);
  ledger.set(e, Mass{2});
  EXPECT_EQ(heard(), (Lines{"all Mass 1", "enabled Mass 1", "all Mass 2"}));
}

TEST_F(Hooks, AListenerStaysUntilItsConnectionIsCut) {
  const Connection kept = ledger.on_set<Mass>(note<Mass>("kept"));
  {
    const ScopedConnection scoped = ledger.on_set<Mass>(note<Mass>("scoped"));
    ScopedConnection replaced = ledger.on_set<Mass>(note<Mass>("replaced"));
    replaced = ledger.on_set<Mass>(note<Mass>("released"));
    replaced.release();
    ledger.set(e, Mass{1});
  }
  EXPECT_EQ(heard(), (Lines{"kept Mass 1", "scoped Mass 1", "released Mass 1"}));
  ledger.clear();
  Ledger moved = std::move(ledger);
  EXPECT_TRUE(kept.connected());
  kept.disconnect();
  kept.disconnect();
  moved.create(Mass{2});
  EXPECT_EQ(heard(), Lines{"released Mass 2"});
}

TEST_F(Hooks, AConnectionMayOutliveItsLedger) {
  const ScopedConnection orphan = Ledger().on_set<Mass>(note<Mass>("set"));
  EXPECT_FALSE(orphan.connected());
}

}  // namespace tarn::test::hook_order
