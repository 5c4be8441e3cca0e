#pragma once

#include <algorithm>
#include <cstddef>
#include <memory_resource>
#include <type_traits>
#include <utility>
#include <vector>

#include <tarn/core/copyable.hpp>

namespace tarn {

/// Where a storage gets its memory: from a `std::pmr::memory_resource`, which must outlive it, or
/// by default from `operator new`. Every array in tarn is allocated here.
class Memory {
 public:
  constexpr Memory() noexcept = default;
  constexpr explicit Memory(std::pmr::memory_resource* resource) noexcept : resource_(resource) {}

  [[nodiscard]] void* allocate(std::size_t bytes, std::size_t alignment) const;
  void deallocate(void* block, std::size_t bytes, std::size_t alignment) const noexcept;

  /// The same source, for a standard container or arena.
  [[nodiscard]] std::pmr::memory_resource* resource() const noexcept {
    return resource_ != nullptr ? resource_ : std::pmr::new_delete_resource();
  }

  friend constexpr bool operator==(Memory, Memory) = default;

 private:
  std::pmr::memory_resource* resource_ = nullptr;
};

/// Heap bytes. As a number it is their total.
struct MemoryUsage {
  std::size_t used = 0;
  std::size_t spare = 0;  ///< room to grow

  [[nodiscard]] constexpr std::size_t total() const noexcept { return used + spare; }
  constexpr operator std::size_t() const noexcept { return total(); }

  constexpr MemoryUsage& operator+=(MemoryUsage more) noexcept {
    used += more.used;
    spare += more.spare;
    return *this;
  }
  friend constexpr MemoryUsage operator+(MemoryUsage a, MemoryUsage b) noexcept { return a += b; }
};

namespace detail {

/// `Memory` calls `hook` before each allocation on this thread, until it is set to null. Through it
/// the conformance suite makes them fail.
void set_allocation_hook(void (*hook)()) noexcept;

/// `Memory` as a standard allocator. It follows a container's contents when they are moved, so
/// that moving never allocates.
template <class T>
struct Allocator {
  using value_type = T;
  using propagate_on_container_move_assignment = std::true_type;
  using propagate_on_container_swap = std::true_type;

  Memory memory;

  constexpr Allocator() noexcept = default;
  constexpr Allocator(Memory source) noexcept : memory(source) {}
  template <class U>
  constexpr Allocator(const Allocator<U>& other) noexcept : memory(other.memory) {}

  [[nodiscard]] T* allocate(std::size_t count) {
    return static_cast<T*>(memory.allocate(sizeof(T[1]) * count, alignof(T)));
  }
  void deallocate(T* block, std::size_t count) noexcept {
    memory.deallocate(static_cast<void*>(block), sizeof(T[1]) * count, alignof(T));
  }

  /// Only a vector that moves to a larger block calls this, and its old elements are not const.
  template <SeemsCopyable U>
  void construct(U* at, const U& old) {
    ::new (static_cast<void*>(at)) U(std::move(const_cast<U&>(old)));  // NOLINT(*-const-cast)
  }

  friend constexpr bool operator==(const Allocator&, const Allocator&) = default;
};

template <class T>
using Vector = std::vector<T, Allocator<T>>;

/// Makes room for `total` elements. Unlike `reserve`, repeated calls cost amortised O(1) each.
template <class Array>
void make_room(Array& array, std::size_t total) {
  if (total > array.capacity()) array.reserve((std::max)(total, 2 * array.capacity()));
}

/// The capacity that follows `capacity` in an array that has an element for each row or pool.
[[nodiscard]] constexpr std::size_t gently_grown(std::size_t capacity) noexcept {
  return capacity + (std::max)(capacity / 2, std::min<std::size_t>(capacity, 8));
}

/// `make_room` for such an array, which leaves at most a third of it spare.
template <class Array>
void make_room_gently(Array& array, std::size_t total) {
  if (total > array.capacity()) array.reserve((std::max)(total, gently_grown(array.capacity())));
}

/// Frees spare capacity. Without exceptions, libstdc++'s own `shrink_to_fit` does nothing.
template <class T>
void shrink(Vector<T>& array) {
#ifdef __cpp_exceptions
  array.shrink_to_fit();
#else
  if (array.size() == array.capacity()) return;
  Vector<T> exact(array.get_allocator());
  exact.reserve(array.size());
  for (T& element : array) exact.push_back(std::move(element));
  array = std::move(exact);
#endif
}

/// For room for `capacity` things, of which `count` are in use.
[[nodiscard]] constexpr MemoryUsage usage_of(std::size_t count, std::size_t capacity,
                                             std::size_t size) noexcept {
  return {.used = count * size, .spare = (capacity - count) * size};
}

template <class Array>
[[nodiscard]] MemoryUsage heap_bytes(const Array& array) noexcept {
  return usage_of(array.size(), array.capacity(), sizeof(typename Array::value_type[1]));
}

}  // namespace detail
}  // namespace tarn
