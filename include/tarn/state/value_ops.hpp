// Values whose type is known only at run time.
#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

#include <tarn/core/function_ref.hpp>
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
    ops.move = [](const ValueOps&, void* at, void* from) {
      ::new (at) T(std::move(*static_cast<T*>(from)));
    };
  }
  if constexpr (Inheritable<T>) {
    ops.copy = [](const ValueOps&, void* at, const void* from) {
      ::new (at)
          T(if_this_fails_specialise_tarn_is_copyable_as_false(*static_cast<const T*>(from)));
    };
  }
  ops.destroy = [](const ValueOps&, void* value) noexcept { static_cast<T*>(value)->~T(); };
  return ops;
}

template <class T>
inline constexpr ValueOps value_ops = make_value_ops<T>();

/// Owns one value on the heap.
class ValueBox {
 public:
  ValueBox() noexcept = default;
  /// A copy of `original`, or without one a default value. `ops` must have that operation.
  explicit ValueBox(const ValueOps& ops, const void* original = nullptr);
  [[nodiscard]] static ValueBox moved_from(const ValueOps& ops, void* original);
  ValueBox(ValueBox&& other) noexcept
      : ops_(other.ops_), value_(std::exchange(other.value_, nullptr)) {}
  ValueBox& operator=(ValueBox&& other) noexcept {
    std::swap(ops_, other.ops_);
    std::swap(value_, other.value_);
    return *this;
  }
  ~ValueBox();

  [[nodiscard]] void* get() const noexcept { return value_; }

 private:
  ValueBox(const ValueOps& ops, FunctionRef<void(void*)> construct);

  const ValueOps* ops_ = nullptr;
  void* value_ = nullptr;
};

/// The address of any value, for an `Event` or a `Write`. Whoever reads it restores the `const`.
template <class T>
[[nodiscard]] void* untyped(const T& value) noexcept {
  return const_cast<T*>(std::addressof(value));  // NOLINT(*-const-cast)
}

}  // namespace tarn::detail
