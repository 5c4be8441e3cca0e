#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include <tarn/core/platform.h>

namespace tarn::detail {

/// The upper 64 bits of `a * b`, in standard C++.
[[nodiscard]] constexpr std::uint64_t high_product(std::uint64_t a, std::uint64_t b) noexcept {
  constexpr std::uint64_t low = 0xFFFF'FFFF;
  const std::uint64_t middle = ((a >> 32U) * (b & low)) + (((a & low) * (b & low)) >> 32U);
  const std::uint64_t other = ((a & low) * (b >> 32U)) + (middle & low);
  return ((a >> 32U) * (b >> 32U)) + (middle >> 32U) + (other >> 32U);
}

/// The two halves of `a * b`, one laid over the other.
[[nodiscard, TARN_ALWAYS_INLINE]] constexpr std::uint64_t folded_product(std::uint64_t a,
                                                                         std::uint64_t b) noexcept {
#ifdef TARN_UINT128
  const TARN_UINT128 product = TARN_UINT128{a} * b;
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
#else
  return (a * b) ^ high_product(a, b);
#endif
}

/// Folds words into a hash, two per multiplication. Each place has its own keys, so no step waits
/// for the last. For tables only: it is neither stable between versions nor resistant to attack.
class Hasher {
 public:
  void add(std::uint64_t first, std::uint64_t second = 0) noexcept {
    key_ += 0xA076'1D64'78BD'642FU;
    state_ += folded_product(first ^ key_, second ^ std::rotl(key_, 29));
  }

  void add_bytes(const void* data, std::size_t size) noexcept {
    constexpr std::size_t step = 2 * sizeof(std::uint64_t);
    const auto* bytes = static_cast<const std::byte*>(data);
    for (; size >= step; size -= step, bytes += step) add_block(bytes, step);
    if (size != 0) add_block(bytes, size);
  }

  [[nodiscard]] std::uint32_t result() const noexcept {
    return static_cast<std::uint32_t>((state_ * 0x9E37'79B9'7F4A'7C15U) >> 32U);
  }

 private:
  void add_block(const std::byte* bytes, std::size_t size) noexcept {
    std::uint64_t words[2]{};
    std::memcpy(words, bytes, size);
    add(words[0], words[1]);
  }

  std::uint64_t key_ = 0xE703'7ED1'A0B4'28DBU;
  std::uint64_t state_ = 0;
};

}  // namespace tarn::detail
