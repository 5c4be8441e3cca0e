#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
#include <utility>

#include <tarn/core/flat_array.hpp>
#include <tarn/core/memory.hpp>
#include <tarn/core/platform.h>
#include <tarn/core/value_traits.hpp>

namespace tarn::detail {

template <class T>
struct ArrayFor {
  using type = Vector<T>;
};
template <Flat T>
struct ArrayFor<T> {
  using type = FlatArray<T>;
};

/// The values of a `Component`: one contiguous array, in row order.
template <class T>
class ValueArray {
 public:
  ValueArray() = default;
  explicit ValueArray(Memory memory) noexcept : values_(memory) {}

  T& operator[](std::size_t row) noexcept { return values_[row]; }
  const T& operator[](std::size_t row) const noexcept { return values_[row]; }
  [[nodiscard]] std::span<T> span() noexcept { return {values_.data(), values_.size()}; }
  [[nodiscard]] std::span<const T> span() const noexcept {
    return {values_.data(), values_.size()};
  }

  template <class... Args>
  T& append(Args&&... args) {
    if (values_.size() == values_.capacity() && !values_.empty()) [[unlikely]] {
      T value = T(std::forward<Args>(args)...);  // they may refer to the values that move
      make_room_gently(values_, values_.size() + 1);
      return values_.emplace_back(std::move(value));
    }
    if constexpr (SeemsCopyable<T>) {
      return values_.emplace_back(T(std::forward<Args>(args)...));  // see Allocator::construct
    } else {
      return values_.emplace_back(std::forward<Args>(args)...);
    }
  }

  void append_copies(std::size_t count, const T& value) {
    const T original(value);  // NOLINT(*-copy-initialization): growing may move `value`
    make_room_gently(values_, values_.size() + count);
    if constexpr (Flat<T>) {
      values_.resize(values_.size() + count, T(original));
    } else if constexpr (std::is_copy_assignable_v<T>) {
      values_.insert(values_.end(), count, original);
    } else {
      for (; count != 0; --count) append(original);
    }
  }

  /// The last value fills the gap.
  void erase(std::size_t row) {
    TARN_PREFETCH_TO_WRITE(values_.data() + row);
    if (row != values_.size() - 1) move_over(values_[row], values_.back());
    values_.pop_back();
  }

  void truncate(std::size_t size) noexcept {
    while (values_.size() > size) values_.pop_back();
  }

  /// For an empty array that has room, and values that are copied as bytes.
  void assign_plain(const T* values, std::size_t count) {
    if constexpr (Flat<T>) {
      values_.resize_for_overwrite(count);
      if (count != 0) std::memcpy(static_cast<void*>(values_.data()), values, sizeof(T[1]) * count);
    } else {
      for (const T& value : std::span(values, count)) append(value);
    }
  }

  void swap_rows(std::size_t a, std::size_t b) { swap_values(values_[a], values_[b]); }

  /// An array with room for these values, for `gather` to fill.
  [[nodiscard]] ValueArray spare(Memory memory) const {
    ValueArray array(memory);
    array.reserve(values_.size());
    return array;
  }

  void gather(ValueArray& source, std::span<const std::uint32_t> rows) {
    for (const std::uint32_t row : rows) append(move_if_safe(source[row]));
  }

  void copy_from(const ValueArray& other) {
    if constexpr (Flat<T>) {
      values_ = other.values_;
    } else {
      copy_elements(values_, other.values_);
    }
  }
  void make_room_for(const ValueArray& other) { values_.reserve(other.values_.size()); }
  void clear() noexcept { values_.clear(); }
  void reserve(std::size_t rows) { values_.reserve(rows); }
  void shrink_to_fit() {
    if constexpr (Flat<T>) {
      values_.shrink_to_fit();
    } else {
      shrink(values_);
    }
  }
  [[nodiscard]] MemoryUsage memory_usage() const noexcept { return heap_bytes(values_); }
  [[nodiscard]] bool has_size(std::size_t size) const noexcept { return values_.size() == size; }

 private:
  typename ArrayFor<T>::type values_;
};

/// Tags are all alike, so one stands for every row.
template <Tag T>
class ValueArray<T> {
 public:
  ValueArray() = default;
  explicit ValueArray(Memory /*memory*/) noexcept {}

  T& operator[](std::size_t /*row*/) noexcept { return tag_; }
  const T& operator[](std::size_t /*row*/) const noexcept { return tag_; }

  template <class... Args>
  T& append(Args&&... args) {
    static_cast<void>(T(std::forward<Args>(args)...));
    return tag_;
  }
  void append_copies(std::size_t /*count*/, const T& /*value*/) noexcept {}
  void assign_plain(const T* /*values*/, std::size_t /*count*/) noexcept {}
  void erase(std::size_t /*row*/) noexcept {}
  void truncate(std::size_t /*size*/) noexcept {}
  void swap_rows(std::size_t /*a*/, std::size_t /*b*/) noexcept {}
  [[nodiscard]] ValueArray spare(Memory /*memory*/) const noexcept { return {}; }
  void gather(ValueArray& /*source*/, std::span<const std::uint32_t> /*rows*/) noexcept {}
  void copy_from(const ValueArray& /*other*/) noexcept {}
  void make_room_for(const ValueArray& /*other*/) noexcept {}
  void clear() noexcept {}
  void reserve(std::size_t /*rows*/) noexcept {}
  void shrink_to_fit() noexcept {}
  [[nodiscard]] MemoryUsage memory_usage() const noexcept { return {}; }
  [[nodiscard]] bool has_size(std::size_t /*size*/) const noexcept { return true; }

 private:
  T tag_{};
};

}  // namespace tarn::detail
