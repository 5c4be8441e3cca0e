// What a type is made of, at run time.
//
// A `Type` is a node in a graph that a `Schema` owns; the graph has cycles where a struct contains
// itself. The same nodes describe C++ types and types that exist only at run time. Numbers, enums,
// entities, strings (`std::string`) and arrays are stored alike in both. Vectors and optionals are
// not, so reach into those through `count`, `data` and `resize` only.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <tarn/core/entity.hpp>
#include <tarn/core/function_ref.hpp>
#include <tarn/core/type_key.hpp>
#include <tarn/state/declaration.hpp>
#include <tarn/state/value_ops.hpp>

namespace tarn {

class Schema;
class Type;

enum class Kind : std::uint8_t {
  boolean,
  int8,
  int16,
  int32,
  int64,
  uint8,
  uint16,
  uint32,
  uint64,
  float32,
  float64,
  string,
  entity,
  enumeration,
  array,
  vector,
  optional,
  structure,
  opaque,  ///< bytes that no field describes
};

/// The enumerator's name.
[[nodiscard]] std::string_view to_string(Kind kind) noexcept;

[[nodiscard]] constexpr bool is_integer(Kind kind) noexcept {
  return kind >= Kind::int8 && kind <= Kind::uint64;
}
/// Whether a value has `count` elements, side by side at `data`.
[[nodiscard]] constexpr bool is_sequence(Kind kind) noexcept {
  return kind >= Kind::array && kind <= Kind::optional;
}

/// Any value without parts. An enum is its name, or its number if it has none.
using Scalar = std::variant<bool, std::int64_t, std::uint64_t, double, std::string, Entity>;

struct Field {
  std::string name;
  const Type* type = nullptr;
  std::size_t offset = 0;

  /// The field within a value of its struct.
  [[nodiscard]] void* in(void* value) const noexcept {
    return static_cast<std::byte*>(value) + offset;
  }
  [[nodiscard]] const void* in(const void* value) const noexcept {
    return static_cast<const std::byte*>(value) + offset;
  }
};

struct Enumerator {
  std::string name;
  std::int64_t value = 0;  ///< for a `uint64`, the same bits

  friend bool operator==(const Enumerator&, const Enumerator&) = default;
};

/// For a run-time type whose values own something, or have an equality of their own. `at` is raw
/// memory. What is left out is done field by field, and byte by byte between the fields.
struct ValueFunctions {
  std::function<void(void* at)> construct{};
  /// Without it, a type that has `destroy` cannot be copied.
  std::function<void(void* at, const void* from)> copy{};
  /// `from` is still destroyed afterwards. Without it, `copy` is used; without that, the bytes are
  /// swapped with those of a default value.
  std::function<void(void* at, void* from)> move{};
  std::function<void(void* value)> destroy{};
  /// For pooling: both or neither.
  std::function<bool(const void* a, const void* b)> equal{};
  std::function<std::uint64_t(const void* value)> hash{};
};

namespace detail {

struct TypeGraph;

/// How to handle a C++ struct, `std::vector` or `std::optional`.
struct NativeType {
  const TypeKey* key = nullptr;
  const ValueOps* ops = nullptr;
  bool trivial = false;
  std::size_t (*count)(const void* sequence) = nullptr;
  void* (*data)(void* sequence) = nullptr;
  void (*resize)(void* sequence, std::size_t count) = nullptr;
};

struct TypeOps : ValueOps {
  const Type* type = nullptr;
};

/// What a type has from its parts. These spread to the types that contain it.
struct Traits {
  bool entities = false;
  bool no_construct = false;
  bool no_copy = false;
  bool no_move = false;
  bool no_compare = false;

