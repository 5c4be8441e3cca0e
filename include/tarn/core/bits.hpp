#pragma once

#include <cstdint>

namespace tarn::detail {

/// `std::popcount` is a library call unless the build names a processor.
[[nodiscard]] constexpr std::uint32_t count_bits(std::uint64_t word) noexcept {
  word -= (word >> 1U) & 0x5555'5555'5555'5555;
  word = (word & 0x3333'3333'3333'3333) + ((word >> 2U) & 0x3333'3333'3333'3333);
  word = (word + (word >> 4U)) & 0x0F0F'0F0F'0F0F'0F0F;
  return static_cast<std::uint32_t>((word * 0x0101'0101'0101'0101) >> 56U);
}

}  // namespace tarn::detail
