// Declares a type once for C and C++, and the calls that take its name.
//
// Both languages get the struct and a constant `tarn_type`. C++ also gets a description, and an
// inline function that reflects the type; C refers to that function weakly. So wherever a program
// has the C++ type, C registers that one in place of a run-time type, whichever language is first.
#pragma once

#include <tarn/c/calls.h>
#include <tarn/c/types.h>
#include <tarn/core/platform.h>

#ifdef __cplusplus
#include <tarn/c/bridge.hpp>
#include <tarn/reflect/describe.hpp>
#include <tarn/tarn.hpp>
#endif

// clang-format off
// NOLINTBEGIN(modernize-*, readability-identifier-naming, bugprone-macro-parentheses): this is C

/// At file scope: `TARN_COMPONENT(Body, (float, mass)(float, size, 3)(tarn_entity, owner));`
/// A field is `(type, name)` or `(type, name, length)`. Its type is one word: a number, `bool`,
/// `tarn_entity`, or a type that these macros declared. A third argument goes into the struct in
/// C++ only: it may declare methods, but no data.
#define TARN_COMPONENT(Name, ...) TARN_DETAIL_STRUCT(Name, TARN_PLAIN, __VA_ARGS__)
#define TARN_POOLED_COMPONENT(Name, ...) TARN_DETAIL_STRUCT(Name, TARN_POOLED, __VA_ARGS__)

/// A component or a relation without data.
#define TARN_TAG(Name)                                                                          \
  TARN_DETAIL_TAG(Name)                                                                         \
  TARN_DETAIL_REFLECT(Name)                                                                     \
  TARN_DETAIL_TYPE(Name, TARN_KIND_STRUCT, 0, 1, NULL, 0, NULL, 0, TARN_PLAIN, tarn_reflect_##Name)

/// For fields: `TARN_ENUM(Team, (red)(blue)(neutral, -1));`
#define TARN_ENUM(Name, enumerators)                                                            \
  TARN_DETAIL_ENUMERATION(Name, enumerators)                                                    \
  static const tarn_enumerator tarn_enumerators_##Name[] = {                                    \
      TARN_DETAIL_EACH(TARN_DETAIL_NAMED_A enumerators)};                                       \
  TARN_DETAIL_TYPE(Name, TARN_KIND_ENUM, sizeof(Name), sizeof(Name), NULL, 0,                   \
                   tarn_enumerators_##Name, TARN_DETAIL_COUNT(tarn_enumerators_##Name),         \
                   TARN_PLAIN, NULL)

/// The `const tarn_type*` of a declared type, or of `float`, `int32_t`, `tarn_entity` and so on.
#define TARN_TYPE(T) (&TARN_DETAIL_JOIN(tarn_type_, T))
#define TARN_ID(ledger, T) tarn_id_of(ledger, TARN_TYPE(T))

// A value is an expression of type `T`, or a list in braces.

#define TARN_ADD(ledger, entity, T) tarn_typed_add(ledger, entity, TARN_TYPE(T))
#define TARN_SET(ledger, entity, T, ...) \
  tarn_typed_set(ledger, entity, TARN_TYPE(T), TARN_VALUE(T, __VA_ARGS__))
#define TARN_REMOVE(ledger, entity, T) tarn_typed_remove(ledger, entity, TARN_TYPE(T))
#define TARN_HAS(ledger, entity, T) tarn_typed_has(ledger, entity, TARN_TYPE(T))
#define TARN_GET(ledger, entity, T) \
  TARN_DETAIL_CAST(const T*, tarn_typed_get(ledger, entity, TARN_TYPE(T)))
#define TARN_TRY_GET(ledger, entity, T) \
  TARN_DETAIL_CAST(const T*, tarn_typed_try_get(ledger, entity, TARN_TYPE(T)))
#define TARN_GET_MUT(ledger, entity, T) \
  TARN_DETAIL_CAST(T*, tarn_typed_get_mut(ledger, entity, TARN_TYPE(T)))
