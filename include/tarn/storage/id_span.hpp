#pragma once

#include <cstddef>
#include <cstdint>

namespace tarn {

/// Ids that lie side by side in memory, or that count up by one and so lie nowhere.
struct IdSpan {
  const std::uint32_t* listed = nullptr;  ///< null if they count up
  std::uint32_t first = 0;                ///< where they count from
  std::uint32_t size = 0;

  std::uint32_t operator[](std::size_t at) const noexcept {
    return listed != nullptr ? listed[at] : first + static_cast<std::uint32_t>(at);
  }
  /// Without the first `count`.
  [[nodiscard]] IdSpan from(std::uint32_t count) const noexcept {
    return {listed != nullptr ? listed + count : nullptr, first + count, size - count};
  }
  /// Writes them to `out`, and returns where they end.
  std::uint32_t* copy_to(std::uint32_t* out) const noexcept;
};

/// How many ids are the same at the start of both.
[[nodiscard]] std::uint32_t common_prefix(IdSpan a, IdSpan b) noexcept;

}  // namespace tarn
