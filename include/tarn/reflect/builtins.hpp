// The built-in components and relations. Every ledger knows their names, in use or not.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include <tarn/ledger/entity_name.hpp>
#include <tarn/ledger/ledger.hpp>
#include <tarn/lifecycle/death.hpp>
#include <tarn/reflect/describe.hpp>

namespace tarn {
BOOST_DESCRIBE_STRUCT(EntityName, (), (text))
}  // namespace tarn

namespace tarn::detail {

struct Builtin {
  std::string_view name;
  const TypeKey* key;
  bool is_relation;
  Column& (*column)(World& world);
  const Type& (*type)();
};

template <class T>
consteval Builtin builtin_component() {
  return {type_name<T>, &type_key<T>, false,
          [](World& world) -> Column& { return column_for<T>(world); }, type_of<T>};
}

template <class R>
consteval Builtin builtin_relation() {
  return {type_name<R>, &relation_key<R>, true,
          [](World& world) -> Column& { return relation_for<R>(world); }, type_of<R>};
}

inline constexpr std::array builtins{builtin_component<Disabled>(),
                                     builtin_component<Prefab>(),
                                     builtin_component<Dead>(),
                                     builtin_relation<ChildOf>(),
                                     builtin_relation<InstanceOf>(),
                                     builtin_component<EntityName>(),
                                     builtin_component<DisabledTreeRoot>(),
                                     builtin_component<DisabledWithTree>()};
inline constexpr std::string_view builtin_prefix = "tarn::";

/// Null for any other type.
[[nodiscard]] inline const Builtin* builtin_of(const TypeKey* key) noexcept {
  for (const Builtin& known : builtins) {
    if (key != nullptr && same_type(*known.key, *key)) return &known;
  }
  return nullptr;
}

}  // namespace tarn::detail
