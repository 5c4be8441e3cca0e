// Walking a value whose type is known only at run time.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>

#include <tarn/reflect/type.hpp>

namespace tarn::detail::inspect {

[[nodiscard]] inline const std::string& string_at(const void* value) noexcept {
  return *static_cast<const std::string*>(value);
}

/// Calls `test(type, address)` on the fields of a struct or the elements of a sequence, until it
/// returns true. A scalar has no parts.
template <class Test>
bool any_part(const Type& type, const void* value, const Test& test) {
  if (!is_sequence(type.kind())) {
    return std::ranges::any_of(
        type.fields(), [&](const Field& field) { return test(*field.type, field.in(value)); });
  }
  const Type& element = type.element();
  const auto* first = static_cast<const std::byte*>(type.data(value));
  for (std::size_t at = 0, count = type.count(value); at < count; ++at) {
    if (test(element, first + (at * element.size()))) return true;
  }
  return false;
}

}  // namespace tarn::detail::inspect
