#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <tarn/core/flat_array.hpp>
#include <tarn/core/memory.hpp>

namespace tarn::detail {

/// Numbers sequences of words, from 0, in the order in which it first meets them.
class KeyIndex {
 public:
  using Key = std::span<const std::uint32_t>;

  explicit KeyIndex(Memory memory = {}) noexcept : words_(memory), ends_(memory), slots_(memory) {}

  /// A new key gets the number `size()`.
  std::uint32_t intern(Key key) {
    if (2 * ends_.size() >= slots_.size()) [[unlikely]]
      grow();
    std::uint32_t& slot = slot_of(key);
    if (slot == 0) [[unlikely]]
      slot = append(key);
    return slot - 1;
  }

  /// Good until the next `intern`.
  [[nodiscard]] Key operator[](std::uint32_t number) const noexcept {
    const std::size_t first = number == 0 ? 0 : ends_[number - 1];
    return {words_.data() + first, ends_[number] - first};
  }
  [[nodiscard]] std::size_t size() const noexcept { return ends_.size(); }
  [[nodiscard]] MemoryUsage memory_usage() const noexcept;

 private:
  /// The slot that holds `key`, or the empty one where it would go.
  std::uint32_t& slot_of(Key key) noexcept {
    std::uint64_t hash = 0;
    for (const std::uint32_t word : key) hash = (hash + word + 1) * 0x9E37'79B9'7F4A'7C15;
    for (std::size_t at = hash >> 32U;; ++at) {
      std::uint32_t& slot = slots_[at & (slots_.size() - 1)];
      if (slot == 0 || holds(slot - 1, key)) return slot;
    }
  }
  [[nodiscard]] bool holds(std::uint32_t number, Key key) const noexcept {
    const Key held = (*this)[number];
    if (held.size() != key.size()) return false;
    std::uint32_t differences = 0;
    for (std::size_t at = 0; at < key.size(); ++at) differences |= held[at] ^ key[at];
    return differences == 0;
  }
  std::uint32_t append(Key key);
  void grow();

  FlatArray<std::uint32_t> words_;
  FlatArray<std::size_t> ends_;     // of each key in words_
  FlatArray<std::uint32_t> slots_;  // open addressing: a number plus one, or 0
};

}  // namespace tarn::detail
