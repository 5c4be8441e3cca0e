#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include <tarn/core/platform.h>
#include <tarn/query/row_mask.hpp>

namespace tarn::detail {

RowMask RowMask::of(const SparseIntSet& driver, const Few<const SparseIntSet*>& excluded,
                    const Few<const SparseIntSet*>& included, const EntityTable& entities) {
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
    members.set_members(driver, *set, entities);
    for (std::size_t at = 0; at < mask.words_.size(); ++at) mask.words_[at] |= ~members.words_[at];
  }
  for (const SparseIntSet* set : excluded) mask.set_members(driver, *set, entities);
  return mask;
}

void RowMask::set_members(const SparseIntSet& driver, const SparseIntSet& members,
                          const EntityTable& entities) {
  // A look-up that misses the cache takes as long as to scan this many rows.
  const std::size_t rows_per_look_up = entities.is_large() ? 8 : 3;
  const std::size_t cost_of_scan = driver.size() + (entities.extent() / 64);
  members.size() * rows_per_look_up > cost_of_scan ? scan(driver, members, entities.extent())
                                                   : look_up(driver, members);
}

/// Reads both lists of ids from end to end, and neither index.
void RowMask::scan(const SparseIntSet& driver, const SparseIntSet& members, std::uint32_t extent) {
  FlatArray<std::uint32_t> is_member;
  is_member.resize((std::size_t{extent} / 32) + 1);
  std::uint32_t* bits = is_member.data();
  for (std::size_t row = 0; row < members.size(); row += set_page) {
    const IdSpan ids = members.stretch(row);
    for (std::uint32_t at = 0; at < ids.size; ++at) bits[ids[at] / 32] |= 1U << (ids[at] % 32);
  }
  std::array<std::uint32_t, 64> buffer;  // NOLINT(*-member-init): written before it is read
  for (std::size_t row = 0; row < driver.size(); row += 64) {
    const auto ids =
        driver.read(row, std::min<std::size_t>(64, driver.size() - row), buffer.data());
    for (std::size_t ahead = row + 512; ahead < std::min(row + 576, driver.size()); ahead += 16)
      driver.prefetch_row(ahead);
    std::uint64_t word = 0;
    TARN_UNROLL_8
    for (std::size_t at = ids.size(); at-- != 0;) {
      word = (2 * word) + ((bits[ids[at] / 32] >> (ids[at] % 32)) & 1U);
    }
    words_[row / 64] |= word;
  }
}

void RowMask::look_up(const SparseIntSet& driver, const SparseIntSet& members) noexcept {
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
