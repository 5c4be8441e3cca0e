// The names of fields, enumerators and alternatives as people type them: former ones, or in another
// letter case.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include <tarn/io/json_names.hpp>

#include "conversion.hpp"

namespace tarn::detail::io {

/// The field or enumerator that a person means by a name. Null if there is none.
template <class Named>
const Named* find_typed(const Type& type, std::span<const Named> items, std::string_view name,
                        JsonValue json) {
  if (const Named* found = find_exactly(type, items, name)) return found;
  if (const Named* found = find_named(items, name, json, &Named::name)) return found;
  const Rename* rename = find_named(type.evolution().renames, name, json, &Rename::former);
  return rename != nullptr ? find_exactly(type, items, rename->now) : nullptr;
}

/// A name or a number; for flags, also several of those.
[[nodiscard]] std::uint64_t read_enum(Reading& reading, JsonValue json, const Type& type);
/// Whether it is a value of the enum just as tarn writes one.
[[nodiscard]] bool is_written_enum(JsonValue json, const Type& type);
/// It throws if there is none.
[[nodiscard]] const Field& find_alternative(const Type& type, JsonValue name);

}  // namespace tarn::detail::io
