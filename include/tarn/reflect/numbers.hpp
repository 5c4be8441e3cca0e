// Numbers whose type is known only at run time.
#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <optional>
#include <utility>

#include <tarn/reflect/type.hpp>

namespace tarn::detail {

[[nodiscard]] constexpr bool is_number(Kind kind) noexcept {
  return kind >= Kind::int8 && kind <= Kind::float64;
}

/// Calls `fn` with a zero of the C++ type of a number's kind.
template <class Fn>
auto with_number(Kind kind, const Fn& fn) {
  switch (kind) {
    case Kind::int8:
      return fn(std::int8_t{});
    case Kind::int16:
      return fn(std::int16_t{});
    case Kind::int32:
      return fn(std::int32_t{});
    case Kind::int64:
      return fn(std::int64_t{});
    case Kind::uint8:
      return fn(std::uint8_t{});
    case Kind::uint16:
      return fn(std::uint16_t{});
    case Kind::uint32:
      return fn(std::uint32_t{});
    case Kind::uint64:
      return fn(std::uint64_t{});
    case Kind::float32:
      return fn(float{});
    default:
      return fn(double{});
  }
}

/// Nothing if it does not fit. It rounds only to a float.
template <class To, class From>
std::optional<To> fitted(From number) noexcept {
  using Limits = std::numeric_limits<To>;
  if constexpr (std::integral<To> && std::integral<From>) {
    if (!std::in_range<To>(number)) return std::nullopt;
  } else if constexpr (std::integral<To>) {
    const bool inside =
        number >= static_cast<From>(Limits::lowest()) && number < std::ldexp(1.0, Limits::digits);
    if (!inside || std::trunc(number) != number) return std::nullopt;
  } else if constexpr (std::floating_point<From>) {
    const auto rounded = static_cast<To>(number);
    if (std::isinf(rounded) != std::isinf(number) || (rounded == 0) != (number == 0))
      return std::nullopt;
  }
  return static_cast<To>(number);
}

}  // namespace tarn::detail
