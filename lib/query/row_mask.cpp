#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include <tarn/query/row_mask.hpp>

namespace tarn::detail {

RowMask RowMask::of(const SparseIntSet& driver, const Few<const SparseIntSet*>& excluded,
                    const Few<const SparseIntSet*>& included) {
  // Below this, allocating costs more than asking row by row.
  constexpr std::size_t fewest_rows = 64;
  std::size_t look_ups = 0;
  for (const SparseIntSet* set : excluded) look_ups += set->size();
  for (const SparseIntSet* set : included) look_ups += set->size();
  RowMask mask;
  if (driver.size() < fewest_rows ||
      look_ups >= driver.size() * (excluded.size() + included.size())) {
    return mask;
  }
  mask.words_.resize((driver.size() / 64) + 2);
  for (const SparseIntSet* set : included) {
    RowMask members;
    members.words_.resize(mask.words_.size());
    members.set_members(driver, *set);
    for (std::size_t at = 0; at < mask.words_.size(); ++at) mask.words_[at] |= ~members.words_[at];
  }
  for (const SparseIntSet* set : excluded) mask.set_members(driver, *set);
  return mask;
}

void RowMask::set_members(const SparseIntSet& driver, const SparseIntSet& members) noexcept {
  std::array<std::uint32_t, 256> rows;  // NOLINT(*-member-init): written before it is read
  for (std::size_t at = 0; at < members.size(); at += rows.size()) {
    const std::size_t count = std::min(rows.size(), members.size() - at);
    driver.rows_of(members.read(at, count, rows.data()), rows.data());
    // Those that the driver lacks are dropped without a branch, which could not be predicted.
    std::size_t found = 0;
    for (const std::uint32_t row : std::span(rows).first(count)) {
      rows[found] = row;
      found += row < driver.size() ? 1U : 0U;
    }
    for (const std::uint32_t row : std::span(rows).first(found)) set(row);
  }
}

std::size_t RowMask::next(std::size_t row, std::size_t end) const noexcept {
  for (; row < end; row += 64 - (row % 64)) {
    const std::uint64_t rest = words_[row / 64] >> (row % 64);
    if (rest != 0) return std::min(end, row + static_cast<std::size_t>(std::countr_zero(rest)));
  }
  return end;
}

}  // namespace tarn::detail
