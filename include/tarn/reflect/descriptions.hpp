// The `Type` behind a column or a declaration, and how two types compare.
#pragma once

#include <tarn/core/function_ref.hpp>
#include <tarn/reflect/type.hpp>
#include <tarn/state/column.hpp>
#include <tarn/state/declaration.hpp>

namespace tarn::detail {

/// Null if nothing describes it.
[[nodiscard]] inline const Type* type_in(const Recipe& recipe) noexcept {
  return static_cast<const Type*>(recipe.description.get());
}
[[nodiscard]] inline const Type& type_in(const Declaration& declared) noexcept {
  return static_cast<const Type&>(*declared.description);
}

/// Whether `alike` holds of two types, and of each pair of their parts. It must hold only of types
/// of one kind with as many fields. Cycles end, and no length of chain takes stack.
[[nodiscard]] bool alike_throughout(const Type& a, const Type& b,
                                    FunctionRef<bool(const TypeData&, const TypeData&)> alike);

}  // namespace tarn::detail
