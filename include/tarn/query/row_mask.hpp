#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <tarn/core/flat_array.hpp>
#include <tarn/storage/sparse_int_set.hpp>

namespace tarn::detail {

/// One bit for each row of a join's driver, set where its entity is excluded. It costs a look-up
/// for each excluded entity, not for each row, so a few prefabs or disabled entities do not slow a
/// loop.
class RowMask {
 public:
  /// Empty, if that would take more look-ups than it saves.
  static RowMask of(const SparseIntSet& driver, std::span<const SparseIntSet* const> excluded);

  explicit operator bool() const noexcept { return !words_.empty(); }
  [[nodiscard]] bool has(std::size_t row) const noexcept {
    return ((words_[row / 64] >> (row % 64)) & 1U) != 0;
  }
  /// The bits of 64 rows, from `row` on.
  [[nodiscard]] std::uint64_t bits_from(std::size_t row) const noexcept {
    const std::uint64_t* words = &words_[row / 64];
    return (words[0] >> (row % 64)) | (words[1] << 1U << (63 - (row % 64)));
  }
  /// The first set row from `row` on, or `end`, which is at most the driver's size.
  [[nodiscard]] std::size_t next(std::size_t row, std::size_t end) const noexcept;

 private:
  FlatArray<std::uint64_t> words_;
};

}  // namespace tarn::detail
