// When two pooled values are the same value.
//
// Merging must not change what an entity reads, so nothing here trusts a `==` that the user did not
// write for the type: the standard library's would merge 0.0 with -0.0 and never merge NaNs. A type
// is taken apart until each piece is a number, or has both its own `==` and its own hash.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstring>
#include <iterator>
#include <limits>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include <tarn/core/entity.hpp>
#include <tarn/core/fields.hpp>
#include <tarn/core/hash.hpp>
#include <tarn/core/library_types.hpp>
#include <tarn/core/value_traits.hpp>

namespace tarn {
template <class T>
class Describe;
}  // namespace tarn

namespace tarn::detail {

template <class T>
concept HasTarnDescribe = requires(Describe<T>& type) { tarn_describe(type); };

/// For a type that only its `tarn_describe` can take apart.
template <class T>
struct DescribedEquality;

template <class T>
inline constexpr bool is_fixed_array = std::is_bounded_array_v<T>;
template <class T, std::size_t N>
inline constexpr bool is_fixed_array<std::array<T, N>> = N != 0;

/// Its one byte is padding.
template <class T>
inline constexpr bool is_empty_array = false;
template <class T>
inline constexpr bool is_empty_array<std::array<T, 0>> = true;

template <class T>
concept HasStdHash = requires(const T& value) { std::hash<T>{}(value); };

namespace exact {

/// A better match than the `hash_value` of a base class, whose `==` would miss the added members.
template <class T>
void hash_value(const T&) = delete;

template <class T>
concept HasHashValue = requires(const T& value) { hash_value(value); };

}  // namespace exact

template <class T>
concept OwnEquality = (HasStdHash<T> || exact::HasHashValue<T>) &&
                      requires(const T& value) { static_cast<bool>(value == value); };

/// Reading a padding bit is not a constant expression, which is how this finds one.
template <class T>
consteval bool reads_every_bit() {
  using Bytes = std::array<unsigned char, sizeof(T)>;
  unsigned sum = 0;
  for (const unsigned char byte : std::bit_cast<Bytes>(std::bit_cast<T>(Bytes{}))) sum += byte;
  return sum == 0;
}

template <class T>
concept Unpadded = !std::is_array_v<T> && std::is_trivially_copyable_v<T> &&
                   (std::has_unique_object_representations_v<T> ||
                    requires { typename std::bool_constant<reads_every_bit<T>()>; });

/// How a type is compared.
enum class Shape : std::uint8_t {
  bits,
  own,
  empty,
  sequence,
  optional,
  variant,
  tuple,
  fields,
  keyed,
  box,
  described,
  opaque
};

template <class T>
consteval Shape shape_of() {
  if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T> || std::same_as<T, Entity>) {
    return Shape::bits;
  } else if constexpr (is_empty_array<T>) {
    return Shape::empty;
  } else if constexpr (std::same_as<T, std::vector<bool>>) {
    return Shape::own;
  } else if constexpr (is_fixed_array<T> || is_instance_of<T, std::vector>) {
    return Shape::sequence;
  } else if constexpr (is_instance_of<T, std::optional>) {
    return Shape::optional;
  } else if constexpr (is_instance_of<T, std::variant>) {
    return Shape::variant;
  } else if constexpr (is_instance_of<T, std::pair> || is_instance_of<T, std::tuple>) {
    return Shape::tuple;
  } else if constexpr (BoxType<T>) {
    return Shape::box;
  } else if constexpr (OwnEquality<T>) {
    return Shape::own;
  } else if constexpr (ListType<T>) {
    return Shape::sequence;
  } else if constexpr (KeyedType<T>) {
    return Shape::keyed;
  } else if constexpr (DurationType<T>) {
    return std::same_as<typename T::rep, long double> ? Shape::opaque : Shape::bits;
  } else if constexpr (std::is_empty_v<T>) {
    return Shape::empty;
  } else if constexpr (Decomposable<T>) {
    return Shape::fields;
  } else if constexpr (std::is_aggregate_v<T> && Unpadded<T>) {
    return Shape::bits;
  } else {
    return HasTarnDescribe<T> ? Shape::described : Shape::opaque;
  }
}

