// A type's name, and a hash of it that is the same in every translation unit.
//
// g++ prints a template's arguments as the file first wrote them, so one type is `Grid<int>` here
// and `Grid<int, 2>` there. A hash therefore takes a template apart, and hashes each argument in
// turn. C++ can do that only for given patterns of types and values; for any other, such as a class
// inside a template, the caller chooses between the arguments as spelled and none at all.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <type_traits>

#include <tarn/core/platform.h>

namespace tarn::detail {

template <class T>
consteval auto signature_with() {
  return std::string_view(TARN_SIGNATURE);
}

/// Cuts the type out of a `signature_with`. MSVC puts a keyword before it.
consteval std::string_view type_in(std::string_view signature) {
  constexpr std::string_view known = "double";
  constexpr std::string_view sample = signature_with<double>();
  constexpr std::size_t first = sample.find(known);
  std::string_view name = signature.substr(first, signature.size() - sample.size() + known.size());
  for (const std::string_view keyword : {"struct ", "class ", "enum ", "union "}) {
    if (name.starts_with(keyword)) name.remove_prefix(keyword.size());
  }
  return name;
}

/// The type as the compiler spells it.
template <class T>
inline constexpr std::string_view type_name = type_in(signature_with<T>());

struct TypeHash {
  std::uint64_t exact;   ///< differs between types, and may between two spellings of one
  std::uint64_t stable;  ///< the same for all spellings, and may be for two types
};

/// With `arguments`, these stand for the list that `name` ends with.
consteval TypeHash hash_name(std::string_view name,
                             std::initializer_list<TypeHash> arguments = {}) {
  const auto add = [](std::uint64_t& hash, std::uint64_t word) {
    hash = (hash ^ word) * 0x9E37'79B9'7F4A'7C15U;
    hash ^= hash >> 32U;
  };
  const auto nesting = [](char letter) { return int{letter == '<'} - int{letter == '>'}; };
  for (int depth = 0; arguments.size() != 0 && !name.empty();) {
    depth += nesting(name.back());
    name.remove_suffix(1);
    if (depth == 0) break;
  }
  TypeHash hash{1, 1};
  int depth = 0;
  for (const char letter : name) {
    depth += nesting(letter);
    add(hash.exact, static_cast<unsigned char>(letter));
    if (depth == 0) add(hash.stable, static_cast<unsigned char>(letter));
  }
  for (const TypeHash& argument : arguments) {
    add(hash.exact, argument.exact);
    add(hash.stable, argument.stable);
  }
  return hash;
}

template <auto value>
struct Constant {};
template <auto value>
inline constexpr TypeHash value_hash{hash_name(type_name<Constant<value>>).exact,
                                     hash_name(type_name<Constant<value>>).exact};

template <class T>
inline constexpr TypeHash type_hash = hash_name(type_name<T>);

template <template <class...> class Of, class A, class... As>
inline constexpr TypeHash type_hash<Of<A, As...>> =
    hash_name(type_name<Of<A, As...>>, {type_hash<A>, type_hash<As>...});

template <template <auto...> class Of, auto v, auto... vs>
inline constexpr TypeHash type_hash<Of<v, vs...>> =
    hash_name(type_name<Of<v, vs...>>, {value_hash<v>, value_hash<vs>...});

template <template <class, auto, auto...> class Of, class A, auto v, auto... vs>
inline constexpr TypeHash type_hash<Of<A, v, vs...>> =
    hash_name(type_name<Of<A, v, vs...>>, {type_hash<A>, value_hash<v>, value_hash<vs>...});

template <template <auto, class, class...> class Of, auto v, class A, class... As>
inline constexpr TypeHash type_hash<Of<v, A, As...>> =
    hash_name(type_name<Of<v, A, As...>>, {value_hash<v>, type_hash<A>, type_hash<As>...});

}  // namespace tarn::detail
