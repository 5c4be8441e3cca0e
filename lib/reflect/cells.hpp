// Arrays of values whose type is known only at run time.
//
// The values lie side by side, `Type::size` apart, as in a C array; the first `size` are built. A
// plain type is moved and copied as bytes, and any other through its `Type`. The same `Cells` are a
// column's rows and a run-time vector inside a value, which is why they hold no type of their own.
#pragma once

#include <cstddef>
#include <memory>
#include <utility>

#include <tarn/core/memory.hpp>
#include <tarn/reflect/type.hpp>

namespace tarn::detail {

/// A growing array of values of a run-time type. It does not remember that type or its source of
/// memory, so it is as small as a `std::vector`, and all zeros when it is empty.
struct Cells {
  [[nodiscard]] void* at(const Type& type, std::size_t index) const noexcept {
    return data + (index * type.size());
  }

  /// Moves `value` in, or without one appends a default value. It must not be one of these.
  void append(const Type& type, Memory memory, void* value);
  void append_copy(const Type& type, Memory memory, const void* value);
  void truncate(const Type& type, std::size_t count) noexcept;
  /// Amortised, as `detail::make_room` is.
  void make_room(const Type& type, Memory memory, std::size_t total);
  /// `room` is at least `size`.
  void reallocate(const Type& type, Memory memory, std::size_t room);
  /// If a copy throws, some values are missing.
  void copy_from(const Type& type, Memory memory, const Cells& other);
  void release(const Type& type, Memory memory) noexcept;

  std::byte* data = nullptr;
  std::size_t size = 0;
  std::size_t capacity = 0;
};

/// Moves `source` over `target`. If that throws, `target` is a default value.
void move_over(const Type& type, void* target, void* source);

/// `Cells` with an owner: the values of a column, by row.
class RuntimeArray {
 public:
  RuntimeArray(std::shared_ptr<const Type> type, Memory memory) noexcept
      : type_(std::move(type)), memory_(memory) {}
  RuntimeArray(const RuntimeArray&) = delete;
  RuntimeArray& operator=(const RuntimeArray&) = delete;
  ~RuntimeArray() { cells_.release(*type_, memory_); }

  [[nodiscard]] std::size_t size() const noexcept { return cells_.size; }
  [[nodiscard]] void* operator[](std::size_t row) const noexcept { return cells_.at(*type_, row); }

  void append(void* value) { cells_.append(*type_, memory_, value); }
  /// Appends `count` copies of the value in `row`.
  void repeat(std::size_t row, std::size_t count);
  void assign(std::size_t row, void* value) { move_over(*type_, (*this)[row], value); }
  /// The last row fills the gap.
  void erase(std::size_t row);
  void swap_rows(std::size_t a, std::size_t b);
  void truncate(std::size_t count) noexcept { cells_.truncate(*type_, count); }
  void copy_from(const RuntimeArray& other) { cells_.copy_from(*type_, memory_, other.cells_); }

  void make_room_for(const RuntimeArray& other) { cells_.make_room(*type_, memory_, other.size()); }
  /// Both have one `Memory`.
  void swap(RuntimeArray& other) noexcept { std::swap(cells_, other.cells_); }

  void shrink_to_fit() { cells_.reallocate(*type_, memory_, size()); }
  [[nodiscard]] MemoryUsage memory_usage() const noexcept {
    return usage_of(cells_.size, cells_.capacity, type_->size());
  }

 private:
  std::shared_ptr<const Type> type_;
  Memory memory_;
  Cells cells_;
};

}  // namespace tarn::detail
