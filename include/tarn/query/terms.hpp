// The terms of a query, and the flat form in which the join reads them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <tarn/core/type_key.hpp>
#include <tarn/core/value_traits.hpp>
#include <tarn/state/builtins.hpp>
#include <tarn/state/options.hpp>
#include <tarn/state/relation_column.hpp>

namespace tarn {

/// Passes a `T*`, which is null where the entity has none.
template <class T>
struct Optional {};

// These follow an exclusive relation. Each can go inside `Optional`, or inside a filter.

/// Passes the `const T&` of the entity's target.
template <class T, class R = ChildOf>
struct FromParent {};

/// The same for the nearest entity up the links that has a `T`.
template <class T, class R = ChildOf>
struct FromAncestor {};

/// Passes the entity's link, as one of these. For an `Optional` one that is absent, both are null.
template <class R>
struct LinkTo {
  Entity target{};
  R* value = nullptr;

  explicit operator bool() const noexcept { return value != nullptr; }
  R* operator->() const noexcept { return value; }
};

// Filters pass no argument. Each takes components and other filters. A type that the ledger knows
// only as a relation means `Related<R>`.

/// All of these hold.
template <class... Filters>
struct With {};

/// None of these holds.
template <class... Filters>
struct Without {};

/// At least one of these holds.
template <class... Filters>
struct AnyOf {};

/// The entity has a link of relation `R` to any target.
template <class R>
struct Related {};

using Active = Without<Disabled>;

namespace detail {

/// One node of a query. A group is followed by its members, and those by theirs.
struct Term {
  enum class Kind : std::uint8_t { fetch, optional, has, all, any, none };
  /// Whose row it means, or for `link` that the row is a link.
  enum class Reach : std::uint8_t { own, link, parent, ancestor };

  Kind kind = Kind::all;
  bool writable = false;   ///< so an inherited value does not count
  std::uint32_t span = 1;  ///< the number of nodes that it takes, itself included
  const TypeKey* key = nullptr;
  const TypeKey* relation_key = nullptr;  ///< of the same type, in case it is only a relation
  ComponentId id{};                       ///< where there is no key
  Reach reach = Reach::own;
  const TypeKey* via = nullptr;  ///< the relation that leads to a parent or an ancestor

  [[nodiscard]] constexpr bool is_group() const noexcept { return kind >= Kind::all; }
  /// Whether the body gets an argument for it.
  [[nodiscard]] constexpr bool is_lane() const noexcept { return kind <= Kind::optional; }
};

/// A term that passes an argument.
template <class T, bool is_optional>
struct Lane {
  using Value = std::remove_const_t<T>;
  using Argument = std::conditional_t<is_optional, T*, T&>;
  static constexpr bool optional = is_optional;
  static constexpr bool writes = !std::is_const_v<T>;
  static constexpr bool is_own = true;
};

/// One whose argument is another entity's value.
template <class Own>
struct FarLane : Lane<const typename Own::Value, Own::optional> {
  static constexpr bool is_own = false;
};

template <class R, bool is_optional>
struct LinkLane {
  using Value = LinkTo<std::remove_const_t<R>>;
  using Argument = LinkTo<R>;
  static constexpr bool optional = is_optional;
  static constexpr bool writes = !std::is_const_v<R> && !std::is_empty_v<R>;
  static constexpr bool is_own = false;
};

template <class T>
inline constexpr bool is_link_term = false;
template <class R>
inline constexpr bool is_link_term<LinkTo<R>> = true;

template <class T>
inline constexpr bool follows_links = is_link_term<T>;
template <class T, class R>
inline constexpr bool follows_links<FromParent<T, R>> = true;
template <class T, class R>
inline constexpr bool follows_links<FromAncestor<T, R>> = true;

template <class T>
inline constexpr bool is_term_template = follows_links<T>;
template <class T>
inline constexpr bool is_term_template<Optional<T>> = true;
template <class R>
inline constexpr bool is_term_template<Related<R>> = true;
template <class... Filters>
inline constexpr bool is_term_template<With<Filters...>> = true;
template <class... Filters>
inline constexpr bool is_term_template<Without<Filters...>> = true;
template <class... Filters>
inline constexpr bool is_term_template<AnyOf<Filters...>> = true;

template <class T>
concept ComponentTerm =
    ComponentValue<std::remove_const_t<T>> && !is_term_template<std::remove_const_t<T>>;

/// Stands in for a term that has had its compile error, so that it causes no more.
struct Misfit {};

/// The lane of a term that must be a component.
template <class T, bool optional>
consteval auto lane_of() {
  static_assert(ComponentTerm<T>,
                "tarn: a query takes `T`, `const T`, `Optional<T>`, `Optional<const T>` and "
                "filters; no reference, and no Entity, which a body can take first in any case");
  static_assert(!std::is_pointer_v<T>,
                "tarn: a pointer is not a term; write `Optional<T>` for a component that may be "
                "absent, and wrap a pointer that is itself a component in a struct");
  constexpr bool fits = ComponentTerm<T> && !std::is_pointer_v<T>;
  return TypeList<Lane<std::conditional_t<fits, T, const Misfit>, optional>>{};
}

/// What a term means: its `Lanes`, its `span`, and how to `write` its nodes.
template <class T>
struct TermTraits {
  using Lanes = decltype(lane_of<T, false>());
  static constexpr std::uint32_t span = 1;
  static constexpr bool is_filter = true;

