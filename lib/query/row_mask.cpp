#include <algorithm>
#include <bit>

#include <tarn/query/row_mask.hpp>

namespace tarn::detail {

RowMask RowMask::of(const SparseIntSet& driver, std::span<const SparseIntSet* const> excluded) {
  // Below this, allocating costs more than asking row by row.
  constexpr std::size_t fewest_rows = 64;
  std::size_t look_ups = 0;
  for (const SparseIntSet* set : excluded) look_ups += set->size();
  RowMask mask;
  if (driver.size() < fewest_rows || look_ups >= driver.size() * excluded.size()) return mask;

  mask.words_.resize((driver.size() / 64) + 1);
  for (const SparseIntSet* set : excluded) {
    for (const std::uint32_t id : *set) {
      const std::size_t row = driver.row_of(id);
      if (row != SparseIntSet::npos) mask.words_[row / 64] |= std::uint64_t{1} << (row % 64);
    }
  }
  return mask;
}

std::size_t RowMask::next(std::size_t row, std::size_t end) const noexcept {
  for (; row < end; row += 64 - (row % 64)) {
    const std::uint64_t rest = words_[row / 64] >> (row % 64);
    if (rest != 0) return std::min(end, row + static_cast<std::size_t>(std::countr_zero(rest)));
  }
  return end;
}

}  // namespace tarn::detail