  friend bool operator==(const Traits&, const Traits&) = default;
};

struct TypeData {
  Kind kind = Kind::structure;
  std::string name{};
  std::size_t size = 0;
  std::size_t alignment = 1;
  const Type* element = nullptr;
  std::size_t length = 0;
  std::vector<Field> fields{};
  std::vector<Enumerator> enumerators{};
  const NativeType* native = nullptr;
  ValueFunctions functions{};
  bool defined = true;
  bool complete = true;  ///< what lies between the fields is padding
  bool plain = false;    ///< it is copied and moved as bytes, and needs no destructor
  bool zeroed = false;   ///< its default value is all zero bytes
  Traits traits{};
  TypeOps ops{};
  std::vector<Type*> users{};
  TypeGraph* graph = nullptr;
};

[[nodiscard]] inline const TypeData& internals(const Type& type) noexcept;

}  // namespace detail

/// Describes a type, and handles its values by address. Addresses are not checked.
class Type final : public detail::Description {
 public:
  /// Types come from a `Schema`, or from `type_of`.
  explicit Type(detail::TypeData data) noexcept : data_(std::move(data)) {}

  [[nodiscard]] Kind kind() const noexcept { return data_.kind; }
  /// That of a struct or an enum; otherwise such as `vector<float32>`.
  [[nodiscard]] const std::string& name() const noexcept { return data_.name; }
  [[nodiscard]] std::size_t size() const noexcept { return data_.size; }
  [[nodiscard]] std::size_t alignment() const noexcept { return data_.alignment; }
  /// Whether `memcpy` copies a value, padding and undescribed members included.
  [[nodiscard]] bool is_plain() const noexcept { return data_.plain; }
  /// Keeps this type and its parts. Throws while its schema has a struct that is only declared.
  [[nodiscard]] std::shared_ptr<const Type> share() const;

  /// Those of a base come first.
  [[nodiscard]] std::span<const Field> fields() const noexcept { return data_.fields; }
  /// Null if there is none.
  [[nodiscard]] const Field* find_field(std::string_view name) const noexcept;
  /// Of a sequence; of an enum, its integer type. Throws for other kinds.
  [[nodiscard]] const Type& element() const;
  /// Of an array.
  [[nodiscard]] std::size_t length() const noexcept { return data_.length; }
  [[nodiscard]] std::span<const Enumerator> enumerators() const noexcept {
    return data_.enumerators;
  }

  // Lifetime. `at` is raw memory. Each throws if the type lacks the operation.

  [[nodiscard]] bool can_construct() const noexcept { return data_.ops.construct != nullptr; }
  [[nodiscard]] bool can_copy() const noexcept { return data_.ops.copy != nullptr; }
  /// A C++ type's `T()`; otherwise zeros, null entities, and empty strings, vectors and optionals.
  void construct(void* at) const;
  void copy(void* at, const void* from) const;
  void move(void* at, void* from) const;
  void destroy(void* value) const noexcept;

  // Scalars.

  [[nodiscard]] Scalar read(const void* value) const;
  /// Takes any number that fits, such as 5.0 for an integer, and rounds only to a float. An enum
  /// takes a name or a number. It throws, and writes nothing, for anything else.
  void write(void* value, const Scalar& scalar) const;

  // Sequences. An optional has no element or one. Elements are `element().size()` apart.

  [[nodiscard]] std::size_t count(const void* sequence) const;
  [[nodiscard]] void* data(void* sequence) const;
  [[nodiscard]] const void* data(const void* sequence) const;
  /// New elements are default values. Growing by one is amortised O(1), and may move the elements.
  /// Throws if an array or an optional cannot have that many.
  void resize(void* sequence, std::size_t count) const;

  // Any value.

  /// Compares what is described, floats by their bits. Pools have rules of their own.
  [[nodiscard]] bool equal(const void* a, const void* b) const;
  [[nodiscard]] bool holds_entities() const noexcept override { return data_.traits.entities; }
  void visit_entities(void* value, FunctionRef<void(Entity&)> visit) const override;
  [[nodiscard]] std::string to_text(const void* value) const override;
  [[nodiscard]] bool same_layout(const Description& other) const override;

 private:
  friend detail::TypeGraph;
  friend const detail::TypeData& detail::internals(const Type& type) noexcept;

  detail::TypeData data_;
};

inline const detail::TypeData& detail::internals(const Type& type) noexcept { return type.data_; }

}  // namespace tarn
