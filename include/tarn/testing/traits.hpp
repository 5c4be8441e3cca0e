#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <type_traits>

#include <tarn/core/equality.hpp>
#include <tarn/core/platform.h>
#include <tarn/core/value_traits.hpp>
#include <tarn/storage/storage.hpp>

namespace tarn {

/// Specialise this to tell the conformance suite about the storage `S`. Each member is optional:
///
///     static T make_value(int number);             // the same number gives an equal value
///     static S make_storage();                     // empty
///     static constexpr std::uint32_t index_limit;  // S takes only entity indices below this
template <class S>
struct conformance_traits {};

namespace detail::conformance {

template <class S>
concept GivesValues = requires { conformance_traits<S>::make_value(0); };

template <class S>
concept GivesStorages = requires { conformance_traits<S>::make_storage(); };

TARN_BEGIN_LOOSE_INITIALISERS

/// A value that cannot be moved is always `T(number)`, since that is all that `emplace` can build.
template <class S, class T = detail::ValueOf<S>>
T make_value(int number) {
  if constexpr (GivesValues<S> && detail::Movable<T>) {
    return conformance_traits<S>::make_value(number);
  } else if constexpr (std::same_as<T, bool>) {
    return number % 2 != 0;
  } else if constexpr (std::same_as<T, std::string>) {
    return std::to_string(number) + " and too long to be stored inline";
  } else if constexpr (std::is_empty_v<T> && std::default_initializable<T>) {
    return T();
  } else {
    static_assert(std::constructible_from<T, int>,
                  "tarn: the conformance suite cannot make these values from an int; specialise "
                  "tarn::conformance_traits for the storage, with `static T make_value(int)`");
    return static_cast<T>(number);
  }
}

TARN_END_LOOSE_INITIALISERS

template <class S>
S make_storage() {
  if constexpr (GivesStorages<S>) {
    return conformance_traits<S>::make_storage();
  } else {
    static_assert(std::default_initializable<S>,
                  "tarn: this storage needs arguments; specialise tarn::conformance_traits for it, "
                  "with `static S make_storage()`");
    return S();
  }
}

template <class S>
consteval std::uint32_t index_limit() {
  // Past 16 bits, yet small enough for a storage that is one array over the indices.
  constexpr std::uint32_t usual = 70'000;
  if constexpr (requires { conformance_traits<S>::index_limit; }) {
    constexpr std::uint64_t limit = conformance_traits<S>::index_limit;
    static_assert(limit >= 64, "tarn: the conformance suite needs an index_limit of at least 64");
    return limit < usual ? static_cast<std::uint32_t>(limit) : usual;
  } else {
    return usual;
  }
}

template <class T>
bool equal_values(const T& a, const T& b) {
  if constexpr (std::equality_comparable<T>) {
    return a == b;
  } else {
    static_assert(detail::Comparable<T>,
                  "tarn: the conformance suite cannot compare these values; give them operator==");
    return detail::same_value(a, b);
  }
}

}  // namespace detail::conformance
}  // namespace tarn
