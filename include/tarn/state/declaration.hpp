// Where reflection attaches to a ledger: all that the core knows of what is inside a value.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include <tarn/core/entity.hpp>
#include <tarn/core/function_ref.hpp>
#include <tarn/core/type_key.hpp>
#include <tarn/fwd.hpp>
#include <tarn/state/column.hpp>
#include <tarn/state/value_ops.hpp>

namespace tarn::detail {

/// Each is a `tarn::Type`.
class Description {
 public:
  Description() = default;
  Description(const Description&) = delete;
  Description& operator=(const Description&) = delete;
  virtual ~Description();

  /// Whether a value can have an `Entity` in it.
  [[nodiscard]] virtual bool holds_entities() const noexcept = 0;
  /// Calls `visit` with each `Entity` in the value, at any depth. Keys of a map or a set that this
  /// makes equal become one; it returns how many entries that drops.
  virtual std::size_t visit_entities(void* value, FunctionRef<void(Entity&)> visit) const = 0;
  [[nodiscard]] virtual bool any_entity(const void* value,
                                        FunctionRef<bool(Entity)> test) const = 0;
  /// For people: `{x: 1, name: "a", next: 3v0}`. It is empty if the type has nothing to show.
  [[nodiscard]] virtual std::string to_text(const void* value) const = 0;
  /// Whether a value of one is also a value of the other.
  [[nodiscard]] virtual bool same_layout(const Description& other) const = 0;
};

/// A reflected C++ type, whichever roles it comes to have, or a run-time resource.
struct Declaration {
  std::string name;
  std::shared_ptr<const Description> description;
  const TypeKey* key = nullptr;           ///< as a component or a resource
  const TypeKey* relation_key = nullptr;  ///< null for a run-time resource

  // Null for a role that the type cannot have.
  decltype(Recipe::make) make_component = nullptr;
  decltype(Recipe::make) make_relation = nullptr;
  /// Adds or replaces the resource, moving `value` in.
  void (*set_resource)(const Declaration& declared, Resources& resources, void* value) = nullptr;
  bool transient = false;

  [[nodiscard]] bool is_native() const noexcept { return relation_key != nullptr; }
  [[nodiscard]] bool is_of(const TypeKey& role) const noexcept {
    return same_type(*key, role) || (is_native() && same_type(*relation_key, role));
  }
};

/// The handles in the values of a column: by its description, or else those that can be seen.
class EntityFields {
 public:
  explicit EntityFields(const Column& column) noexcept;

  /// Whether a value can have any.
  explicit operator bool() const noexcept;
  void visit(void* value, FunctionRef<void(Entity&)> visit) const;
  [[nodiscard]] bool any(const void* value, FunctionRef<bool(Entity)> test) const;

 private:
  const Description* description_;
  const ValueOps* ops_;
};

/// Whether two run-time types keep their values in the same way.
[[nodiscard]] inline bool interchangeable(const Recipe& a, const Recipe& b) {
  return a.make == b.make && a.description->same_layout(*b.description);
}

}  // namespace tarn::detail
