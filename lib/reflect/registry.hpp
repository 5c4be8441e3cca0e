#pragma once

#include <memory>
#include <string>

#include <tarn/reflect/descriptions.hpp>
#include <tarn/reflect/schema.hpp>

namespace tarn::detail {

/// The type that a descriptor gives, one way or the other. Throws if no ledger can store it.
[[nodiscard]] std::shared_ptr<const Type> described_type(const std::string& name, const Type* type,
                                                         Layout layout);

}  // namespace tarn::detail
