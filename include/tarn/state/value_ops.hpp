// Values whose type is known only at run time.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

#include <tarn/core/function_ref.hpp>
#include <tarn/core/value_parts.hpp>
#include <tarn/core/value_traits.hpp>

namespace tarn::detail {

/// How to handle one type's values in raw memory. An operation that the type lacks is null.
struct ValueOps {
  std::size_t size = 0;
  std::size_t alignment = 1;
  void (*construct)(const ValueOps& ops, void* at) = nullptr;
  void (*move)(const ValueOps& ops, void* at, void* from) = nullptr;
  void (*copy)(const ValueOps& ops, void* at, const void* from) = nullptr;
  void (*destroy)(const ValueOps& ops, void* value) noexcept = nullptr;
  void (*swap)(const ValueOps& ops, void* a, void* b) = nullptr;
  bool swaps_safely = false;  ///< `swap` cannot throw

  // What can be seen of a C++ type that can be copied, if it has no description.
  bool is_plain = false;  ///< it can be copied as bytes
  bool is_tag = false;
  bool is_bytes = false;  ///< its bytes are its value, with no padding and no address
  bool (*same)(const void* a, const void* b) = nullptr;  ///< for any other that can be compared
  void (*visit_entities)(void* value, FunctionRef<void(Entity&)> visit) = nullptr;
};

/// May be copied to a new owner. A type that is not `Copyable` only because it has `on_destroy`
/// qualifies if it also has `on_create`, which gives the copy what `on_destroy` will take.
template <class T>
concept Inheritable = Copyable<T> || (HasOnCreate<T> && copy_compiles<T>() &&
                                      requires { typename is_copyable<T>::deduced; });

template <class T>
consteval ValueOps make_value_ops() {
  ValueOps ops{.size = sizeof(T), .alignment = alignof(T)};
  if constexpr (std::is_default_constructible_v<T>) {
    ops.construct = [](const ValueOps&, void* at) { ::new (at) T(); };
  }
  if constexpr (Movable<T>) {
    ops.swaps_safely = swaps_safely<T>;
    ops.move = [](const ValueOps&, void* at, void* from) {
      ::new (at) T(std::move(*static_cast<T*>(from)));
    };
    ops.swap = [](const ValueOps&, void* a, void* b) {
      detail::swap_values(*static_cast<T*>(a), *static_cast<T*>(b));
    };
  }
  if constexpr (Inheritable<T>) {
    ops.copy = [](const ValueOps&, void* at, const void* from) {
      ::new (at)
          T(if_this_fails_specialise_tarn_is_copyable_as_false(*static_cast<const T*>(from)));
    };
    if constexpr (look_inside<T>().entity && std::is_move_assignable_v<T>) {
      ops.visit_entities = [](void* value, FunctionRef<void(Entity&)> visit) {
        detail::visit_handles(*static_cast<const T*>(value), visit);
      };
    }
  }
  ops.destroy = [](const ValueOps&, void* value) noexcept { static_cast<T*>(value)->~T(); };
  if constexpr (Copyable<T>) {
    ops.is_plain = std::is_trivially_copyable_v<T>;
    ops.is_tag = Tag<T>;
    constexpr Findings found = look_inside<T>();
    ops.is_bytes = Tag<T> || found.is_solid;
    if constexpr (!Tag<T> && !found.is_solid && !found.closed_part) {
      ops.same = [](const void* a, const void* b) {
        return detail::same_parts(*static_cast<const T*>(a), *static_cast<const T*>(b));
      };
    }
  }
  return ops;
}

template <class T>
inline constexpr ValueOps value_ops = make_value_ops<T>();

/// Owns one value: in the `place` that it is given, or without one on the heap.
class ValueBox {
 public:
  /// A place on the stack.
  struct Room {
    /// Null if the value does not fit.
    [[nodiscard]] void* of(const ValueOps& ops) noexcept {
      return ops.size <= sizeof(Room) && ops.alignment <= alignof(Room) ? bytes.data() : nullptr;
    }
    alignas(std::max_align_t) std::array<std::byte, 128> bytes;
  };

  ValueBox() noexcept = default;
  /// A copy of `original`, or without one a default value. `ops` must have that operation.
  explicit ValueBox(const ValueOps& ops, const void* original = nullptr, void* place = nullptr);
  [[nodiscard]] static ValueBox moved_from(const ValueOps& ops, void* original,
                                           void* place = nullptr);
  ValueBox(ValueBox&& other) noexcept { *this = std::move(other); }
  ValueBox& operator=(ValueBox&& other) noexcept {
    std::swap(ops_, other.ops_);
    std::swap(value_, other.value_);
    std::swap(on_heap_, other.on_heap_);
    return *this;
  }
  ~ValueBox() {
    if (value_ != nullptr) destroy();
  }

  [[nodiscard]] void* get() const noexcept { return value_; }

 private:
  ValueBox(const ValueOps& ops, void* place, FunctionRef<void(void*)> construct);
  void destroy() noexcept;

  const ValueOps* ops_ = nullptr;
  void* value_ = nullptr;
  bool on_heap_ = false;
};

/// The address of any value, for an `Event` or a `Write`. Whoever reads it restores the `const`.
template <class T>
[[nodiscard]] void* untyped(const T& value) noexcept {
  return const_cast<T*>(std::addressof(value));  // NOLINT(*-const-cast)
}

}  // namespace tarn::detail
