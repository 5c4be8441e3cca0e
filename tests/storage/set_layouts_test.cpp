// What each layout of a SparseIntSet costs, and that a change of layout never shows.
#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <numeric>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <tarn/storage/sparse_int_set.hpp>

#include "support/failures.hpp"
#include "support/values.hpp"

namespace tarn::test::set_layouts {

using Ids = std::vector<std::uint32_t>;

constexpr std::size_t page_bytes = std::size_t{4} * 4096;

SparseIntSet in_order(std::uint32_t first, std::uint32_t count) {
  SparseIntSet set;
  set.insert_range(first, count);
  return set;
}

TEST(SetLayout, InOrderTakesNoMemoryHoweverItWasMade) {
  constexpr std::uint32_t count = 100'000;
  Ids ids(count);
  std::iota(ids.begin(), ids.end(), 777U);
  const std::vector<Entity> entities(ids.begin(), ids.end());
  std::array<SparseIntSet, 5> sets{in_order(777, count), SparseIntSet(ids)};
  sets[2].assign(ids);
  sets[3].insert_indices(entities);
  sets[4] = sets[0];
  for (const SparseIntSet& set : sets) {
    EXPECT_LT(set.memory_usage(), count / 100);
    EXPECT_EQ(set.row_of(777 + 5000), 5000U);
    EXPECT_FALSE(set.contains(776) || set.contains(777 + count));
  }
}

TEST(SetLayout, SeveralRunsTakeOnlyThePagesWhereTheyMeet) {
  SparseIntSet set = in_order(5'000'000, 100'000);
  set.insert_range(0, 100'000);
  set.insert_range(900'000, 100'000);
  EXPECT_LT(set.memory_usage(), 3 * page_bytes);
  EXPECT_EQ(set.row_of(5'000'001), 1U);
  EXPECT_EQ(set.row_of(99'999), 199'999U);
}

TEST(SetLayout, OneRemovalLoosensOnlyItsOwnPages) {
  SparseIntSet set = in_order(0, 1'000'000);
  EXPECT_LT(allocations_in([&] { set.erase(500'000); }).bytes, 4 * page_bytes);
  EXPECT_EQ(set[500'000], 999'999U);
  EXPECT_EQ(allocations_in([&] { set.erase(500'001); }).count, 0U);
}

TEST(SetLayout, ShrinkingFindsWhatIsInOrderAgain) {
  constexpr std::uint32_t count = 50'000;
  const Ids shuffled = Dice(1).shuffled(count);
  SparseIntSet set(shuffled);
  Ids order(count);
  for (std::uint32_t row = 0; row < count; ++row) order[shuffled[row]] = row;
  set.shrink_to_fit();
  EXPECT_NEAR(static_cast<double>(set.memory_usage()), 8.0 * count, page_bytes);
  set.permute(order);
  set.shrink_to_fit();
  EXPECT_LT(set.memory_usage(), count / 100);
}

TEST(SetLayout, RareIdsCostByTheirNumberWhateverTheirSpread) {
  for (const std::uint32_t gap : {100U, 5000U, 4'000'000U}) {
    SparseIntSet set;
    for (std::uint32_t n = 0; n < 1000; ++n) set.insert(n * gap);
    EXPECT_LT(set.memory_usage(), 40U * 1000) << gap;
  }
}

/// A set beside a plain list. Each change is first tried on copies, failing each allocation in
/// turn.
class Game {
 public:
  explicit Game(std::uint64_t seed) : dice_(seed) {}

  void step() {
    const std::uint32_t choice = model_.empty() ? 0 : dice_.below(model_.size() < 9000 ? 14 : 11);
    const std::uint32_t count = std::array{1U, 20U, 200U, 1500U, 5000U}[dice_.below(5)];
    if (choice == 0 || choice >= 12) return add(count, 1);
    if (choice == 1 || choice == 11) return add(std::min(count, 200U), 3 + dice_.below(40));
    if (choice < 5) return erase(dice_.below(model_.size()));
    if (choice == 5) return swap_rows(dice_.below(model_.size()), dice_.below(model_.size()));
    if (choice == 6) return truncate(model_.size() - std::min<std::size_t>(count, model_.size()));
    if (choice == 7) return sort();
    if (choice == 8) return change([](SparseIntSet& set) { set.shrink_to_fit(); });
    if (choice == 9) return subtract(in_order(model_[dice_.below(model_.size())], count));
    spare_ = set_;
    std::swap(spare_, set_);
  }

  void check(const SparseIntSet& set) const {
    set.validate();
    ASSERT_TRUE(std::ranges::equal(set, model_));
  }
  void check() const { check(set_); }

 private:
  static constexpr std::uint32_t id_limit = 40'000;

  void change(FunctionRef<void(SparseIntSet&)> call) {
#ifdef __cpp_exceptions
    for (std::size_t step = 1; !::testing::Test::HasFailure(); ++step) {
      SparseIntSet copy = set_;
      if (fail_step(step, [&] { call(copy); }) == Outcome::completed) break;
      check(copy);
    }
#endif
    call(set_);
  }

  void add(std::uint32_t count, std::uint32_t gap) {
    const bool goes_on = !model_.empty() && dice_.below(3) == 0;
    const std::uint32_t first = goes_on ? model_.back() + 1 : dice_.below(id_limit);
    std::vector<Entity> entities;
    entities.reserve(count);
    for (std::uint32_t n = 0; n < count; ++n) entities.emplace_back(first + (n * gap));
    const bool by_range = gap == 1 && dice_.below(2) == 0;
    change([&](SparseIntSet& set) {
      by_range ? set.insert_range(first, count) : set.insert_indices(entities);
    });
    Ids held = model_;
    std::ranges::sort(held);
    for (const Entity entity : entities) {
      if (!std::ranges::binary_search(held, entity.index())) model_.push_back(entity.index());
    }
  }

  void erase(std::size_t row) {
    change([id = model_[row]](SparseIntSet& set) { set.erase(id); });
    model_[row] = model_.back();
    model_.pop_back();
  }

  void swap_rows(std::size_t a, std::size_t b) {
    change([&](SparseIntSet& set) { set.swap_rows(a, b); });
    std::swap(model_[a], model_[b]);
  }

  void truncate(std::size_t size) {
    set_.truncate(size);
    model_.resize(size);
  }

  void sort() {
    Ids sorted = model_;
    std::ranges::sort(sorted);
    Ids rows(sorted.size());
    set_.rows_of(sorted, rows.data());
    change([order = Permutation(rows)](SparseIntSet& set) { set.permute(order); });
    model_ = sorted;
  }

  void subtract(const SparseIntSet& other) {
    change([&](SparseIntSet& set) { set -= other; });
    std::erase_if(model_, [&](std::uint32_t id) { return other.contains(id); });
  }

  Dice dice_;
  SparseIntSet set_;
  SparseIntSet spare_;  // an earlier state, in another layout
  Ids model_;
};

TEST(SetLayout, NeverShowsWhileEachAllocationFailsInTurn) {
  for (int seed = 0; seed < 4; ++seed) {
    Game game(seed);
    for (int step = 0; step < 60 && !HasFailure(); ++step) {
      SCOPED_TRACE("seed " + std::to_string(seed) + ", step " + std::to_string(step));
      game.step();
      game.check();
    }
  }
}

}  // namespace tarn::test::set_layouts
