// What a type is made of, at run time.
//
// A `Type` is a node in a graph that a `Schema` owns; the graph has cycles where a struct contains
// itself. The same nodes describe C++ types and types that exist only at run time. Numbers, enums,
// entities, strings (`std::string`) and arrays are stored alike in both. The other containers and
// variants are not, so reach into those only through the calls of their kind.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <tarn/core/entity.hpp>
#include <tarn/core/function_ref.hpp>
#include <tarn/core/type_key.hpp>
#include <tarn/reflect/evolution.hpp>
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
  map,
  set,
  variant,
  stand_in,  ///< a C++ type that is read and written as a value of another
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
[[nodiscard]] constexpr bool is_keyed(Kind kind) noexcept {
  return kind == Kind::map || kind == Kind::set;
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

/// Of a map; of a set, with a null `value`.
struct MapEntry {
  const void* key = nullptr;
  void* value = nullptr;
};

/// The seconds that one tick of a duration lasts.
struct TimeUnit {
  std::int64_t numerator = 1;
  std::int64_t denominator = 1;

  friend bool operator==(const TimeUnit&, const TimeUnit&) = default;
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

/// How to handle a C++ type. An operation that it lacks is null.
struct NativeType {
  const TypeKey* key = nullptr;
  const ValueOps* ops = nullptr;
  bool trivial = false;

  // For a variant, the number is the index of its alternative.
  std::size_t (*count)(void* value) = nullptr;
  void* (*data)(void* value) = nullptr;
  void (*resize)(void* value, std::size_t count) = nullptr;

  void (*list)(void* map, MapEntry* out) = nullptr;
  void (*assign)(void* map, std::span<const MapEntry> entries) = nullptr;
  MapEntry (*find)(void* map, const void* key) = nullptr;
  MapEntry (*insert)(void* map, const void* key) = nullptr;
  bool (*erase)(void* map, const void* key) = nullptr;
};

struct StandInFunctions {
  std::function<void(const void* value, void* stand_in)> to{};
  std::function<void(void* stand_in, void* value)> from{};
};

struct ByteRange {
  std::size_t offset;
  std::size_t size;
};

struct TypeOps : ValueOps {
  const Type* type = nullptr;
};

/// What can be done with a value, by whoever's code.
struct Abilities {
  bool entities = false;
  bool no_construct = false;
  bool no_copy = false;
  bool no_move = false;
  bool no_compare = false;

  friend bool operator==(const Abilities&, const Abilities&) = default;
};

/// What a type has from its parts. These spread to the types that contain it.
struct Traits : Abilities {
  bool functions = false;  ///< some `ValueFunctions` of the program's
  bool move_may_throw = false;

  friend bool operator==(const Traits&, const Traits&) = default;
};

struct TypeData {
  Kind kind = Kind::structure;
  std::string name{};
  std::string label{};  ///< its name in files, which no compiler spells differently
  std::size_t size = 0;
  std::size_t alignment = 1;
  const Type* key = nullptr;
  const Type* element = nullptr;
  std::size_t length = 0;
  std::vector<Field> fields{};   ///< or a variant's alternatives
  std::vector<Field> storage{};  ///< of a run-time map: a vector of keys, and one of values
  std::vector<Enumerator> enumerators{};
  const NativeType* native = nullptr;
  ValueFunctions functions{};
  StandInFunctions convert{};
  Evolution evolution{};
  std::vector<std::string> bases{};  ///< as in `Layout`, with one for each field
  std::optional<TimeUnit> unit{};
  std::string omits{};  ///< the struct, this or a base, that has a member which a save would lose
  bool flags = false;
  bool boxed = false;  ///< an optional that keeps its element on the heap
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
  [[nodiscard]] std::span<const Field> fields() const noexcept {
    return kind() == Kind::structure ? data_.fields : std::span<const Field>();
  }
  /// Null if there is none.
  [[nodiscard]] const Field* find_field(std::string_view name) const noexcept;
  /// Of a sequence; of a map, its values; of an enum, its integer type; of a `Kind::stand_in`, what
  /// stands in. Throws for other kinds.
  [[nodiscard]] const Type& element() const;
  /// Of a map or a set. Throws for other kinds.
  [[nodiscard]] const Type& key() const;
  /// Of a variant. Their offsets mean nothing.
  [[nodiscard]] std::span<const Field> alternatives() const noexcept {
    return kind() == Kind::variant ? data_.fields : std::span<const Field>();
  }
  /// Of an array.
  [[nodiscard]] std::size_t length() const noexcept { return data_.length; }
  [[nodiscard]] std::span<const Enumerator> enumerators() const noexcept {
    return data_.enumerators;
  }
  /// Whether it is an enum whose values combine.
  [[nodiscard]] bool is_flags() const noexcept { return data_.flags; }
  /// Of a number that is a duration.
  [[nodiscard]] std::optional<TimeUnit> unit() const noexcept { return data_.unit; }
  [[nodiscard]] const Evolution& evolution() const noexcept { return data_.evolution; }

  // Lifetime. `at` is raw memory. Each throws if the type lacks the operation.

  [[nodiscard]] bool can_construct() const noexcept { return data_.ops.construct != nullptr; }
  [[nodiscard]] bool can_copy() const noexcept { return data_.ops.copy != nullptr; }
  /// A C++ type's `T()`; otherwise zeros, null entities, and empty strings, vectors and optionals.
  void construct(void* at) const;
  void copy(void* at, const void* from) const;
  void move(void* at, void* from) const;
  void destroy(void* value) const noexcept;

  // Scalars, and types that a scalar stands in for.

  [[nodiscard]] Scalar read(const void* value) const;
  /// Takes any number that fits, such as 5.0 for an integer, and rounds only to a float. An enum
  /// takes a name or a number, and flags take "fire|ice". It throws, and writes nothing, for
  /// anything else.
  void write(void* value, const Scalar& scalar) const;

  // Sequences. An optional has no element or one. Elements are `element().size()` apart.

  /// Also the entries of a map or a set.
  [[nodiscard]] std::size_t count(const void* sequence) const;
  /// Also what a variant holds.
  [[nodiscard]] void* data(void* sequence) const;
  [[nodiscard]] const void* data(const void* sequence) const;
  /// New elements are default values. Growing by one is amortised O(1), and may move the elements.
  /// Throws if an array or an optional cannot have that many.
  void resize(void* sequence, std::size_t count) const;

  // Maps and sets.

  /// In the order of their keys, whatever the container's own is. O(n log n).
  [[nodiscard]] std::vector<MapEntry> entries(const void* map) const;
  /// Its `key` is null if there is none.
  [[nodiscard]] MapEntry find(const void* map, const void* key) const;
  /// Finds the key, or adds it with a default value.
  MapEntry insert(void* map, const void* key) const;
  bool erase(void* map, const void* key) const;
  /// Replaces the contents, moving the values in. Of equal keys the last counts; it returns how
  /// many entries that drops.
  std::size_t assign(void* map, std::vector<MapEntry> entries) const;

  // Variants.

  /// One of `alternatives()`, or null if an exception has left it without a value.
  [[nodiscard]] const Field* held(const void* variant) const;
  /// Makes it hold the default value of that alternative, and returns this.
  void* emplace(void* variant, std::size_t alternative) const;

  // Any value.

  /// Compares what is described, floats by their bits. Pools have rules of their own.
  [[nodiscard]] bool equal(const void* a, const void* b) const;
  [[nodiscard]] bool holds_entities() const noexcept override { return data_.traits.entities; }
  std::size_t visit_entities(void* value, FunctionRef<void(Entity&)> visit) const override;
  [[nodiscard]] bool any_entity(const void* value, FunctionRef<bool(Entity)> test) const override;
  [[nodiscard]] std::string to_text(const void* value) const override;
  [[nodiscard]] bool same_layout(const Description& other) const override;

 private:
  friend detail::TypeGraph;
  friend const detail::TypeData& detail::internals(const Type& type) noexcept;

  detail::TypeData data_;
};

inline const detail::TypeData& detail::internals(const Type& type) noexcept { return type.data_; }

}  // namespace tarn
