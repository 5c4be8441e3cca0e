#pragma once

#include <memory>
#include <string>

#include <tarn/reflect/schema.hpp>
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

/// The type that a descriptor gives, one way or the other. Throws if no ledger can store it.
[[nodiscard]] std::shared_ptr<const Type> described_type(const std::string& name, const Type* type,
                                                         Layout layout);

}  // namespace tarn::detail
