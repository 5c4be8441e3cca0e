#include "appender.hpp"

#include <variant>

#include <tarn/core/error.hpp>
#include <tarn/io/json.hpp>
#include <tarn/io/shapes.hpp>
#include <tarn/io/text.hpp>
#include <tarn/reflect/descriptions.hpp>

#include "names.hpp"

namespace tarn::detail::table {
namespace {

/// Writing JSON takes stack for each level. This admits whatever a save does by default.
constexpr std::size_t deepest_json = 2 * Limits{}.depth;

/// Its name, or its number if it has none.
std::string enum_text(const Type& type, const void* value) {
  Scalar scalar = type.read(value);
  if (auto* name = std::get_if<std::string>(&scalar)) return std::move(*name);
  const auto* with_sign = std::get_if<std::int64_t>(&scalar);
  return with_sign != nullptr ? std::to_string(*with_sign)
                              : std::to_string(std::get<std::uint64_t>(scalar));
}

/// Its bytes are addresses, which mean nothing to a reader.
bool owns_unknown(const Type& type) { return type.kind() == Kind::opaque && !type.is_plain(); }

}  // namespace

void Appender::add_row(std::span<const Source> sources, std::size_t row, Entity entity) {
  entity_ = entity;
  row_weight_ = 0;
  add_bytes(batch_->children.front(), to_string(entity));
  for (std::size_t at = 0; at < sources.size(); ++at) {
    source_ = &sources[at];
    add_cell(batch_->children[at + 1], row);
  }
  batch_->end_row();
}

void Appender::add_cell(Array& column, std::size_t row) {
  const Source::Role role = source_->role;
  bool has_any = false;
  source_->read(row, entity_, [&](const void* value, Entity target) {
    if (role <= Source::Role::pooled) {
      add_value(column, *source_->type, value);
    } else if (role == Source::Role::links) {
      add_link(column.children.front(), value, target);
    } else if (!has_any) {
      add_link(column, value, target);
    }
    has_any = true;
  });
  if (has_any) {
    if (role == Source::Role::links) column.end_row();
  } else if (role <= Source::Role::pooled && io::is_blank(*source_->type)) {
    add_bytes(column, {"\0", 1});
  } else {
    add_null(column);
  }
}

void Appender::add_link(Array& array, const void* value, Entity target) {
  if (array.layout != Array::Layout::structure) return add_bytes(array, to_string(target));
  add_bytes(array.children[0], to_string(target));
  add_value(array.children[1], *source_->type, value);
  array.end_row();
}

void Appender::add_value(Array& array, const Type& type, const void* value) {
  if (type.kind() == Kind::stand_in) {
    return add_value(array, type.element(), stand_in_for(type, value).get());
  }
  if (type.kind() == Kind::optional) return add_optional(array, type, value);
  if (array.layout == Array::Layout::list) {
    return is_keyed(type.kind()) ? add_entries(array, type, value)
                                 : add_elements(array, type, value);
  }
  if (array.layout != Array::Layout::structure) return add_scalar(array, type, value);
  if (type.kind() == Kind::variant) return add_alternative(array, type, value);
  auto child = array.children.begin();
  for (const Field& field : type.fields()) add_value(*child++, *field.type, field.in(value));
  array.end_row();
}

void Appender::add_optional(Array& array, const Type& type, const void* value) {
  if (type.count(value) == 0) return add_null(array);
  const Type* element = &type.element();
  const void* held = type.data(value);
  if (as_written(*element).kind() != Kind::optional) return add_value(array, *element, held);
  if (array.layout != Array::Layout::list) return add_scalar(array, type, value);

  std::vector<ValueBox> stand_ins;
  for (; element->kind() == Kind::stand_in; element = &element->element()) {
    held = stand_ins.emplace_back(stand_in_for(*element, held)).get();
  }
  add_elements(array, *element, held);
}

void Appender::add_elements(Array& list, const Type& type, const void* value) {
  const Type& element = type.element();
  const std::size_t count = type.count(value);
  charge(count);
  const auto* first = static_cast<const std::byte*>(count != 0 ? type.data(value) : nullptr);
  for (std::size_t at = 0; at < count; ++at) {
    add_value(list.children.front(), element, first + (at * element.size()));
  }
  list.end_row();
}

void Appender::add_entries(Array& list, const Type& type, const void* value) {
  charge(type.count(value));
  Array& items = list.children.front();
  for (const MapEntry& entry : type.entries(value)) {
    if (type.kind() == Kind::set) {
      add_value(items, type.key(), entry.key);
      continue;
    }
    add_value(items.children[0], type.key(), entry.key);
    add_value(items.children[1], type.element(), entry.value);
    items.end_row();
  }
  list.end_row();
}

void Appender::add_alternative(Array& array, const Type& type, const void* value) {
  const Field* held = type.held(value);
  auto child = array.children.begin();
  for (const Field& alternative : type.alternatives()) {
    &alternative == held ? add_value(*child, *held->type, type.data(value)) : add_null(*child);
    ++child;
  }
  array.end_row();
}

void Appender::add_scalar(Array& array, const Type& type, const void* value) {
  if (type.kind() == Kind::entity && array.nullable && !*static_cast<const Entity*>(value)) {
    return add_null(array);
  }
  if (owns_unknown(type)) {
    warn("has a part that no field describes, which is written as null");
    return add_null(array);
  }
  if (!array.reads_pools) return add_bytes(array, bytes_of(type, value));

  const auto [known, is_new] = array.codes.by_address.try_emplace(value);
  if (is_new) {
    const std::string_view bytes = bytes_of(type, value);
    charge(bytes.size());
    known->second = array.code_for(bytes);
  }
  charge(sizeof(std::int32_t));
  array.add_code(known->second);
}

void Appender::add_bytes(Array& array, std::string_view bytes) {
  charge(bytes.size() + (array.layout == Array::Layout::bytes ? sizeof(std::int32_t) : 0));
  array.layout == Array::Layout::dictionary ? array.add_code(array.code_for(bytes))
                                            : array.add_scalar(bytes);
}

std::string_view Appender::bytes_of(const Type& type, const void* value) {
  if (type.kind() <= Kind::float64 || type.kind() == Kind::opaque) {
    return {static_cast<const char*>(value), type.size()};
  }
  if (type.kind() == Kind::string) return as_utf8(*static_cast<const std::string*>(value));
  if (type.kind() == Kind::entity) return scratch_ = to_string(*static_cast<const Entity*>(value));
  if (io::is_blank(type)) return "\1";
  if (type.kind() == Kind::enumeration) return as_utf8(scratch_ = enum_text(type, value));
  weigh_for_json(type, value, 0);
  return as_utf8(scratch_ = to_json({type, value}));
}

std::string_view Appender::as_utf8(std::string_view text) {
  if (text.size() > heaviest_row) charge(text.size());
  if (io::is_utf8(text)) return text;
  warn("has bytes that are not UTF-8, each of which is written in the form \\xFF");
  return scratch_ = with_bytes_escaped(text);
}

void Appender::weigh_for_json(const Type& type, const void* value, std::size_t depth) {
  if (depth > deepest_json) refuse("nests deeper than " + std::to_string(deepest_json) + " levels");
  if (owns_unknown(type)) refuse("contains itself, and has a part that no field describes");
  if (is_sequence(type.kind())) charge(type.count(value));
  any_part(type, value, [&](const Type& part_type, const void* part) {
    weigh_for_json(part_type, part, depth + 1);
    return false;
  });
}

void Appender::charge(std::size_t weight) {
  if (weight > heaviest_row - row_weight_) refuse("takes its row past 1 GiB");
  row_weight_ += weight;
  weight_ += weight;
}

void Appender::warn(std::string_view cause) {
  warnings_->insert(source_->name + ' ' + std::string(cause));
}

void Appender::refuse(std::string_view cause) const {
  raise(ErrorCode::out_of_range,
        {"cannot export entity ", to_string(entity_), ": its ", source_->name, " ", cause});
}

}  // namespace tarn::detail::table
