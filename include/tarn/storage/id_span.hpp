#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace tarn::detail {

/// The ids in a page of a `SparseIntSet`'s index, and the rows in a page of its list.
inline constexpr std::uint32_t set_page = 4096;

/// 0, 1, 2 and so on.
extern const std::array<std::uint32_t, set_page> naturals;

/// Some ids: words that lie side by side, plus a bias. Ids that count up are `naturals` plus the
/// first, so they take no memory and reading one takes no branch.
struct IdSpan {
  const std::uint32_t* words = nullptr;
  std::uint32_t bias = 0;
  std::uint32_t size = 0;

  /// `size` is at most `set_page`.
  [[nodiscard]] static IdSpan counting(std::uint32_t first, std::uint32_t size) noexcept {
    return {naturals.data(), first, size};
  }

  std::uint32_t operator[](std::size_t at) const noexcept { return words[at] + bias; }
  /// Without the first `count`.
  [[nodiscard]] IdSpan from(std::uint32_t count) const noexcept {
    return {words + count, bias, size - count};
  }
  /// Writes them to `out`, and returns where they end.
  std::uint32_t* copy_to(std::uint32_t* out) const noexcept;
};

/// How many ids are the same at the start of both. O(1) if both count up.
[[nodiscard]] std::uint32_t common_prefix(IdSpan a, IdSpan b) noexcept;

}  // namespace tarn::detail
