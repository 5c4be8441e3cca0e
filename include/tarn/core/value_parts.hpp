// What can be seen inside a value without a description, and without running any of its code.
//
// Every copyable component passes through here, in programs that may never ask for the result. So
// unlike the equality of pools this trusts no `==` or hash, which might not compile or might skip a
// member. A type that is not made of numbers, aggregates and library containers is `closed`.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstring>
#include <memory>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

#include <tarn/core/equality.hpp>
#include <tarn/core/function_ref.hpp>

namespace tarn::detail {

enum class Build : std::uint8_t {
  leaf,  ///< a number, a handle, a pointer, or bytes without padding
  text,
  shared,
  sequence,
  unordered,
  optional,
  variant,
  members,
  closed
};

/// It has no padding, pointer or union. A larger one is too slow to ask this of.
template <class T>
concept SmallAndSolid = sizeof(T) <= 256 && std::is_trivially_copyable_v<T> &&
                        requires { typename std::bool_constant<reads_every_bit<T>()>; };

template <class T>
concept OpenAggregate = Decomposable<T> && !requires { sizeof(std::tuple_size<T>); } &&
                        !has_unnamed_field<T>(std::make_index_sequence<field_count<T>>{});

template <class T>
concept MapOrSet =
    KeyedType<T> && (MapType<T> || std::same_as<typename T::key_type, typename T::value_type>);
template <class T>
concept Ordered = MapOrSet<T> && requires { typename T::key_compare; };

/// Only the standard library hashes and compares its keys.
template <class T>
concept HashedByLibrary = MapOrSet<T> && (std::is_scalar_v<typename T::key_type> ||
                                          std::same_as<typename T::key_type, Entity> ||
                                          std::same_as<typename T::key_type, std::string>);

template <class T>
consteval Build build_of() {
  if constexpr (std::is_volatile_v<T>) {
    return Build::closed;
  } else if constexpr (std::is_scalar_v<T> || std::same_as<T, Entity>) {
    return Build::leaf;
  } else if constexpr (std::same_as<T, std::string> || std::same_as<T, std::vector<bool>>) {
    return Build::text;
  } else if constexpr (is_instance_of<T, std::shared_ptr>) {
    return Build::shared;
  } else if constexpr (is_fixed_array<T> || ListType<T> || Ordered<T>) {
    return Build::sequence;
  } else if constexpr (HashedByLibrary<T>) {
    return Build::unordered;
  } else if constexpr (is_instance_of<T, std::optional>) {
    return Build::optional;
  } else if constexpr (is_instance_of<T, std::variant>) {
    return Build::variant;
  } else if constexpr (is_instance_of<T, std::pair> || is_instance_of<T, std::tuple> ||
                       std::is_empty_v<T> || is_empty_array<T> || OpenAggregate<T>) {
    return Build::members;
  } else {
    return SmallAndSolid<T> || std::has_unique_object_representations_v<T> ? Build::leaf
                                                                           : Build::closed;
  }
}

/// For `Build::members`: calls `visitor` with them all.
template <class T, class Visitor>
auto with_members(const T& value, const Visitor& visitor) {
  if constexpr (is_instance_of<T, std::pair> || is_instance_of<T, std::tuple>) {
    return std::apply(visitor, value);
  } else if constexpr (std::is_empty_v<T> || is_empty_array<T>) {
    return visitor();
  } else {
    return visit_fields(value, visitor);
  }
}

/// The types one level inside `T`.
template <class T>
auto inner_types() {
  constexpr Build build = build_of<T>();
  if constexpr (std::is_array_v<T>) {
    return TypeList<std::remove_const_t<std::remove_extent_t<T>>>{};
  } else if constexpr (build >= Build::sequence && build <= Build::optional) {
    return TypeList<std::remove_const_t<typename T::value_type>>{};
  } else if constexpr (build == Build::variant) {
    return decltype(arguments_of(std::declval<const T&>())){};
  } else if constexpr (build == Build::members) {
    return decltype(with_members(std::declval<const T&>(), ListTypes{})){};
  } else {
    return TypeList<>{};
  }
}

struct Findings {
  bool closed_part = false;
  bool entity = false;
  bool is_solid = false;  ///< its bytes are just its value
};

/// `Enclosing` ends the descent into a type that contains itself.
template <class T, class... Enclosing>
consteval Findings look_inside() {
  if constexpr ((std::same_as<T, Enclosing> || ...)) {
    return {};
  } else {
    return []<class... Part>(TypeList<Part...>) {
      Findings all{.closed_part = build_of<T>() == Build::closed,
                   .entity = std::same_as<T, Entity>,
                   .is_solid = is_fixed_array<T> || (std::is_trivially_copyable_v<T> &&
                                                     (sizeof(Part) + ... + 0) == sizeof(T))};
      for (const Findings part :
           std::initializer_list<Findings>{look_inside<Part, T, Enclosing...>()...}) {
        all.closed_part |= part.closed_part;
        all.entity |= part.entity;
        all.is_solid &= part.is_solid;
      }
      if constexpr (!std::is_array_v<T> && !std::is_volatile_v<T>) {
        if (sizeof(T) <= 256 && !is_fixed_array<T>) all.is_solid = SmallAndSolid<T>;
      }
      return all;
    }(decltype(inner_types<T>()){});
  }
}

/// For a type with no closed part. Floats go by their bits, and pointers by their addresses.
template <class T>
[[nodiscard]] bool same_parts(const T& a, const T& b) {
  constexpr Build build = build_of<T>();
  if constexpr (build == Build::leaf) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,*-multi-level-implicit-pointer-*)
    return std::memcmp(std::addressof(a), std::addressof(b), value_bytes<T>) == 0;
  } else if constexpr (build == Build::text) {
    return a == b;
  } else if constexpr (build == Build::shared) {
    return a.get() == b.get();
  } else if constexpr (build == Build::sequence) {
    return std::equal(std::begin(a), std::end(a), std::begin(b), std::end(b),
                      [](const auto& x, const auto& y) { return detail::same_parts(x, y); });
  } else if constexpr (build == Build::unordered) {
    for (const auto& entry : a) {
      const auto twin = b.find(key_of<T>(entry));
      if (twin == b.end() || !detail::same_parts(entry, *twin)) return false;
    }
    return a.size() == b.size();
  } else if constexpr (build == Build::optional) {
    return a && b ? detail::same_parts(*a, *b) : !a == !b;
  } else if constexpr (build == Build::variant) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return a.index() == b.index() &&
             ((a.index() != I || detail::same_parts(std::get<I>(a), std::get<I>(b))) && ...);
    }(std::make_index_sequence<std::variant_size_v<T>>{});
  } else {
    return detail::with_members(a, [&b](const auto&... x) {
      return detail::with_members(
          b, [&](const auto&... y) { return (detail::same_parts(x, y) && ...); });
    });
  }
}

