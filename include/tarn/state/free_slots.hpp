// The entity slots that can be used again, lowest first.
//
// One bit per slot, under two levels that have one bit per word of the level below. It needs no
// memory to record a death, keeps ids dense, and makes the next id a function of which slots are
// free: a save need not hold a list.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include <tarn/core/flat_array.hpp>
#include <tarn/core/memory.hpp>

namespace tarn::detail {

class FreeSlots {
 public:
  explicit FreeSlots(Memory memory) noexcept
      : levels_{Words(memory), Words(memory), Words(memory)} {}

  [[nodiscard]] bool empty() const noexcept { return count_ == 0; }
  [[nodiscard]] std::size_t size() const noexcept { return count_; }
  [[nodiscard]] bool contains(std::size_t slot) const noexcept {
    return (levels_[0][slot / 64] & bit(slot)) != 0;
  }

  void insert(std::size_t slot) noexcept {
    ++count_;
    for (Words& level : levels_) {
      level[slot / 64] |= bit(slot);
      slot /= 64;
    }
  }

  /// There must be one.
  [[nodiscard]] std::uint32_t lowest() const noexcept {
    std::size_t slot = 0;
    while (levels_[2][slot] == 0) ++slot;
    slot = (slot * 64) + static_cast<std::size_t>(std::countr_zero(levels_[2][slot]));
    slot = (slot * 64) + static_cast<std::size_t>(std::countr_zero(levels_[1][slot]));
    slot = (slot * 64) + static_cast<std::size_t>(std::countr_zero(levels_[0][slot]));
    return static_cast<std::uint32_t>(slot);
  }
  /// The lowest from `slot` on. There must be one.
  [[nodiscard]] std::size_t next(std::size_t slot) const noexcept;
  void erase(std::size_t slot) noexcept {
    --count_;
    for (Words& level : levels_) {
      level[slot / 64] &= ~bit(slot);
      if (level[slot / 64] != 0) break;
      slot /= 64;
    }
  }
  /// Makes room for slots below `slots`.
  void grow(std::size_t count);
  /// There must be room for the slots in `other`.
  void copy_from(const FreeSlots& other) noexcept;
  [[nodiscard]] MemoryUsage memory_usage() const noexcept;

 private:
  using Words = FlatArray<std::uint64_t>;

  static constexpr std::uint64_t bit(std::size_t at) noexcept {
    return std::uint64_t{1} << (at % 64);
  }

  std::array<Words, 3> levels_;
  std::size_t count_ = 0;
};

}  // namespace tarn::detail