#define TARN_SET_RESOURCE(ledger, T, ...) \
  tarn_set_resource(ledger, TARN_TYPE(T), TARN_VALUE(T, __VA_ARGS__))
#define TARN_TRY_GET_RESOURCE(ledger, T) \
  TARN_DETAIL_CAST(T*, tarn_try_get_resource(ledger, TARN_TYPE(T)))

#ifdef __cplusplus

#define TARN_NULL_ENTITY (tarn_entity{TARN_NONE, 0})
/// The address of a value, for one call.
#define TARN_VALUE(T, ...) ::tarn::detail::argument_address<T>(__VA_ARGS__)

#define TARN_DETAIL_CAST(T, pointer) static_cast<T>(pointer)
#define TARN_DETAIL_ZEROS {}
#define TARN_DETAIL_ALIGNOF alignof
#define TARN_DETAIL_FIELD_TYPE(T) ::tarn::detail::CField<T>
#define TARN_DETAIL_STORAGE_TARN_PLAIN(Name)
#define TARN_DETAIL_STORAGE_TARN_POOLED(Name) using tarn_storage = ::tarn::PooledComponent<Name>;

#define TARN_DETAIL_STRUCT(Name, storage, fields, ...)                                          \
  struct Name {                                                                                 \
    TARN_DETAIL_STORAGE_##storage(Name)                                                         \
    TARN_DETAIL_EACH(TARN_DETAIL_MEMBER_A fields)                                               \
    __VA_ARGS__                                                                                 \
  };                                                                                            \
  struct tarn_layout_##Name { TARN_DETAIL_EACH(TARN_DETAIL_MEMBER_A fields) };                  \
  static_assert(sizeof(Name) == sizeof(tarn_layout_##Name) &&                                   \
                    std::is_trivially_copyable_v<Name>,                                         \
                "tarn: what only C++ sees may add no data, virtual function or destructor");    \
  TARN_DETAIL_APPLY(BOOST_DESCRIBE_STRUCT, Name, (),                                            \
      (TARN_DETAIL_APPLY(TARN_DETAIL_REST, TARN_DETAIL_EACH(TARN_DETAIL_NAME_A fields))))       \
  TARN_DETAIL_DESCRIBE(Name, storage, fields)
#define TARN_DETAIL_TAG(Name) struct Name {};
#define TARN_DETAIL_ENUMERATION(Name, enumerators)                                              \
  enum Name : int32_t { TARN_DETAIL_EACH(TARN_DETAIL_CONSTANT_A enumerators) };                 \
  TARN_DETAIL_APPLY(BOOST_DESCRIBE_ENUM, Name TARN_DETAIL_EACH(TARN_DETAIL_FIRST_A enumerators))
#define TARN_DETAIL_REFLECT(Name)                                                               \
  extern "C" TARN_EMITTED inline void                                                           \
  tarn_reflect_##Name(tarn_ledger* ledger) { ::tarn::reflect<Name>(::tarn::from_c(ledger), #Name); }

#else

#define TARN_NULL_ENTITY ((tarn_entity){TARN_NONE, 0})
#define TARN_VALUE(T, ...) ((const T[1]){__VA_ARGS__})

#define TARN_DETAIL_CAST(T, pointer) ((T)(pointer))
#define TARN_DETAIL_ZEROS {0}
#define TARN_DETAIL_ALIGNOF _Alignof
#define TARN_DETAIL_FIELD_TYPE(T) T

#define TARN_DETAIL_TAG(Name) typedef struct Name { char unused; } Name;
#define TARN_DETAIL_ENUMERATION(Name, enumerators)                                              \
  typedef enum Name { TARN_DETAIL_EACH(TARN_DETAIL_CONSTANT_A enumerators) } Name;              \
  _Static_assert(sizeof(Name) == sizeof(int32_t), "tarn: an enum has 32 bits, as in C++");
#define TARN_DETAIL_REFLECT(Name) \
  TARN_WEAK(tarn_reflect_##Name, tarn_detail_no_twin) void tarn_reflect_##Name(tarn_ledger* ledger);

#define TARN_DETAIL_STRUCT(Name, storage, ...) \
  TARN_DETAIL_C_STRUCT(Name, storage, TARN_DETAIL_FIRST(__VA_ARGS__, ~))
#define TARN_DETAIL_C_STRUCT(Name, storage, fields)                                             \
  typedef struct Name { TARN_DETAIL_EACH(TARN_DETAIL_MEMBER_A fields) } Name;                   \
  TARN_DETAIL_DESCRIBE(Name, storage, fields)

#endif

#define TARN_DETAIL_DESCRIBE(Name, storage, fields)                                             \
  TARN_DETAIL_REFLECT(Name)                                                                     \
  static const tarn_field tarn_fields_##Name[] = {TARN_DETAIL_EACH(TARN_DETAIL_FIELD_A fields)}; \
  TARN_DETAIL_TYPE(Name, TARN_KIND_STRUCT, sizeof(Name), TARN_DETAIL_ALIGNOF(Name),             \
                   tarn_fields_##Name, TARN_DETAIL_COUNT(tarn_fields_##Name), NULL, 0, storage, \
                   tarn_reflect_##Name)

#define TARN_DETAIL_TYPE(Name, kind, size, alignment, fields, field_count, enumerators,         \
                         enumerator_count, storage, reflect)                                    \
  TARN_MAYBE_UNUSED static const tarn_type tarn_type_##Name = {                                 \
      #Name, kind, size, alignment, fields, field_count, true, enumerators, enumerator_count,   \
      storage, TARN_DETAIL_ZEROS, reflect, false, false}

#define TARN_DETAIL_JOIN(a, b) a##b
#define TARN_DETAIL_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define TARN_DETAIL_APPLY(macro, ...) macro(__VA_ARGS__)
#define TARN_DETAIL_REST(first, ...) __VA_ARGS__
#define TARN_DETAIL_THIRD(a, b, c, ...) c
#define TARN_DETAIL_FOURTH(a, b, c, d, ...) d

// A list `(a)(b)(c)` is walked by two macros that each end with the name of the other. The name
// that is left over becomes one of the empty `_END` macros.
#define TARN_DETAIL_EACH(...) TARN_DETAIL_END(__VA_ARGS__)
#define TARN_DETAIL_END(...) __VA_ARGS__##_END

#define TARN_DETAIL_MEMBER_A(...) TARN_DETAIL_MEMBER(__VA_ARGS__) TARN_DETAIL_MEMBER_B
#define TARN_DETAIL_MEMBER_B(...) TARN_DETAIL_MEMBER(__VA_ARGS__) TARN_DETAIL_MEMBER_A
#define TARN_DETAIL_MEMBER_A_END
#define TARN_DETAIL_MEMBER_B_END
#define TARN_DETAIL_MEMBER(...) \
  TARN_DETAIL_FOURTH(__VA_ARGS__, TARN_DETAIL_ARRAY, TARN_DETAIL_SINGLE, ~)(__VA_ARGS__)
#define TARN_DETAIL_SINGLE(T, name) TARN_DETAIL_FIELD_TYPE(T) name;
#define TARN_DETAIL_ARRAY(T, name, length) TARN_DETAIL_FIELD_TYPE(T) name[length];

#define TARN_DETAIL_FIELD_A(...) TARN_DETAIL_FIELD(__VA_ARGS__, 0, ~) TARN_DETAIL_FIELD_B
#define TARN_DETAIL_FIELD_B(...) TARN_DETAIL_FIELD(__VA_ARGS__, 0, ~) TARN_DETAIL_FIELD_A
#define TARN_DETAIL_FIELD_A_END
#define TARN_DETAIL_FIELD_B_END
#define TARN_DETAIL_FIELD(T, name, length, ...) {#name, &tarn_type_##T, TARN_NEXT_OFFSET, length},

#define TARN_DETAIL_NAME_A(T, ...) , TARN_DETAIL_FIRST(__VA_ARGS__, ~) TARN_DETAIL_NAME_B
#define TARN_DETAIL_NAME_B(T, ...) , TARN_DETAIL_FIRST(__VA_ARGS__, ~) TARN_DETAIL_NAME_A
#define TARN_DETAIL_NAME_A_END
#define TARN_DETAIL_NAME_B_END

#define TARN_DETAIL_FIRST_A(...) , TARN_DETAIL_FIRST(__VA_ARGS__, ~) TARN_DETAIL_FIRST_B
#define TARN_DETAIL_FIRST_B(...) , TARN_DETAIL_FIRST(__VA_ARGS__, ~) TARN_DETAIL_FIRST_A
#define TARN_DETAIL_FIRST_A_END
#define TARN_DETAIL_FIRST_B_END
#define TARN_DETAIL_FIRST(first, ...) first

#define TARN_DETAIL_CONSTANT_A(...) TARN_DETAIL_CONSTANT(__VA_ARGS__), TARN_DETAIL_CONSTANT_B
#define TARN_DETAIL_CONSTANT_B(...) TARN_DETAIL_CONSTANT(__VA_ARGS__), TARN_DETAIL_CONSTANT_A
#define TARN_DETAIL_CONSTANT_A_END
#define TARN_DETAIL_CONSTANT_B_END
#define TARN_DETAIL_CONSTANT(...) \
  TARN_DETAIL_THIRD(__VA_ARGS__, TARN_DETAIL_NUMBERED, TARN_DETAIL_FIRST, ~)(__VA_ARGS__, ~)
#define TARN_DETAIL_NUMBERED(name, value, ...) name = (value)

#define TARN_DETAIL_NAMED_A(...) TARN_DETAIL_NAMED(__VA_ARGS__, ~) TARN_DETAIL_NAMED_B
#define TARN_DETAIL_NAMED_B(...) TARN_DETAIL_NAMED(__VA_ARGS__, ~) TARN_DETAIL_NAMED_A
#define TARN_DETAIL_NAMED_A_END
#define TARN_DETAIL_NAMED_B_END
#define TARN_DETAIL_NAMED(name, ...) {#name, name},

#define TARN_DETAIL_SCALAR(T, kind) \
  TARN_DETAIL_TYPE(T, kind, sizeof(T), TARN_DETAIL_ALIGNOF(T), NULL, 0, NULL, 0, TARN_PLAIN, NULL)

TARN_DETAIL_SCALAR(bool, TARN_KIND_BOOL);
TARN_DETAIL_SCALAR(char, TARN_KIND_SIGNED);  // everywhere, so that files are the same
TARN_DETAIL_SCALAR(short, TARN_KIND_SIGNED);
TARN_DETAIL_SCALAR(int, TARN_KIND_SIGNED);
TARN_DETAIL_SCALAR(long, TARN_KIND_SIGNED);
TARN_DETAIL_SCALAR(int8_t, TARN_KIND_SIGNED);
TARN_DETAIL_SCALAR(int16_t, TARN_KIND_SIGNED);
TARN_DETAIL_SCALAR(int32_t, TARN_KIND_SIGNED);
TARN_DETAIL_SCALAR(int64_t, TARN_KIND_SIGNED);
TARN_DETAIL_SCALAR(unsigned, TARN_KIND_UNSIGNED);
TARN_DETAIL_SCALAR(size_t, TARN_KIND_UNSIGNED);
TARN_DETAIL_SCALAR(uint8_t, TARN_KIND_UNSIGNED);
TARN_DETAIL_SCALAR(uint16_t, TARN_KIND_UNSIGNED);
TARN_DETAIL_SCALAR(uint32_t, TARN_KIND_UNSIGNED);
TARN_DETAIL_SCALAR(uint64_t, TARN_KIND_UNSIGNED);
TARN_DETAIL_SCALAR(float, TARN_KIND_FLOAT);
TARN_DETAIL_SCALAR(double, TARN_KIND_FLOAT);
TARN_DETAIL_SCALAR(tarn_entity, TARN_KIND_ENTITY);

// NOLINTEND(modernize-*, readability-identifier-naming, bugprone-macro-parentheses)
// clang-format on
