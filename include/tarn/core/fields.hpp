// The fields of an aggregate, found without any help from its author.
//
// Structured bindings reach the fields, bit-fields and C arrays included, but need their exact
// number and fail hard if it is wrong. So the number comes from asking which initialisers the type
// accepts, and a type is `Decomposable` only when that answer is certain.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <boost/preprocessor/repetition/enum_params.hpp>
#include <boost/preprocessor/repetition/repeat_from_to.hpp>

#include <tarn/core/platform.h>
#include <tarn/core/type_key.hpp>

namespace tarn::detail {

inline constexpr std::size_t max_fields = 64;

/// Converts to anything that could be a field of `Owner`.
template <class Owner, std::size_t = 0>
struct AnyField {
  template <class Field>
    requires(!std::is_same_v<Field, Owner>)
  operator Field() const {
    TARN_UNREACHABLE();  // never run, but std::optional's constructor needs a definition
  }
};

template <class Derived>
struct AnyBase {
  template <class Base>
    requires(std::is_base_of_v<Base, Derived> && !std::is_same_v<Base, Derived>)
  operator Base() const;
};

/// A struct or union without a name: `<unnamed union>` to g++, `(anonymous union at` to clang.
template <class T>
concept Unnamed = (std::is_class_v<T> || std::is_union_v<T>) &&
                  (type_name<T>.ends_with(')') || type_name<T>.ends_with("<unnamed union>") ||
                   type_name<T>.ends_with("<unnamed struct>"));

struct AnyUnnamed {
  template <Unnamed Field>
  operator Field() const;
};

TARN_BEGIN_LOOSE_INITIALISERS

/// What can be asked about, and done with, an aggregate of `N` fields.
template <std::size_t N>
struct Arity;

template <>
struct Arity<0> {
  template <class T, class Next>
  static constexpr bool follows = requires { T{Next{}}; };
};

#define TARN_EMPTY_BRACES(z, n, unused) {},
#define TARN_ARITY(z, N, unused)                                                     \
  template <>                                                                        \
  struct Arity<N> {                                                                  \
    /* One pair of braces stands for one field, also for a whole C array. */         \
    template <class T>                                                               \
    static constexpr bool takes_braces =                                             \
        requires { T{BOOST_PP_REPEAT_##z(N, TARN_EMPTY_BRACES, ~)}; } && !requires { \
          T{BOOST_PP_REPEAT_##z(N, TARN_EMPTY_BRACES, ~) AnyField<T>{}};             \
        } && !requires { T{BOOST_PP_REPEAT_##z(N, TARN_EMPTY_BRACES, ~){}}; };       \
    template <class T, class Next>                                                   \
    static constexpr bool follows =                                                  \
        requires { T{BOOST_PP_REPEAT_##z(N, TARN_EMPTY_BRACES, ~) Next{}}; };        \
    template <class T, class Visitor>                                                \
    static auto visit(const T& value, const Visitor& visitor) {                      \
      const auto& [BOOST_PP_ENUM_PARAMS_Z(z, N, field)] = value;                     \
      return visitor(BOOST_PP_ENUM_PARAMS_Z(z, N, field));                           \
    }                                                                                \
  };
// NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): nothing is built
BOOST_PP_REPEAT_FROM_TO(1, 65, TARN_ARITY, ~)
#undef TARN_ARITY
#undef TARN_EMPTY_BRACES

/// For fields without a default constructor. Parentheses, unlike braces, never spread the
/// initialisers over the elements of a C array.
template <class T, std::size_t... I>
consteval bool takes_values(std::index_sequence<I...> /*fields*/) {
  return requires { T{AnyField<T, I>{}...}; } && requires { T(AnyField<T, I>{}...); } && !requires {
    T{AnyField<T, I>{}..., AnyField<T>{}};
  } && !requires { T{AnyField<T, I>{}..., {}}; };  // NOLINT(*-enum-default-initialization)
}

template <class T, std::size_t... I>
consteval bool starts_with_base(std::index_sequence<0, I...> /*fields*/) {
  return requires { T{AnyBase<T>{}}; } || requires { T{AnyBase<T>{}, AnyField<T, I>{}...}; };
}

template <class T, std::size_t at, std::size_t... I>
consteval bool is_unnamed_at() {
  if (Arity<at>::template follows<T, AnyUnnamed>) return true;
  return requires { T{std::conditional_t<I == at, AnyUnnamed, AnyField<T, I>>{}...}; };
}

/// Such a field may be an anonymous union or struct, and binding one of those fails hard.
template <class T, std::size_t... I>
consteval bool has_unnamed_field(std::index_sequence<I...> /*fields*/) {
  return (is_unnamed_at<T, I, I...>() || ...);
}

TARN_END_LOOSE_INITIALISERS

/// The number of direct bases and fields, or 0 if it is not certain.
template <class T, std::size_t N = 1>
consteval std::size_t count_initialisers() {
  if constexpr (N > max_fields) {
    return 0;
  } else if constexpr (Arity<N>::template takes_braces<T> ||
                       takes_values<T>(std::make_index_sequence<N>{})) {
    return N;
  } else {
    return count_initialisers<T, N + 1>();
  }
}

/// The number of fields, or 0 if they cannot be bound.
template <class T, std::size_t N = count_initialisers<T>()>
consteval std::size_t count_fields() {
  if constexpr (N != 0) return starts_with_base<T>(std::make_index_sequence<N>{}) ? 0 : N;
  return 0;
}

template <class T>
inline constexpr std::size_t field_count = count_fields<T>();

/// An aggregate with no base class and no reference member.
template <class T>
concept Decomposable =
    std::is_class_v<T> && std::is_aggregate_v<T> &&
    (std::is_standard_layout_v<T> || std::is_move_assignable_v<T>) && field_count<T> != 0;

/// Calls `visitor` with all the fields of `value` at once.
template <Decomposable T, class Visitor>
auto visit_fields(const T& value, const Visitor& visitor) {
  return Arity<field_count<T>>::visit(value, visitor);
}

}  // namespace tarn::detail
