#include <algorithm>
#include <ranges>

#include <tarn/state/free_slots.hpp>

namespace tarn::detail {

std::uint32_t FreeSlots::take_lowest() noexcept {
  const Words& top = levels_.back();
  auto slot = static_cast<std::size_t>(
      std::ranges::find_if(top, [](std::uint64_t word) { return word != 0; }) - top.begin());
  for (const Words& level : levels_ | std::views::reverse) {
    slot = (slot * 64) + static_cast<std::size_t>(std::countr_zero(level[slot]));
  }

  std::size_t at = slot;
  for (Words& level : levels_) {
    level[at / 64] &= ~bit(at);
    at /= 64;
    if (level[at] != 0) break;
  }
  --count_;
  return static_cast<std::uint32_t>(slot);
}

void FreeSlots::grow(std::size_t slots) {
  for (Words& level : levels_) {
    slots = (slots + 63) / 64;
    if (level.size() < slots) level.resize(slots);
  }
}

void FreeSlots::copy_from(const FreeSlots& other) noexcept {
  for (std::size_t level = 0; level < levels_.size(); ++level) {
    Words& words = levels_[level];
    const auto shared = std::min(std::ssize(words), std::ssize(other.levels_[level]));
    std::fill(std::copy_n(other.levels_[level].begin(), shared, words.begin()), words.end(), 0);
  }
  count_ = other.count_;
}

std::size_t FreeSlots::memory_usage() const noexcept {
  std::size_t bytes = 0;
  for (const Words& level : levels_) bytes += heap_bytes(level);
  return bytes;
}

}  // namespace tarn::detail
