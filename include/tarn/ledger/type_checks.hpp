// What each verb asks of its types. A check is true, or gives one compile error; the verb tests it
// with `if constexpr`, so that no other error follows.
#pragma once

#include <concepts>
#include <type_traits>

#include <tarn/core/value_traits.hpp>
#include <tarn/state/typed_column.hpp>
#include <tarn/state/value_ops.hpp>
#include <tarn/storage/storage.hpp>

namespace tarn::detail {

template <class... Ts>
consteval bool check_batch() {
  static_assert(distinct<Ts...>, "tarn: one call names the same component type twice");
  return distinct<Ts...> && (check_component<Ts>() && ...);
}

template <class... Ts>
consteval bool check_set() {
  constexpr bool movable = (Movable<Ts> && ...);
  if constexpr (check_batch<Ts...>()) {
    static_assert(movable, "tarn: this value cannot be moved; build it in place with emplace");
    return movable;
  }
  return false;
}

template <class... Ts>
consteval bool check_copies() {
  if constexpr (check_set<Ts...>()) {
    constexpr bool copyable = ((Inheritable<Ts> || Pooled<Ts>) && ...);
    static_assert(copyable,
                  "tarn: a call for many entities copies its values; see tarn::is_copyable");
    return copyable;
  }
  return false;
}

template <class... Ts>
consteval bool check_add() {
  if constexpr (check_batch<Ts...>()) {
    constexpr bool has_default = (std::is_default_constructible_v<Ts> && ...);
    static_assert(has_default, "tarn: add needs a default constructor; use set or emplace");
    return has_default;
  }
  return false;
}

template <class T, class... Args>
consteval bool check_emplace() {
  if constexpr (check_component<T>()) {
    constexpr bool fits = std::constructible_from<T, Args...>;
    static_assert(fits, "tarn: the component cannot be built from the arguments of emplace");
    return fits;
  }
  return false;
}

}  // namespace tarn::detail
