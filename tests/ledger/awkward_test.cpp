// Awkward types, arguments that alias the storage, and a failure at each step of a call.
#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "support/components.hpp"
#include "support/errors.hpp"
#include "support/failures.hpp"
#include "support/values.hpp"

namespace tarn::test::awkward {

/// Runs `write` directly, or through the queue.
void run(Ledger& ledger, bool queued, FunctionRef<void()> write) {
  queued ? ledger.defer(write) : write();
}

template <class T>
class AwkwardTypes : public ::testing::Test {};

using Types = ::testing::Types<MoveOnly<>, NoDefault<>, OverAligned<>, MoveOnly<InPools>,
                               NoDefault<InPools>, OverAligned<InPools>>;
TYPED_TEST_SUITE(AwkwardTypes, Types, );

TYPED_TEST(AwkwardTypes, WorkInDirectAndQueuedWrites) {
  using T = TypeParam;
  for (const bool queued : {false, true}) {
    Ledger ledger;
    Entities made;
    run(ledger, queued, [&] {
      for (int number = 0; number < 5; ++number) made.push_back(ledger.create(T{number}));
      ledger.remove<T>(made[0]);
      ledger.set(made[1], T{11});
      ledger.emplace<T>(made[2], 12);
      ledger.modify<T>(made[3], [](T& value) { value = T{value.number() + 10}; });
    });
    std::vector<int> numbers;
    for (const Entity entity : made) {
      const T* value = std::as_const(ledger).try_get<T>(entity);
      numbers.push_back(value != nullptr ? value->number() : absent);
      EXPECT_EQ(reinterpret_cast<std::uintptr_t>(value) % alignof(T), 0U);
    }
    EXPECT_EQ(numbers, (std::vector{absent, 11, 12, 13, 4}));
    ledger.validate();
  }
}

TEST(AwkwardValues, BoolAndEmptyTypesWorkInDirectAndQueuedWrites) {
  for (const bool queued : {false, true}) {
    Ledger ledger;
    Entities made;
    run(ledger, queued, [&] {
      made = ledger.create_many(3, true, Frozen{}, Empty<InPools>{});
      ledger.modify<bool>(made[1], [](bool& flag) { flag = !flag; });
      ledger.remove<Frozen, Empty<InPools>>(made[0]);
    });
    const auto query = ledger.query<bool, Frozen, const Empty<InPools>>();
    query.each([&](Entity entity, bool& flag, Frozen&, const Empty<InPools>&) {
      EXPECT_EQ(flag, entity == made[2]);
    });
    EXPECT_EQ(sorted(query.entities()), (Entities{made[1], made[2]}));
  }
}

template <class T>
struct Shelf : StorageBase<Shelf<T>, T> {
  static constexpr bool emplaces_immovable_values = true;

  [[nodiscard]] const SparseIntSet& indices() const { return inner.indices(); }
  [[nodiscard]] const T& value_at(std::size_t row) const { return inner.value_at(row); }
  void emplace(Entity entity, std::mutex& mutex) { inner.emplace(entity, mutex); }
  bool remove(Entity entity) { return inner.remove(entity); }
  void swap_rows(std::size_t a, std::size_t b) { inner.swap_rows(a, b); }
  void clear() { inner.clear(); }

