#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include <gtest/gtest.h>

#include <tarn/core/error.hpp>
#include <tarn/core/flat_array.hpp>

#include "support/errors.hpp"
#include "support/failures.hpp"

namespace tarn::test::flat_array {

using detail::FlatArray;
using Triple = std::array<int, 3>;

TEST(FlatArrays, ResizeFillsExactlyTheNewElements) {
  for (const std::size_t count : {0U, 1U, 2U, 3U, 511U, 512U, 513U, 5000U}) {
    FlatArray<Triple> array;
    array.resize(count + 2, {7, 7, 7});
    array.resize(1);
    array.resize(count + 1, {1, 2, 3});
    EXPECT_EQ(std::ranges::count(array, Triple{1, 2, 3}), count);
    array.resize_for_overwrite(count + 2);
    EXPECT_EQ(array[0], (Triple{7, 7, 7}));
    EXPECT_EQ(array.back(), (Triple{7, 7, 7}));
  }
}

TEST(FlatArrays, TakeTheirOwnElementWhileTheyGrow) {
  FlatArray<Triple> array;
  array.push_back({1, 2, 3});
  while (array.size() < 100) array.emplace_back(array[0]);
  EXPECT_EQ(std::ranges::count(array, Triple{1, 2, 3}), 100);
}

TEST(FlatArrays, CarryTheirMemoryWhenMovedAndKeepItWhenAssignedTo) {
  CountingResource resource;
  FlatArray<int> source{Memory(&resource)};
  source.resize(10, 4);
  FlatArray<int> copy;
  copy = source;
  EXPECT_EQ(resource.bytes_in_use(), 10 * sizeof(int));
  EXPECT_TRUE(std::ranges::equal(copy, source));

  copy = std::move(source);
  copy.resize(3);
  copy.shrink_to_fit();
  EXPECT_EQ(resource.bytes_in_use(), 3 * sizeof(int));
  copy.clear();
  copy.shrink_to_fit();
  EXPECT_EQ(resource.bytes_in_use(), 0U);
}

TEST(FlatArrays, RefuseASizeThatNoArrayCanHave) {
  FlatArray<Triple> array;
  array.push_back({1, 2, 3});
  EXPECT_ERROR(array.reserve((SIZE_MAX / 12) + 2), out_of_range, "12 bytes");
  EXPECT_ERROR(array.resize(SIZE_MAX), out_of_range, "12 bytes");
  EXPECT_EQ(array.size(), 1U);
}

}  // namespace tarn::test::flat_array
