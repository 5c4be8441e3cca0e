// Type identity without RTTI and without global state.
//
// Each type has one constant `TypeKey` per program or shared library, so within one of those the
// key's address is the identity. A library built with hidden visibility has its own copy; two keys
// from different modules are the same type if their names match and the type has linkage.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <typeinfo>

namespace tarn::detail {

template <class T>
consteval auto read_type_name() {
  constexpr std::string_view signature = __PRETTY_FUNCTION__;
  constexpr std::string_view before = "T = ";
  constexpr std::size_t first = signature.find(before) + before.size();
  return signature.substr(first, signature.rfind(']') - first);
}

/// The type as the compiler spells it.
template <class T>
inline constexpr std::string_view type_name = read_type_name<T>();

consteval std::uint32_t hash_name(std::string_view name) {
  std::uint32_t hash = 2'166'136'261U;  // FNV-1a
  for (const char letter : name) hash = (hash ^ static_cast<unsigned char>(letter)) * 16'777'619U;
  return hash ^ (hash >> 16U);
}

/// Its address tells one program or shared library from another.
[[gnu::visibility("hidden")]] inline constexpr char this_module = 0;

struct TypeKey {
  std::string_view name;
  std::uint32_t hash;  ///< of the name
  std::size_t size;
  const char* module;
  const std::type_info* rtti;  ///< null without RTTI; it reveals clang's function-local types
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
inline constexpr TypeKey type_key{type_name<T>, hash_name(type_name<T>), sizeof(T), &this_module,
                                  rtti_of<T>()};

[[nodiscard]] bool same_type(const TypeKey& a, const TypeKey& b) noexcept;

}  // namespace tarn::detail
