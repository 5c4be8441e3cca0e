// Single values and types, in the JSON of a save.
#pragma once

#include <string>
#include <string_view>

#include <tarn/io/options.hpp>
#include <tarn/reflect/type.hpp>
#include <tarn/reflect/value.hpp>

namespace tarn {

/// On one line. It reads back exactly.
[[nodiscard]] std::string to_json(ConstValueRef value);

/// Writes the fields that `json` gives over a value, and leaves the others as
/// they are. If it throws, nothing has changed.
Report from_json(ValueRef value, std::string_view json, const LoadOptions& options = {});

/// An object with the members "type" and "types", as in a save.
[[nodiscard]] std::string schema_json(const Type& type);

}  // namespace tarn
