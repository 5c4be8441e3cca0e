#pragma once

#include <memory>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

#include <tarn/state/column.hpp>
#include <tarn/state/options.hpp>
#include <tarn/state/typed_column.hpp>
#include <tarn/state/world.hpp>

namespace tarn::detail {

/// Registers a type, or checks that it already has these options. An empty name in `recipe` stands
/// for `default_name`, or for whatever name the type has.
Column& register_type(World& world, Recipe recipe, std::string_view default_name);

[[nodiscard]] Recipe recipe_for(const TypeKey& key, decltype(Recipe::make) make,
                                ComponentOptions options);

/// Later adds of `dependent` add `required` first. Throws if that closes a cycle.
void require(World& world, ComponentColumn& dependent, ComponentColumn& required);

/// Deletes a type from the ledger, by its `on_delete`.
void drop(World& world, Column& column);
/// Both roles of one C++ type, where it has them.
void drop(World& world, const TypeKey& component, const TypeKey& relation);

/// Throws if the type has been used.
void check_unregistered(const World& world, const TypeKey& key);
/// Registers a column that has been built, as a type whose options may yet be chosen.
void adopt_column(World& world, std::unique_ptr<Column> column, Recipe recipe);

/// The `make` of a storage whose arguments could not be kept. It throws.
std::unique_ptr<Column> cannot_make_again(const Recipe& recipe, Memory memory);

/// Makes a column from the arguments that `register_storage` kept.
template <class T, class... Kept>
std::unique_ptr<Column> make_column_again(const Recipe& recipe, Memory memory) {
  return std::apply(
      [memory](const Kept&... kept) { return std::make_unique<TypedColumn<T>>(memory, kept...); },
      *static_cast<const std::tuple<Kept...>*>(recipe.arguments.get()));
}

template <class T, class... Args>
void register_storage(World& world, Args&&... args) {
  check_unregistered(world, type_key<T>);
  Recipe recipe{.key = &type_key<T>, .name = std::string(type_name<T>), .make = cannot_make_again};
  if constexpr ((std::copy_constructible<std::decay_t<Args>> && ...) &&
                std::constructible_from<storage_for_t<T>, const std::decay_t<Args>&...>) {
    recipe.arguments = std::make_shared<std::tuple<std::decay_t<Args>...>>(args...);
    recipe.make = make_column_again<T, std::decay_t<Args>...>;
  }
  adopt_column(world, std::make_unique<TypedColumn<T>>(world.memory, std::forward<Args>(args)...),
               std::move(recipe));
}

}  // namespace tarn::detail
