#include "cells.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <string>

#include <tarn/core/error.hpp>
#include <tarn/core/undo.hpp>

namespace tarn::detail {
namespace {

/// Values of no size still have an address.
std::size_t block_bytes(const Type& type, std::size_t count) noexcept {
  return std::max(count * type.size(), type.alignment());
}

}  // namespace

void Cells::append(const Type& type, Memory memory, void* value) {
  make_room(type, memory, size + 1);
  if (value != nullptr) {
    type.move(at(type, size), value);
  } else {
    type.construct(at(type, size));
  }
  ++size;
}

void Cells::append_copy(const Type& type, Memory memory, const void* value) {
  make_room(type, memory, size + 1);
  type.copy(at(type, size), value);
  ++size;
}

void Cells::truncate(const Type& type, std::size_t count) noexcept {
  if (type.is_plain()) size = std::min(size, count);
  while (size > count) type.destroy(at(type, --size));
}

void Cells::make_room(const Type& type, Memory memory, std::size_t total) {
  if (total > capacity) reallocate(type, memory, std::max(total, 2 * capacity));
}

void Cells::reallocate(const Type& type, Memory memory, std::size_t room) {
  if (room == capacity) return;
  if (room == 0) return release(type, memory);
  if (room > std::numeric_limits<std::ptrdiff_t>::max() / block_bytes(type, 1)) {
    raise(ErrorCode::out_of_range,
          {std::to_string(room), " values of ", type.name(), " are too many"});
  }
  Cells other{
      .data = static_cast<std::byte*>(memory.allocate(block_bytes(type, room), type.alignment())),
      .capacity = room};
  const Undo release_other([&] { other.release(type, memory); });
  if (type.is_plain() || (internals(type).traits.move_may_throw && type.can_copy())) {
    other.copy_from(type, memory, *this);
  } else {
    while (other.size < size) other.append(type, memory, at(type, other.size));
  }
  std::swap(*this, other);
}

void Cells::copy_from(const Type& type, Memory memory, const Cells& other) {
  truncate(type, 0);
  if (other.size == 0) return;
  make_room(type, memory, other.size);
  if (type.is_plain()) {
    std::memcpy(data, other.data, other.size * type.size());
    size = other.size;
  }
  while (size < other.size) append_copy(type, memory, other.at(type, size));
}

void Cells::release(const Type& type, Memory memory) noexcept {
  if (data == nullptr) return;
  truncate(type, 0);
  memory.deallocate(data, block_bytes(type, capacity), type.alignment());
  *this = {};
}

void move_over(const Type& type, void* target, void* source) {
  type.destroy(target);
  Undo undo([&] { type.construct(target); });
  type.move(target, source);
  undo.dismiss();
}

void RuntimeArray::repeat(std::size_t row, std::size_t count) {
  cells_.make_room(*type_, memory_, size() + count);
  for (; count != 0; --count) cells_.append_copy(*type_, memory_, (*this)[row]);
}

void RuntimeArray::swap_rows(std::size_t a, std::size_t b) {
  if (type_->is_plain()) {
    auto* first = static_cast<std::byte*>((*this)[a]);
    std::swap_ranges(first, first + type_->size(), static_cast<std::byte*>((*this)[b]));
    return;
  }
  const ValueBox held = ValueBox::moved_from(internals(*type_).ops, (*this)[a]);
  assign(a, (*this)[b]);
  assign(b, held.get());
}

void RuntimeArray::erase(std::size_t row) {
  const std::size_t last = size() - 1;
  if (row != last) assign(row, (*this)[last]);
  truncate(last);
}

}  // namespace tarn::detail
