// The matches of an ordered query, in the order of their keys and then of their entity indices.
//
// That order is total, so it does not depend on the one that it starts from, and each run starts
// from the last one's. One pass sets aside each pair that is out of order; those are sorted and
// merged back. So a run in which k keys have changed costs O(n + k log k), and no key is kept
// between runs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include <tarn/core/flat_array.hpp>
#include <tarn/core/function_ref.hpp>
#include <tarn/query/matches.hpp>
#include <tarn/query/query_cache.hpp>
#include <tarn/storage/sparse_int_set.hpp>

namespace tarn::detail {

/// A match is named by its place. If a call throws, the order is still some order of the matches.
class Ranking {
 public:
  /// Takes these matches, with their rows in the `lanes` that the keys come from, which must be the
  /// same each time. Those that it had keep their order, and the others come last.
  void update(const std::shared_ptr<const Matches>& matches, std::span<const std::uint32_t> lanes);

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] std::uint32_t id(std::size_t place) const noexcept {
    return words_[place * width_];
  }
  /// In the `key`th of the lanes.
  [[nodiscard]] std::uint32_t row(std::size_t place, std::size_t key) const noexcept {
    return words_[(place * width_) + 1 + key];
  }

  /// By a number for each place.
  void sort(std::span<const std::uint64_t> numbers);
  /// By a comparison of two places. One that is no strict weak order gives some order all the same.
  void sort(FunctionRef<bool(std::uint32_t, std::uint32_t)> less);

  /// Set by the thread that uses it.
  bool in_use = false;
  /// The matches in this order, where no value decides it.
  QueryCache sorted;

 private:
  template <class Before, class Sort>
  void restore_order(const Before& before, const Sort& sort_places);

  std::weak_ptr<const Matches> source_;
  FlatArray<std::uint32_t> words_;  // for each place its id, then its rows
  std::size_t width_ = 1;
  std::size_t size_ = 0;
  SparseIntSet last_places_;  // for `update`, which reuses its memory
};

}  // namespace tarn::detail
