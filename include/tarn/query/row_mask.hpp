#pragma once

#include <cstddef>
#include <cstdint>

#include <tarn/core/flat_array.hpp>
#include <tarn/query/few.hpp>
#include <tarn/state/entity_table.hpp>
#include <tarn/storage/sparse_int_set.hpp>

namespace tarn::detail {

/// One bit for each row of a join's driver, set where a filter drops its entity. A small set costs
/// a look-up for each of its members, not for each row, so a few prefabs or disabled entities do
/// not slow a loop. For a large one it scans the driver's ids.
class RowMask {
 public:
  /// Empty, if that would take more look-ups than it saves.
  static RowMask of(const SparseIntSet& driver, const Few<const SparseIntSet*>& excluded,
                    const Few<const SparseIntSet*>& included, const EntityTable& entities);

  explicit operator bool() const noexcept { return !words_.empty(); }
  [[nodiscard]] bool has(std::size_t row) const noexcept {
    return ((words_[row / 64] >> (row % 64)) & 1U) != 0;
  }
  void set(std::size_t row) noexcept { words_[row / 64] |= std::uint64_t{1} << (row % 64); }
  /// A bit for each of the 64 rows from `row` on that is before `end` and not set.
  [[nodiscard]] std::uint64_t passed(std::size_t row, std::size_t end) const noexcept {
    const std::uint64_t wanted = end - row < 64 ? (std::uint64_t{1} << (end - row)) - 1 : ~0ULL;
    if (words_.empty()) return wanted;
    const std::uint64_t* words = &words_[row / 64];
    return wanted & ~((words[0] >> (row % 64)) | (words[1] << 1U << (63 - (row % 64))));
  }
  /// The first set row from `row` on, or `end`, which is at most the driver's size.
  [[nodiscard]] std::size_t next(std::size_t row, std::size_t end) const noexcept;

 private:
  void set_members(const SparseIntSet& driver, const SparseIntSet& members,
                   const EntityTable& entities);
  void look_up(const SparseIntSet& driver, const SparseIntSet& members) noexcept;
  void scan(const SparseIntSet& driver, const SparseIntSet& members, std::uint32_t extent);

  FlatArray<std::uint64_t> words_;
};

}  // namespace tarn::detail
