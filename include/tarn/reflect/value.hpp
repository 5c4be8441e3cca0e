// Values of a `Type`, with every step checked.
#pragma once

#include <cstddef>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include <tarn/core/platform.h>
#include <tarn/reflect/type.hpp>
#include <tarn/state/value_ops.hpp>

namespace tarn {

class ConstValueRef;
class Value;

/// The key of a map or a set: a number, a name or an entity, or any value of the key's type.
using MapKey = std::variant<Scalar, ConstValueRef>;

/// Refers to a value, or to a part of one. A step that the value does not have throws.
class TARN_DETAIL_HANDLE ConstValueRef {
 public:
  ConstValueRef(const Type& type, const void* value) noexcept : type_(&type), value_(value) {}

  [[nodiscard]] const Type& type() const noexcept { return *type_; }
  [[nodiscard]] const void* address() const noexcept { return value_; }

  /// A struct's field, or the alternative that a variant holds.
  [[nodiscard]] ConstValueRef operator[](std::string_view field) const;
  [[nodiscard]] ConstValueRef operator[](std::size_t element) const;
  /// The elements of an array, a vector or an optional, or the entries of a map or a set.
  [[nodiscard]] std::size_t size() const { return type_->count(value_); }
  [[nodiscard]] Scalar read() const { return type_->read(value_); }

  /// In a map, the value at a key; in a set, the key.
  [[nodiscard]] std::optional<ConstValueRef> find(const MapKey& key) const;
  /// Those of a map or a set, in order. They last until it changes.
  [[nodiscard]] std::vector<ConstValueRef> keys() const;
  /// The name of the alternative that a variant holds.
  [[nodiscard]] std::string_view held() const;
  /// For a `Kind::stand_in`: a copy, in the form that is saved.
  [[nodiscard]] Value stand_in() const;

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

  /// The value at a key of a map, which gets a default one if it lacks the key.
  [[nodiscard]] ValueRef at(const MapKey& key) const;
  /// Adds a key to a map or a set, unless it is there.
  void insert(const MapKey& key) const;
  bool erase(const MapKey& key) const;  // NOLINT(modernize-use-nodiscard): as a container's
  /// Makes a variant hold the default value of that alternative.
  ValueRef emplace(std::string_view alternative) const;  // NOLINT(modernize-use-nodiscard)
  /// For a `Kind::stand_in`: makes it anew from an edited `stand_in()`.
  void set_stand_in(Value edited) const;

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
