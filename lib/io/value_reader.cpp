#include "value_reader.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>

#include <tarn/core/undo.hpp>
#include <tarn/io/float_mode.hpp>
#include <tarn/io/json_names.hpp>
#include <tarn/io/json_values.hpp>
#include <tarn/io/shapes.hpp>
#include <tarn/io/text.hpp>

#include "bytes.hpp"
#include "json_scalars.hpp"
#include "staged_parts.hpp"

namespace tarn::detail::io {
namespace {

constexpr std::string_view version_key = "$version";

Conversion* part_of(const Conversion* conversion, std::size_t at = 0) noexcept {
  return conversion != nullptr ? conversion->parts[at].conversion : nullptr;
}

/// Counts one up while the result lasts.
auto counting(std::size_t& count) noexcept {
  ++count;
  return Undo([&count] { --count; });
}

template <class T>
void write_at(void* value, T given, std::size_t size = sizeof(T)) noexcept {
  std::memcpy(value, &given, size);
}

/// The field or enumerator that a person means by a name. Null if there is none.
template <class Named>
const Named* find_typed(const Type& type, std::span<const Named> items, std::string_view name,
                        JsonValue json) {
  if (const Named* found = find_exactly(type, items, name)) return found;
  if (const Named* found = find_named(items, name, json, &Named::name)) return found;
  const Rename* rename = find_named(type.evolution().renames, name, json, &Rename::former);
  return rename != nullptr ? find_exactly(type, items, rename->now) : nullptr;
}

std::string read_bytes(JsonValue json) {
  const JsonValue hex = get_member(json, "hex");
  const std::string_view digits = hex.string();
  std::string bytes;
  for (std::size_t at = 0; at < digits.size(); at += 2) {
    const std::string_view pair = digits.substr(at, 2);
    unsigned byte = 0;
    if (std::from_chars(pair.data(), pair.data() + pair.size(), byte, 16).ptr - pair.data() != 2) {
      hex.fail_as_not("two hexadecimal digits for each byte");
    }
    bytes.push_back(static_cast<char>(byte));
  }
  return bytes;
}

void read_opaque(JsonValue json, const Type& type, void* value) {
  const std::string bytes = read_bytes(json);
  if (bytes.size() != type.size()) json.fail("expected " + std::to_string(type.size()) + " bytes");
  bytes.copy(static_cast<char*>(value), bytes.size());
}

bool is_char_array(const Type& type) {
  return type.kind() == Kind::array && is_integer(type.element().kind()) &&
         type.element().size() == 1;
}

/// As C keeps text: with at least one zero after it.
void read_chars(JsonValue json, const Type& type, void* value) {
  if (json.text().size() >= type.length()) {
    json.fail_as_not("text of fewer than " + std::to_string(type.length()) + " bytes");
  }
  std::memset(value, 0, type.size());
  json.text().copy(static_cast<char*>(value), type.size());
}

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

/// Whether it is a value of the enum just as tarn writes one.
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

void check_count(JsonValue list, std::size_t most) {
  if (list.items().size() <= most) return;
  list.fail("the list has " + std::to_string(list.items().size()) + " items, and only " +
            std::to_string(most) + " fit");
}

/// The earliest version of a struct that has all these fields, or else its present one.
std::uint64_t earliest_version(JsonValue json, const Type& type) {
  std::uint64_t version = type.evolution().version;
  for (const Type* old = &type; (old = old->evolution().earlier) != nullptr;) {
    bool has_all = !json.is(JsonKind::array) || json.items().size() <= old->fields().size();
    if (json.is(JsonKind::object)) {
      for (const JsonMember member : json.members()) {
        const auto has = [key = member.key](const Type& one) {
          return find_typed(one, one.fields(), key.text(), key) != nullptr;
        };
        has_all = has_all && (has(*old) || !has(type));
      }
    }
    if (has_all) version = old->evolution().version;
  }
  return version;
}

}  // namespace

void ValueReader::read(JsonValue json, const Type& type, void* value, Conversion* conversion) {
  if (conversion != nullptr && read_converted(json, value, *conversion)) return;
  read_typed(json, type, value);
}

/// Returns false if the schema has nothing to add to what is written.
bool ValueReader::read_converted(JsonValue json, void* value, Conversion& conversion) {
  using Step = Conversion::Step;
  const Type& saved = *conversion.from->type;
  const Type& type = *conversion.to;
  const auto read_part = [&](void* at) {
    read(json, *part_of(&conversion)->to, at, part_of(&conversion));
  };
  switch (conversion.step()) {
    case Step::scalar: {
      // A float's shortest text is another number to a wider type, and a name may be another's now.
      const bool is_enum = saved.kind() == Kind::enumeration;
      if (is_enum ? !is_written_enum(json, saved) : is_integer(saved.kind()) && !saved.unit())
        return false;
      std::uint64_t bits = 0;
      read_typed(json, saved, &bits);
      conversion.convert_scalar(*reading_, json, &bits, value);
      return true;
    }
    case Step::stand_in:
      return read_stand_in(json, type, value, read_part), true;
    case Step::upgrade:
      return read_earlier(json, type, value, read_part), true;
    case Step::unwrap:
      if (json.is(JsonKind::null)) json.fail("it has no value, and is no longer optional");
      return read_part(value), true;
    case Step::refuse:
      conversion.refuse(json);
    case Step::copy:
    case Step::same_scalar:
    case Step::retype:
      return false;
    default:
      return read_nested(json, type, value, &conversion), true;
  }
}

void ValueReader::read_typed(JsonValue json, const Type& type, void* value) {
  switch (type.kind()) {
    case Kind::boolean:
      return write_at(value, read_bool(json));
    case Kind::float32:
      return write_at(value, read_float(json));
    case Kind::float64:
      return write_at(value, read_double(json));
    case Kind::entity:
      return write_at(value, read_entity(json));
    case Kind::string:
      return read_string(json, *static_cast<std::string*>(value));
    case Kind::enumeration:
      return write_at(value, read_enum(*reading_, json, type), type.size());
    case Kind::opaque:
      return read_opaque(json, type, value);
    case Kind::stand_in: {
      const auto moving = counting(moving_);
      return read_stand_in(json, type, value,
                           [&](void* at) { read_typed(json, type.element(), at); });
    }
    default:
      if (!is_integer(type.kind())) return read_nested(json, type, value, nullptr);
      return write_at(value, read_whole(json, type.kind()), type.size());
  }
}

/// It claims the memory, since a prefab file can be read once for each of many children.
void ValueReader::read_string(JsonValue json, std::string& value) const {
  if (json.is(JsonKind::object) && find_member(json, "hex")) {
    value = read_bytes(json);
  } else {
    value = json.is(JsonKind::number) ? json.text() : json.string();
  }
  reading_->claim(json, 1, value.size());
}

void ValueReader::read_nested(JsonValue json, const Type& type, void* value,
                              Conversion* conversion) {
  const Limits& limits = reading_->limits();
  const auto nested = counting(depth_);
  if (depth_ > limits.depth) raise_limit(json(), "nesting", "depth", limits.depth);
  if (type.kind() == Kind::optional) return read_optional(json, type, value, conversion);
  if (json.is(JsonKind::string) && trimmed(json.text()).find_first_of("[{") == 0) {
    // Some editors keep every property as a string.
    return read(JsonDocument(json.text(), Where(json), limits).root(), type, value, conversion);
  }
  if (json.is(JsonKind::string) && is_char_array(type)) return read_chars(json, type, value);
  if (type.kind() == Kind::structure) return read_struct(json, type, value, conversion);
  if (type.kind() == Kind::variant) return read_variant(json, type, value, conversion);
  if (is_keyed(type.kind())) return read_entries(json, type, value, conversion);
  read_elements(json, type, value, conversion);
}

void ValueReader::read_optional(JsonValue json, const Type& type, void* value,
                                Conversion* conversion) {
  const bool wraps = conversion != nullptr && conversion->step() == Conversion::Step::wrap;
  const Type& written = conversion != nullptr ? *part_of(conversion)->from->type : type.element();
  if (json.is(JsonKind::null) && !(wraps && written.kind() == Kind::entity))
    return type.resize(value, 0);
  if (as_written(written).kind() == Kind::optional)
    return read_elements(json, type, value, conversion);
  reading_->claim(json, 1, type.element().size());
  type.resize(value, 1);
  const auto moving = counting(moving_);
  read(json, type.element(), type.data(value), part_of(conversion));
}

void ValueReader::read_elements(JsonValue json, const Type& type, void* value,
                                Conversion* conversion) {
  const Type& element = type.element();
  if (type.kind() != Kind::vector)
    check_count(json, type.kind() == Kind::array ? type.length() : 1);
  if (type.kind() != Kind::array) {
    reading_->claim(json, json.items().size(), element.size());
    type.resize(value, 0);
    type.resize(value, json.items().size());
  }
  check_given(json, type, json.items().size(), type.length());
  const auto moving = counting(moving_);
  void* next = type.data(value);
  for (const JsonValue item : json.items()) {
    read(item, element, next, part_of(conversion));
    next = offset_by(next, element.size());
  }
}

void ValueReader::read_entries(JsonValue json, const Type& type, void* value,
                               Conversion* conversion) {
  const bool is_map = type.kind() == Kind::map;
  const bool is_object = is_map && !json.is(JsonKind::array);
  const std::size_t count = is_object ? json.members().size() : json.items().size();
  reading_->claim(json, count,
                  type.key().size() + (is_map ? type.element().size() : 0) + entry_overhead);
  const auto moving = counting(moving_);
  StagedEntries entries(type, count);
  const auto read_entry = [&](JsonValue key, JsonValue mapped) {
    read(key, type.key(), entries.add_key(), part_of(conversion));
    if (is_map) read(mapped, type.element(), entries.add_value(), part_of(conversion, 1));
  };
  if (is_object) {
    for (const auto [key, mapped] : json.members()) read_entry(key, mapped);
  } else {
    for (const JsonValue item : json.items()) {
      if (is_map && (!item.is(JsonKind::array) || item.items().size() != 2)) {
        item.fail_as_not("a list of one key and one value");
      }
      is_map ? read_entry(*item.items(), *++item.items()) : read_entry(item, item);
    }
  }
  entries.assign_to(value, *reading_, json);
}

/// An alternative that it already holds is written over, as a struct is.
void ValueReader::read_variant(JsonValue json, const Type& type, void* value,
                               Conversion* conversion) {
  const bool is_bare = json.is(JsonKind::string);
  if (!is_bare && (!json.is(JsonKind::object) || json.members().size() != 1)) {
    json.fail_as_not("an object with just " + choices_of(type));
  }
  const JsonValue name = is_bare ? json : (*json.members()).key;
  const auto saved =
      conversion != nullptr ? conversion->from->type->alternatives() : std::span<const Field>();
  const auto index =
      static_cast<std::size_t>(std::ranges::find(saved, name.text(), &Field::name) - saved.begin());
  Conversion* part = index < saved.size() ? part_of(conversion, index) : nullptr;
  if (part != nullptr && part->to == nullptr) conversion->refuse_alternative(name, index);
  const Field& wanted = part != nullptr ? type.alternatives()[conversion->parts[index].place]
                                        : find_alternative(type, name);
  if (type.held(value) != &wanted) {
    type.emplace(value, static_cast<std::size_t>(&wanted - type.alternatives().data()));
  }
  if (is_bare) return check_given(json, *wanted.type, 0, is_blank(*wanted.type) ? 0 : 1);
  const auto moving = counting(moving_);
  read((*json.members()).value, *wanted.type, type.data(value), part);
}

void ValueReader::read_struct(JsonValue json, const Type& type, void* value,
                              Conversion* conversion) {
  if (type.evolution().version == 1) {
    const auto stated = read_present(json, type, value, conversion);
    if (stated) check_upgrade(*stated, type, read_integer<std::uint32_t>(*stated));
    return;
  }
  if (const auto stated =
          json.is(JsonKind::object) ? find_member(json, version_key) : std::nullopt) {
    return read_version(json, type, value, read_integer<std::uint32_t>(*stated));
  }
  if (earlier_values == nullptr) return void(read_present(json, type, value, conversion));
  if (json.is(JsonKind::object) && json.members().size() == 0) return;
  read_version(json, type, value, earliest_version(json, type));
}

void ValueReader::read_version(JsonValue json, const Type& type, void* value,
                               std::uint64_t version) {
  check_upgrade(json, type, version);
  const bool is_kept = earlier_values != nullptr && moving_ == 0;
  if (version == type.evolution().version) {
    if (is_kept) (*earlier_values)[{value, &type}] = ValueBox();
    return void(read_present(json, type, value, nullptr));
  }
  const Type& earlier = *type.evolution().earlier;
  const auto read_into = [&](void* at) {
    read_version(json, earlier, at, std::min<std::uint64_t>(version, earlier.evolution().version));
  };
  if (!is_kept || !earlier.can_copy()) {
    const auto moving = counting(moving_);
    return read_earlier(json, type, value, read_into);
  }
  const auto kept = earlier_values->try_emplace({value, &type}, internals(earlier).ops).first;
  if (kept->second.get() == nullptr) {
    json.fail("this is version " + std::to_string(version) + " of " + type.name() +
              ", over a base that has a later one; upgrade it, or give its \"$version\"");
  }
  read_into(kept->second.get());
  const ValueBox copy(internals(earlier).ops, kept->second.get());
  call_located(json, [&] { type.evolution().upgrade(copy.get(), value); });
}

/// As the type is now. Returns the "$version" of an object that has one.
std::optional<JsonValue> ValueReader::read_present(JsonValue json, const Type& type, void* value,
                                                   Conversion* conversion) {
  const bool by_position =
      conversion != nullptr && conversion->step() == Conversion::Step::positions;
  if (!json.is(JsonKind::array)) {
    if (is_blank(type) && json.text() == "true") return std::nullopt;
    return read_fields(json, type, value, by_position ? nullptr : conversion);
  }
  const bool as_saved = conversion != nullptr && !by_position;
  const std::size_t most = as_saved ? conversion->parts.size() : type.fields().size();
  check_count(json, most);
  check_given(json, type, json.items().size(), most);
  std::size_t at = 0;
  for (const JsonValue item : json.items()) {
    Conversion* part = part_of(conversion, at);
    if (part != nullptr && part->to == nullptr) {
      reading_->warn(item, no_such_field(type, conversion->from->type->fields()[at].name));
    } else {
      const Field& field = type.fields()[as_saved ? conversion->parts[at].place : at];
      read(item, *field.type, field.in(value), part);
    }
    ++at;
  }
  return std::nullopt;
}

std::optional<JsonValue> ValueReader::read_fields(JsonValue json, const Type& type, void* value,
                                                  Conversion* conversion) {
  const Type& written = conversion != nullptr ? *conversion->from->type : type;
  const auto fields = type.fields();
  const auto saved = written.fields();
  std::size_t in_order = 0;  // how many fields have come first, just as a save writes them
  std::optional<JsonValue> stated;
  std::vector<bool> given;  // by the type's own fields, kept only once one has not
  const auto field_for = [&](std::size_t at) -> const Field* {
    if (conversion == nullptr) return &fields[at];
    return part_of(conversion, at)->to != nullptr ? &fields[conversion->parts[at].place] : nullptr;
  };
  const auto note_out_of_order = [&](JsonValue key, const Field& field) {
    const auto mark = [&](const Field& one) {
      return given[static_cast<std::size_t>(&one - fields.data())];
    };
    if (given.empty()) {
      given.resize(fields.size());
      for (std::size_t at = 0; at < in_order; ++at) {
        if (const Field* earlier = field_for(at)) mark(*earlier) = true;
      }
    }
    if (mark(field))
      reading_->warn(key, in_quotes(field.name) + " is given twice, and the last counts");
    mark(field) = true;
  };
  for (const auto [key, item] : json.members()) {
    const bool is_next =
        given.empty() && in_order < saved.size() && saved[in_order].name == key.text();
    const Field* listed = is_next ? &saved[in_order++] : written.find_field(key.text());
    if (listed == nullptr && key.text() == version_key) {
      stated = item;
      continue;
    }
    const auto at = static_cast<std::size_t>(listed != nullptr ? listed - saved.data() : 0);
    const Field* field =
        listed != nullptr ? field_for(at) : find_typed(type, fields, key.text(), key);
    if (field == nullptr) {
      reading_->warn(key, no_such_field(type, key.text()));
      continue;
    }
    if (!is_next) note_out_of_order(key, *field);
    read(item, *field->type, field->in(value),
         listed != nullptr ? part_of(conversion, at) : nullptr);
  }
  const auto count =
      given.empty() ? in_order : static_cast<std::size_t>(std::ranges::count(given, true));
  check_given(json, type, count, fields.size());
  return stated;
}

void ValueReader::check_given(JsonValue json, const Type& type, std::size_t given,
                              std::size_t all) const {
  if (!lacks_defaults || given >= all) return;
  reading_->warn(json,
                 "part of " + type.name() +
                     " is left out, and only the program that has the type knows its default");
}

void read_value(Reading& reading, JsonValue json, const Type& type, void* value) {
  const ExactFloats exact;
  ValueReader(reading).read(json, type, value);
}

}  // namespace tarn::detail::io