  StableComponent<T> inner;
};

template <template <class> class Store>
struct Guard {
  using tarn_storage = Store<Guard>;
  explicit Guard(std::mutex& mutex) : lock(mutex) {}
  std::lock_guard<std::mutex> lock;
};

TEST(AwkwardValues, AnImmovableOneIsBuiltWhereItStays) {
  using Fixed = Immovable<InStable>;
  for (const bool queued : {false, true}) {
    Ledger ledger;
    const Entities made = ledger.create_many(3);
    ledger.emplace<Fixed>(made[0], 1);
    const Fixed& first = ledger.get<Fixed>(made[0]);
    run(ledger, queued, [&] {
      ledger.emplace<Fixed>(made[1], 2);
      ledger.emplace<Fixed>(made[1], 3);
      ledger.add<Fixed>(made[2]);
    });
    EXPECT_EQ(&first, &ledger.get<Fixed>(made[0]));
    EXPECT_EQ(ledger.get<Fixed>(made[1]).number(), 3);
    EXPECT_EQ(ledger.get<Fixed>(made[2]).number(), detail::conformance::no_number);
    ledger.destroy(made);
    EXPECT_TRUE(ledger.storage<Fixed>().empty());
  }
}

TEST(AwkwardValues, AQueuedEmplaceAsksForStdRefWhereItCannotKeepAnArgument) {
  std::mutex mutex;
  std::mutex other;
  Ledger ledger;
  const Entity entity = ledger.create();
  ledger.defer([&] {
    EXPECT_ERROR(ledger.emplace<Guard<Shelf>>(entity, mutex), busy, "Guard", "0v0", "std::ref");
    ledger.emplace<Guard<Shelf>>(entity, std::ref(mutex));
    ledger.emplace<Guard<StableComponent>>(entity, other);  // built at once, where it will stay
    EXPECT_TRUE(ledger.has<Guard<StableComponent>>(entity));
  });
  EXPECT_TRUE((ledger.has<Guard<Shelf>, Guard<StableComponent>>(entity)));
}

template <class T>
void expect_aliases_survive(bool queued) {
  Ledger ledger;
  const Entity first = ledger.create(T(7));
  // Shrinking first makes each write grow the array that its argument is in.
  const auto at_full_capacity = [&](FunctionRef<void(const T&)> write) {
    ledger.shrink_to_fit();
    run(ledger, queued, [&] { write(ledger.get<T>(first)); });
  };
  at_full_capacity([&](const T& value) { ledger.set(ledger.create(), value); });
  at_full_capacity([&](const T& value) { ledger.set(first, value); });
  at_full_capacity([&](const T& value) { ledger.emplace<T>(ledger.create(), value); });
  at_full_capacity([&](const T& value) { ledger.emplace<T>(first, value); });
  at_full_capacity([&](const T& value) { ledger.create(value); });
  at_full_capacity([&](const T& value) { ledger.create_many(2, value); });
  if constexpr (Pooled<T>) {
    at_full_capacity([&](const T& value) { ledger.storage<T>().intern(first, value); });
    at_full_capacity([&](const T& value) { ledger.storage<T>().set_shared(first, value); });
  }
  EXPECT_EQ(ledger.storage<T>().size(), 6U);
  for (const T& value : ledger.storage<T>()) EXPECT_EQ(value.number(), 7);
}

TEST(AwkwardValues, AnArgumentMayBeAValueInTheSameStorage) {
  for (const bool queued : {false, true}) {
    expect_aliases_survive<Text<>>(queued);
    expect_aliases_survive<Text<InPools>>(queued);
  }
}

using Own = Throwing<>;
using Shared = Throwing<InPools>;

/// Two entities that share a pool, and one that is bare, at full capacity.
struct Scene {
  explicit Scene(bool listened_to) : made(ledger.create_many(2, Own(1), Shared(2))) {
    made.push_back(ledger.create());
    ledger.shrink_to_fit();
    if (!listened_to) return;
    ledger.on_add<Own>([](Entity) {});
    ledger.on_add<Shared>([](Entity) {});
  }

  /// All that can be read, and how many values exist.
  [[nodiscard]] std::vector<std::ptrdiff_t> state() const {
    const auto pools = ledger.storage<Shared>();
    std::vector<std::ptrdiff_t> all{census.objects, std::ssize(ledger)};
    for (const Entity entity : made) {
      const Own* own = ledger.try_get<Own>(entity);
      all.push_back(own != nullptr ? own->number() : absent);
      all.push_back(pools.contains(entity) ? pools.get(entity).number() : absent);
    }
    for (const auto& pool : pools.pools()) all.push_back(static_cast<std::ptrdiff_t>(pool.size));
    return all;
  }

