// A vector for values that can be copied as bytes.
//
// All that allocates or copies is in `RawArray`, which knows only a size and an alignment and is
// compiled once. A component type thus costs a few inline lines, not a `std::vector` of its own,
// and growth is one `memcpy`, which `std::vector` does not use with a custom allocator.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

#include <tarn/core/memory.hpp>
#include <tarn/core/platform.h>

namespace tarn::detail {

/// Its memory follows the contents when they are moved or copy-constructed. A call that throws
/// changes nothing.
class RawArray {
 public:
  RawArray(Memory memory, std::uint32_t element_size, std::uint32_t alignment) noexcept
      : memory_(memory), element_size_(element_size), alignment_(alignment) {}
  RawArray(const RawArray& other);
  RawArray(RawArray&& other) noexcept;
  /// Reuses this array's memory.
  RawArray& operator=(const RawArray& other);
  RawArray& operator=(RawArray&& other) noexcept;
  ~RawArray();

  [[nodiscard, TARN_ALWAYS_INLINE]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] std::size_t capacity() const noexcept { return capacity_; }
  [[nodiscard]] bool empty() const noexcept { return size_ == 0; }
  [[nodiscard]] Memory memory() const noexcept { return memory_; }

  void pop_back() noexcept { --size_; }
  void clear() noexcept { size_ = 0; }
  void reserve(std::size_t count);
  /// After this, assigning `other` cannot fail. The classes that hold arrays have the same call.
  void make_room_for(const RawArray& other) { reserve(other.size_); }
  void shrink_to_fit();

  /// New elements hold no value until they are written.
  void resize_for_overwrite(std::size_t count) {
    if (count > capacity_) [[unlikely]]
      grow_by(count - size_);
    size_ = count;
  }

 protected:
  /// Makes room for `count` more, at least doubling if it must allocate.
  void grow_by(std::size_t count);
  /// `value` must not be in this array.
  void append_copies(std::size_t count, const void* value);

  void* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;

 private:
  void reallocate(std::size_t capacity);
  void free_block() noexcept;

  Memory memory_;
  std::uint32_t element_size_;
  std::uint32_t alignment_;
};

template <class T>
concept Flat = std::is_trivially_copyable_v<T> && std::is_trivially_move_constructible_v<T>;

template <Flat T>
class FlatArray : public RawArray {
 public:
  using value_type = T;

  FlatArray() noexcept : FlatArray(Memory{}) {}
  explicit FlatArray(Memory memory) noexcept : RawArray(memory, sizeof(T[1]), alignof(T)) {}

  [[nodiscard]] T* data() noexcept { return static_cast<T*>(data_); }
  [[nodiscard]] const T* data() const noexcept { return static_cast<const T*>(data_); }
  [[nodiscard]] T* begin() noexcept { return data(); }
  [[nodiscard]] const T* begin() const noexcept { return data(); }
  [[nodiscard]] T* end() noexcept { return data() + size_; }
  [[nodiscard]] const T* end() const noexcept { return data() + size_; }
  // Inlined even without optimisation, since every look-up makes several of these calls.
  [[TARN_ALWAYS_INLINE]] T& operator[](std::size_t at) noexcept {
    return static_cast<T*>(data_)[at];
  }
  [[TARN_ALWAYS_INLINE]] const T& operator[](std::size_t at) const noexcept {
    return static_cast<const T*>(data_)[at];
  }
  [[nodiscard]] T& back() noexcept { return data()[size_ - 1]; }
  [[nodiscard]] const T& back() const noexcept { return data()[size_ - 1]; }

  T& push_back(T value) {
    if (size_ == capacity_) [[unlikely]]
      grow_by(1);
    const std::size_t at = size_++;
    return *::new (static_cast<void*>(data() + at)) T(std::move(value));
  }

  /// The arguments may refer to elements.
  template <class... Args>
  T& emplace_back(Args&&... args) {
    return push_back(T(std::forward<Args>(args)...));
  }

  void resize(std::size_t count, T value = T()) {
    if (count > size_)
      return append_copies(count - size_, static_cast<const void*>(std::addressof(value)));
    size_ = count;
  }
};

}  // namespace tarn::detail
