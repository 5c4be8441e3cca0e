// What the verbs by id have in common: from an id to its column, and from a `Source` to a value.
#pragma once

#include <string_view>

#include <tarn/ledger/ledger.hpp>
#include <tarn/reflect/components.hpp>
#include <tarn/reflect/type.hpp>

#include "registry.hpp"

namespace tarn::detail {

[[nodiscard]] inline World& world_of(Ledger& ledger) noexcept {
  return LedgerAccess::world(ledger);
}
[[nodiscard]] inline const World& world_of(const Ledger& ledger) noexcept {
  return LedgerAccess::world(ledger);
}

// These throw for a type of another sort.
[[nodiscard]] ComponentColumn& component_at(const World& world, ComponentId id);
[[nodiscard]] ComponentColumn& pooled_at(const World& world, ComponentId id);
[[nodiscard]] RelationColumn& relation_at(const World& world, ComponentId id);

template <class Signature>
void check_given(const std::function<Signature>& function) {
  if (!function) raise(ErrorCode::invalid_argument, {"the function is empty"});
}

/// Throws unless the type has a default value.
void check_default(const ValueOps& ops, std::string_view type);
/// Throws unless its values may be written through a pointer.
void check_editable(const ComponentColumn& column);

/// A value of the callee's own, which a write may move from. Throws if the type does not allow it.
[[nodiscard]] ValueBox boxed(const ValueOps& ops, std::string_view type, by_id::Source source,
                             void* place = nullptr);
[[nodiscard]] ValueBox boxed(const Column& column, by_id::Source source,
                             ValueBox::Room* room = nullptr);

/// The same for the length of a call, on the stack if it is small.
class OwnValue {
 public:
  // NOLINTNEXTLINE(*-member-init): the room is raw memory
  OwnValue(const Column& column, by_id::Source source) : box_(boxed(column, source, &room_)) {}
  OwnValue(const OwnValue&) = delete;
  OwnValue& operator=(const OwnValue&) = delete;
  ~OwnValue() = default;

  [[nodiscard]] void* get() const noexcept { return box_.get(); }

 private:
  ValueBox::Room room_;
  ValueBox box_;
};

}  // namespace tarn::detail
