#pragma once

#include <string>

#include <tarn/reflect/type.hpp>

namespace tarn::detail {

/// A string is quoted, and a number has the fewest digits that give it back.
[[nodiscard]] std::string scalar_text(const Scalar& scalar);

}  // namespace tarn::detail
