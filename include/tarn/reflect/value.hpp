// Values of a `Type`, with every step checked.
#pragma once

#include <cstddef>
#include <iosfwd>
#include <memory>
#include <string_view>

#include <tarn/core/handle.hpp>
#include <tarn/reflect/type.hpp>
#include <tarn/state/value_ops.hpp>

namespace tarn {

/// Refers to a value, or to a part of one. A step that the value does not have throws.
class TARN_DETAIL_HANDLE ConstValueRef {
 public:
  ConstValueRef(const Type& type, const void* value) noexcept : type_(&type), value_(value) {}

  [[nodiscard]] const Type& type() const noexcept { return *type_; }
  [[nodiscard]] const void* address() const noexcept { return value_; }

  [[nodiscard]] ConstValueRef operator[](std::string_view field) const;
  [[nodiscard]] ConstValueRef operator[](std::size_t element) const;
  /// The elements of an array, a vector or an optional.
  [[nodiscard]] std::size_t size() const { return type_->count(value_); }
  [[nodiscard]] Scalar read() const { return type_->read(value_); }

  /// The same layout, and `Type::equal`.
  friend bool operator==(ConstValueRef a, ConstValueRef b);
  friend std::ostream& operator<<(std::ostream& out, ConstValueRef value);

 private:
  const Type* type_;
  const void* value_;
};

/// The same, for writing.
class TARN_DETAIL_HANDLE ValueRef : public ConstValueRef {
 public:
  ValueRef(const Type& type, void* value) noexcept : ConstValueRef(type, value) {}

  [[nodiscard]] void* address() const noexcept {
    return const_cast<void*>(ConstValueRef::address());  // NOLINT(*-const-cast): given as mutable
  }
  [[nodiscard]] ValueRef operator[](std::string_view field) const {
    return ValueRef(ConstValueRef::operator[](field));
  }
  [[nodiscard]] ValueRef operator[](std::size_t element) const {
    return ValueRef(ConstValueRef::operator[](element));
  }
  void resize(std::size_t count) const { type().resize(address(), count); }
  void write(const Scalar& scalar) const { type().write(address(), scalar); }

 private:
  explicit ValueRef(ConstValueRef part) noexcept : ConstValueRef(part) {}
};

/// Owns a value on the heap, and keeps its type. One that has been moved from has neither.
class Value {
 public:
  /// A copy of `original`, or without one a default value.
  explicit Value(const Type& type, const void* original = nullptr);
  Value(const Value& other) : Value(other.type(), other.address()) {}
  Value(Value&& other) noexcept = default;
  Value& operator=(Value other) noexcept;
  ~Value() = default;

  [[nodiscard]] const Type& type() const noexcept { return *type_; }
  [[nodiscard]] void* address() noexcept { return box_.get(); }
  [[nodiscard]] const void* address() const noexcept { return box_.get(); }
  [[nodiscard]] ValueRef ref() noexcept { return {type(), address()}; }
  [[nodiscard]] ConstValueRef ref() const noexcept { return {type(), address()}; }
  [[nodiscard]] ValueRef operator[](std::string_view field) { return ref()[field]; }
  [[nodiscard]] ConstValueRef operator[](std::string_view field) const { return ref()[field]; }

 private:
  std::shared_ptr<const Type> type_;
  detail::ValueBox box_;
};

}  // namespace tarn
