// The typed half of `order_by`: it reads the keys, and leaves the sorting to a `Ranking`.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <tarn/core/flat_array.hpp>
#include <tarn/core/sort_number.hpp>
#include <tarn/query/loops.hpp>
#include <tarn/query/ordering.hpp>
#include <tarn/query/readers.hpp>

namespace tarn::detail {

/// As a key: the value itself.
struct WholeValue {
  template <class T>
  const T& operator()(const T& value) const noexcept {
    return value;  // NOLINT(*-const-ref-from-parameter): a value in its storage
  }
};

template <class By, class... Ts>
concept KeyOf = std::invocable<const By&, const Ts&...> &&
                requires(const std::invoke_result_t<const By&, const Ts&...>& key) {
                  { key < key } -> std::convertible_to<bool>;
                };

template <class By, class... Ts>
concept ComparisonOf = sizeof...(Ts) == 1 && requires(const By& less, const Ts&... values) {
  { less(values..., values...) } -> std::same_as<bool>;
};

inline constexpr std::uint32_t not_a_lane = 0xFFFF'FFFF;

/// The first lane that gives each match a `T`.
template <class T, class... Lanes>
consteval std::uint32_t lane_with(TypeList<Lanes...> /*lanes*/) {
  std::uint32_t lane = 0;
  const bool found =
      (((std::same_as<typename Lanes::Value, T> && Lanes::is_own && !Lanes::optional) ||
        (++lane, false)) ||
       ...);
  return found ? lane : not_a_lane;
}

/// True, or the one compile error that an `order_by` which does not fit its query gives.
template <class Lanes, class By, class... Ts>
consteval bool check_order() {
  constexpr bool named = sizeof...(Ts) != 0 && ((lane_with<Ts>(Lanes{}) != not_a_lane) && ...);
  static_assert(named,
                "tarn: order_by<T> names the components that it reads; add each to the query as "
                "`T` or `const T`");
  if constexpr (named) {
    constexpr bool fits = KeyOf<By, Ts...> || ComparisonOf<By, Ts...>;
    static_assert(fits,
                  "tarn: order_by<Ts...> takes a function from (const Ts&...) to a key that has "
                  "`<`, a member pointer, or for one type a bool(const T&, const T&)");
    return fits;
  }
  return false;
}

template <class By, class... Ts>
class TypedSortRule final : public SortRule {
 public:
  template <class Lanes>
  TypedSortRule(std::span<const Term> query_terms, Lanes /*lanes*/, By by)
      : SortRule(query_terms, std::array{lane_with<Ts>(Lanes{})...}), by_(std::move(by)) {}

  /// Its address is the `kind` of these rules.
  static constexpr char kind = 0;

  void sort(const World& world, Ranking& ranking) const override {
    sort(ranking, ShapeWatch<Ts...>(world, &no_entities()), std::index_sequence_for<Ts...>{},
         LiveReader<Ts>(find_column<Ts>(world))...);
  }

 private:
  template <std::size_t... I>
  void sort(Ranking& ranking, const ShapeWatch<Ts...>& watch, std::index_sequence<I...> /*keys*/,
            const LiveReader<Ts>&... values) const {
    if constexpr (KeyOf<By, Ts...>) {
      sort_by_key(ranking, watch, [&](std::size_t place) -> decltype(auto) {
        return key_of(std::as_const(values[ranking.row(place, I)])...);
      });
    } else {
      ranking.sort([&](std::uint32_t a, std::uint32_t b) {
        watch.check();
        return by_(std::as_const(values[ranking.row(a, 0)])...,
                   std::as_const(values[ranking.row(b, 0)])...);
      });
    }
  }

  // `std::invoke` would bring in all of <functional>.
  [[nodiscard]] decltype(auto) key_of(const Ts&... values) const {
    if constexpr (std::is_member_object_pointer_v<By>) {
      return ((values.*by_), ...);
    } else if constexpr (std::is_member_function_pointer_v<By>) {
      return ((values.*by_)(), ...);
    } else {
      return by_(values...);
    }
  }

  template <class KeyAt>
  static void sort_by_key(Ranking& ranking, const ShapeWatch<Ts...>& watch, const KeyAt& key_at) {
    using Key = decltype(key_at(0));
    if constexpr (NumberKey<std::remove_cvref_t<Key>>) {
      FlatArray<std::uint64_t> numbers;
      numbers.resize_for_overwrite(ranking.size());
      for (std::size_t place = 0; place < numbers.size(); ++place) {
        numbers[place] = sort_number(key_at(place));
        watch.check();
      }
      ranking.sort(std::span(numbers.data(), numbers.size()));
    } else {
      struct Held {
        Key key;  // it may be a reference
      };
      std::vector<Held> keys;
      keys.reserve(ranking.size());
      for (std::size_t place = 0; place < ranking.size(); ++place) {
        keys.push_back({key_at(place)});
        watch.check();
      }
      ranking.sort([&keys](std::uint32_t a, std::uint32_t b) -> bool {
        return std::as_const(keys[a].key) < std::as_const(keys[b].key);
      });
    }
  }

  By by_;
};

}  // namespace tarn::detail
