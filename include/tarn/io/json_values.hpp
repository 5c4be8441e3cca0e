// Values of any `Type`, to and from JSON.
#pragma once

#include <tarn/io/json_document.hpp>
#include <tarn/io/output.hpp>
#include <tarn/io/reading.hpp>
#include <tarn/reflect/type.hpp>

namespace tarn::detail::io {

/// On one line.
void put_value(Output& out, const Type& type, const void* value);

/// Writes what `json` gives over `value`: a field that it leaves out stays as it is. If it throws,
/// `value` is valid, but partly written.
void read_value(Reading& reading, JsonValue json, const Type& type, void* value);

/// An integer of that kind, in two's complement.
void put_whole(Output& out, std::uint64_t bits, Kind kind);

}  // namespace tarn::detail::io
