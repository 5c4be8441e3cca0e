#include <algorithm>
#include <ranges>

#include <tarn/io/json_names.hpp>
#include <tarn/io/json_schema.hpp>
#include <tarn/io/json_values.hpp>
#include <tarn/io/shapes.hpp>

#include "json_scalars.hpp"

namespace tarn::detail::io {
namespace {

bool is_named(Kind kind) noexcept {
  return kind == Kind::structure || kind == Kind::enumeration || kind == Kind::opaque;
}

std::optional<Kind> scalar_named(std::string_view name) noexcept {
  for (int number = 0; number <= static_cast<int>(Kind::entity); ++number) {
    if (to_string(static_cast<Kind>(number)) == name) return static_cast<Kind>(number);
  }
  return std::nullopt;
}

/// Runs a call on the schema, and gives what that refuses its place in the file.
template <class Call>
decltype(auto) located(JsonValue json, const Call& call) {
  try {
    return call();
  } catch (const Error& error) {
    json.fail(std::string_view(error.what()).substr(std::string_view("tarn: ").size()));
  }
}

}  // namespace

void SchemaWriter::add(const Type& type) {
  for (std::vector<const Type*> waiting{&type}; !waiting.empty();) {
    const Type& part = *waiting.back();
    waiting.pop_back();
    if (is_sequence(part.kind())) {
      waiting.push_back(&part.element());
    } else if (is_named(part.kind()) && !names_.contains(&part) && give_name(part)) {
      for (const Field& field : part.fields() | std::views::reverse) waiting.push_back(field.type);
    }
  }
}

bool SchemaWriter::give_name(const Type& type) {
  std::string name = type.name();
  for (int number = 2;; name = type.name() + "#" + std::to_string(number++)) {
    if (scalar_named(name)) continue;
    const auto [entry, fresh] = table_.try_emplace(name, &type);
    if (!fresh && !same_shape(*entry->second, type)) continue;
    names_.emplace(&type, name);
    return fresh;
  }
}

void SchemaWriter::put_table(JsonBlock& parent) const {
  JsonBlock table = parent.nest("types", "{}");
  for (const auto& [name, type] : table_) put_definition(table.member(name), *type);
  table.close();
}

void SchemaWriter::put_type(Output& out, const Type& type) const {
  if (is_named(type.kind())) return put_string(out, names_.at(&type));
  if (!is_sequence(type.kind())) return put_string(out, to_string(type.kind()));
  out.put('{');
  put_string(out, to_string(type.kind()));
  out.put(": ");
  put_type(out, type.element());
  if (type.kind() == Kind::array) {
    out.put(R"(, "length": )");
    put_number(out, std::uint64_t{type.length()});
  }
  out.put('}');
}

void SchemaWriter::put_definition(Output& out, const Type& type) const {
  auto key = [&out, separator = ""](std::string_view name) mutable {
    out.put(std::exchange(separator, ", "));
    put_string(out, name);
    out.put(": ");
  };
  if (type.kind() == Kind::opaque) {
    out.put(R"({"bytes": )");
    put_number(out, std::uint64_t{type.size()});
    return out.put('}');
  }
  if (type.kind() == Kind::enumeration) {
    out.put(R"({"integer": )");
    put_type(out, type.element());
    out.put(R"(, "names": {)");
  } else {
    out.put(R"({"fields": {)");
  }
  for (const auto& [name, value] : type.enumerators()) {
    key(name);
    put_whole(out, static_cast<std::uint64_t>(value), type.element().kind());
  }
  for (const Field& field : type.fields()) {
    key(field.name);
    put_type(out, *field.type);
  }
  out.put("}}");
}

SchemaReader::SchemaReader(Reading& reading, Schema& schema, std::optional<JsonValue> table)
    : reading_(&reading), schema_(&schema) {
  if (!table) return;
  for (const auto [key, definition] : table->members()) {
    if (!entries_.try_emplace(std::string(key.text()), Entry{definition}).second) {
      key.fail("this type is defined twice");
    }
  }
  for (auto& [name, entry] : entries_) define(name, entry, 0);
}

SchemaReader::Made SchemaReader::resolve(JsonValue json, bool whole, std::size_t depth) {
  const std::size_t most = reading_->limits().depth;
  if (depth > most) raise_limit(json(), "nesting", "depth", most);
  if (json.is(JsonKind::string)) return resolve_name(json, whole, depth);

  const auto made_of = [&](JsonValue inner, bool inner_whole, const auto& make) {
    const Made element = resolve(inner, inner_whole, depth + 1);
    const Type* type = make(*element.type);
    const std::size_t held = type->kind() == Kind::optional ? 1 : type->length();
    return checked(json, {type, element.height + 1, held * element.blanks});
  };
  if (const auto inner = find_member(json, "vector")) {
    return made_of(*inner, false, [&](const Type& element) {
      return located(json, [&] { return &schema_->vector(element); });
    });
  }
  if (const auto inner = find_member(json, "optional")) {
    return made_of(*inner, true, [&](const Type& element) {
      return located(json, [&] { return &schema_->optional(element); });
    });
  }
  const auto inner = find_member(json, "array");
  if (!inner) json.fail(R"(a type is a name, or has "vector", "optional" or "array")");
  return made_of(*inner, true, [&](const Type& element) {
    const auto length = read_integer<std::size_t>(get_member(json, "length"));
    check_size(json, length, element.size());
    return located(json, [&] { return &schema_->array(element, length); });
  });
}

SchemaReader::Made SchemaReader::resolve_name(JsonValue json, bool whole, std::size_t depth) {
  if (const auto kind = scalar_named(json.text())) return {&Schema::scalar(*kind), 0};
  const auto found = entries_.find(json.text());
  if (found == entries_.end()) json.fail("the file defines no type " + in_quotes(json.text()));
  auto& [name, entry] = *found;
  if (whole || !find_member(entry.definition, "fields")) {
    if (entry.progress == Progress::begun) json.fail(in_quotes(name) + " contains itself");
    define(name, entry, depth);
  } else if (entry.made.type == nullptr) {
    entry.made.type = located(json, [&] { return &schema_->declare(found->first); });
  }
  return whole ? entry.made : Made{entry.made.type};
}

void SchemaReader::define(const std::string& name, Entry& entry, std::size_t depth) {
  if (entry.progress == Progress::defined) return;
  entry.progress = Progress::begun;
  const JsonValue json = entry.definition;
  Layout layout;
  if (const auto fields = find_member(json, "fields")) {
    if (entry.made.type == nullptr) {
      entry.made.type = located(json, [&] { return &schema_->declare(name); });
    }
    for (const auto [key, type] : limited_members(*fields)) {
      const Made field = resolve(type, true, depth + 1);
      layout.fields.push_back({std::string(key.text()), field.type});
      entry.made.height = std::max(entry.made.height, field.height + 1);
      entry.made.blanks += field.blanks;
    }
    located(json, [&] { schema_->define(*entry.made.type, std::move(layout)); });
  } else if (const auto bytes = find_member(json, "bytes")) {
    layout.size = read_whole(*bytes, 0, Schema::max_size);
    entry.made.type = located(json, [&] { return &schema_->structure(name, std::move(layout)); });
  } else {
    entry.made.type = &make_enum(name, json);
  }
  entry.made = checked(json, entry.made);
  entry.progress = Progress::defined;
}

const Type& SchemaReader::make_enum(const std::string& name, JsonValue definition) {
  const auto names = find_member(definition, "names");
  if (!names) definition.fail(R"(a definition has "fields", "names" or "bytes")");
  const JsonValue integer = get_member(definition, "integer");
  const std::optional<Kind> kind = scalar_named(integer.string());
  if (!kind || !is_integer(*kind)) integer.fail_as_not("a type of integer");
  std::vector<Enumerator> enumerators;
  for (const auto [key, value] : limited_members(*names)) {
    enumerators.push_back(
        {std::string(key.text()), static_cast<std::int64_t>(read_whole(value, *kind))});
  }
  return *located(definition,
                  [&] { return &schema_->enumeration(name, *kind, std::move(enumerators)); });
}

SchemaReader::Made SchemaReader::checked(JsonValue json, Made made) {
  const Limits& limits = reading_->limits();
  if (++made_ > limits.types) raise_limit(json(), "the number of types", "types", limits.types);
  if (made.height > limits.depth) raise_limit(json(), "nesting", "depth", limits.depth);
  check_size(json, 1, made.type->size());
  if (made.type->size() == 0) made.blanks = std::max<std::size_t>(made.blanks, 1);
  if (made.blanks > limits.fields)
    raise_limit(json(), "the number of empty parts in a value", "fields", limits.fields);
  reading_->claim(json, 1, made.type->name().size());  // it repeats the names of its parts
  return made;
}

void SchemaReader::check_size(JsonValue json, std::size_t count, std::size_t bytes_each) const {
  const std::size_t most = reading_->limits().value_bytes;
  if (count > most / std::max<std::size_t>(bytes_each, 1)) {
    raise_limit(json(), "the size of a value", "value_bytes", most);
  }
}

JsonRange<JsonMember> SchemaReader::limited_members(JsonValue object) const {
  const std::size_t most = reading_->limits().fields;
  if (object.members().size() > most) raise_limit(object(), "the number of names", "fields", most);
  return object.members();
}

}  // namespace tarn::detail::io
