// What the libraries need of a `Type` beyond its public calls.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <tarn/core/function_ref.hpp>
#include <tarn/reflect/type.hpp>
#include <tarn/state/column.hpp>
#include <tarn/state/declaration.hpp>

namespace tarn::detail {

/// Null if nothing describes it.
[[nodiscard]] inline const Type* type_in(const Recipe& recipe) noexcept {
  return static_cast<const Type*>(recipe.description.get());
}
[[nodiscard]] inline const Type& type_in(const Declaration& declared) noexcept {
  return static_cast<const Type&>(*declared.description);
}

/// The last name in a C++ type's, without its scopes and template arguments.
[[nodiscard]] std::string label_of(std::string_view cpp_name);

/// Whether `alike` holds of two types, and of each pair of their parts. It must hold only of types
/// of one kind with as many fields. Cycles end, and no length of chain takes stack.
[[nodiscard]] bool alike_throughout(const Type& a, const Type& b,
                                    FunctionRef<bool(const TypeData&, const TypeData&)> alike);

/// Calls `fn` with each type that is directly in this one.
template <class Fn>
void for_each_part(const TypeData& type, const Fn& fn) {
  if (type.key != nullptr) fn(*type.key);
  if (type.element != nullptr) fn(*type.element);
  for (const Field& field : type.fields) fn(*field.type);
}
/// Whether `test` holds of a type or of one that is in it, at any depth. Each is tested once.
bool any_type_in(const Type& whole, FunctionRef<bool(const Type&)> test);

/// Calls `test` on what is directly in a value, until it returns true: the fields, the elements,
/// each key and then its value, what a variant holds, or a stand-in that is made for the call.
bool any_part(const Type& type, const void* value,
              FunctionRef<bool(const Type&, const void*)> test);

/// For a `Kind::stand_in`: a value of its `element()`.
[[nodiscard]] ValueBox stand_in_for(const Type& type, const void* value);
/// The type itself, or what stands in for it in the end.
[[nodiscard]] const Type& as_written(const Type& type) noexcept;

/// An order of all values, in which those that are `Type::equal` tie.
[[nodiscard]] std::strong_ordering order_of(const Type& type, const void* a, const void* b);
[[nodiscard]] std::uint32_t hash_described(const Type& type, const void* value);

/// Throws unless pools can compare its values, as the next two need.
void check_can_compare(const Type& type);
[[nodiscard]] bool same_pooled_value(const Type& type, const void* a, const void* b);
[[nodiscard]] std::uint32_t hash_pooled_value(const Type& type, const void* value);

/// An integer or an enum in memory, widened to 64 bits.
[[nodiscard]] std::uint64_t whole_at(const Type& type, const void* value) noexcept;
/// Calls `fn` with the enumerators that make up an enum's value: the one that has it, or `as_flags`
/// those of single bits and then any that covers more. Returns what they leave unnamed, if
/// anything.
std::optional<std::uint64_t> split_enum(const Type& type, std::uint64_t bits, bool as_flags,
                                        FunctionRef<void(const Enumerator&)> fn);

}  // namespace tarn::detail
