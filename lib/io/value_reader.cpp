#include "value_reader.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <set>

#include <tarn/io/float_mode.hpp>
#include <tarn/io/json_names.hpp>
#include <tarn/io/json_values.hpp>
#include <tarn/io/shapes.hpp>
#include <tarn/io/text.hpp>

#include "bytes.hpp"
#include "json_scalars.hpp"
#include "staged_parts.hpp"
#include "typed_names.hpp"

namespace tarn::detail::io {
namespace {

template <class T>
void write_at(void* value, T given, std::size_t size = sizeof(T)) noexcept {
  std::memcpy(value, &given, size);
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

bool gives_all(JsonValue json, const Type& whole);

/// How many fields of a struct, or elements of an array, it gives whole.
std::size_t count_given(JsonValue json, const Type& type) {
  if (json.is(JsonKind::object)) {
    std::set<const Field*> fields;
    for (const auto [key, item] : json.members()) {
      const Field* field = find_typed(type, type.fields(), key.text(), key);
      if (field != nullptr && gives_all(item, *field->type)) fields.insert(field);
    }
    return fields.size();
  }
  const bool is_array = type.kind() == Kind::array;
  if (!json.is(JsonKind::array) || (!is_array && json.items().size() > type.fields().size()))
    return 0;
  std::size_t given = 0;
  for (const JsonValue item : json.items()) {
    if (!gives_all(item, is_array ? type.element() : *type.fields()[given].type)) break;
    ++given;
  }
  return given;
}

/// Whether it surely leaves no part of a value as it was.
bool gives_all(JsonValue json, const Type& whole) {
  const Type& type = as_written(whole);
  if (type.kind() == Kind::optional)
    return json.is(JsonKind::null) || gives_all(json, type.element());
  if (type.kind() == Kind::variant) {
    if (!json.is(JsonKind::object) || json.members().size() != 1) return false;
    const JsonMember only = *json.members();
    const std::span<const Field> all = type.alternatives();
    const auto held = std::ranges::find(all, only.key.text(), &Field::name);
    return held != all.end() && gives_all(only.value, *held->type);
  }
  if (type.kind() != Kind::structure && type.kind() != Kind::array) return true;
  return count_given(json, type) == std::max(type.length(), type.fields().size());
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
    case Kind::stand_in:
      return read_stand_in(
          json, type, value, [&](void* at) { read_typed(json, type.element(), at); },
          !gives_all(json, type));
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
  ++depth_;
  const Undo leave([this] { --depth_; });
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
  const bool is_null_handle = wraps && written.kind() == Kind::entity;
  if (json.is(JsonKind::null) && !is_null_handle) {
    forget_earlier();
    return type.resize(value, 0);
  }
  if (as_written(written).kind() == Kind::optional)
    return read_elements(json, type, value, conversion);
  reading_->claim(json, 1, type.element().size());
  type.resize(value, 1);
  read(json, type.element(), type.data(value), part_of(conversion));
}

void ValueReader::read_elements(JsonValue json, const Type& type, void* value,
                                Conversion* conversion) {
  const Type& element = type.element();
  if (type.kind() != Kind::vector)
    check_count(json, type.kind() == Kind::array ? type.length() : 1);
  if (type.kind() != Kind::array) {
    reading_->claim(json, json.items().size(), element.size());
    if (type.kind() == Kind::vector) type.resize(value, 0);
    type.resize(value, json.items().size());
  }
  check_given(json, type, json.items().size(), type.length());
  if (type.kind() == Kind::vector) forget_earlier();
  void* next = type.data(value);
  std::size_t index = 0;
  for (const JsonValue item : json.items()) {
    const auto inside = enter(index++);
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
  StagedEntries entries(type, count);
  const auto read_entry = [&](JsonValue key, JsonValue mapped) {
    forget_earlier();
    read(key, type.key(), entries.add_key(), part_of(conversion));
    forget_earlier();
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
    forget_earlier();
    type.emplace(value, static_cast<std::size_t>(&wanted - type.alternatives().data()));
  }
  if (is_bare) return check_given(json, *wanted.type, 0, is_blank(*wanted.type) ? 0 : 1);
  read((*json.members()).value, *wanted.type, type.data(value), part);
}

void ValueReader::check_count(JsonValue list, std::size_t most) {
  if (list.items().size() <= most) return;
  list.fail("the list has " + std::to_string(list.items().size()) + " items, and only " +
            std::to_string(most) + " fit");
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
