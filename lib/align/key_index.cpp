#include <algorithm>

#include <tarn/align/key_index.hpp>

namespace tarn::detail {

MemoryUsage KeyIndex::memory_usage() const noexcept {
  return heap_bytes(words_) + heap_bytes(ends_) + heap_bytes(slots_);
}

std::uint32_t KeyIndex::append(Key key) {
  make_room(ends_, ends_.size() + 1);
  words_.resize_for_overwrite(words_.size() + key.size());
  std::ranges::copy(key, words_.end() - key.size());
  ends_.push_back(words_.size());
  return static_cast<std::uint32_t>(ends_.size());
}

void KeyIndex::grow() {
  const std::size_t count = std::max<std::size_t>(64, 4 * slots_.size());
  slots_.reserve(count);
  slots_.clear();
  slots_.resize(count);
  for (std::uint32_t number = 0; number < size(); ++number) slot_of((*this)[number]) = number + 1;
}

}  // namespace tarn::detail
