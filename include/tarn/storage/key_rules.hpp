// How a type declares its key.
#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include <tarn/storage/index_for.hpp>
#include <tarn/storage/key_tables.hpp>
#include <tarn/storage/pool_keys.hpp>

namespace tarn {
namespace detail {

/// What a table keeps of a key. A view or a reference would dangle once its value has moved.
template <class Given>
struct Kept {
  using type =
      std::conditional_t<std::is_convertible_v<const Given&, std::string_view>, std::string, Given>;
};
template <class... Parts>
struct Kept<std::tuple<Parts...>> {
  using type = std::tuple<typename Kept<std::remove_cvref_t<Parts>>::type...>;
};
template <class First, class Second>
struct Kept<std::pair<First, Second>> {
  using type = std::pair<typename Kept<std::remove_cvref_t<First>>::type,
                         typename Kept<std::remove_cvref_t<Second>>::type>;
};
template <class Part>
struct Kept<std::optional<Part>> {
  using type = std::optional<typename Kept<std::remove_cv_t<Part>>::type>;
};

template <class T, auto getter, KeyKind its_kind>
struct Keys {
  static_assert(std::invocable<decltype(getter), const T&>,
                "tarn: a key is a pointer to a member, or a function of a const value");
  using Given = std::invoke_result_t<decltype(getter), const T&>;
  using Key = typename Kept<std::remove_cvref_t<Given>>::type;
  static constexpr KeyKind kind = its_kind;
  static_assert(kind == KeyKind::range || Comparable<Key>,
                "tarn: cannot tell when two of these keys are equal; give the key's type an "
                "operator== and a std::hash or hash_value");
  static_assert(
      kind != KeyKind::range || requires(const Key& key) { key < key; },
      "tarn: the key of a RangeKey needs `<`");

  using Table = std::conditional_t<
      kind == KeyKind::range, RangeKeys<Key>,
      std::conditional_t<kind == KeyKind::unique, UniqueKeys<Key>, EqualKeys<Key>>>;
  using OfPools = PoolKeys<Keys>;

  static decltype(auto) of(const T& value) {
    if constexpr (std::same_as<Given, const Key&>) {
      return std::invoke(getter, value);
    } else {
      return Key(std::invoke(getter, value));
    }
  }
  static std::size_t hash(const Key& key) { return KeyHash{}(key); }
  static bool is_findable(const Key& key) { return findable(key) != nullptr; }
  /// Whether the key of `value` is `key`, or from `least` to `most`.
  static bool has(const T& value, const Key& key) {
    if constexpr (kind == KeyKind::range) {
      return has(value, key, key);
    } else {
      const Key& own = of(value);
      return KeyEqual{}(own, key) && is_findable(own) && is_findable(key);
    }
  }
  static bool has(const T& value, const Key& least, const Key& most) {
    const Key& own = of(value);
    return !(own < least) && !(most < own) && is_findable(own) && is_findable(least) &&
           is_findable(most);
  }
};

template <auto getter, KeyKind kind>
struct KeyRule {
  template <class T>
  using For = Keys<T, getter, kind>;
};

}  // namespace detail

// Each takes a pointer to a member, or a function of the value and of nothing else:
// `using tarn_index = tarn::EqualKey<&Unit::team>;`.

/// Any number of entities may have one key.
template <auto key>
struct EqualKey : detail::KeyRule<key, detail::KeyKind::equal> {};

/// A write that would give a key a second holder throws.
template <auto key>
struct UniqueKey : detail::KeyRule<key, detail::KeyKind::unique> {};

/// As `EqualKey`, and the keys are kept in order. Writes and look-ups are O(log n).
template <auto key>
struct RangeKey : detail::KeyRule<key, detail::KeyKind::range> {};

}  // namespace tarn
