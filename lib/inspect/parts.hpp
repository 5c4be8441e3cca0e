#pragma once

#include <string>

#include <tarn/reflect/descriptions.hpp>

namespace tarn::detail::inspect {

[[nodiscard]] inline const std::string& string_at(const void* value) noexcept {
  return *static_cast<const std::string*>(value);
}

}  // namespace tarn::detail::inspect