  static constexpr void write(Term*& out, bool nested) {
    *out++ = {.kind = nested ? Term::Kind::has : Term::Kind::fetch,
              .writable = !nested && !std::is_const_v<T>,
              .key = &type_key<std::remove_const_t<T>>,
              .relation_key = &relation_key<T>};
  }
};

template <class T>
struct TermTraits<Optional<T>> {
  using Lanes = decltype(lane_of<T, true>());
  static constexpr std::uint32_t span = 1;
  static constexpr bool is_filter = false;

  static constexpr void write(Term*& out, bool /*nested*/) {
    *out++ = {.kind = Term::Kind::optional,
              .writable = !std::is_const_v<T>,
              .key = &type_key<std::remove_const_t<T>>,
              .relation_key = &relation_key<T>};
  }
};

template <class Own>
TypeList<FarLane<Own>> far_lane(TypeList<Own>);

template <class T, class R, Term::Reach reach>
struct FarTraits {
  template <bool optional>
  using LanesIf = decltype(detail::far_lane(lane_of<T, optional>()));
  using Lanes = LanesIf<false>;
  static constexpr std::uint32_t span = 1;
  static constexpr bool is_filter = true;

  static constexpr void write(Term*& out, bool nested) {
    *out++ = {.kind = nested ? Term::Kind::has : Term::Kind::fetch,
              .key = &type_key<std::remove_const_t<T>>,
              .relation_key = &relation_key<T>,
              .reach = reach,
              .via = &relation_key<R>};
  }
};

template <class T, class R>
struct TermTraits<FromParent<T, R>> : FarTraits<T, R, Term::Reach::parent> {};
template <class T, class R>
struct TermTraits<FromAncestor<T, R>> : FarTraits<T, R, Term::Reach::ancestor> {};

template <class R>
struct TermTraits<LinkTo<R>> {
  template <bool optional>
  using LanesIf = TypeList<LinkLane<R, optional>>;
  using Lanes = LanesIf<false>;
  static constexpr std::uint32_t span = 1;
  static constexpr bool is_filter = true;

  static constexpr void write(Term*& out, bool nested) {
    *out++ = {.kind = nested ? Term::Kind::has : Term::Kind::fetch,
              .key = &relation_key<R>,
              .reach = Term::Reach::link};
  }
};

template <class T>
  requires follows_links<T>
struct TermTraits<Optional<T>> {
  using Lanes = typename TermTraits<T>::template LanesIf<true>;
  static constexpr std::uint32_t span = 1;
  static constexpr bool is_filter = false;

  static constexpr void write(Term*& out, bool /*nested*/) {
    TermTraits<T>::write(out, false);
    out[-1].kind = Term::Kind::optional;
  }
};

template <class R>
struct TermTraits<Related<R>> {
  using Lanes = TypeList<>;
  static constexpr std::uint32_t span = 1;
  static constexpr bool is_filter = true;

  static constexpr void write(Term*& out, bool /*nested*/) {
    *out++ = {.kind = Term::Kind::has, .key = &relation_key<R>};
  }
};

/// None. The check is here because clang gives up on a class whose own `static_assert` fails, and
/// then reports each use of it.
template <class... Filters>
consteval auto lanes_of_group() {
  constexpr bool fits = (TermTraits<Filters>::is_filter && ...);
  static_assert(fits,
                "tarn: Optional passes an argument, so it cannot go inside With, Without or AnyOf");
  return std::conditional_t<fits, TypeList<>, TypeList<Lane<const Misfit, false>>>{};
}

template <Term::Kind kind, class... Filters>
struct GroupTraits {
  using Lanes = decltype(lanes_of_group<Filters...>());
  static constexpr std::uint32_t span = (1 + ... + TermTraits<Filters>::span);
  static constexpr bool is_filter = true;

  static constexpr void write(Term*& out, bool /*nested*/) {
    *out++ = {.kind = kind, .span = span};
    (TermTraits<Filters>::write(out, true), ...);
  }
};

template <class... Filters>
struct TermTraits<With<Filters...>> : GroupTraits<Term::Kind::all, Filters...> {};
template <class... Filters>
struct TermTraits<Without<Filters...>> : GroupTraits<Term::Kind::none, Filters...> {};
template <class... Filters>
struct TermTraits<AnyOf<Filters...>> : GroupTraits<Term::Kind::any, Filters...> {};

template <class... Terms>
consteval auto flatten_terms() {
  constexpr std::uint32_t span = (1 + ... + TermTraits<Terms>::span);
  std::array<Term, span> nodes{};
  Term* out = nodes.data();
  *out++ = {.kind = Term::Kind::all, .span = span};
  (TermTraits<Terms>::write(out, false), ...);
  return nodes;
}

/// The terms, under one `all`.
template <class... Terms>
inline constexpr auto flat_terms = flatten_terms<Terms...>();

template <class... A, class... B>
TypeList<A..., B...> operator+(TypeList<A...>, TypeList<B...>);

template <class... Terms>
using LanesOf = decltype((TypeList<>{} + ... + typename TermTraits<Terms>::Lanes{}));

}  // namespace detail
}  // namespace tarn
