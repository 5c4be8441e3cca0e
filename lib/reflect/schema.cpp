#include <algorithm>
#include <atomic>
#include <numeric>
#include <string>
#include <utility>

#include <tarn/core/error.hpp>
#include <tarn/reflect/describe.hpp>
#include <tarn/reflect/schema.hpp>

#include "cells.hpp"
#include "type_graph.hpp"

namespace tarn {
namespace detail {
namespace {

/// Gives a container the name and the label that follow from its parts.
TypeData named(TypeData type) {
  type.name = type.label = type.boxed ? "box" : to_string(type.kind);
  char separator = '<';
  const auto add = [&](const std::string& name, const std::string& label) {
    const std::string_view before = std::exchange(separator, ',') == '<' ? "<" : ", ";
    type.name.append(before).append(name);
    type.label.append(before).append(label);
  };
  for (const Type* part : {type.key, type.element}) {
    if (part != nullptr) add(part->name(), internals(*part).label);
  }
  for (const Field& alternative : type.fields) add(alternative.name, alternative.name);
  if (type.kind == Kind::array) add(std::to_string(type.length), std::to_string(type.length));
  type.name += '>';
  type.label += '>';
  return type;
}

void check_defined(const Type& element) {
  if (has_size(element)) return;
  raise(ErrorCode::invalid_argument,
        {element.name(), " is not defined yet, so only a vector, a box or a map can hold it"});
}

template <class T>
TypeData scalar_data(Kind kind) {
  return {.kind = kind,
          .name = std::string(to_string(kind)),
          .size = sizeof(T),
          .alignment = alignof(T),
          .plain = kind != Kind::string,
          .zeroed = kind < Kind::string};
}

/// Returns the first. They are in the order of their kinds.
const Type& make_scalars(Schema& schema) {
  TypeGraph& graph = SchemaAccess::graph(schema);
  int kind = 0;
  [&]<class... Ts>(TypeList<Ts...>) {
    (graph.add(scalar_data<Ts>(static_cast<Kind>(kind++))), ...);
  }(TypeList<bool, std::int8_t, std::int16_t, std::int32_t, std::int64_t, std::uint8_t,
             std::uint16_t, std::uint32_t, std::uint64_t, float, double, std::string, Entity>{});
  return graph.types.front();
}

void check_names(std::vector<std::string_view> names, std::string_view of) {
  std::ranges::sort(names);
  if (std::ranges::adjacent_find(names) != names.end() || (!names.empty() && names[0].empty())) {
    raise(ErrorCode::invalid_argument, {"each ", of, " needs a name of its own"});
  }
}

void check_enumerators(const std::string& type, const Type& integer,
                       const std::vector<Enumerator>& enumerators, bool flags) {
  std::vector<std::string_view> names;
  for (const auto& [name, value] : enumerators) {
    std::int64_t scratch = 0;
    if (integer.size() < sizeof(value)) integer.write(&scratch, value);
    if (flags && (name.find_first_of("| ") != std::string::npos ||
                  name.find_first_of("+-0123456789") == 0)) {
      raise(ErrorCode::invalid_argument, {"\"", name, "\" cannot name one of the flags of ", type});
    }
    names.push_back(name);
  }
  check_names(std::move(names), "enumerator of " + type);
}

TypeData in_cells(Kind kind, const Type& element) {
  return named({.kind = kind,
                .size = sizeof(Cells),
                .alignment = alignof(Cells),
                .element = &element,
                .boxed = kind == Kind::optional,
                .zeroed = true});
}

const Type& make_keyed(Schema& schema, const Type& key, const Type* value) {
  std::vector<Field> storage{{"keys", &schema.vector(key), 0}};
  if (value != nullptr) storage.push_back({"values", &schema.vector(*value), sizeof(Cells)});
  return SchemaAccess::graph(schema).add(named({.kind = value != nullptr ? Kind::map : Kind::set,
                                                .size = storage.size() * sizeof(Cells),
                                                .alignment = alignof(Cells),
                                                .key = &key,
                                                .element = value,
                                                .storage = storage,
                                                .zeroed = true}));
}

}  // namespace

const Type& keep_for_good(const Type& (*describe)(Schema&)) {
  struct Kept {
    Schema schema;
    Kept* next = nullptr;
  };
  // The list is what tells a leak checker that these are still wanted.
  static std::atomic<Kept*> newest = nullptr;
  auto kept = std::make_unique<Kept>();
  const Type& type = describe(kept->schema);
  Kept* const added = kept.release();
  added->next = newest.exchange(added);
  return type;
}

const Type* SchemaAccess::find(Schema& schema, const TypeKey& key) noexcept {
  const auto found = std::ranges::find_if(schema.graph_->types, [&key](const Type& type) {
    return internals(type).native != nullptr && internals(type).native->key == &key;
  });
  return found != schema.graph_->types.end() ? &*found : nullptr;
}

const Type& SchemaAccess::declare(Schema& schema, const NativeType& native) {
  return schema.graph_->add(
      {.name = std::string(native.key->name), .native = &native, .defined = false});
}

const Type& SchemaAccess::container(Schema& schema, const NativeType& native, TypeData parts) {
  for (Field& alternative : parts.fields) {
    std::string label = internals(*alternative.type).label;
    const auto shares_label = [&](const Field& other) {
      return &other != &alternative && internals(*other.type).label == label;
    };
    if (std::ranges::any_of(parts.fields, shares_label)) label = long_label_of(*alternative.type);
    std::string name = label;
    for (int number = 2; std::ranges::count(parts.fields, name, &Field::name) != 0; ++number) {
      name = label + '#' + std::to_string(number);
    }
    alternative.name = std::move(name);
  }
  parts.native = &native;
  return schema.graph_->add(named(std::move(parts)));
}

}  // namespace detail

Schema::Schema() : graph_(std::make_shared<detail::TypeGraph>()) {}

const Type& Schema::scalar(Kind kind) {
  static const Type& first = detail::keep_for_good(detail::make_scalars);
  if (kind > Kind::entity) {
    detail::raise(ErrorCode::invalid_argument, {"the kind ", to_string(kind), " is no scalar"});
  }
  return detail::internals(first).graph->types[static_cast<std::size_t>(kind)];
}

const Type& Schema::enumeration(std::string name, Kind integer, std::vector<Enumerator> enumerators,
                                EnumOptions options) {
  if (!is_integer(integer)) {
    detail::raise(ErrorCode::invalid_argument,
                  {"the enum ", name, " cannot be stored as ", to_string(integer)});
  }
  const Type& stored = scalar(integer);
  detail::check_enumerators(name, stored, enumerators, options.flags);
  return graph_->add({.kind = Kind::enumeration,
                      .name = std::move(name),
                      .size = stored.size(),
                      .alignment = stored.alignment(),
                      .element = &stored,
                      .enumerators = std::move(enumerators),
                      .evolution = std::move(options.evolution),
                      .flags = options.flags,
                      .plain = true,
                      .zeroed = true});
}

const Type& Schema::duration(Kind number, TimeUnit unit) {
  if (number == Kind::boolean || number > Kind::float64 || unit.numerator <= 0 ||
      unit.denominator <= 0) {
    detail::raise(ErrorCode::invalid_argument,
                  {"a duration is a number, in a unit that is more than no time"});
  }
  const std::int64_t common = std::gcd(unit.numerator, unit.denominator);
  return graph_->add({.kind = number,
                      .name = "duration",
                      .size = scalar(number).size(),
                      .alignment = scalar(number).alignment(),
                      .unit = TimeUnit{unit.numerator / common, unit.denominator / common},
                      .plain = true,
                      .zeroed = true});
}

const Type& Schema::array(const Type& element, std::size_t length) {
  detail::check_defined(element);
  detail::TypeData data = detail::named({.kind = Kind::array,
                                         .alignment = element.alignment(),
                                         .element = &element,
                                         .length = length,
                                         .plain = element.is_plain(),
                                         .zeroed = detail::internals(element).zeroed});
  data.size = detail::checked_size(element.size(), length, data.name);
  return graph_->add(std::move(data));
}

const Type& Schema::vector(const Type& element) {
  return graph_->add(detail::in_cells(Kind::vector, element));
}

/// The element, then a byte that says whether it is there.
const Type& Schema::optional(const Type& element) {
  detail::check_defined(element);
  detail::TypeData data = detail::named({.kind = Kind::optional,
                                         .alignment = element.alignment(),
                                         .element = &element,
                                         .plain = element.is_plain(),
                                         .zeroed = true});
  data.size = detail::checked_size(element.size() + element.alignment(), 1, data.name);
  return graph_->add(std::move(data));
}

const Type& Schema::box(const Type& element) {
  return graph_->add(detail::in_cells(Kind::optional, element));
}

const Type& Schema::map(const Type& key, const Type& value) {
  return detail::make_keyed(*this, key, &value);
}

const Type& Schema::set(const Type& key) { return detail::make_keyed(*this, key, nullptr); }

/// The alternative, and in the last four bytes its index.
const Type& Schema::variant(std::vector<Field> alternatives) {
  detail::TypeData data{.kind = Kind::variant, .alignment = alignof(std::uint32_t), .plain = true};
  std::vector<std::string_view> names;
  for (Field& alternative : alternatives) {
    if (alternative.type == nullptr) {
      detail::raise(ErrorCode::invalid_argument,
                    {"the alternative \"", alternative.name, "\" has no type"});
    }
    detail::check_defined(*alternative.type);
    alternative.offset = 0;
    names.push_back(alternative.name);
    data.size = std::max(data.size, alternative.type->size());
    data.alignment = std::max(data.alignment, alternative.type->alignment());
    data.plain &= alternative.type->is_plain();
  }
  if (names.empty()) detail::raise(ErrorCode::invalid_argument, {"a variant needs an alternative"});
  detail::check_names(std::move(names), "alternative of a variant");
  const std::size_t units =
      (data.size + sizeof(std::uint32_t) + data.alignment - 1) / data.alignment;
  data.size = detail::checked_size(data.alignment, units, "variant");
  data.fields = std::move(alternatives);
  return graph_->add(detail::named(std::move(data)));
}

const Type& Schema::structure(std::string name, Layout layout) {
  return graph_->add(detail::lay_out(std::move(name), std::move(layout), nullptr));
}

const Type& Schema::declare(std::string name) {
  return graph_->add({.name = std::move(name), .defined = false});
}

void Schema::define(const Type& declared, Layout layout) {
  const detail::TypeData& known = detail::internals(declared);
  if (known.graph != graph_.get() || known.defined) {
    detail::raise(ErrorCode::invalid_argument,
                  {"cannot define ", known.name, ": it is defined, or another schema declared it"});
  }
  graph_->define(declared, detail::lay_out(known.name, std::move(layout), nullptr));
}

}  // namespace tarn