/// Calls `visitor` with all the members of a tuple or an aggregate at once.
template <class T, class Visitor>
auto visit_members(const T& value, const Visitor& visitor) {
  if constexpr (shape_of<T>() == Shape::tuple) {
    return std::apply(visitor, value);
  } else {
    return visit_fields(value, visitor);
  }
}

struct ListTypes {
  template <class... Ts>
  TypeList<Ts...> operator()(const Ts&... /*members*/) const {
    return {};
  }
};

template <template <class...> class Template, class... Args>
TypeList<std::remove_cv_t<Args>...> arguments_of(const Template<Args...>&);

/// The types one level inside `T`, as a `TypeList`.
template <class T>
auto parts_of() {
  constexpr Shape shape = shape_of<T>();
  if constexpr (std::is_array_v<T>) {
    return TypeList<std::remove_cv_t<std::remove_extent_t<T>>>{};
  } else if constexpr (shape == Shape::sequence || shape == Shape::optional ||
                       shape == Shape::keyed) {
    return TypeList<std::remove_cv_t<typename T::value_type>>{};
  } else if constexpr (shape == Shape::variant || shape == Shape::tuple) {
    return decltype(arguments_of(std::declval<const T&>())){};
  } else if constexpr (shape == Shape::fields) {
    return decltype(visit_fields(std::declval<const T&>(), ListTypes{})){};
  } else {
    return TypeList<>{};
  }
}

template <class T>
using Parts = decltype(parts_of<T>());

/// Whether taking `T` apart might not compile, if one is to be `cautious` about that.
template <bool cautious, class T>
consteval bool is_risky() {
  if constexpr (cautious && shape_of<T>() == Shape::fields) {
    return has_unnamed_field<T>(std::make_index_sequence<field_count<T>>{});
  }
  return false;
}

/// `cautious` is for a type that the program may never compare, so that asking must compile: it is
/// then false wherever a field is of a type without a name. `Enclosing` ends the descent into a
/// type that contains itself.
template <bool cautious, class T, class... Enclosing>
consteval bool is_comparable() {
  if constexpr ((std::same_as<T, Enclosing> || ...)) {
    return true;
  } else if constexpr (std::is_reference_v<T>) {
    return false;
  } else if constexpr (is_risky<cautious, T>()) {
    return false;
  } else {
    return shape_of<T>() != Shape::opaque && []<class... Part>(TypeList<Part...>) {
      return (is_comparable<cautious, Part, T, Enclosing...>() && ...);
    }(Parts<T>{});
  }
}

/// Whether one `memcmp` says the same as comparing part by part.
template <class T>
consteval bool is_bytewise() {
  constexpr Shape shape = shape_of<T>();
  if constexpr (shape == Shape::bits) {
    return !std::same_as<T, long double>;
  } else if constexpr (is_fixed_array<T> || (shape == Shape::fields && Unpadded<T>)) {
    return
        []<class... Part>(TypeList<Part...>) { return (is_bytewise<Part>() && ...); }(Parts<T>{});
  } else {
    return false;
  }
}

/// The bytes of a `T` that hold its value: x87's `long double` pads its ten.
template <class T>
inline constexpr std::size_t value_bytes =
    std::same_as<T, long double> && std::numeric_limits<long double>::digits == 64 ? 10 : sizeof(T);

template <class T>
concept Comparable = is_comparable<false, T>();

/// A box of anything else goes by its address.
template <class T>
concept ComparableBox =
    BoxType<T> && is_comparable<true, std::remove_cv_t<typename T::element_type>>();

template <class T>
const auto& key_of(const typename T::value_type& entry) noexcept {
  if constexpr (MapType<T>) {
    return entry.first;
  } else {
    return entry;
  }
}

