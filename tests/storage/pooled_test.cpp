#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <limits>
#include <sstream>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <tarn/storage/pooled_component.hpp>

#include "support/errors.hpp"
#include "support/failures.hpp"
#include "support/values.hpp"

namespace tarn::test::pooled {

using Entities = std::vector<Entity>;
using Numbers = std::vector<int>;
using Pools = PooledComponent<int>;

constexpr Entity a(1);
constexpr Entity b(2);
constexpr Entity c(3);
constexpr Entity d(4);

static_assert(Storage<Pools> && !WritableStorage<Pools>);
static_assert(std::same_as<decltype(std::declval<Pools&>().get(a)), const int&>);
static_assert(std::ranges::forward_range<PoolRange<int>> &&
              std::ranges::forward_range<PoolEntities<>>);

Numbers values(const Pools& storage) {
  storage.validate();
  return {storage.begin(), storage.end()};
}

Entities members(Pools& storage, PoolId id) {
  const auto range = storage.entity_pool(id);
  Entities result(range.begin(), range.end());
  std::ranges::sort(result);
  return result;
}

/// a, b and c share a 1; d has its own 2.
Pools three_and_one() {
  Pools storage;
  storage.set(Entities{a, b, c}, 1);
  storage.set(d, 2);
  return storage;
}

TEST(PooledWrites, SetAndModifyAffectOneEntity) {
  Pools storage = three_and_one();
  storage.set(a, 5);
  storage.modify(b, [](int& value) { value += 10; });
  EXPECT_EQ(values(storage), (Numbers{5, 11, 1, 2}));
  EXPECT_EQ(storage.pool_count(), 4U);
}

TEST(PooledWrites, SharedWritesAffectTheWholePool) {
  Pools storage = three_and_one();
  storage.set_shared(a, 5);
  storage.modify_shared(storage.pool(b), [](int& value) { value += 10; });
  EXPECT_EQ(values(storage), (Numbers{15, 15, 15, 2}));
  EXPECT_EQ(&storage.get(a), &storage.get(c));
}

TEST(PooledWrites, SharingDropsTheOldPoolAndSharingWithOneselfDoesNothing) {
  Pools storage;
  for (const Entity entity : {a, b, c}) storage.set(entity, static_cast<int>(entity.index()));
  storage.share(a, b);
  storage.share(c, c);
  EXPECT_EQ(values(storage), (Numbers{2, 2, 3}));
  EXPECT_EQ(storage.pool_count(), 2U);
}

TEST(PooledWrites, ModifyingASpanCallsOncePerPoolAndCountsARepeatedEntityOnce) {
  Pools storage = three_and_one();
  Numbers seen;
  storage.modify(Entities{d, a, b, a}, [&](int& value) { seen.push_back(value++); });
  EXPECT_EQ(seen, (Numbers{2, 1}));
  EXPECT_EQ(values(storage), (Numbers{2, 2, 1, 3}));
  EXPECT_EQ(storage.pool_size(storage.pool(a)), 2U);
}

TEST(PooledWrites, MayTakeTheirValueFromTheStorageItself) {
  PooledComponent<std::string> storage;
  const std::string text(100, 'x');
  storage.set(Entity(0), text);
  for (std::uint32_t index = 1; index < 70; ++index) {
    storage.intern(Entity(index), storage.get(Entity(index - 1)));
    storage.set_shared(Entity(index), storage.get(Entity(index)));
    storage.intern(Entity(index - 1), storage.get(Entity(index - 1)));
    storage.set_shared(Entity(index - 1), storage.get(Entity(index)));
  }
  EXPECT_EQ(std::ranges::count(storage, text), 70);
}

TEST(PooledWrites, RefuseAbsentEntitiesAndChangeNothing) {
  Pools storage = three_and_one();
  constexpr Entity absent(9);
  const auto edit = [](int& value) { value = 0; };
  EXPECT_ERROR(storage.share(a, absent), missing, "9v0", "int");
  EXPECT_ERROR(storage.modify(absent, edit), missing, "9v0");
  EXPECT_ERROR((storage.modify(Entities{a, absent}, edit)), missing, "9v0");
  EXPECT_ERROR(storage.set_shared(absent, 0), missing, "9v0");
  EXPECT_ERROR(storage.modify_shared(absent, edit), missing, "9v0");
  EXPECT_ERROR(storage.pool(absent), missing, "9v0");
  EXPECT_ERROR(storage.pool(4), out_of_range, "row 4");
  EXPECT_ERROR((storage.intern(Entities{a, absent, Entity{}}, 7)), out_of_range, "null");
  EXPECT_EQ(values(storage), (Numbers{1, 1, 1, 2}));
}

TEST(PooledWrites, NeedNoEqualityUnlessTheyCompare) {
  PooledComponent<std::function<int()>> storage;
  storage.set(a, [] { return 4; });
  storage.share(b, a);
  EXPECT_EQ(storage.get(b)(), 4);
}

TEST(PooledWrites, ShareAMoveOnlyValueButCannotSplitIt) {
  PooledComponent<MoveOnly<>> storage;
  const auto renumber = [](MoveOnly<>& value) { value = MoveOnly<>(value.number() + 1); };
  storage.intern(a, MoveOnly<>(1));
  storage.intern(b, MoveOnly<>(1));
  EXPECT_ERROR(storage.modify(a, renumber), not_copyable, "1v0", "MoveOnly");
  EXPECT_ERROR(storage.pop(a), not_copyable, "1v0");
  storage.remove(b);
  storage.modify(a, renumber);
  EXPECT_EQ(storage.pop(a).number(), 2);
}

TEST(PoolIds, AreRefusedOnceTheirPoolHasGoneThoughItsIndexIsReused) {
  Pools storage = three_and_one();
  const PoolId gone = storage.pool(d);
  storage.remove(d);
  storage.set(d, 3);
  ASSERT_EQ(storage.pool(d).index(), gone.index());
  for (const PoolId id : {gone, PoolId{}}) {
    EXPECT_FALSE(storage.has_pool(id));
    EXPECT_ERROR(storage.pool_value(id), stale_pool, "int", to_string(id));
    EXPECT_ERROR(storage.pool_size(id), stale_pool);
    EXPECT_ERROR(storage.share(a, id), stale_pool);
    EXPECT_ERROR(storage.set_shared(id, 0), stale_pool);
    EXPECT_ERROR(storage.modify_shared(id, [](int&) {}), stale_pool);
    EXPECT_ERROR(storage.pin(id), stale_pool);
    EXPECT_ERROR(storage.unpin(id), stale_pool);
    EXPECT_ERROR(storage.entity_pool(id), stale_pool);
  }
  EXPECT_EQ(values(storage), (Numbers{1, 1, 1, 3}));
}

TEST(PoolIds, PrintAndHash) {
  std::ostringstream out;
  out << PoolId(3, 7) << ' ' << PoolId{};
  EXPECT_EQ(out.str(), "3#7 null");
  EXPECT_NE(std::hash<PoolId>{}(PoolId(3, 7)), std::hash<PoolId>{}(PoolId(3, 8)));
}

TEST(PoolPins, KeepAPoolAndItsIdThroughEverything) {
  Pools storage = three_and_one();
  const PoolId team = storage.pool(d);
  storage.pin(team);
  storage.intern(a, 2);
  EXPECT_EQ(storage.make_unique(), 0U);
  storage.set(d, 9);
  storage.clear();
  storage.shrink_to_fit();
  EXPECT_EQ(storage.pool_value(team), 2);
  EXPECT_EQ(storage.pool_size(team), 0U);
  storage.unpin(team);
  EXPECT_EQ(storage.pool_count(), 0U);
}

TEST(PoolMerging, KeepsSignedZerosApartAndJoinsNaNs) {
  PooledComponent<double> storage;
  storage.set(Entity(0), 0.0);
  storage.set(Entity(1), -0.0);
  for (std::uint32_t index = 2; index < 100'002; ++index) {
    storage.set(Entity(index), std::numeric_limits<double>::quiet_NaN());
  }
  EXPECT_EQ(storage.make_unique(), 99'999U);
  EXPECT_FALSE(std::signbit(storage.get(Entity(0))));
  EXPECT_TRUE(std::signbit(storage.get(Entity(1))));
  EXPECT_TRUE(std::isnan(storage.get(Entity(100'001))));
  while (!storage.empty()) storage.pop();
  EXPECT_EQ(storage.pool_count(), 0U);
  storage.validate();
}

struct Colliding {
  int value;
  bool operator==(const Colliding&) const = default;
  friend std::size_t hash_value(Colliding /*value*/) { return 7; }
};

TEST(PoolMerging, JoinsValuesThatDifferOnlyInTheirPadding) {
  struct Padded {
    char tag;
    double value;
  };
  PooledComponent<Padded> storage;
  for (int rubbish = 0; rubbish < 9; ++rubbish) {
    storage.set(Entity(rubbish), {});
    storage.modify(Entity(rubbish), [rubbish](Padded& stored) {
      std::memset(&stored, rubbish, sizeof stored);
      stored.tag = 'a';
      stored.value = 1.5;
    });
  }
  EXPECT_EQ(storage.make_unique(), 8U);
  while (!storage.empty()) EXPECT_EQ(storage.pop().second.value, 1.5);
  EXPECT_EQ(storage.pool_count(), 0U);
}

TEST(PoolMerging, IsRightWithAConstantHash) {
  PooledComponent<Colliding> storage;
  for (int n = 0; n < 200; ++n) storage.set(Entity(n), {n % 50});
  EXPECT_EQ(storage.make_unique(), 150U);
  for (int n = 200; n < 300; ++n) storage.intern(Entity(n), {n % 50});
  EXPECT_EQ(storage.pool_count(), 50U);
  for (int n = 0; n < 300; ++n) ASSERT_EQ(storage.pop(Entity(n)).value, n % 50);
  EXPECT_EQ(storage.pool_count(), 0U);
  EXPECT_FALSE(storage.find_pool({0}));
}

TEST(PoolMerging, HashesEachPoolOnceAndSeldomCompares) {
  PooledComponent<Throwing<>> storage;
  for (int n = 0; n < 4000; ++n) storage.set(Entity(n), Throwing<>(n / 2));
  const Fuse budget(4000 + 2000 + 2000 + 10);  // hashes, comparisons, and moves to a smaller array
  EXPECT_EQ(storage.make_unique(), 2000U);
}

TEST(PoolWidths, ChangeAt256And65536PoolsWithoutLosingARow) {
  for (const int limit : {256, 65'536}) {
    Pools storage;
    Numbers expected;
    for (int n = 0; n < limit + 2; ++n) {
      storage.intern(Entity(n), n);
      expected.push_back(n);
      if (n >= limit - 2) {
        ASSERT_EQ(values(storage), expected);
      }
    }
    for (int n = 0; n < 3; ++n) {
      storage.share(Entity(n), Entity(limit + 1));
      expected[n] = limit + 1;
    }
    storage.shrink_to_fit();
    EXPECT_EQ(values(storage), expected);
    EXPECT_EQ(storage.find_pool(limit), storage.pool(Entity(limit)));
    for (int n = 0; n < 3; ++n) storage.set(Entity(n), expected[n] = -n);
    EXPECT_EQ(values(storage), expected);
  }
}

TEST(PoolWidths, CostOneByteARowOnceFewPoolsAreLeft) {
  Pools storage;
  for (int n = 0; n < 10'000; ++n) storage.set(Entity(n), n % 4);
  storage.make_unique();
  storage.shrink_to_fit();
  EXPECT_LT(storage.memory_usage() - storage.indices().memory_usage(), 10'500U);
}

TEST(PoolMembers, ThrowOnTheNextStepOnceThePoolChanges) {
  using Change = void (*)(Pools&);
  for (const Change change : std::initializer_list<Change>{
           [](Pools& storage) { storage.remove(c); },
           [](Pools& storage) { storage.set(c, 7); },
           [](Pools& storage) { storage.share(d, a); },
           [](Pools& storage) { storage.clear(); },
           [](Pools& storage) { storage.shrink_to_fit(); },
           [](Pools& storage) { storage = three_and_one(); },
       }) {
    Pools storage = three_and_one();
    const auto range = storage.entity_pool(storage.pool(a));
    auto at = range.begin();
    change(storage);
    EXPECT_ERROR(++at, invalidated, "int");
    EXPECT_ERROR(*at, invalidated);
    EXPECT_ERROR(range.begin(), invalidated);
  }
}

TEST(PoolMembers, CanBeWalkedWhileOtherPoolsAndTheValueChange) {
  Pools storage = three_and_one();
  Entities walked;
  for (const Entity entity : storage.entity_pool(storage.pool(a))) {
    walked.push_back(entity);
    for (int n = 0; n < 200; ++n) storage.set(Entity((entity.index() * 1000) + n), n);
    storage.remove(d);
    storage.swap_rows(0, 2);
    storage.set_shared(entity, 8);
  }
  EXPECT_EQ(walked, (Entities{a, b, c}));
}

TEST(PoolMembers, AreIndexedOnFirstUseAndThenKeptUp) {
  Pools storage;
  for (int n = 0; n < 1000; ++n) storage.intern(Entity(n), n % 100);
  const std::size_t unindexed = storage.memory_usage();
  EXPECT_EQ(members(storage, storage.pool(a)).size(), 10U);
  EXPECT_GE(storage.memory_usage(), unindexed + 8000);

  std::size_t size = 0;
  const Allocations alternating = allocations_in([&] {
    for (int n = 0; n < 100; ++n) {
      storage.intern(Entity(500), n % 2);
      size = storage.entity_pool(storage.pool(a)).size();
    }
  });
  EXPECT_EQ(size, 11U);
  EXPECT_LT(alternating.count, 10U) << "a rebuild would allocate for each of the 100 pools";
}

TEST(PoolMembers, KeepTheRoomOfThoseWhoJoinWhileOthersLeave) {
  using Numbers = PooledComponent<int, Dedup::on_write>;
  std::vector<Entity> all;
  for (std::uint32_t index = 0; index <= 100; ++index) all.emplace_back(index);
  const auto make = [&] {
    Numbers numbers;
    for (const Entity entity : all) numbers.set(entity, entity == all[0] ? 2 : 1);
    EXPECT_EQ(numbers.entity_pool(numbers.pool(all[0])).size(), 1U);
    return numbers;
  };
  fail_each_step(
      make, [&](Numbers& numbers) { numbers.modify(all, [](int& value) { ++value; }); },
      [&](Numbers& numbers) {
        EXPECT_EQ(numbers.get(all[0]) + numbers.get(all[100]), 3);
        numbers.validate();
      });
}

}  // namespace tarn::test::pooled
