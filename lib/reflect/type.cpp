// The lifetime of a value, and the way into its parts.
#include <algorithm>
#include <cstring>
#include <new>
#include <string>
#include <utility>

#include <tarn/core/error.hpp>
#include <tarn/core/undo.hpp>
#include <tarn/reflect/type.hpp>

#include "cells.hpp"
#include "type_graph.hpp"

namespace tarn {
namespace detail {
namespace {

std::byte* bytes_at(void* value, std::size_t offset = 0) noexcept {
  return static_cast<std::byte*>(value) + offset;
}

Cells& cells_of(void* vector) noexcept { return *static_cast<Cells*>(vector); }

bool is_engaged(const TypeData& optional, const void* value) noexcept {
  return static_cast<const std::byte*>(value)[optional.element->size()] != std::byte{};
}

bool is_in_cells(const TypeData& type) noexcept { return type.kind == Kind::vector || type.boxed; }

/// Past the last alternative while it holds none.
std::uint32_t& index_in(const TypeData& variant, const void* value) noexcept {
  void* end = bytes_at(mutable_address(value), variant.size);
  return static_cast<std::uint32_t*>(end)[-1];
}

/// A field of a struct, an element of an array, a map's vector, or what an optional or a variant
/// holds.
struct Piece {
  const Type* type;
  std::size_t offset;
};

std::size_t piece_count(const TypeData& type, const void* value) noexcept {
  if (type.kind == Kind::optional) return is_engaged(type, value) ? 1 : 0;
  if (type.kind == Kind::variant) return index_in(type, value) < type.fields.size() ? 1 : 0;
  if (is_keyed(type.kind)) return type.storage.size();
  return type.kind == Kind::array ? type.length : type.fields.size();
}

Piece piece_of(const TypeData& type, const void* value, std::size_t index) noexcept {
  if (type.kind == Kind::variant) return {type.fields[index_in(type, value)].type, 0};
  if (is_sequence(type.kind)) return {type.element, index * type.element->size()};
  const Field& field = (is_keyed(type.kind) ? type.storage : type.fields)[index];
  return {field.type, field.offset};
}

void destroy_pieces(const TypeData& type, void* value, std::size_t count) noexcept {
  while (count != 0) {
    const auto [part, offset] = piece_of(type, value, --count);
    part->destroy(bytes_at(value, offset));
  }
}

/// Calls `build(type, offset)` for each piece of a value whose bytes are in place.
template <class Build>
void build_pieces(const TypeData& type, void* at, const Build& build) {
  std::size_t built = 0;
  Undo undo([&] { destroy_pieces(type, at, built); });
  for (const std::size_t count = piece_count(type, at); built < count; ++built) {
    const auto [part, offset] = piece_of(type, at, built);
    build(*part, offset);
  }
  undo.dismiss();
}

const TypeData& data_of(const ValueOps& ops) noexcept {
  return internals(*static_cast<const TypeOps&>(ops).type);
}

void construct_value(const ValueOps& ops, void* at) {
  const TypeData& type = data_of(ops);
  if (type.native != nullptr) return type.native->ops->construct(*type.native->ops, at);
  if (type.kind == Kind::string) return void(::new (at) std::string());
  if (type.kind == Kind::entity) return void(::new (at) Entity());
  std::memset(at, 0, type.size);
  if (type.zeroed) return;
  if (type.functions.construct) return type.functions.construct(at);
  build_pieces(type, at, [at](const Type& part, std::size_t offset) {
    part.construct(bytes_at(at, offset));
  });
}

void copy_value(const ValueOps& ops, void* at, const void* from) {
  const TypeData& type = data_of(ops);
  if (type.plain) return void(std::memcpy(at, from, type.size));
  if (type.native != nullptr) return type.native->ops->copy(*type.native->ops, at, from);
  if (type.functions.copy) return type.functions.copy(at, from);
  if (type.kind == Kind::string) {
    ::new (at) std::string(*static_cast<const std::string*>(from));
  } else if (is_in_cells(type)) {
    Cells& cells = *::new (at) Cells();
    Undo undo([&] { cells.release(*type.element, Memory{}); });
    cells.copy_from(*type.element, Memory{}, *static_cast<const Cells*>(from));
    undo.dismiss();
  } else {
    std::memcpy(at, from, type.size);
    build_pieces(type, at, [at, from](const Type& part, std::size_t offset) {
      if (part.is_plain()) return;
      part.copy(bytes_at(at, offset), static_cast<const std::byte*>(from) + offset);
    });
  }
}

void move_value(const ValueOps& ops, void* at, void* from) {
  const TypeData& type = data_of(ops);
  if (type.plain) return void(std::memcpy(at, from, type.size));
  if (type.native != nullptr) return type.native->ops->move(*type.native->ops, at, from);
  if (type.functions.move) return type.functions.move(at, from);
  if (type.functions.copy) return type.functions.copy(at, from);
  if (type.functions.destroy) {
    construct_value(ops, at);
    std::swap_ranges(bytes_at(at), bytes_at(at, type.size), bytes_at(from));
  } else if (type.kind == Kind::string) {
    ::new (at) std::string(std::move(*static_cast<std::string*>(from)));
  } else if (is_in_cells(type)) {
    ::new (at) Cells(std::exchange(cells_of(from), {}));
  } else {
    std::memcpy(at, from, type.size);
    build_pieces(type, at, [at, from](const Type& part, std::size_t offset) {
      if (!part.is_plain()) part.move(bytes_at(at, offset), bytes_at(from, offset));
    });
  }
}

void destroy_value(const ValueOps& ops, void* value) noexcept {
  const TypeData& type = data_of(ops);
  if (type.plain) return;
  if (type.native != nullptr) return type.native->ops->destroy(*type.native->ops, value);
  if (type.functions.destroy) return type.functions.destroy(value);
  if (type.kind == Kind::string) return std::destroy_at(static_cast<std::string*>(value));
  if (is_in_cells(type)) return cells_of(value).release(*type.element, Memory{});
  destroy_pieces(type, value, piece_count(type, value));
}

void swap_two(const ValueOps& ops, void* a, void* b) {
  const Type& type = *static_cast<const TypeOps&>(ops).type;
  if (type.is_plain()) {
    return void(std::swap_ranges(bytes_at(a), bytes_at(a, type.size()), bytes_at(b)));
  }
  ValueBox::Room room;
  const ValueBox held = ValueBox::moved_from(ops, a, room.of(ops));
  move_over(type, a, b);
  move_over(type, b, held.get());
}

void resize_vector(const Type& element, Cells& cells, std::size_t count) {
  cells.truncate(element, count);
  cells.make_room(element, Memory{}, count);
  if (internals(element).zeroed && count > cells.size) {
    std::memset(cells.at(element, cells.size), 0, (count - cells.size) * element.size());
    cells.size = count;
  }
  while (cells.size < count) cells.append(element, Memory{}, nullptr);
}

void resize_optional(const TypeData& type, void* value, bool engaged) {
  if (engaged) {
    type.element->construct(value);
    *bytes_at(value, type.element->size()) = std::byte{1};
  } else {
    type.element->destroy(value);
    std::memset(value, 0, type.size);
  }
}

}  // namespace

TypeOps ops_for(const Type& type) noexcept {
  const Traits& traits = internals(type).traits;
  // A value of no size still takes room in a box or a queue, so that it has an address.
  return {{.size = std::max(type.size(), type.alignment()),
           .alignment = type.alignment(),
           .construct = traits.no_construct ? nullptr : construct_value,
           .move = traits.no_move ? nullptr : move_value,
           .copy = traits.no_copy ? nullptr : copy_value,
           .destroy = destroy_value,
           .swap = traits.no_move ? nullptr : swap_two,
           .swaps_safely = type.is_plain()},
          &type};
}

}  // namespace detail

using detail::raise;

std::shared_ptr<const Type> Type::share() const {
  if (data_.graph->undefined != 0) {
    raise(
        ErrorCode::invalid_argument,
        {"cannot use ", name(), " yet: its schema has a struct that is declared but not defined"});
  }
  return {data_.graph->shared_from_this(), this};
}

const Field* Type::find_field(std::string_view name) const noexcept {
  const auto found = std::ranges::find(fields(), name, &Field::name);
  return found != fields().end() ? &*found : nullptr;
}

const Type& Type::element() const {
  if (data_.element == nullptr) raise(ErrorCode::invalid_argument, {name(), " has no elements"});
  return *data_.element;
}

void Type::construct(void* at) const {
  if (!can_construct()) raise(ErrorCode::invalid_argument, {name(), " has no default value"});
  detail::construct_value(data_.ops, at);
}

void Type::copy(void* at, const void* from) const {
  if (!can_copy()) raise(ErrorCode::not_copyable, {name(), " cannot be copied"});
  detail::copy_value(data_.ops, at, from);
}

void Type::move(void* at, void* from) const {
  if (data_.traits.no_move) raise(ErrorCode::not_copyable, {name(), " cannot be moved"});
  detail::move_value(data_.ops, at, from);
}

void Type::destroy(void* value) const noexcept { detail::destroy_value(data_.ops, value); }

std::size_t Type::count(const void* sequence) const {
  if (!is_sequence(kind()) && !is_keyed(kind())) {
    raise(ErrorCode::invalid_argument, {name(), " has no elements"});
  }
  if (data_.native != nullptr) return data_.native->count(detail::mutable_address(sequence));
  if (is_keyed(kind()) || detail::is_in_cells(data_)) {
    return static_cast<const detail::Cells*>(sequence)->size;
  }
  return detail::piece_count(data_, sequence);
}

void* Type::data(void* sequence) const {
  if (is_keyed(kind())) raise(ErrorCode::invalid_argument, {name(), " has keys, not elements"});
  if (kind() == Kind::variant ? held(sequence) == nullptr : count(sequence) == 0) return nullptr;
  if (data_.native != nullptr) return data_.native->data(sequence);
  return detail::is_in_cells(data_) ? detail::cells_of(sequence).data : sequence;
}

const void* Type::data(const void* sequence) const {
  return data(detail::mutable_address(sequence));
}

void Type::resize(void* sequence, std::size_t count) const {
  if (count == this->count(sequence)) return;
  if (kind() == Kind::array || is_keyed(kind()) || (kind() == Kind::optional && count > 1) ||
      count > Schema::max_elements ||
      count > PTRDIFF_MAX / std::max<std::size_t>(element().size(), 1)) {
    raise(ErrorCode::out_of_range, {name(), " cannot have ", std::to_string(count), " elements"});
  }
  if (data_.native != nullptr) {
    if (data_.native->resize == nullptr) {
      raise(ErrorCode::invalid_argument, {element().name(), " has no default value"});
    }
    data_.native->resize(sequence, count);
  } else if (detail::is_in_cells(data_)) {
    detail::resize_vector(element(), detail::cells_of(sequence), count);
  } else {
    detail::resize_optional(data_, sequence, count == 1);
  }
}

const Field* Type::held(const void* variant) const {
  if (kind() != Kind::variant) raise(ErrorCode::invalid_argument, {name(), " is no variant"});
  const std::size_t index = data_.native != nullptr
                                ? data_.native->count(detail::mutable_address(variant))
                                : detail::index_in(data_, variant);
  return index < data_.fields.size() ? &data_.fields[index] : nullptr;
}

void* Type::emplace(void* variant, std::size_t alternative) const {
  if (alternative >= alternatives().size()) {
    raise(ErrorCode::out_of_range, {name(), " has no alternative ", std::to_string(alternative)});
  }
  if (data_.native == nullptr) {
    destroy(variant);
    std::memset(variant, 0, size());
    detail::index_in(data_, variant) = ~std::uint32_t{0};
    data_.fields[alternative].type->construct(variant);
    detail::index_in(data_, variant) = static_cast<std::uint32_t>(alternative);
  } else if (data_.native->resize != nullptr) {
    data_.native->resize(variant, alternative);
  } else {
    raise(ErrorCode::invalid_argument, {"an alternative of ", name(), " has no default value"});
  }
  return data(variant);
}

}  // namespace tarn
