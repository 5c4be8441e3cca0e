// Tells whether a user's function copies an argument that it is meant to write to.
//
// A function with one signature shows its parameters. A generic lambda does not, and to try it with
// other arguments would compile its body for them, which may be an error. So it is called with its
// real arguments, in overload resolution against a rival that takes the one in question as
// `const volatile T&`. Any other reference to a `T` is a better match than that, and any conversion
// is a worse one. Only a `T` by value, which may be spelled `auto`, is neither.
#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

#include <tarn/core/value_traits.hpp>

namespace tarn::detail {

// The parameters of a function, or of a call operator. These also match ones that are noexcept.
template <class Result, class... Declared>
TypeList<Declared...> parameters_of(Result (*)(Declared...));
template <class Result, class Class, class... Declared>
TypeList<Declared...> parameters_of(Result (Class::*)(Declared...));
template <class Result, class Class, class... Declared>
TypeList<Declared...> parameters_of(Result (Class::*)(Declared...) const);
template <class Fn>
auto parameters_of(const Fn&) -> decltype(detail::parameters_of(&Fn::operator()));

template <std::size_t at, class T, class... Declared>
consteval bool declares_copy(TypeList<Declared...> /*parameters*/) {
  std::size_t next = 0;
  return ((next++ == at && (std::same_as<Declared, T> || std::is_base_of_v<Declared, T>)) || ...);
}

struct Rival {
  void operator()();
};

template <class Fn>
struct BesideRival : Fn, Rival {};

/// A class that can be derived from, and that has a call operator to make the rival's ambiguous.
template <class Fn>
concept Contestable =
    std::is_class_v<Fn> && !std::is_final_v<Fn> && !requires { &BesideRival<Fn>::operator(); };

/// The rival wins unless `Fn` matches an argument better.
template <class Fn, class... Parameters>
struct StrongRival : Fn {
  using Fn::operator();
  Rival operator()(Parameters...);
};
/// `Fn` wins unless it matches an argument worse.
template <class Fn, class... Parameters>
struct WeakRival : Fn {
  using Fn::operator();
  Rival operator()(Parameters...) const volatile;
};

template <class Fn, std::size_t at, class T, class... Args, std::size_t... I>
consteval bool ties_with_rival(TypeList<Args...> /*args*/, std::index_sequence<I...> /*places*/) {
  using Strong = StrongRival<Fn, std::conditional_t<I == at, const volatile T&, Args&&>...>;
  using Weak = WeakRival<
      Fn, std::conditional_t<I == at, const volatile T&, const std::remove_reference_t<Args>&>...>;
  return requires(Strong strong, Weak weak) {
    { strong(std::declval<Args>()...) } -> std::same_as<Rival>;
    requires !std::same_as<decltype(weak(std::declval<Args>()...)), Rival>;
  };
}

/// Whether `Fn`, which can be called with `Args`, takes the `T&` at position `at` by value, so that
/// what it writes is lost. An empty `T` has nothing to lose.
template <class Fn, std::size_t at, class T, class... Args>
consteval bool takes_copy() {
  using Plain = std::decay_t<Fn>;
  if constexpr (std::is_const_v<T> || std::is_empty_v<T>) {
    return false;
  } else if constexpr (requires(Plain fn) { detail::parameters_of(fn); }) {
    return declares_copy<at, T>(decltype(detail::parameters_of(std::declval<Plain>())){});
  } else if constexpr (Contestable<Plain>) {
    return ties_with_rival<Plain, at, T>(TypeList<Args...>{}, std::index_sequence_for<Args...>{});
  } else {
    return false;
  }
}

}  // namespace tarn::detail