template <class T>
[[nodiscard]] bool same_value(const T& a, const T& b) {
  constexpr Shape shape = shape_of<T>();
  if constexpr (shape == Shape::bits || is_bytewise<T>()) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): floats are meant to go by their bits
    return std::memcmp(std::addressof(a), std::addressof(b), value_bytes<T>) == 0;
  } else if constexpr (shape == Shape::own) {
    return static_cast<bool>(a == b);
  } else if constexpr (shape == Shape::sequence) {
    return std::equal(std::begin(a), std::end(a), std::begin(b), std::end(b),
                      [](const auto& x, const auto& y) { return detail::same_value(x, y); });
  } else if constexpr (shape == Shape::optional || ComparableBox<T>) {
    return a && b ? detail::same_value(*a, *b) : !a == !b;
  } else if constexpr (shape == Shape::box) {
    return a == b;
  } else if constexpr (shape == Shape::keyed) {
    return a.size() == b.size() && std::all_of(a.begin(), a.end(), [&b](const auto& entry) {
             const auto found = b.find(key_of<T>(entry));
             return found != b.end() && detail::same_value(entry, *found);
           });
  } else if constexpr (shape == Shape::described) {
    return DescribedEquality<T>::same(a, b);
  } else if constexpr (shape == Shape::variant) {
    return a.index() == b.index() && [&]<std::size_t... I>(std::index_sequence<I...>) {
      return ((a.index() != I || detail::same_value(std::get<I>(a), std::get<I>(b))) && ...);
    }(std::make_index_sequence<std::variant_size_v<T>>{});
  } else if constexpr (shape == Shape::tuple || shape == Shape::fields) {
    return visit_members(a, [&b](const auto&... x) {
      return visit_members(b, [&](const auto&... y) { return (detail::same_value(x, y) && ...); });
    });
  } else {
    return true;
  }
}

template <class T>
void add_value(Hasher& hasher, const T& value) {
  constexpr Shape shape = shape_of<T>();
  const auto add_all = [&hasher](const auto&... part) { (detail::add_value(hasher, part), ...); };
  if constexpr (shape == Shape::bits || is_bytewise<T>()) {
    hasher.add_bytes(std::addressof(value), value_bytes<T>);
  } else if constexpr (shape == Shape::own && HasStdHash<T>) {
    hasher.add(std::hash<T>{}(value));
  } else if constexpr (shape == Shape::own) {
    hasher.add(hash_value(value));
  } else if constexpr (shape == Shape::sequence) {
    hasher.add(std::size(value));
    for (const auto& element : value) add_all(element);
  } else if constexpr (shape == Shape::optional || ComparableBox<T>) {
    add_all(static_cast<bool>(value));
    if (value) add_all(*value);
  } else if constexpr (shape == Shape::box) {
    hasher.add(std::hash<T>{}(value));
  } else if constexpr (shape == Shape::keyed) {
    std::uint64_t sum = 0;  // whatever their order
    for (const auto& entry : value) {
      Hasher one;
      detail::add_value(one, entry);
      sum += one.result();
    }
    hasher.add(sum);
  } else if constexpr (shape == Shape::described) {
    hasher.add(DescribedEquality<T>::hash(value));
  } else if constexpr (shape == Shape::variant) {
    hasher.add(value.index());
    if (!value.valueless_by_exception()) std::visit(add_all, value);
  } else if constexpr (shape == Shape::tuple || shape == Shape::fields) {
    visit_members(value, add_all);
  }
}

/// Equal for values that are the `same_value`.
template <class T>
[[nodiscard]] std::uint32_t hash_of(const T& value) {
  Hasher hasher;
  detail::add_value(hasher, value);
  return hasher.result();
}

/// True, or the one compile error that a call which compares pooled values gives.
template <class T>
consteval bool check_comparable() {
  static_assert(Comparable<T>,
                "tarn: cannot tell when two of these values are equal; give the type, or the "
                "member of it that is not plain data, an operator== and a std::hash or hash_value");
  return Comparable<T>;
}

}  // namespace tarn::detail
