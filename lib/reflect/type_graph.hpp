// Who owns types, and how a type learns what it can do.
//
// The types of one `Schema` lie in a deque, so they never move, and point to their parts. A pointer
// that keeps a type keeps its whole graph: a struct that contains itself then needs no cycle of
// owners. A graph keeps the graphs whose types it uses, and `adopt` refuses a cycle between those.
//
// Traits, such as "holds an entity" or "cannot be copied", spread from a part to all that contain
// it. A struct may be defined after its users, so each type lists them, and `settle` passes a
// change on until nothing changes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include <tarn/reflect/descriptions.hpp>
#include <tarn/reflect/schema.hpp>
#include <tarn/reflect/type.hpp>

namespace tarn::detail {

/// The types of one `Schema`.
struct TypeGraph : std::enable_shared_from_this<TypeGraph> {
  Type& add(TypeData data);
  /// Fills in a struct that was added undefined.
  void define(const Type& declared, TypeData data);
  /// For a type that nothing uses yet.
  static void relabel(const Type& type, std::string label) noexcept {
    const_cast<Type&>(type).data_.label = std::move(label);  // NOLINT(*-const-cast): it is new
  }

  std::deque<Type> types;
  std::size_t undefined = 0;

 private:
  /// Completes a coming type, and keeps those of its parts that are another schema's.
  void prepare(TypeData& data);
  void adopt(const Type& part);
  void join_parts(Type& type);
  /// Works out the traits and operations of a type, and of all that this changes.
  static void settle(Type& type);
  [[nodiscard]] bool uses(const TypeGraph& other) const;

  std::vector<std::shared_ptr<const TypeGraph>> used_;
};

/// A C++ struct has its size while it is still being described.
[[nodiscard]] inline bool has_size(const Type& type) noexcept {
  return internals(type).defined || internals(type).native != nullptr;
}

/// Checks a layout and completes it.
[[nodiscard]] TypeData lay_out(std::string name, Layout layout, const NativeType* native);
/// Throws unless a type may be that large.
std::size_t checked_size(std::size_t size, std::size_t count, std::string_view type);

/// The operations that a type with these traits has.
[[nodiscard]] TypeOps ops_for(const Type& type) noexcept;

/// For types that share a label: with their named scopes and their parts or template arguments.
[[nodiscard]] std::string long_label_of(std::string_view cpp_name);
[[nodiscard]] std::string long_label_of(const Type& type);
/// Whether the bytes of a struct outside the `taken` ones are more than padding can be.
[[nodiscard]] bool has_gap(std::vector<ByteRange> taken, std::size_t size, std::size_t alignment);
/// Throws unless what it says fits the type.
void check_evolution(const TypeData& type);

/// For an operation that both reads and writes use.
[[nodiscard]] inline void* mutable_address(const void* value) noexcept {
  return const_cast<void*>(value);  // NOLINT(*-const-cast)
}

/// Calls `fn` with the address of each element of a sequence.
template <class Void, class Fn>
void for_each_element(const Type& type, Void* sequence, const Fn& fn) {
  const Field step{.name = {}, .offset = type.element().size()};
  Void* element = type.data(sequence);
  for (std::size_t left = type.count(sequence); left != 0; --left, element = step.in(element)) {
    fn(element);
  }
}

}  // namespace tarn::detail
