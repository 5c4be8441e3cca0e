// What `Component` and `StableComponent` promise beyond the rules of the conformance suite.
#include <algorithm>
#include <cstdint>
#include <iterator>
#include <memory>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <tarn/storage/component.hpp>
#include <tarn/storage/stable_component.hpp>

#include "support/errors.hpp"
#include "support/failures.hpp"
#include "support/values.hpp"

namespace tarn::test::plain_storages {

using Numbers = std::vector<int>;

struct Liar {
  std::vector<std::unique_ptr<int>> owned;
};

}  // namespace tarn::test::plain_storages

template <>
struct tarn::is_copyable<tarn::test::plain_storages::Liar> : std::false_type {};

namespace tarn::test::plain_storages {

static_assert(WritableStorage<Component<int>> && WritableStorage<StableComponent<Immovable<>>>);
static_assert(!Storage<Component<Immovable<>>> && !Storage<std::vector<int>>);
static_assert(std::ranges::random_access_range<const Component<int>>);
static_assert(!std::copyable<Component<MoveOnly<>>> && !std::copyable<Component<Liar>>);
static_assert(std::same_as<storage_for_t<int>, Component<int>>);

TEST(DenseStorage, KeepsItsValuesInOneArray) {
  Component<int> storage;
  for (const int n : {7, 3, 5}) storage.set(Entity(n), n * 10);
  storage.data()[1] = 31;
  EXPECT_EQ(Numbers(storage.data().begin(), storage.data().end()), (Numbers{70, 31, 50}));
  EXPECT_EQ(&storage.get(Entity(5)), &std::as_const(storage).data()[2]);
}

TEST(DenseStorage, GivesRealReferencesToBools) {
  Component<bool> storage;
  storage.set(Entity(4), false);
  storage.data()[0] = true;
  EXPECT_TRUE(storage.get(Entity(4)));
}

TEST(DenseStorage, SpendsNoBytesOnAnEmptyType) {
  Component<Empty<>> tags;
  for (std::uint32_t index = 0; index < 1000; ++index) tags.emplace(Entity(index));
  EXPECT_EQ(tags.size(), 1000U);
  EXPECT_EQ(tags.memory_usage(), tags.indices().memory_usage());
}

TEST(DenseStorage, FillsOnlyTheEntitiesThatHaveNoValue) {
  Component<int> storage;
  storage.set(Entity(2), 20);
  storage.fill(std::vector{Entity(1), Entity(2), Entity(3), Entity(1)}, 7);
  EXPECT_EQ(Numbers(storage.begin(), storage.end()), (Numbers{20, 7, 7}));
  EXPECT_ERROR(storage.fill(std::vector{Entity(9), Entity{}}, 7), out_of_range, "null");
  EXPECT_EQ(storage.size(), 3U);
  storage.validate();
}

TEST(DenseStorage, DoesNotReallocateWithinWhatWasReserved) {
  Component<int> storage;
  storage.reserve(100);
  storage.set(Entity(0), 0);
  const Allocations filling = allocations_in([&] {
    for (int n = 1; n < 100; ++n) storage.set(Entity(n), n);
  });
  EXPECT_EQ(filling.count, 0U);
}

TEST(DenseStorage, HoldsATypeWhoseCopyConstructorDoesNotCompile) {
  Component<Liar> storage;
  for (int n = 0; n < 5; ++n) storage.emplace(Entity(n)).owned.push_back(std::make_unique<int>(n));
  EXPECT_EQ(*storage.pop(Entity(1)).owned.at(0), 1);
}

TEST(DenseStorage, IteratorsWorkWithTheStandardAlgorithms) {
  Component<int> storage;
  for (const int n : {1, 3, 5, 7}) storage.set(Entity(n), n);
  EXPECT_EQ(std::ranges::lower_bound(storage, 4) - storage.begin(), 2);
  EXPECT_EQ(*std::make_reverse_iterator(storage.end()), 7);
  auto at = storage.begin();
  EXPECT_EQ(*at++, 1);
  EXPECT_EQ(at[2], 7);
  EXPECT_EQ(*at--, 3);
  EXPECT_TRUE(at < storage.end());
}

TEST(StableStorage, NeverMovesAValue) {
  StableComponent<Text<>> storage;
  const Text<>* kept = &storage.emplace(Entity(5000), 5000);
  for (int n = 0; n < 3000; ++n) storage.emplace(Entity(n), n);
  storage.sort([](const Text<>& a, const Text<>& b) { return a.number() < b.number(); });
  for (int n = 0; n < 2990; ++n) storage.remove(Entity(n));
  storage.shrink_to_fit();
  storage.set(Entity(5000), Text<>(1));
  storage.emplace(Entity(5000), 2);
  const StableComponent<Text<>> moved = std::move(storage);
  EXPECT_EQ(&moved.get(Entity(5000)), kept);
  EXPECT_EQ(kept->number(), 2);
}

TEST(StableStorage, HoldsValuesLargerThanAPage) {
  struct Huge {
    int first;
    char rest[40'000];
  };
  StableComponent<Huge> storage;
  for (int n = 0; n < 3; ++n) storage.emplace(Entity(n)).first = n;
  for (int n = 0; n < 3; ++n) EXPECT_EQ(storage.get(Entity(n)).first, n);
}

TEST(StableStorage, ReusesTheCellsThatSurviveShrinking) {
  StableComponent<int> storage;
  for (int n = 0; n < 9000; ++n) storage.set(Entity(n), n);
  for (int n = 1; n < 8999; ++n) storage.remove(Entity(n));
  storage.shrink_to_fit();
  for (int n = 1; n < 8999; ++n) storage.set(Entity(n), n);
  for (int n = 0; n < 9000; ++n) ASSERT_EQ(storage.get(Entity(n)), n);
}

}  // namespace tarn::test::plain_storages
