// Single values from JSON. Each may be quoted, and one that does not fit is refused.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include <tarn/core/entity.hpp>
#include <tarn/io/json_document.hpp>
#include <tarn/reflect/type.hpp>

namespace tarn::detail::io {

template <class Float>
using BitsOf = std::conditional_t<sizeof(Float) == 4, std::uint32_t, std::uint64_t>;

/// A whole number from `least` to `most`, in two's complement. `5.0` and `1e3` are whole.
[[nodiscard]] std::uint64_t read_whole(JsonValue json, std::int64_t least, std::uint64_t most);
/// The same for one that fits `kind`, and for one that is only a `part` of a string.
[[nodiscard]] std::uint64_t read_whole(JsonValue json, Kind kind);
[[nodiscard]] std::uint64_t read_whole(JsonValue json, std::string_view part, Kind kind);

template <class Integer>
[[nodiscard]] Integer read_integer(JsonValue json) {
  using Range = std::numeric_limits<Integer>;
  return static_cast<Integer>(read_whole(json, Range::min(), Range::max()));
}

/// The nearest value, unless that is infinity or zero and the text is not.
[[nodiscard]] float read_float(JsonValue json);
[[nodiscard]] double read_double(JsonValue json);
/// Also 0 and 1.
[[nodiscard]] bool read_bool(JsonValue json);
/// A member that is false if it is left out.
[[nodiscard]] bool read_flag(JsonValue object, std::string_view name);
/// "7v2", null, or an index alone for generation 0.
[[nodiscard]] Entity read_entity(JsonValue json);

}  // namespace tarn::detail::io
