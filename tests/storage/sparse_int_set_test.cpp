#include <algorithm>
#include <cstdint>
#include <list>
#include <vector>

#include <gtest/gtest.h>

#include <tarn/storage/sparse_int_set.hpp>

#include "support/errors.hpp"
#include "support/failures.hpp"
#include "support/values.hpp"

namespace tarn::test::sparse_int_set {

using Ids = std::vector<std::uint32_t>;

Ids rows(const SparseIntSet& set) {
  set.validate();
  return {set.begin(), set.end()};
}

TEST(SparseSet, AppendsEachIdOnce) {
  SparseIntSet set;
  EXPECT_TRUE(set.empty());
  EXPECT_TRUE(set.insert(9000));
  EXPECT_TRUE(set.insert(0));
  EXPECT_FALSE(set.insert(9000));
  EXPECT_EQ(rows(set), (Ids{9000, 0}));
  EXPECT_EQ(set.row_of(0), 1U);
  EXPECT_EQ(set.row_of(1), SparseIntSet::npos);
  EXPECT_EQ(set.front(), 9000U);
  EXPECT_EQ(set.back(), 0U);
}

TEST(SparseSet, InsertsInBulkAsOneByOne) {
  SparseIntSet one_by_one{4100, 9000};
  SparseIntSet by_range = one_by_one;
  SparseIntSet by_span = one_by_one;
  std::vector<Entity> entities;
  for (std::uint32_t id = 4000; id < 14'000; ++id)
    one_by_one.insert(entities.emplace_back(id).index());
  by_range.insert_range(4000, 10'000);
  entities.insert(entities.begin() + 700, entities[3]);
  by_span.insert_indices(entities);
  EXPECT_EQ(rows(by_range), rows(one_by_one));
  EXPECT_EQ(rows(by_span), rows(one_by_one));
}

TEST(SparseSet, RefusesARangeThatReachesTheNullId) {
  SparseIntSet set{1};
  EXPECT_ERROR(set.insert_range(0xFFFF'FFFE, 2), out_of_range, "2^32 - 1");
  EXPECT_ERROR(set.insert_indices({{Entity(0xFFFF'FFFE), Entity{}}}), out_of_range, "2^32 - 1");
  EXPECT_EQ(rows(set), Ids{1});
}

TEST(SparseSet, FillsAGapWithTheLastRow) {
  SparseIntSet set{1, 2, 3, 4};
  EXPECT_TRUE(set.erase(2));
  EXPECT_FALSE(set.erase(2));
  EXPECT_EQ(rows(set), (Ids{1, 4, 3}));
  EXPECT_EQ(set.pop(), 3U);
  EXPECT_EQ(rows(set), (Ids{1, 4}));
}

TEST(SparseSet, IsBuiltFromAnyRangeOfIntegers) {
  const std::list<int> ids{5, 3, 5};
  EXPECT_EQ(rows(SparseIntSet(ids)), (Ids{5, 3}));
  EXPECT_EQ(rows(SparseIntSet(ids.begin(), ids.end())), (Ids{5, 3}));
  EXPECT_ERROR(SparseIntSet(std::list<int>{-1}), out_of_range, "-1");
  EXPECT_ERROR(SparseIntSet(std::vector<long long>{1LL << 32}), out_of_range, "4294967296");
}

TEST(SparseSet, RefusesMisuseAndStaysAsItWas) {
  SparseIntSet set;
  EXPECT_ERROR(set.pop(), out_of_range, "empty");
  EXPECT_ERROR(set.front(), out_of_range);
  EXPECT_ERROR(set.back(), out_of_range);
  set = {4, 5};
  EXPECT_ERROR(set.swap_rows(0, 2), out_of_range, "row 2");
  EXPECT_ERROR(set.swap_order(4, 6), missing, "6");
  EXPECT_ERROR(set.permute({0}), invalid_argument, "orders 1 rows");
  EXPECT_ERROR(set.permute({0, 0}), invalid_argument, "repeats");
  EXPECT_ERROR(set.permute({0, 2}), invalid_argument, "not a row");
  EXPECT_ERROR(set.permute(std::vector<int>{0, -1}), invalid_argument, "not a row");
  EXPECT_EQ(rows(set), (Ids{4, 5}));
}

TEST(SparseSet, TakesEveryIdButThatOfTheNullEntity) {
  SparseIntSet set;
  EXPECT_ERROR(set.insert(0xFFFF'FFFF), out_of_range, "null");
  EXPECT_TRUE(set.insert(0xFFFF'FFFE));
  EXPECT_ERROR(set.insert(0xFFFF'FFFF), out_of_range, "null");
  EXPECT_FALSE(set.contains(0xFFFF'FFFF));
  EXPECT_EQ(rows(set), Ids{0xFFFF'FFFE});
}

TEST(SparseSet, HoldsFarApartIdsInLittleMemoryAndLooksUpWithoutAllocating) {
  SparseIntSet set;
  EXPECT_LT(allocations_in([&] { set = {0, 4'000'000'000}; }).bytes, 20'000'000U);
  std::size_t found = 0;
  const Allocations lookups = allocations_in([&] {
    for (std::uint32_t id = 0; id <= 4'200'000'000; id += 1'000'000) found += set.contains(id);
  });
  EXPECT_EQ(found, 2U);
  EXPECT_EQ(lookups.count, 0U);
}

TEST(SparseSet, ReportsItsMemoryAndGivesItBack) {
  CountingResource resource;
  SparseIntSet set{Memory(&resource)};
  for (std::uint32_t id = 0; id < 100'000; ++id) set.insert(id);
  EXPECT_EQ(set.memory_usage(), resource.bytes_in_use());
  set.truncate(3);
  set.shrink_to_fit();
  EXPECT_EQ(rows(set), (Ids{0, 1, 2}));
  EXPECT_LT(resource.bytes_in_use(), 17'000U);
  set.clear();
  set.shrink_to_fit();
  EXPECT_EQ(resource.bytes_in_use(), 0U);
}

TEST(SparseSet, FreesThePagesThatASlidingWindowLeavesBehind) {
  SparseIntSet set;
  std::size_t peak = 0;
  for (std::uint32_t id = 0; id < 4'000'000; id += 100) {
    set.insert(id);
    set.erase(id - 1000);
    peak = std::max(peak, set.memory_usage().total());
  }
  EXPECT_LT(peak, 200'000U);
}

TEST(SparseSet, DoesNotAllocateWhenOneIdComesAndGoes) {
  SparseIntSet set{50'000};
  const Allocations churn = allocations_in([&] {
    for (int round = 0; round < 100; ++round) set.insert(set.pop());
  });
  EXPECT_EQ(churn.count, 0U);
}

TEST(SparseSet, AlgebraKeepsTheOrderOfTheLeftSide) {
  const SparseIntSet a{5, 1, 9000, 3};
  const SparseIntSet b{7, 3, 5, 2};
  EXPECT_EQ(rows(a | b), (Ids{5, 1, 9000, 3, 7, 2}));
  EXPECT_EQ(rows(a & b), (Ids{5, 3}));
  EXPECT_EQ(rows(a - b), (Ids{1, 9000}));
  EXPECT_TRUE((a & b) == (b & a));
  EXPECT_FALSE(a == b);
  EXPECT_TRUE((a & b).is_subset_of(a));
  EXPECT_TRUE(SparseIntSet{}.is_subset_of(a));
  EXPECT_FALSE(a.is_subset_of(b));
}

TEST(SparseSet, MayBeBothOperands) {
  SparseIntSet set{3, 1, 2};
  SparseIntSet& same = set;
  EXPECT_EQ(rows(set |= same), (Ids{3, 1, 2}));
  EXPECT_EQ(rows(set &= same), (Ids{3, 1, 2}));
  EXPECT_EQ(rows(set = same), (Ids{3, 1, 2}));
  EXPECT_EQ(rows(set = std::move(same)), (Ids{3, 1, 2}));
  EXPECT_EQ(rows(set -= set | set), Ids{});
}

TEST(SparseSet, IsEmptyAndUsableAfterAMove) {
  std::vector<SparseIntSet> sets{{1, 2}, {8}};
  sets[1] = std::move(sets[0]);
  sets[0].insert(2);
  EXPECT_EQ(rows(sets[0]), Ids{2});
  EXPECT_EQ(rows(sets[1]), (Ids{1, 2}));
}

/// Makes one random change to both.
void change(SparseIntSet& set, Ids& model, Dice& dice, std::uint32_t id_limit) {
  const std::uint32_t id = dice.below(id_limit);
  const auto has = [](const auto& ids, std::uint32_t one) {
    return std::ranges::find(ids, one) != ids.end();
  };
  SparseIntSet other;
  const auto fill_other = [&] {
    for (const std::uint32_t one : model) other.insert(dice.below(8) != 0 ? one : one + 1);
  };
  const std::uint32_t choice = model.empty() ? 0 : dice.below(20);
  const std::size_t a = dice.below(model.size());
  const std::size_t b = dice.below(model.size());

  if (choice < 10) {
    EXPECT_EQ(set.insert(id), !has(model, id));
    if (!has(model, id)) model.push_back(id);
  } else if (choice < 13) {
    EXPECT_TRUE(set.erase(model[a]));
    model[a] = model.back();
    model.pop_back();
  } else if (choice == 13) {
    set.swap_order(model[a], model[b]);
    std::swap(model[a], model[b]);
  } else if (choice == 14) {
    const Ids order = dice.shuffled(model.size());
    set.permute(order);
    const Ids before = model;
    for (std::size_t row = 0; row < order.size(); ++row) model[row] = before[order[row]];
  } else if (choice == 15) {
    fill_other();
    set |= other;
    for (const std::uint32_t one : other) {
      if (!has(model, one)) model.push_back(one);
    }
  } else if (choice == 16) {
    fill_other();
    set &= other;
    std::erase_if(model, [&](std::uint32_t one) { return !has(other, one); });
  } else if (choice == 17) {
    other = {model[a], model[b], id};
    set -= other;
    std::erase_if(model, [&](std::uint32_t one) { return has(other, one); });
  } else if (choice == 18) {
    fill_other();
    set = other;
    model.assign(other.begin(), other.end());
  } else {
    set.shrink_to_fit();
  }
}

TEST(SparseSet, AgreesWithAVectorUnderRandomChanges) {
  for (const std::uint32_t id_limit : {40U, 10'000U, 200'000U}) {
    Dice dice(id_limit);
    SparseIntSet set;
    Ids model;
    for (int step = 0; step < 1000; ++step) {
      const Ids before = model;
      const std::uint64_t shape = set.shape();
      change(set, model, dice, id_limit);
      ASSERT_EQ(step % 20 == 0 ? rows(set) : Ids(set.begin(), set.end()), model) << step;
      ASSERT_GE(set.shape(), shape + (model != before ? 1 : 0)) << step;
      for (std::size_t row = 0; row < model.size(); ++row) ASSERT_EQ(set.row_of(model[row]), row);
    }
  }
}

TEST(SparseSet, ForgetsItsOwnIdsWhenADenseSetIsCopiedOverIt) {
  SparseIntSet source;
  SparseIntSet target;
  for (std::uint32_t id = 0; id < 6000; ++id) {
    source.insert(id);
    target.insert(12'000 - id);
  }
  target = source;
  EXPECT_EQ(rows(target), rows(source));
}

TEST(SparseSet, IsUnchangedWhenAnAllocationFails) {
  const SparseIntSet more{2, 5000, 9000, 70'000};
  const std::vector<Entity> entities{Entity(2), Entity(5000), Entity(70'000)};
  const auto survives = [](FunctionRef<void(SparseIntSet&)> action) {
    fail_each_step([] { return SparseIntSet{3, 2}; }, action,
                   [](const SparseIntSet& set) { EXPECT_EQ(rows(set), (Ids{3, 2})); });
  };
  survives([](SparseIntSet& set) { set.insert_range(9000, 200); });
  survives([&](SparseIntSet& set) { set.insert_indices(entities); });
  survives([&](SparseIntSet& set) { set |= more; });
  survives([](SparseIntSet& set) { set.permute({1, 0}); });
  survives([](SparseIntSet& set) { set.shrink_to_fit(); });
}

TEST(SparseSet, IsEmptyAfterACopyAssignmentThatFails) {
  const SparseIntSet more{2, 5000, 9000, 70'000};
  fail_each_step([] { return SparseIntSet{3, 2}; }, [&](SparseIntSet& set) { set = more; },
                 [](const SparseIntSet& set) { EXPECT_EQ(rows(set), Ids{}); });
}

}  // namespace tarn::test::sparse_int_set