  Ledger ledger;
  Entities made;
};

using Call = void (*)(Ledger&, const Entities&);

void fail_each_step_of(Call call, bool queued, FunctionRef<void(const Scene&)> check) {
  for (const bool listened_to : {false, true}) {
    SCOPED_TRACE(std::string(queued ? "queued" : "direct") + (listened_to ? ", listened to" : ""));
    fail_each_step(
        [=] { return Scene(listened_to); },
        [=](Scene& scene) { run(scene.ledger, queued, [&] { call(scene.ledger, scene.made); }); },
        [=](Scene& scene) {
          scene.ledger.validate();
          check(scene);
          scene.ledger.clear();  // would throw if anything were still deferred
        });
    EXPECT_EQ(census, Census{});
  }
}

TEST(FailingCalls, ASingleWriteChangesNothing) {
  const std::vector<Call> writes{
      [](Ledger& ledger, const Entities& made) { ledger.set(made[0], Own(3)); },
      [](Ledger& ledger, const Entities& made) { ledger.set(made[2], Own(3)); },
      [](Ledger& ledger, const Entities& made) { ledger.set(made[0], Shared(3)); },
      [](Ledger& ledger, const Entities& made) { ledger.set(made[2], Shared(3)); },
      [](Ledger& ledger, const Entities& made) { ledger.set(made[2], Position{3}); },
      [](Ledger& ledger, const Entities& made) { ledger.emplace<Own>(made[2], 3); },
      [](Ledger& ledger, const Entities& made) { ledger.add<Shared>(made[2]); },
      [](Ledger& ledger, const Entities& made) { ledger.modify<Shared>(made[0], [](Shared&) {}); },
      [](Ledger& ledger, const Entities& made) {
        ledger.storage<Shared>().share(made[2], made[0]);
      },
      [](Ledger& ledger, const Entities& made) {
        ledger.storage<Shared>().intern(made[2], Shared(3));
      },
      [](Ledger& ledger, const Entities& made) {
        ledger.storage<Shared>().set_shared(made[0], Shared(3));
      },
  };
  const auto before = Scene(false).state();
  for (std::size_t at = 0; at < writes.size(); ++at) {
    SCOPED_TRACE("write " + std::to_string(at));
    for (const bool queued : {false, true}) {
      fail_each_step_of(writes[at], queued,
                        [&](const Scene& scene) { EXPECT_EQ(scene.state(), before); });
    }
  }
}

TEST(FailingCalls, ADirectCreateLeavesNoEntity) {
  const auto before = Scene(false).state();
  for (const Call create : std::vector<Call>{
           [](Ledger& ledger, const Entities&) { ledger.create(Own(3), Shared(4)); },
           [](Ledger& ledger, const Entities&) { ledger.create_many(3, Own(3), Shared(4)); }}) {
    fail_each_step_of(create, false, [&](const Scene& scene) { EXPECT_EQ(scene.state(), before); });
  }
}

TEST(FailingCalls, AnyOtherLeavesTheLedgerValidAndLeaksNothing) {
  const Call writes = [](Ledger& ledger, const Entities& made) {
    ledger.create(Own(3), Shared(4));
    ledger.create_many(3, Own(3), Shared(4));
    ledger.set(made[2], Own(5), Shared(6));
    ledger.storage<Shared>().intern(made, Shared(7));
    ledger.storage<Shared>().modify(made, [](Shared&) {});
    ledger.remove<Own, Shared>(made[2]);
    ledger.destroy_later(made[2]);
    ledger.destroy(std::span(made).subspan(1));
  };
  const Call whole = [](Ledger& ledger, const Entities& made) {
    ledger.remove<Own>(made[0]);
    ledger.set(made[0], Own(1));
    ledger.sort_by_pool<Shared, Own>();
    ledger.storage<Shared>().make_unique();
    ledger.destroy_later(made[1]);
    ledger.end_frame();
    ledger.shrink_to_fit();
  };
  const auto first_has_a_pool = [](const Scene& scene) {
    EXPECT_NE(scene.ledger.get<Shared>(scene.made[0]).number(), detail::conformance::no_number);
  };
  fail_each_step_of(writes, false, first_has_a_pool);
  fail_each_step_of(writes, true, first_has_a_pool);
  fail_each_step_of(whole, false, first_has_a_pool);
}

}  // namespace tarn::test::awkward
