#include <algorithm>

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

void put_bases(Output& out, const Type& type) {
  bool any = false;
  for (std::size_t at = 0; at < type.fields().size(); ++at) {
    if (internals(type).bases[at].empty()) continue;
    out.put(std::exchange(any, true) ? ", " : R"(, "bases": {)");
    put_string(out, type.fields()[at].name);
    out.put(": ");
    put_string(out, internals(type).bases[at]);
  }
  if (any) out.put('}');
}

/// One for each field.
std::vector<std::string> read_bases(JsonValue json, std::span<const Field> fields) {
  std::map<std::string_view, std::string_view> given;
  for (const auto [field, base] : json.members()) given[field.text()] = base.string();
  std::vector<std::string> bases;
  bases.reserve(fields.size());
  for (const Field& field : fields) bases.emplace_back(given[field.name]);
  return bases;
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
    if (is_named(part.kind()) && (names_.contains(&part) || !give_name(part))) continue;
    const auto first = std::ssize(waiting);
    for_each_part(internals(part), [&waiting](const Type& inner) { waiting.push_back(&inner); });
    std::reverse(waiting.begin() + first, waiting.end());
  }
}

bool SchemaWriter::give_name(const Type& type) {
  const std::string& label = internals(type).label;
  std::string name = label;
  for (int number = 2;; name = label + "#" + std::to_string(number++)) {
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
  if (type.kind() == Kind::stand_in) return put_type(out, type.element());
  const std::optional<TimeUnit> unit = type.unit();
  if (type.kind() <= Kind::entity && !unit) return put_string(out, to_string(type.kind()));
  out.put('{');
  put_string(out, unit ? "duration" : to_string(type.kind()));
  out.put(": ");
  if (unit) {
    put_string(out, to_string(type.kind()));
    out.put(R"(, "unit": [)");
    put_number(out, unit->numerator);
    out.put(", ");
    put_number(out, unit->denominator);
    out.put(']');
  } else if (type.kind() == Kind::variant) {
    put_fields(out, type.alternatives());
  } else {
    put_type(out, type.kind() == Kind::set ? type.key() : type.element());
  }
  if (type.kind() == Kind::array) {
    out.put(R"(, "length": )");
    put_number(out, std::uint64_t{type.length()});
  } else if (type.kind() == Kind::map) {
    out.put(R"(, "key": )");
    put_type(out, type.key());
  } else if (internals(type).boxed) {
    out.put(R"(, "boxed": true)");
  }
  out.put('}');
}

void SchemaWriter::put_fields(Output& out, std::span<const Field> fields) const {
  out.put('{');
  for (const Field& field : fields) {
    if (&field != fields.data()) out.put(", ");
    put_string(out, field.name);
    out.put(": ");
    put_type(out, *field.type);
  }
  out.put('}');
}

void SchemaWriter::put_definition(Output& out, const Type& type) const {
  if (type.kind() == Kind::opaque) {
    out.put(R"({"bytes": )");
    put_number(out, std::uint64_t{type.size()});
  } else if (type.kind() == Kind::structure) {
    out.put(R"({"fields": )");
    put_fields(out, type.fields());
    put_bases(out, type);
  } else {
    out.put(R"({"integer": )");
    put_type(out, type.element());
    out.put(R"(, "names": {)");
    for (const Enumerator& one : type.enumerators()) {
      if (&one != type.enumerators().data()) out.put(", ");
      put_string(out, one.name);
      out.put(": ");
      put_whole(out, static_cast<std::uint64_t>(one.value), type.element().kind());
    }
    out.put(type.is_flags() ? R"(}, "flags": true)" : "}");
  }
  if (type.evolution().version != 1) {
    out.put(R"(, "version": )");
    put_number(out, std::uint64_t{type.evolution().version});
  }
  out.put('}');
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
    const bool boxed = read_flag(json, "boxed");
    return made_of(*inner, !boxed, [&](const Type& element) {
      return located(json,
                     [&] { return boxed ? &schema_->box(element) : &schema_->optional(element); });
    });
  }
  if (const auto inner = find_member(json, "set")) {
    return made_of(*inner, false, [&](const Type& key) {
      return located(json, [&] { return &schema_->set(key); });
    });
  }
  if (const auto inner = find_member(json, "map")) {
    const Type& key = *resolve(get_member(json, "key"), false, depth + 1).type;
    return made_of(*inner, false, [&](const Type& element) {
      return located(json, [&] { return &schema_->map(key, element); });
    });
  }
  if (const auto alternatives = find_member(json, "variant")) {
    Made made;
    std::vector<Field> fields = resolve_fields(*alternatives, made, depth);
    made.type = located(json, [&] { return &schema_->variant(std::move(fields)); });
    return checked(json, made);
  }
  if (const auto number = find_member(json, "duration"))
    return checked(json, {&make_duration(json, *number)});
  const auto inner = find_member(json, "array");
  if (!inner)
    json.fail(
        R"(a type is a name, or has "array", "duration", "map", "optional", "set", "variant" or "vector")");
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
    layout.fields = resolve_fields(*fields, entry.made, depth);
    if (const auto bases = find_member(json, "bases"))
      layout.bases = read_bases(*bases, layout.fields);
    if (const auto version = find_member(json, "version")) {
      layout.evolution.version = read_integer<std::uint32_t>(*version);
    }
    located(json, [&] { schema_->define(*entry.made.type, std::move(layout)); });
  } else if (const auto bytes = find_member(json, "bytes")) {
    layout.size = static_cast<std::size_t>(read_whole(*bytes, 0, Schema::max_size));
    entry.made.type = located(json, [&] { return &schema_->structure(name, std::move(layout)); });
  } else {
    entry.made.type = &make_enum(name, json);
  }
  entry.made = checked(json, entry.made);
  entry.progress = Progress::defined;
}

/// Adds what they hold to the `whole` that has them.
std::vector<Field> SchemaReader::resolve_fields(JsonValue object, Made& whole, std::size_t depth) {
  std::vector<Field> fields;
  for (const auto [key, type] : limited_members(object)) {
    const Made field = resolve(type, true, depth + 1);
    fields.push_back({std::string(key.text()), field.type});
    whole.height = std::max(whole.height, field.height + 1);
    whole.blanks += field.blanks;
  }
  return fields;
}

const Type& SchemaReader::make_duration(JsonValue json, JsonValue number) {
  const std::optional<Kind> kind = scalar_named(number.string());
  if (!kind) number.fail_as_not("a type of number");
  const JsonValue ratio = get_member(json, "unit");
  if (ratio.items().size() != 2) ratio.fail_as_not("a numerator and a denominator");
  const TimeUnit unit{read_integer<std::int64_t>(*ratio.items()),
                      read_integer<std::int64_t>(*++ratio.items())};
  return *located(json, [&] { return &schema_->duration(*kind, unit); });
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
  const bool flags = read_flag(definition, "flags");
  return *located(definition, [&] {
    return &schema_->enumeration(name, *kind, std::move(enumerators), {flags});
  });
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
