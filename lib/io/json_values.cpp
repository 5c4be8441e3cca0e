#include <algorithm>
#include <charconv>
#include <cstring>
#include <string>

#include <tarn/io/json_names.hpp>
#include <tarn/io/json_values.hpp>
#include <tarn/io/json_writer.hpp>
#include <tarn/io/shapes.hpp>
#include <tarn/io/text.hpp>

#include "bytes.hpp"
#include "json_scalars.hpp"

namespace tarn::detail::io {
namespace {

bool is_signed(Kind kind) noexcept { return kind >= Kind::int8 && kind <= Kind::int64; }

/// How many of 64 bits an integer does not have.
unsigned spare_bits(Kind kind) noexcept {
  const Kind narrowest = is_signed(kind) ? Kind::int8 : Kind::uint8;
  return 64 - (8U << (static_cast<unsigned>(kind) - static_cast<unsigned>(narrowest)));
}

/// An integer in memory, widened to 64 bits.
std::uint64_t whole_at(const Type& type, const void* value) noexcept {
  std::uint64_t bits = 0;
  std::memcpy(&bits, value, type.size());
  if (!is_signed(type.kind())) return bits;
  const unsigned spare = spare_bits(type.kind());
  return static_cast<std::uint64_t>(static_cast<std::int64_t>(bits << spare) >> spare);
}

void put_bytes(Output& out, std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  out.put(R"({"hex": ")");
  for (const char byte : bytes) {
    out.put(digits[static_cast<unsigned char>(byte) / 16U]);
    out.put(digits[static_cast<unsigned char>(byte) % 16U]);
  }
  out.put("\"}");
}

void put_enum(Output& out, const Type& type, const void* value) {
  const std::uint64_t bits = whole_at(type.element(), value);
  const auto names = type.enumerators();
  const auto found = std::ranges::find(names, static_cast<std::int64_t>(bits), &Enumerator::value);
  if (found != names.end()) return put_string(out, found->name);
  put_whole(out, bits, type.element().kind());
}

void put_elements(Output& out, const Type& type, const void* sequence) {
  const Type& element = type.element();
  const void* first = type.data(sequence);
  out.put('[');
  for (std::size_t at = 0, count = type.count(sequence); at < count; ++at) {
    if (at != 0) out.put(", ");
    put_value(out, element, offset_by(first, at * element.size()));
  }
  out.put(']');
}

/// What would itself be written as null needs another form inside an optional.
void put_optional(Output& out, const Type& type, const void* value) {
  if (type.count(value) == 0) return out.put("null");
  const Type& element = type.element();
  if (element.kind() == Kind::optional) return put_elements(out, type, value);
  if (element.kind() == Kind::entity) return put_entity(out, read_as<Entity>(type.data(value)));
  put_value(out, element, type.data(value));
}

void put_fields(Output& out, const Type& type, const void* value) {
  out.put('{');
  for (const Field& field : type.fields()) {
    if (&field != type.fields().data()) out.put(", ");
    put_string(out, field.name);
    out.put(": ");
    put_value(out, *field.type, field.in(value));
  }
  out.put('}');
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

std::uint64_t read_enum(JsonValue json, const Type& type) {
  const auto names = type.enumerators();
  const std::string_view text = trimmed(json.text());
  if (json.is(JsonKind::string)) {
    const Enumerator* found = find_named(names, json.text(), json, &Enumerator::name);
    if (found == nullptr) found = find_named(names, text, json, &Enumerator::name);
    if (found != nullptr) return static_cast<std::uint64_t>(found->value);
  }
  if (text.find_first_of("+-0123456789") == 0) return read_whole(json, type.element().kind());
  std::string choices = "one of";
  for (const Enumerator& choice : names.first(std::min<std::size_t>(names.size(), 12))) {
    choices += (&choice == names.data() ? " " : ", ") + in_quotes(choice.name);
  }
  json.fail_as_not(names.size() > 12 ? choices + " and others" : choices);
}

class ValueReader {
 public:
  explicit ValueReader(Reading& reading) noexcept : reading_(&reading) {}

  void read(JsonValue json, const Type& type, void* value) {
    switch (type.kind()) {
      case Kind::boolean:
        return write(value, read_bool(json));
      case Kind::float32:
        return write(value, read_float(json));
      case Kind::float64:
        return write(value, read_double(json));
      case Kind::entity:
        return write(value, read_entity(json));
      case Kind::string:
        return read_string(json, *static_cast<std::string*>(value));
      case Kind::enumeration:
        return write(value, read_enum(json, type), type.size());
      case Kind::opaque:
        return read_opaque(json, type, value);
      case Kind::array:
      case Kind::vector:
      case Kind::optional:
      case Kind::structure:
        return read_nested(json, type, value);
      default:
        return write(value, read_whole(json, type.kind()), type.size());
    }
  }

 private:
  template <class T>
  static void write(void* value, T given, std::size_t size = sizeof(T)) noexcept {
    std::memcpy(value, &given, size);
  }

  /// It claims the memory, since a prefab file can be read once for each of many children.
  void read_string(JsonValue json, std::string& value) const {
    if (json.is(JsonKind::object) && find_member(json, "hex")) {
      value = read_bytes(json);
    } else {
      value = json.is(JsonKind::number) ? json.text() : json.string();
    }
    reading_->claim(json, 1, value.size());
  }

  static bool is_char_array(const Type& type) {
    return type.kind() == Kind::array && is_integer(type.element().kind()) &&
           type.element().size() == 1;
  }

  /// As C keeps text: with at least one zero after it.
  static void read_chars(JsonValue json, const Type& type, void* value) {
    if (json.text().size() >= type.length()) {
      json.fail_as_not("text of fewer than " + std::to_string(type.length()) + " bytes");
    }
    std::memset(value, 0, type.size());
    json.text().copy(static_cast<char*>(value), type.size());
  }

  static void read_opaque(JsonValue json, const Type& type, void* value) {
    const std::string bytes = read_bytes(json);
    if (bytes.size() != type.size())
      json.fail("expected " + std::to_string(type.size()) + " bytes");
    bytes.copy(static_cast<char*>(value), bytes.size());
  }

  void read_nested(JsonValue json, const Type& type, void* value) {
    const Limits& limits = reading_->limits();
    if (++depth_ > limits.depth) raise_limit(json(), "nesting", "depth", limits.depth);
    if (type.kind() == Kind::optional) {
      read_optional(json, type, value);
    } else if (json.is(JsonKind::string) && trimmed(json.text()).find_first_of("[{") == 0) {
      // Some editors keep every property as a string.
      read(JsonDocument(json.text(), Where(json), limits).root(), type, value);
    } else if (json.is(JsonKind::string) && is_char_array(type)) {
      read_chars(json, type, value);
    } else if (type.kind() != Kind::structure) {
      read_elements(json, type, value);
    } else if (json.is(JsonKind::array)) {
      read_fields_in_order(json, type, value);
    } else if (!is_blank(type) || json.text() != "true") {
      read_fields(json, type, value);
    }
    --depth_;
  }

  void read_optional(JsonValue json, const Type& type, void* value) {
    if (json.is(JsonKind::null)) return type.resize(value, 0);
    if (type.element().kind() == Kind::optional) return read_elements(json, type, value);
    reading_->claim(json, 1, type.element().size());
    type.resize(value, 1);
    read(json, type.element(), type.data(value));
  }

  static void check_count(JsonValue list, std::size_t most) {
    if (list.items().size() <= most) return;
    list.fail("the list has " + std::to_string(list.items().size()) + " items, and only " +
              std::to_string(most) + " fit");
  }

  void read_elements(JsonValue json, const Type& type, void* value) {
    const Type& element = type.element();
    if (type.kind() != Kind::vector)
      check_count(json, type.kind() == Kind::array ? type.length() : 1);
    if (type.kind() != Kind::array) {
      reading_->claim(json, json.items().size(), element.size());
      type.resize(value, 0);
      type.resize(value, json.items().size());
    }
    void* next = type.data(value);
    for (const JsonValue item : json.items()) {
      read(item, element, next);
      next = offset_by(next, element.size());
    }
  }

  void read_fields_in_order(JsonValue json, const Type& type, void* value) {
    check_count(json, type.fields().size());
    const Field* field = type.fields().data();
    for (const JsonValue item : json.items()) {
      read(item, *field->type, field->in(value));
      ++field;
    }
  }

  void read_fields(JsonValue json, const Type& type, void* value) {
    const auto fields = type.fields();
    std::size_t in_order = 0;  // how many fields have come first, just as a save writes them
    std::vector<bool> given;   // kept only once one has not
    for (const auto [key, item] : json.members()) {
      const Field* field = fields.data() + in_order;
      if (given.empty() && in_order < fields.size() && field->name == key.text()) {
        ++in_order;
      } else {
        field = find_field(key, type);
        if (field == nullptr) continue;
        given.resize(fields.size());
        const auto at = static_cast<std::size_t>(field - fields.data());
        if (at < in_order || given[at]) {
          reading_->warn(key, in_quotes(field->name) + " is given twice, and the last counts");
        }
        given[at] = true;
      }
      read(item, *field->type, field->in(value));
    }
  }

  [[nodiscard]] const Field* find_field(JsonValue key, const Type& type) const {
    const Field* field = find_named(type.fields(), key.text(), key, &Field::name);
    if (field == nullptr)
      reading_->warn(key, type.name() + " has no field " + in_quotes(key.text()));
    return field;
  }

  Reading* reading_;
  std::size_t depth_ = 0;
};

}  // namespace

std::uint64_t read_whole(JsonValue json, Kind kind) {
  const std::uint64_t most = ~std::uint64_t{0} >> (spare_bits(kind) + (is_signed(kind) ? 1 : 0));
  return read_whole(json, is_signed(kind) ? static_cast<std::int64_t>(~most) : 0, most);
}

void put_whole(Output& out, std::uint64_t bits, Kind kind) {
  if (is_signed(kind)) return put_number(out, static_cast<std::int64_t>(bits));
  put_number(out, bits);
}

void put_value(Output& out, const Type& type, const void* value) {
  switch (type.kind()) {
    case Kind::boolean:
      return out.put(read_as<bool>(value) ? "true" : "false");
    case Kind::float32:
      return put_number(out, read_as<float>(value));
    case Kind::float64:
      return put_number(out, read_as<double>(value));
    case Kind::entity: {
      const auto entity = read_as<Entity>(value);
      return entity == Entity{} ? out.put("null") : put_entity(out, entity);
    }
    case Kind::string: {
      const std::string& text = *static_cast<const std::string*>(value);
      return is_utf8(text) ? put_string(out, text) : put_bytes(out, text);
    }
    case Kind::enumeration:
      return put_enum(out, type, value);
    case Kind::opaque:
      return put_bytes(out, chars_at(value, type.size()));
    case Kind::array:
    case Kind::vector:
      return put_elements(out, type, value);
    case Kind::optional:
      return put_optional(out, type, value);
    case Kind::structure:
      return put_fields(out, type, value);
    default:
      return put_whole(out, whole_at(type, value), type.kind());
  }
}

void read_value(Reading& reading, JsonValue json, const Type& type, void* value) {
  ValueReader(reading).read(json, type, value);
}

}  // namespace tarn::detail::io
