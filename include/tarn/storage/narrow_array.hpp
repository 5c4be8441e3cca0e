// An array of unsigned numbers that takes 1, 2 or 4 bytes for each, as the largest one asks.
//
// A read is the same for every width, with no branch: load four bytes and mask. Three spare bytes
// at the end make that safe.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include <tarn/core/flat_array.hpp>
#include <tarn/core/memory.hpp>
#include <tarn/core/platform.h>

namespace tarn::detail {

static_assert(std::endian::native == std::endian::little, "tarn needs a little-endian machine");

/// The owner tracks how many entries are in use; this only has room for them.
class NarrowArray {
 public:
  /// A copy of all that a read needs, which a loop can keep in registers.
  struct View {
    const std::byte* bytes;
    std::size_t width;
    std::uint32_t mask;

    std::uint32_t operator[](std::size_t at) const noexcept {
      std::uint32_t word = 0;
      std::memcpy(&word, bytes + (at * width), sizeof word);
      return word & mask;
    }
    [[TARN_ALWAYS_INLINE]] void prefetch(std::size_t at) const noexcept {
      TARN_PREFETCH_TO_WRITE(bytes + (at * width));
    }
  };

  NarrowArray() noexcept = default;
  explicit NarrowArray(Memory memory) noexcept : bytes_(memory) {}

  [[nodiscard]] View view() const noexcept { return {bytes_.data(), 1UL << shift_, mask_}; }
  std::uint32_t operator[](std::size_t at) const noexcept { return view()[at]; }

  /// There must be room for `at`, and width for `value`.
  void set(std::size_t at, std::uint32_t value) noexcept {
    std::byte* target = bytes_.data() + (at << shift_);
    if (shift_ == 0) {
      std::memcpy(target, &value, 1);
    } else if (shift_ == 1) {
      std::memcpy(target, &value, 2);
    } else {
      std::memcpy(target, &value, 4);
    }
  }

  /// Sets the entry at each of `places` to `value`, and overwrites that place with the old entry.
  void exchange_each(std::span<std::uint32_t> places, std::uint32_t value) noexcept;

  void make_room(std::size_t size) {
    if (bytes_.size() < (size << shift_) + spare_bytes) [[unlikely]]
      grow(size);
  }

  void make_room_for(const NarrowArray& other) { bytes_.make_room_for(other.bytes_); }

  /// Makes the entries wide enough for `value`, keeping the first `size`.
  void widen(std::size_t size, std::uint32_t value) {
    if (value > mask_) [[unlikely]]
      *this = resized(size, value);
  }

  /// Room for exactly `size` entries of up to `largest`, holding these entries cut to that width.
  [[nodiscard]] NarrowArray resized(std::size_t size, std::uint32_t largest) const;
  /// These entries in a new order.
  [[nodiscard]] NarrowArray gathered(std::span<const std::uint32_t> order) const;

  /// How many entries from `first` on, at most `limit`, equal the one at `first`.
  [[nodiscard]] std::size_t run_length(std::size_t first, std::size_t limit) const noexcept;

  [[nodiscard]] MemoryUsage memory_usage(std::size_t size) const noexcept {
    return usage_of(size == 0 ? 0 : (size << shift_) + spare_bytes, bytes_.capacity(), 1);
  }

 private:
  static constexpr std::size_t spare_bytes = 3;

  [[nodiscard]] NarrowArray blank(std::size_t size, std::uint32_t largest) const;
  void grow(std::size_t size);

  FlatArray<std::byte> bytes_;
  std::uint32_t shift_ = 0;
  std::uint32_t mask_ = 0xFF;
};

}  // namespace tarn::detail
