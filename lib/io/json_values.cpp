// Values of any `Type` as JSON.
#include <algorithm>
#include <string>
#include <variant>

#include <tarn/io/json_values.hpp>
#include <tarn/io/json_writer.hpp>
#include <tarn/io/text.hpp>
#include <tarn/reflect/descriptions.hpp>

#include "bytes.hpp"
#include "packed_values.hpp"

namespace tarn::detail::io {
namespace {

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
  const Scalar scalar = type.read(value);
  if (const auto* name = std::get_if<std::string>(&scalar)) return put_string(out, *name);
  put_whole(out, whole_at(type, value), type.element().kind());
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
  if (as_written(element).kind() == Kind::optional) return put_elements(out, type, value);
  if (as_written(element).kind() == Kind::entity) {
    return put_entity(out, std::get<Entity>(element.read(type.data(value))));
  }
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

/// Whether it can be the name of a member.
bool is_name(const Type& key, const void* value) {
  if (key.kind() == Kind::stand_in) return is_name(key.element(), stand_in_for(key, value).get());
  if (key.kind() == Kind::string) return is_utf8(*static_cast<const std::string*>(value));
  return is_integer(key.kind()) || key.kind() == Kind::entity || key.kind() == Kind::enumeration;
}

void put_name(Output& out, const Type& key, const void* value) {
  const Scalar scalar = key.read(value);
  if (const auto* entity = std::get_if<Entity>(&scalar)) return put_entity(out, *entity);
  if (const auto* text = std::get_if<std::string>(&scalar)) return put_string(out, *text);
  const auto* with_sign = std::get_if<std::int64_t>(&scalar);
  put_string(out, with_sign != nullptr ? std::to_string(*with_sign)
                                       : std::to_string(std::get<std::uint64_t>(scalar)));
}

/// A map is an object if its keys allow that, and otherwise a list of pairs.
void put_entries(Output& out, const Type& type, const void* map) {
  const std::vector<MapEntry> entries = type.entries(map);
  const auto has_name = [&type](const MapEntry& entry) { return is_name(type.key(), entry.key); };
  const bool is_object = type.kind() == Kind::map && std::ranges::all_of(entries, has_name);
  const bool has_pairs = type.kind() == Kind::map && !is_object;
  out.put(is_object ? '{' : '[');
  for (const MapEntry& entry : entries) {
    if (&entry != entries.data()) out.put(", ");
    if (has_pairs) out.put('[');
    is_object ? put_name(out, type.key(), entry.key) : put_value(out, type.key(), entry.key);
    if (entry.value == nullptr) continue;
    out.put(is_object ? ": " : ", ");
    put_value(out, type.element(), entry.value);
    if (has_pairs) out.put(']');
  }
  out.put(is_object ? '}' : ']');
}

void put_variant(Output& out, const Type& type, const void* value) {
  const Field& held = type.alternatives()[index_held(type, value)];
  out.put('{');
  put_string(out, held.name);
  out.put(": ");
  put_value(out, *held.type, type.data(value));
  out.put('}');
}

}  // namespace

void put_whole(Output& out, std::uint64_t bits, Kind kind) {
  if (kind <= Kind::int64) return put_number(out, static_cast<std::int64_t>(bits));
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
    case Kind::map:
    case Kind::set:
      return put_entries(out, type, value);
    case Kind::variant:
      return put_variant(out, type, value);
    case Kind::stand_in:
      return put_value(out, type.element(), stand_in_for(type, value).get());
    default:
      return put_whole(out, whole_at(type, value), type.kind());
  }
}

}  // namespace tarn::detail::io
