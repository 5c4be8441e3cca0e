#include "typed_names.hpp"

#include <algorithm>

#include "json_scalars.hpp"

namespace tarn::detail::io {
namespace {

bool starts_as_number(std::string_view text) noexcept {
  return text.find_first_of("+-0123456789") == 0;
}

/// Calls `fn` with an enum's name, or with each name of flags.
template <class Fn>
void for_each_name(const Type& type, std::string_view text, const Fn& fn) {
  if (!type.is_flags()) return fn(text);
  for (std::size_t at = 0, end = 0; at < text.size(); at = end + 1) {
    end = std::min(text.find('|', at), text.size());
    fn(trimmed(text.substr(at, end - at)));
  }
}

}  // namespace

std::uint64_t read_enum(Reading& reading, JsonValue json, const Type& type) {
  const Kind integer = type.element().kind();
  if (json.is(JsonKind::number)) return read_whole(json, integer);
  std::uint64_t bits = 0;
  if (json.is(JsonKind::array) && type.is_flags()) {
    for (const JsonValue item : json.items()) bits |= read_enum(reading, item, type);
    return bits;
  }
  if (!json.is(JsonKind::string)) json.fail_as_not(choices_of(type));
  for_each_name(type, json.text(), [&](std::string_view name) {
    const Enumerator* found = find_typed(type, type.enumerators(), name, json);
    if (found == nullptr) found = find_typed(type, type.enumerators(), name = trimmed(name), json);
    if (found != nullptr) {
      bits |= static_cast<std::uint64_t>(found->value);
    } else if (starts_as_number(name)) {
      bits |= read_whole(json, name, integer);
    } else if (const auto fallback = fall_back(reading, json, type, name)) {
      bits |= *fallback;
    } else {
      json.fail_as_not(choices_of(type));
    }
  });
  return bits;
}

bool is_written_enum(JsonValue json, const Type& type) {
  bool known = json.is(JsonKind::string) || json.is(JsonKind::number);
  for_each_name(type, json.text(), [&](std::string_view name) {
    known = known && (starts_as_number(name) || find_exactly(type, type.enumerators(), name));
  });
  return known;
}

const Field& find_alternative(const Type& type, JsonValue name) {
  const Field* found = find_named(type.alternatives(), name.text(), name, &Field::name);
  for (const Field& one : type.alternatives()) {
    if (found != nullptr) break;
    const auto& formerly = one.type->evolution().former_names;
    if (find_named(formerly, name.text(), name, std::identity()) != nullptr) found = &one;
  }
  if (found == nullptr) name.fail_as_not(choices_of(type));
  return *found;
}

}  // namespace tarn::detail::io
