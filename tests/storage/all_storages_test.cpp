// What the built-in storages all promise beyond the rules of the conformance suite.
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include <tarn/storage/component.hpp>
#include <tarn/storage/pooled_component.hpp>
#include <tarn/storage/stable_component.hpp>

#include "support/errors.hpp"
#include "support/failures.hpp"
#include "support/values.hpp"

namespace tarn::test::all_storages {

using Value = Throwing<>;
using Rows = std::vector<std::pair<std::uint32_t, int>>;

template <class S>
Rows rows(const S& storage) {
  storage.validate();
  Rows result;
  for (std::size_t row = 0; row < storage.size(); ++row) {
    result.emplace_back(storage.indices()[row], storage[row].number());
  }
  return result;
}

/// Four rows, which is full capacity.
template <class S>
S four(Memory memory = {}) {
  S storage(memory);
  for (const int n : {3, 1, 4, 2}) storage.set(Entity(n), Value(n * 10));
  return storage;
}

Rows four_rows() { return {{3, 30}, {1, 10}, {4, 40}, {2, 20}}; }

template <class S>
class BuiltInStorage : public ::testing::Test {
  void TearDown() override { EXPECT_TRUE(census == Census{}) << "a value was not destroyed"; }
};

using Storages = ::testing::Types<Component<Value>, StableComponent<Value>, PooledComponent<Value>,
                                  PooledComponent<Value, Dedup::on_write>>;
TYPED_TEST_SUITE(BuiltInStorage, Storages, );

TYPED_TEST(BuiltInStorage, RefusesMisuseNamingTheEntityAndTheType) {
  auto storage = four<TypeParam>();
  EXPECT_ERROR(storage.get(Entity(9, 2)), missing, "9v2", "Throwing");
  EXPECT_ERROR(storage.set(Entity{}, Value(1)), out_of_range, "null");
  EXPECT_ERROR(storage.swap_rows(0, 4), out_of_range, "row 4", "Throwing");
  EXPECT_ERROR(storage.permute({1, 0}), invalid_argument, "Throwing");
  EXPECT_FALSE(storage.remove(Entity{}));
  EXPECT_EQ(rows(storage), four_rows());
}

TYPED_TEST(BuiltInStorage, CopiesAreIndependent) {
  const auto original = four<TypeParam>();
  TypeParam built(original);
  TypeParam assigned;
  assigned.set(Entity(9000), Value(1));
  assigned = original;
  for (TypeParam* copy : {&built, &assigned}) {
    EXPECT_EQ(rows(*copy), four_rows());
    copy->set(Entity(3), Value(0));
    copy->remove(Entity(1));
    EXPECT_EQ(rows(*copy), (Rows{{3, 0}, {2, 20}, {4, 40}}));
  }
  EXPECT_EQ(rows(original), four_rows());
}

TYPED_TEST(BuiltInStorage, IsEmptyAndUsableAfterAMove) {
  TypeParam storages[]{four<TypeParam>(), four<TypeParam>()};
  const TypeParam built(std::move(storages[0]));
  storages[0].set(Entity(1), Value(5));
  EXPECT_EQ(rows(built), four_rows());
  storages[1] = std::move(storages[0]);
  storages[0].set(Entity(2), Value(6));
  EXPECT_EQ(rows(storages[0]), (Rows{{2, 6}}));
  EXPECT_EQ(rows(storages[1]), (Rows{{1, 5}}));
}

TYPED_TEST(BuiltInStorage, SurvivesBeingAssignedToItself) {
  auto storage = four<TypeParam>();
  TypeParam& same = storage;
  storage = same;
  storage = std::move(same);
  EXPECT_EQ(rows(storage), four_rows());
}

TYPED_TEST(BuiltInStorage, ReportsItsMemoryAndGivesItBack) {
  CountingResource resource;
  TypeParam storage{Memory(&resource)};
  for (int n = 0; n < 20'000; ++n) storage.set(Entity(n), Value(n));
  const std::size_t full = resource.bytes_in_use();
  EXPECT_EQ(storage.memory_usage(), full);
  for (int n = 2; n < 20'000; ++n) storage.remove(Entity(n));
  storage.shrink_to_fit();
  EXPECT_EQ(rows(storage), (Rows{{0, 0}, {1, 1}}));
  EXPECT_EQ(storage.memory_usage(), resource.bytes_in_use());
  EXPECT_LT(resource.bytes_in_use(), full / 7);
}

TYPED_TEST(BuiltInStorage, StaysFlatUnderSteadyChurn) {
  TypeParam storage;
  int fresh = 0;
  const auto churn = [&] {
    for (int n = 0; n < 2000; ++n) {
      storage.remove(Entity(n * 7 % 100));
      storage.set(Entity(n % 100), Value(++fresh));
    }
  };
  churn();
  churn();
  EXPECT_EQ(allocations_in(churn).count, 0U);
}

TYPED_TEST(BuiltInStorage, KeepsItsOwnResourceWhenCopiedOver) {
  TypeParam target;
  CountingResource resource;
  target = four<TypeParam>();
  {
    auto source = four<TypeParam>(Memory(&resource));
    if constexpr (detail::is_pooled_storage<TypeParam>) {
      EXPECT_EQ(source.entity_pool(source.pool(Entity(1))).size(), 1U);
    }
    target = source;
  }
  EXPECT_EQ(resource.bytes_in_use(), 0U);
  EXPECT_EQ(rows(target), four_rows());
  target = TypeParam();
}

TYPED_TEST(BuiltInStorage, IsUnchangedWhenAnyStepOfACallFails) {
  const auto survives = [](FunctionRef<void(TypeParam&)> action) {
    fail_each_step([] { return four<TypeParam>(); }, action,
                   [](const TypeParam& storage) {
                     EXPECT_EQ(rows(storage), four_rows());
                     EXPECT_EQ(census.objects, 4);
                   });
  };
  survives([](TypeParam& storage) { storage.set(Entity(9000), Value(5)); });
  survives([](TypeParam& storage) { storage.set(Entity(1), storage.get(Entity(3))); });
  survives([](TypeParam& storage) { storage.pop(Entity(1)); });
  survives([](TypeParam& storage) { storage.pop(); });
  survives([](TypeParam& storage) { storage.permute({1, 2, 3, 0}); });
  survives([](TypeParam& storage) { storage.reserve(100); });
  survives([](TypeParam& storage) { storage.shrink_to_fit(); });
  survives([](TypeParam& storage) { static_cast<void>(TypeParam(storage)); });
  survives([](TypeParam& storage) {
    storage.sort([](const Value& a, const Value& b) { return a != b && a.number() < b.number(); });
  });
  if constexpr (WritableStorage<TypeParam>) {
    survives([](TypeParam& storage) { storage.emplace(Entity(9000), 5); });
    survives([](TypeParam& storage) { storage.emplace(Entity(1), 5); });
  }
  if constexpr (std::same_as<TypeParam, Component<Value>>) {
    survives([](TypeParam& storage) { storage.swap_rows(0, 1); });
    survives(
        [](TypeParam& storage) { storage.fill(std::vector{Entity(7), Entity(9000)}, Value(5)); });
  }
}

TYPED_TEST(BuiltInStorage, IsUnchangedWhenRowsInOrderCannotBeLoosened) {
  const auto in_order = [] {
    TypeParam storage;
    for (int n = 0; n < 4; ++n) storage.set(Entity(n), Value(n));
    return storage;
  };
  const auto survives = [&](FunctionRef<void(TypeParam&)> action) {
    fail_each_step(in_order, action, [](const TypeParam& storage) {
      EXPECT_EQ(rows(storage), (Rows{{0, 0}, {1, 1}, {2, 2}, {3, 3}}));
    });
  };
  survives([](TypeParam& storage) { storage.remove(Entity(1)); });
  survives([](TypeParam& storage) { storage.pop(Entity(1)); });
  survives([](TypeParam& storage) { storage.swap_rows(0, 2); });
  survives([](TypeParam& storage) { storage.swap_order(Entity(0), Entity(2)); });
  survives([](TypeParam& storage) { storage.permute({1, 2, 3, 0}); });
}

TYPED_TEST(BuiltInStorage, StaysValidWhenACopyAssignmentFails) {
  const auto source = four<TypeParam>();
  fail_each_step([] { return TypeParam(); }, [&](TypeParam& target) { target = source; },
                 [&](TypeParam& target) {
                   EXPECT_LT(rows(target).size(), 4U);
                   target = source;
                   EXPECT_EQ(rows(target), four_rows());
                 });
}

struct Fixed {
  const int value;
  [[nodiscard]] int number() const { return value; }
};

template <class S>
void expect_holds_const_members() {
  S storage;
  for (const int n : {1, 2, 3}) storage.set(Entity(n), Fixed{n});
  storage.set(Entity(2), Fixed{20});
  storage.remove(Entity(1));
  storage.swap_rows(0, 1);
  S copy;
  copy = storage;
  EXPECT_EQ(rows(copy), (Rows{{2, 20}, {3, 3}}));
}

TEST(BuiltInStorages, HoldValuesThatCannotBeAssigned) {
  expect_holds_const_members<Component<Fixed>>();
  expect_holds_const_members<StableComponent<Fixed>>();
  expect_holds_const_members<PooledComponent<Fixed>>();
}

}  // namespace tarn::test::all_storages
