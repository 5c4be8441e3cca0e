// Where the fields of a struct go, and what makes a given layout impossible.
#include <algorithm>
#include <bit>
#include <string_view>
#include <utility>

#include <tarn/core/error.hpp>

#include "type_graph.hpp"

namespace tarn::detail {
namespace {

[[noreturn]] void refuse_field(const TypeData& type, const Field& field, std::string_view cause) {
  raise(ErrorCode::invalid_argument, {"the field \"", field.name, "\" of ", type.name, " ", cause});
}

[[noreturn]] void refuse_layout(const TypeData& type, std::string_view cause) {
  raise(ErrorCode::invalid_argument, {"cannot make the type ", type.name, ": ", cause});
}

std::size_t round_up(std::size_t size, std::size_t alignment) noexcept {
  return (size + alignment - 1) / alignment * alignment;
}

/// The fields, sorted by one of their members.
std::vector<const Field*> sorted_fields(const TypeData& type, auto Field::* key) {
  std::vector<const Field*> fields;
  fields.reserve(type.fields.size());
  for (const Field& field : type.fields) fields.push_back(&field);
  std::sort(fields.begin(), fields.end(), [key](auto* a, auto* b) { return a->*key < b->*key; });
  return fields;
}

void check_fields(const TypeData& type) {
  const Field* previous = nullptr;
  for (const Field* field : sorted_fields(type, &Field::name)) {
    if (field->name.empty()) refuse_field(type, *field, "has no name");
    if (field->type == nullptr) refuse_field(type, *field, "has no type");
    if (!has_size(*field->type)) {
      refuse_field(type, *field, "is of a struct that is not defined yet; put it in a vector");
    }
    if (previous != nullptr && previous->name == field->name) {
      refuse_field(type, *field, "is listed twice");
    }
    previous = field;
  }
}

void place_fields(TypeData& type) {
  for (Field& field : type.fields) {
    field.offset = round_up(type.size, field.type->alignment());
    type.size = checked_size(field.offset + field.type->size(), 1, type.name);
  }
  type.size = round_up(type.size, type.alignment);
}

void check_places(const TypeData& type) {
  if (type.size % type.alignment != 0) {
    refuse_layout(type, "its size is not a multiple of its alignment, or of that of a field");
  }
  std::size_t end = 0;
  for (const Field* field : sorted_fields(type, &Field::offset)) {
    const std::size_t size = field->type->size();
    if (field->offset > type.size || size > type.size - field->offset) {
      refuse_field(type, *field, "reaches past the end");
    }
    if (field->offset % field->type->alignment() != 0) refuse_field(type, *field, "is misaligned");
    if (size == 0) continue;
    if (field->offset < end) refuse_field(type, *field, "overlaps another");
    end = field->offset + size;
  }
}

void check_functions(const TypeData& type, bool plain_fields) {
  const ValueFunctions& given = type.functions;
  if (!given.equal != !given.hash) refuse_layout(type, "give both equal and hash, or neither");
  if (given.destroy && !given.copy && !given.move && !plain_fields) {
    refuse_layout(type, "its fields cannot be moved as bytes, so destroy needs copy or move");
  }
}

}  // namespace

std::size_t checked_size(std::size_t size, std::size_t count, std::string_view type) {
  if (count > Schema::max_size / std::max<std::size_t>(size, 1) || size > Schema::max_size) {
    raise(ErrorCode::out_of_range, {"the type ", type, " is too large: the limit is 2^30 bytes"});
  }
  return size * count;
}

bool has_gap(std::vector<ByteRange> taken, std::size_t size, std::size_t alignment) {
  taken.push_back({size, 0});
  std::ranges::sort(taken, {}, &ByteRange::offset);
  std::size_t end = 0;
  for (const auto [offset, bytes] : taken) {
    const std::size_t widest = std::size_t{1} << std::countr_zero(offset | alignment);
    if (offset >= end + widest) return true;
    end = std::max(end, offset + bytes);
  }
  return false;
}

TypeData lay_out(std::string name, Layout layout, const NativeType* native) {
  const bool is_opaque = layout.size != 0 && layout.fields.empty() && native == nullptr;
  TypeData type{.kind = is_opaque ? Kind::opaque : Kind::structure,
                .name = std::move(name),
                .size = layout.size,
                .alignment = layout.alignment,
                .fields = std::move(layout.fields),
                .native = native,
                .functions = std::move(layout.functions),
                .evolution = std::move(layout.evolution),
                .bases = std::move(layout.bases)};
  type.bases.resize(type.fields.size());
  if (!std::has_single_bit(type.alignment)) refuse_layout(type, "its alignment is no power of two");
  checked_size(std::max(type.size, type.alignment), 1, type.name);
  check_fields(type);

  std::size_t covered = 0;
  bool plain_fields = true;
  bool zeroed_fields = true;
  for (const Field& field : type.fields) {
    covered += field.type->size();
    plain_fields &= field.type->is_plain();
    zeroed_fields &= internals(*field.type).zeroed;
    if (native == nullptr) type.alignment = std::max(type.alignment, field.type->alignment());
  }
  type.complete = !is_opaque && (layout.complete || type.size == 0 || covered == type.size);
  if (native != nullptr) return type;

  if (type.size == 0) place_fields(type);
  check_places(type);
  check_functions(type, plain_fields);
  if (!type.complete && !is_opaque && !layout.others_not_saved) {
    std::vector<ByteRange> taken;
    taken.reserve(type.fields.size());
    for (const Field& field : type.fields) taken.push_back({field.offset, field.type->size()});
    if (has_gap(std::move(taken), type.size, type.alignment)) type.omits = type.name;
  }
  const ValueFunctions& given = type.functions;
  type.plain = plain_fields && !given.copy && !given.move && !given.destroy;
  type.zeroed = zeroed_fields && !given.construct;
  return type;
}

}  // namespace tarn::detail
