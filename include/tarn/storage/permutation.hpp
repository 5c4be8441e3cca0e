#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <tarn/core/function_ref.hpp>

namespace tarn {
namespace detail {

/// Selects the constructor that takes the caller's word for it.
struct Unchecked {};

}  // namespace detail

template <class Range>
concept IntegerRange =
    std::ranges::input_range<Range> && std::integral<std::ranges::range_value_t<Range>>;

/// A new order for rows: entry `i` is the row that moves to row `i`. Any range of integers converts
/// to one, and throws unless it holds each of 0 to n - 1 once.
class Permutation {
 public:
  template <IntegerRange Range>
  Permutation(const Range& rows) {
    constexpr std::uint64_t too_large = 0xFFFF'FFFF;
    for (const auto row : rows) {
      rows_.push_back(
          static_cast<std::uint32_t>((std::min)(static_cast<std::uint64_t>(row), too_large)));
    }
    check_each_once();
  }
  Permutation(std::initializer_list<std::size_t> rows) : Permutation(std::span(rows)) {}
  Permutation(detail::Unchecked /*tag*/, std::vector<std::uint32_t> rows) noexcept
      : rows_(std::move(rows)) {}

  [[nodiscard]] std::span<const std::uint32_t> rows() const noexcept { return rows_; }
  [[nodiscard]] bool is_identity() const noexcept;

  /// Throws unless this orders exactly `size` rows.
  void check_size(std::size_t size, std::string_view owner) const;

  /// Brings about this order with at most n - 1 swaps.
  void apply(FunctionRef<void(std::size_t, std::size_t)> swap_rows) const;

 private:
  void check_each_once() const;

  std::vector<std::uint32_t> rows_;
};

namespace detail {

/// The order that sorts `size` rows and keeps equal ones as they are. It is a merge sort of our own
/// because `std::stable_sort` in libstdc++ 12 draws a deprecation warning from clang 19.
template <std::predicate<std::uint32_t, std::uint32_t> Less>
[[nodiscard]] Permutation sorted_order(std::size_t size, Less less) {
  std::vector<std::uint32_t> rows(size);
  std::vector<std::uint32_t> merged(size);
  for (std::uint32_t row = 0; row < size; ++row) rows[row] = row;
  const auto at = [&](std::size_t place) { return rows.data() + (std::min)(place, size); };
  for (std::size_t run = 1; run < size; run *= 2) {
    for (std::size_t first = 0; first < size; first += 2 * run) {
      std::merge(at(first), at(first + run), at(first + run), at(first + (2 * run)),
                 merged.data() + first, less);
    }
    rows.swap(merged);
  }
  return {detail::Unchecked{}, std::move(rows)};
}

}  // namespace detail
}  // namespace tarn
