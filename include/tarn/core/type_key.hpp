// Type identity without RTTI and without global state.
//
// Each type has one constant `TypeKey` per program or shared library, so within one of those the
// key's address is the identity. A library built with hidden visibility has its own copy; two keys
// from different modules are the same type if the type has linkage and their names match,
// however its template arguments were spelled.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <typeinfo>

#include <tarn/core/platform.h>
#include <tarn/core/type_hash.hpp>

namespace tarn::detail {

/// Its address tells one program or shared library from another.
TARN_MODULE_LOCAL inline constexpr char this_module = 0;

struct TypeKey {
  std::string_view name;
  std::uint32_t hash;  ///< the same for all spellings of the name
  std::size_t size;
  const char* module;
  const std::type_info* rtti;    ///< null without RTTI; it reveals clang's function-local types
  std::uint64_t exact_hash = 0;  ///< stands for the name where there is no RTTI
};

template <class T>
consteval const std::type_info* rtti_of() {
#ifdef __cpp_rtti
  return &typeid(T);
#else
  return nullptr;
#endif
}

template <class T>
inline constexpr TypeKey type_key{type_name<T>, static_cast<std::uint32_t>(type_hash<T>.stable),
                                  sizeof(T),    &this_module,
                                  rtti_of<T>(), type_hash<T>.exact};

[[nodiscard]] bool same_type(const TypeKey& a, const TypeKey& b) noexcept;
/// Whether `name` may be the type's own, as this or another file spells its template arguments.
[[nodiscard]] bool may_spell(std::string_view name, const TypeKey& key) noexcept;

}  // namespace tarn::detail
