// Tests that a storage keeps the rules that a Ledger relies on; docs/custom-storages.md lists them.
// Link the Meson dependency `tarn-conformance`, and a GoogleTest `main`.
#pragma once

#include <string_view>

#include <gtest/gtest.h>

#include <tarn/core/baseline.hpp>
#include <tarn/testing/adapters.hpp>
#include <tarn/testing/registration.hpp>
#include <tarn/testing/traits.hpp>
#include <tarn/testing/values.hpp>

/// Runs the suite on `Template<T>` for each awkward `T` that the template's constraints accept. The
/// tests are named `Name/Concern/Type.Rule`.
#define TARN_CONFORMANCE_SUITE(Name, ...)                      \
  namespace {                                                  \
  struct Name##Family {                                        \
    template <class TarnValue>                                 \
    using storage = __VA_ARGS__<TarnValue>;                    \
  };                                                           \
  }                                                            \
  [[maybe_unused]] static const bool tarn_conformance_##Name = \
      ::tarn::detail::conformance::register_template<Name##Family>({#Name, __FILE__, __LINE__})

/// Runs the suite on one storage type. The tests are named `Name/Concern.Rule`.
#define TARN_CONFORMANCE_SUITE_FOR(Name, ...)                  \
  [[maybe_unused]] static const bool tarn_conformance_##Name = \
      ::tarn::detail::conformance::register_storage<__VA_ARGS__>({#Name, __FILE__, __LINE__})

namespace tarn::detail::conformance {

template <class Family, template <class> class Value>
using StorageOf = typename Family::template storage<Value<StoredIn<Family>>>;

template <class Family, template <class> class Value>
concept Accepts =
    requires { typename StorageOf<Family, Value>; } && Storage<StorageOf<Family, Value>>;

/// An unconstrained `emplace` seems to take anything, so a template has to say that it does.
template <class Family>
concept OffersImmovables = StorageOf<Family, Plain>::emplaces_immovable_values;

template <class Family, template <class> class Value>
void register_type(const Suite& suite, std::string_view type) {
  if constexpr (Accepts<Family, Value>) {
    register_rules(suite, type, candidate<StorageOf<Family, Value>>());
  } else {
    register_refusal(suite, type, "the template does not make a tarn::Storage of this type");
  }
}

template <class Family>
bool register_template(const Suite& suite) {
  static_assert(Accepts<Family, Plain> || Accepts<Family, Text> || Accepts<Family, Empty> ||
                    Accepts<Family, MoveOnly> || Accepts<Family, OverAligned>,
                "tarn: this template makes a tarn::Storage of none of the suite's types; check its "
                "primitives, or name one type in TARN_CONFORMANCE_SUITE_FOR");
  register_type<Family, Plain>(suite, "Plain");
  register_type<Family, Text>(suite, "Text");
  register_type<Family, Empty>(suite, "Empty");
  register_type<Family, MoveOnly>(suite, "MoveOnly");
  register_type<Family, NoDefault>(suite, "NoDefault");
  register_type<Family, OverAligned>(suite, "OverAligned");
  register_type<Family, Throwing>(suite, "Throwing");
  if constexpr (OffersImmovables<Family>) {
    register_type<Family, Immovable>(suite, "Immovable");
  } else {
    register_refusal(suite, "Immovable", "the template does not declare emplaces_immovable_values");
  }
  return true;
}

template <class S>
bool register_storage(const Suite& suite) {
  static_assert(Storage<S>, "tarn: this is not a tarn::Storage; check its base and its primitives");
  if constexpr (Storage<S>) register_rules(suite, "", candidate<S>());
  return true;
}

}  // namespace tarn::detail::conformance
