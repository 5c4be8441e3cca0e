// The types of one ledger, in another.
#pragma once

#include <algorithm>
#include <memory>
#include <span>

#include <tarn/state/declaration.hpp>
#include <tarn/state/world.hpp>

namespace tarn::detail {

/// A type that this ledger has reflected itself keeps the name that it has here.
inline void declare_all(TypeRegistry& types,
                        std::span<const std::shared_ptr<const Declaration>> declarations) {
  if (std::ranges::equal(types.declarations(), declarations)) return;
  for (const auto& declared : declarations) {
    if (!declared->is_native() || types.declaration(*declared->key) == nullptr) {
      types.declare(declared);
    }
  }
}

/// The column that takes values of that recipe. A run-time type is matched by its name.
inline Column& column_like(World& world, const Recipe& recipe) {
  Column* column = world.types.find(recipe);
  if (column == nullptr) return world.add_column(recipe);
  if (recipe.key == nullptr && !interchangeable(column->recipe, recipe)) {
    raise(ErrorCode::registration,
          {"cannot take in ", recipe.name, ": this ledger has another type of that name"});
  }
  return *column;
}

}  // namespace tarn::detail