/// Calls `visit` with each `Entity` that can be seen in a value, which must not really be const.
template <class T>
void visit_handles(const T& whole, FunctionRef<void(Entity&)> visit) {
  constexpr Build build = build_of<T>();
  [[maybe_unused]] T& value = const_cast<T&>(whole);  // NOLINT(*-const-cast)
  [[maybe_unused]] const auto visit_all = [visit](const auto&... part) {
    (detail::visit_handles(part, visit), ...);
  };
  if constexpr (std::same_as<T, Entity>) {
    visit(value);
  } else if constexpr (!look_inside<T>().entity) {
    return;
  } else if constexpr (KeyedType<T>) {
    const T old = whole;  // a key cannot change where it is
    value.clear();
    for (const auto& entry : old) {
      typename T::key_type key = key_of<T>(entry);
      visit_all(key);
      if constexpr (MapType<T>) {
        value.erase(
            key);  // of keys that have become equal the last counts, as if it were reflected
        visit_all(value.emplace(std::move(key), entry.second).first->second);
      } else {
        value.insert(std::move(key));
      }
    }
  } else if constexpr (build == Build::sequence) {
    for (const auto& element : whole) visit_all(element);
  } else if constexpr (build == Build::optional) {
    if (whole) visit_all(*whole);
  } else if constexpr (build == Build::variant) {
    if (!whole.valueless_by_exception()) std::visit(visit_all, whole);
  } else {
    detail::with_members(whole, visit_all);
  }
}

}  // namespace tarn::detail
