// Single values from JSON. Each may be quoted, and one that does not fit is refused.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include <tarn/core/entity.hpp>

#include "json_document.hpp"
#include "text.hpp"

namespace tarn::detail::io {

template <class Float>
using BitsOf = std::conditional_t<sizeof(Float) == 4, std::uint32_t, std::uint64_t>;

/// A whole number from `least` to `most`, in two's complement. `5.0` and `1e3` are whole.
[[nodiscard]] std::uint64_t read_whole(JsonValue json, std::int64_t least, std::uint64_t most);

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
/// "7v2", null, or an index alone for generation 0.
[[nodiscard]] Entity read_entity(JsonValue json);

/// The item that `name` names: exactly, or else in another letter case. Null if there is none; it
/// throws if there are several. `json` is for that error.
template <class Range, class NameOf>
[[nodiscard]] auto* find_named(const Range& items, std::string_view name, JsonValue json,
                               const NameOf& name_of) {
  for (const auto& item : items) {
    if (std::invoke(name_of, item) == name) return &item;
  }
  decltype(&*std::begin(items)) found = nullptr;
  for (const auto& item : items) {
    if (!same_but_for_case(std::invoke(name_of, item), name)) continue;
    if (found != nullptr) {
      json.fail(in_quotes(name) + " could be " + in_quotes(std::invoke(name_of, *found)) + " or " +
                in_quotes(std::invoke(name_of, item)) + "; use the letter case of one");
    }
    found = &item;
  }
  return found;
}

/// The member with that name, in any letter case; of several, the last.
[[nodiscard]] std::optional<JsonValue> find_member(JsonValue object, std::string_view name);
/// The same, but it throws if there is none.
[[nodiscard]] JsonValue get_member(JsonValue object, std::string_view name);
/// Warns of each member that is not among the `known`, or comes twice. `$schema` and the like pass.
void check_members(Reading& reading, JsonValue object,
                   std::initializer_list<std::string_view> known);

}  // namespace tarn::detail::io
