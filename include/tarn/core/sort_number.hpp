#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

namespace tarn::detail {

template <class Key>
concept NumberKey = (std::is_arithmetic_v<Key> || std::is_enum_v<Key>) && sizeof(Key) <= 8;

inline constexpr double infinite = std::bit_cast<double>(std::uint64_t{0x7FF} << 52U);

/// A number that compares as `key` does. Both zeros are equal, and every NaN comes last.
template <NumberKey Key>
[[nodiscard]] constexpr std::uint64_t sort_number(Key key) noexcept {
  constexpr std::uint64_t sign = std::uint64_t{1} << ((8 * sizeof(Key)) - 1);
  constexpr std::uint64_t all = sign | (sign - 1);
  if constexpr (std::is_enum_v<Key>) {
    return sort_number(static_cast<std::underlying_type_t<Key>>(key));
  } else if constexpr (std::is_floating_point_v<Key>) {
    using Bits = std::conditional_t<sizeof(Key) == 4, std::uint32_t, std::uint64_t>;
    constexpr auto infinity = std::bit_cast<Bits>(static_cast<Key>(infinite));
    const auto bits = std::bit_cast<Bits>(key);
    const std::uint64_t magnitude = bits & ~sign;
    if (magnitude > infinity) return all;
    return (bits & sign) != 0 ? sign - magnitude : sign + magnitude;
  } else if constexpr (std::is_signed_v<Key>) {
    return (static_cast<std::make_unsigned_t<Key>>(key) ^ sign) & all;
  } else {
    return key;
  }
}

}  // namespace tarn::detail
