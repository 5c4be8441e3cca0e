#include <algorithm>

#include <tarn/state/free_slots.hpp>

namespace tarn::detail {

std::size_t FreeSlots::next(std::size_t slot) const noexcept {
  // Up to the first level that has a bit further on, then down to the lowest slot under that.
  std::size_t level = 0;
  while ((levels_[level][slot / 64] >> (slot % 64)) == 0) {
    slot = (slot / 64) + 1;
    level + 1 < levels_.size() ? void(++level) : void(slot *= 64);
  }
  slot += static_cast<std::size_t>(std::countr_zero(levels_[level][slot / 64] >> (slot % 64)));
  while (level-- != 0)
    slot = (slot * 64) + static_cast<std::size_t>(std::countr_zero(levels_[level][slot]));
  return slot;
}

void FreeSlots::grow(std::size_t count) {
  for (Words& level : levels_) {
    count = (count + 63) / 64;
    if (level.size() < count) level.resize(count);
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

MemoryUsage FreeSlots::memory_usage() const noexcept {
  MemoryUsage bytes;
  for (const Words& level : levels_) bytes += heap_bytes(level);
  return bytes;
}

}  // namespace tarn::detail
