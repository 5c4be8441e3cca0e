// Whether a value can be copied.
//
// The standard containers declare a copy constructor whatever they hold, so `is_copy_constructible`
// is true of a `std::vector<std::unique_ptr<X>>`, and of a struct with one, although a copy does
// not compile. This looks inside containers and aggregates. It reaches the members and bases of an
// aggregate by initialising it from objects that convert to anything which can be copied. Unlike a
// structured binding, that cannot be a hard error. A class with private members stays closed.
#pragma once

#include <concepts>
#include <cstddef>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

#include <tarn/core/platform.h>

namespace tarn {
namespace detail {

template <class T>
concept HasOnDestroy = requires(T& value) { value.on_destroy(); };

/// `Enclosing` ends the descent into a type that contains itself.
template <class T, class... Enclosing>
consteval bool copy_compiles();

}  // namespace detail

/// Whether tarn may copy a `T`. A type with an `on_destroy` member owns something, so by default it
/// may not. Specialise this to say otherwise, also for a class whose copy constructor is declared
/// but does not compile, such as one with a private `std::vector<std::unique_ptr<X>>`.
template <class T>
struct is_copyable {
  static constexpr bool value = detail::copy_compiles<T>() && !detail::HasOnDestroy<T>;
  using deduced = void;  ///< a specialisation lacks this
};

namespace detail {

template <class T>
concept Copyable = is_copyable<T>::value && std::is_copy_constructible_v<T>;

template <class T, template <class...> class Template>
inline constexpr bool is_instance_of = false;
template <template <class...> class Template, class... Args>
inline constexpr bool is_instance_of<Template<Args...>, Template> = true;

template <class... Enclosing, template <class...> class Wrapper, class... Held>
consteval bool arguments_copy(const Wrapper<Held...>* /*wrapper*/) {
  return (copy_compiles<std::remove_cv_t<Held>, Enclosing...>() && ...);
}

/// Cannot be copied itself, so that a `std::any` or a `std::function` does not take it as its
/// value.
struct Initialiser {
  Initialiser(const Initialiser&) = delete;
};
struct AnyElement : Initialiser {
  template <class Element>
    requires(!std::is_base_of_v<Initialiser, Element>)
  operator Element() const {
    TARN_UNREACHABLE();  // never run, but a constexpr constructor needs a definition
  }
};
/// The aggregate declares a copy constructor, so an element that seems to have none is one that
/// only the aggregate can copy.
template <class Element, class... Enclosing>
concept FailsToCopy =
    std::is_copy_constructible_v<Element> && !copy_compiles<Element, Enclosing...>();

template <class... Enclosing>
struct CopyableElement : Initialiser {
  template <class Element>
    requires(!std::is_base_of_v<Initialiser, Element>) && (!FailsToCopy<Element, Enclosing...>)
  operator Element() const {
    TARN_UNREACHABLE();
  }
  template <class Element>
    requires(!std::is_base_of_v<Initialiser, Element>) && FailsToCopy<Element, Enclosing...>
  operator Element() const = delete;
};

TARN_BEGIN_LOOSE_INITIALISERS

template <class T, class Element, std::size_t... I>
consteval bool takes_elements(std::index_sequence<I...> /*places*/) {
  return requires { T{std::declval<std::conditional_t<I == 0, Element, Element>>()...}; };
}

TARN_END_LOOSE_INITIALISERS

/// Each element of a C array counts. Members past this many are not looked at.
inline constexpr std::size_t max_elements = 1024;

/// The most initialisers that `T` takes, given that it takes `known`.
template <class T, std::size_t known, std::size_t step = 1, bool growing = true>
consteval std::size_t most_elements() {
  if constexpr (step == 0 || known >= max_elements) {
    return known;
  } else if constexpr (takes_elements<T, AnyElement>(std::make_index_sequence<known + step>{})) {
    return most_elements<T, known + step, (growing ? step * 2 : step / 2), growing>();
  } else {
    return most_elements<T, known, step / 2, false>();
  }
}

/// Members without a default value need an initialiser, so it first looks for a count that fits.
template <class T, class Element, std::size_t count = 1>
consteval bool elements_copy() {
  if constexpr (takes_elements<T, AnyElement>(std::make_index_sequence<count>{})) {
    return takes_elements<T, Element>(std::make_index_sequence<most_elements<T, count>()>{});
  } else if constexpr (count < 32) {
    return elements_copy<T, Element, count + 1>();
  } else {
    return true;
  }
}

template <class T, class... Enclosing>
consteval bool copy_compiles() {
  if constexpr (!std::is_class_v<T> || (std::same_as<T, Enclosing> || ...)) {
    return std::is_class_v<T> || std::is_copy_constructible_v<T>;
  } else if constexpr (!std::is_copy_constructible_v<T> ||
                       std::is_trivially_copy_constructible_v<T>) {
    return std::is_copy_constructible_v<T>;
  } else if constexpr (!requires { typename is_copyable<T>::deduced; }) {
    return is_copyable<T>::value;
  } else if constexpr (std::is_aggregate_v<T>) {
    return elements_copy<T, CopyableElement<T, Enclosing...>>();
  } else if constexpr (is_instance_of<T, std::optional> || is_instance_of<T, std::pair> ||
                       is_instance_of<T, std::tuple> || is_instance_of<T, std::variant>) {
    return arguments_copy<T, Enclosing...>(static_cast<const T*>(nullptr));
  } else if constexpr (requires(T& all) {
                         typename T::value_type;
                         all.get_allocator();
                       }) {
    return copy_compiles<std::remove_cv_t<typename T::value_type>, T, Enclosing...>();
  } else if constexpr (requires(T& all) {
                         typename T::container_type;
                         all.pop();
                       }) {
    return copy_compiles<typename T::container_type, T, Enclosing...>();
  } else {
    return true;
  }
}

/// The copy of a class that cannot be looked into. Its name is for the compiler's message.
template <class T>
T if_this_fails_specialise_tarn_is_copyable_as_false(const T& value) {
  return T(value);  // template <> struct tarn::is_copyable<T> : std::false_type {};
}

/// A `std::vector` copies such a value when it grows, since its move may throw, and the copy is one
/// that tarn must not make. A struct with a `std::deque<std::unique_ptr<X>>` is one.
template <class T>
concept SeemsCopyable = !std::is_nothrow_move_constructible_v<T> &&
                        std::is_copy_constructible_v<T> && !copy_compiles<T>();

}  // namespace detail
}  // namespace tarn
