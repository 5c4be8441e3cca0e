// What the compiler can tell of the members that a description leaves out.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <type_traits>
#include <utility>

#include <tarn/core/fields.hpp>
#include <tarn/core/platform.h>

namespace tarn::detail {

struct AnyEmpty {
  template <class Field>
    requires std::is_empty_v<Field>
  operator Field() &&;
  template <class Field>
    requires(!std::is_empty_v<Field>)
  operator Field() && = delete;
};

/// How many of an aggregate's direct bases and members have state; 0 where that cannot be told.
template <class T>
consteval std::size_t parts_with_state() {
  if constexpr (std::is_aggregate_v<T> && !std::is_empty_v<T>) {
    return []<std::size_t... I>(std::index_sequence<I...>) {
      return (std::size_t{!Arity<I>::template follows<T, AnyEmpty>} + ... + 0);
    }(std::make_index_sequence<count_initialisers<T>()>{});
  }
  return 0;
}

/// Reading a padding byte is not a constant expression.
template <class T>
consteval unsigned char byte_of_zeros(std::size_t at) {
  using Bytes = std::array<unsigned char, sizeof(T)>;
  return std::bit_cast<Bytes>(std::bit_cast<T>(Bytes{}))[at];
}

template <class T, std::size_t at>
concept UsesByte = std::has_unique_object_representations_v<T> ||
                   requires { typename std::bool_constant<byte_of_zeros<T>(at) == 0>; };

/// For each byte of a small class that is no aggregate, not 0 if it is known to be part of a
/// member.
template <class T>
auto bytes_in_use() noexcept {
  constexpr bool can_tell =
      std::is_trivially_copyable_v<T> && !std::is_aggregate_v<T> && sizeof(T) <= 256;
  alignas(T) std::array<unsigned char, can_tell ? sizeof(T) : 0> bytes{};
  if constexpr (can_tell) {
#ifdef TARN_CLEAR_PADDING
    bytes.fill(0xFF);
    TARN_CLEAR_PADDING(reinterpret_cast<T*>(bytes.data()));
#else
    [&bytes]<std::size_t... I>(std::index_sequence<I...>) {
      ((bytes[I] = UsesByte<T, I> ? 1 : 0), ...);
    }(std::make_index_sequence<sizeof(T)>{});
#endif
  }
  return bytes;
}

}  // namespace tarn::detail
