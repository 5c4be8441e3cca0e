// Finding things by the names that a file gives them, in any letter case.
#pragma once

#include <functional>
#include <initializer_list>
#include <iterator>
#include <optional>
#include <string_view>

#include <tarn/io/json_document.hpp>
#include <tarn/io/text.hpp>

namespace tarn::detail::io {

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
