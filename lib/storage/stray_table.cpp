#include <algorithm>
#include <bit>

#include <tarn/storage/stray_table.hpp>

namespace tarn::detail {

StrayTable::StrayTable(Memory memory, std::size_t count) : entries_(memory) {
  if (count == 0) return;
  entries_.resize(std::bit_ceil(std::max<std::size_t>(4, ((4 * count) + 2) / 3)));
  shift_ = 64 - static_cast<std::uint32_t>(std::countr_zero(entries_.size()));
}

void StrayTable::erase(std::uint32_t id) noexcept {
  // Each later entry of the cluster fills the gap if that lies on the way from its home.
  const std::size_t mask = entries_.size() - 1;
  std::size_t gap = place_of(id);
  for (std::size_t at = next(gap); entries_[at].slot != 0; at = next(at)) {
    if (((at - home_of(entries_[at].id)) & mask) < ((at - gap) & mask)) continue;
    entries_[gap] = entries_[at];
    gap = at;
  }
  entries_[gap] = {};
  --size_;
}

void StrayTable::clear() noexcept {
  if (!empty()) std::ranges::fill(entries_, Entry{});
  size_ = 0;
}

}  // namespace tarn::detail
