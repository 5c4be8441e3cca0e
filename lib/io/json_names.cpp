#include <algorithm>
#include <cstdint>
#include <utility>

#include <tarn/io/json_names.hpp>

namespace tarn::detail::io {

std::optional<JsonValue> find_member(JsonValue object, std::string_view name) {
  std::optional<JsonValue> found;
  for (const auto [key, value] : object.members()) {
    if (same_but_for_case(key.text(), name)) found = value;
  }
  return found;
}

JsonValue get_member(JsonValue object, std::string_view name) {
  const std::optional<JsonValue> found = find_member(object, name);
  if (!found) object.fail(in_quotes(name) + " is missing");
  return *found;
}

void check_members(Reading& reading, JsonValue object,
                   std::initializer_list<std::string_view> known) {
  std::uint64_t seen = 0;
  for (const JsonMember member : object.members()) {
    const std::string_view name = member.key.text();
    const auto* found =
        std::ranges::find_if(known, [&](auto other) { return same_but_for_case(name, other); });
    const std::uint64_t bit = std::uint64_t{1} << static_cast<unsigned>(found - known.begin());
    if (found == known.end()) {
      if (!name.starts_with('$')) reading.warn(member.key, "unknown key " + in_quotes(name));
    } else if ((std::exchange(seen, seen | bit) & bit) != 0) {
      reading.warn(member.key, in_quotes(name) + " is given twice, and the last counts");
    }
  }
}

}  // namespace tarn::detail::io
