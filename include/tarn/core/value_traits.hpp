// What tarn may do with a user's value.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <type_traits>
#include <utility>

#include <tarn/core/copyable.hpp>
#include <tarn/core/entity.hpp>
#include <tarn/core/platform.h>

namespace tarn {

/// A type that can be a component: any unqualified object type but an array or `Entity`.
template <class T>
concept ComponentValue = std::is_object_v<T> && std::same_as<T, std::remove_cv_t<T>> &&
                         !std::is_array_v<T> && !std::same_as<T, Entity>;

namespace detail {

template <class T>
concept HasOnCreate = requires(T& value, Entity entity) { value.on_create(entity); };

/// Can be moved over another value, if need be by destroying that first (it has a const member).
template <class T>
concept Movable = std::is_move_constructible_v<T> &&
                  (std::is_move_assignable_v<T> || std::is_nothrow_move_constructible_v<T>);

/// Has no state and no behaviour, so one object can stand for all.
template <class T>
concept Tag = std::is_empty_v<T> && std::is_trivially_copyable_v<T> && Movable<T> &&
              std::is_trivially_default_constructible_v<T>;

template <Movable T>
void move_over(T& target, T& source) {
  if constexpr (std::is_move_assignable_v<T>) {
    target = std::move(source);
  } else {
    std::destroy_at(std::addressof(target));
    std::construct_at(std::addressof(target), std::move(source));
  }
}

/// `move_over`, from a value that has just been built. Its fields were stored one by one, and a
/// load that spans two of those stores would wait for them to reach the cache.
template <Movable T>
void move_by_words(T& target, T& source) {
  constexpr std::size_t words = sizeof(T[1]) / 4;
  if constexpr (std::is_trivially_copyable_v<T> && std::is_trivially_move_assignable_v<T> &&
                alignof(T) == 4 && words <= 8) {
    for (std::size_t at = 0; at < words; ++at) {
      std::uint32_t word = 0;
      std::memcpy(&word, reinterpret_cast<std::byte*>(std::addressof(source)) + (4 * at), 4);
      TARN_KEEP_SCALAR(word);
      std::memcpy(reinterpret_cast<std::byte*>(std::addressof(target)) + (4 * at), &word, 4);
    }
  } else {
    move_over(target, source);
  }
}

template <Movable T>
void swap_values(T& a, T& b) {
  T held(std::move(a));
  move_over(a, b);
  move_over(b, held);
}

/// Whether `swap_values` cannot throw, and so cannot lose a value.
template <class T>
inline constexpr bool swaps_safely =
    std::is_nothrow_move_constructible_v<T> &&
    (std::is_nothrow_move_assignable_v<T> || !std::is_move_assignable_v<T>);

/// Whether no copy or move of it can throw.
template <class T>
inline constexpr bool copies_safely =
    swaps_safely<T> && std::is_nothrow_copy_constructible_v<T> &&
    (std::is_nothrow_copy_assignable_v<T> || !std::is_copy_assignable_v<T>);

/// `value` as the source of a move that leaves it intact if it throws, where the type allows that.
template <class T>
[[nodiscard]] decltype(auto) move_if_safe(T& value) noexcept {
  if constexpr (std::is_nothrow_move_constructible_v<T> || !Copyable<T>) {
    return std::move(value);
  } else {
    return std::as_const(value);
  }
}

/// Copies an array, reusing what `target` and its elements have allocated.
template <class Array>
void copy_elements(Array& target, const Array& source) {
  if constexpr (std::is_copy_assignable_v<typename Array::value_type>) {
    target = source;
  } else {
    target.clear();
    target.reserve(source.size());
    for (const auto& element : source) target.emplace_back(element);
  }
}

template <class... Ts>
inline constexpr bool distinct = true;
template <class T, class... Rest>
inline constexpr bool distinct<T, Rest...> = (!std::same_as<T, Rest> && ...) && distinct<Rest...>;

template <class... Ts>
struct TypeList {};

}  // namespace detail
}  // namespace tarn
