// The types of the C API.
#pragma once

// NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size): this is C
#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
// C allows any `int` in an enum, and the library checks what it is given.
#define TARN_DETAIL_UNSIGNED : unsigned
extern "C" {
#else
#define TARN_DETAIL_UNSIGNED
#endif

/// A `tarn::Ledger`.
typedef struct tarn_ledger tarn_ledger;
typedef struct tarn_checkpoint tarn_checkpoint;
typedef struct tarn_query tarn_query;
typedef struct tarn_connection tarn_connection;

/// All zeros is not null: it is the first entity. Use `TARN_NULL_ENTITY`.
typedef struct tarn_entity {
  uint32_t index;
  uint32_t generation;
} tarn_entity;

/// A `tarn::PoolId`. The index `TARN_NONE` stands for no pool.
typedef struct tarn_pool {
  uint32_t index;
  uint32_t serial;
} tarn_pool;

/// A `tarn::ComponentId`, or `TARN_NONE`.
typedef uint32_t tarn_id;

#define TARN_NONE UINT32_MAX

/// `TARN_OK`, or why a call failed. Those below 64 stand for the values of `tarn::ErrorCode`.
typedef enum tarn_status TARN_DETAIL_UNSIGNED {
  TARN_OK = 0,
  TARN_ERROR_DEAD_ENTITY = 1,
  TARN_ERROR_MISSING = 2,
  TARN_ERROR_OUT_OF_RANGE = 3,
  TARN_ERROR_INVALID_ARGUMENT = 4,
  TARN_ERROR_STALE_POOL = 5,
  TARN_ERROR_INVALIDATED = 6,
  TARN_ERROR_BUSY = 7,
  TARN_ERROR_REGISTRATION = 8,
  TARN_ERROR_NOT_COPYABLE = 9,
  TARN_ERROR_READ_ONLY = 10,
  TARN_ERROR_CYCLE = 11,
  TARN_ERROR_FEEDBACK = 12,
  TARN_ERROR_CORRUPT = 13,
  TARN_ERROR_IO = 14,
  TARN_ERROR_BAD_FILE = 15,
  TARN_ERROR_CONFLICT = 16,
  TARN_ERROR_NO_MEMORY = 64,
  TARN_ERROR_EXCEPTION = 65,  ///< anything else that C++ code threw
  TARN_STOP = 128,            ///< from the body of a loop: it ends there, and succeeds
} tarn_status;

typedef enum tarn_kind TARN_DETAIL_UNSIGNED {
  TARN_KIND_STRUCT,
  TARN_KIND_BOOL,
  TARN_KIND_SIGNED,    ///< of 1, 2, 4 or 8 bytes
  TARN_KIND_UNSIGNED,  ///< the same
  TARN_KIND_FLOAT,     ///< of 4 or 8 bytes
  TARN_KIND_ENUM,      ///< a signed integer with enumerators
  TARN_KIND_ENTITY,
} tarn_kind;

typedef enum tarn_inherit TARN_DETAIL_UNSIGNED {
  TARN_INHERIT_COPY,
  TARN_INHERIT_SHARED
} tarn_inherit;
typedef enum tarn_cleanup TARN_DETAIL_UNSIGNED {
  TARN_CLEANUP_REMOVE,
  TARN_CLEANUP_DESTROY
} tarn_cleanup;

typedef enum tarn_storage_kind TARN_DETAIL_UNSIGNED {
  TARN_PLAIN,
  TARN_POOLED,
  TARN_POOLED_ON_WRITE,  ///< every write interns
} tarn_storage_kind;

/// As an offset: where a compiler puts a field that follows the one before it.
#define TARN_NEXT_OFFSET SIZE_MAX

typedef struct tarn_field {
  const char* name;
  const struct tarn_type* type;
  size_t offset;
  size_t length;  ///< of an array; 0 for a single value
} tarn_field;

typedef struct tarn_enumerator {
  const char* name;
  int64_t value;
} tarn_enumerator;

/// For a struct that owns something, or has an equality of its own. Any may be null. Values move
/// as bytes, so none may point into itself. `at` is zeroed for `construct`, and raw for `copy`.
typedef struct tarn_functions {
  void (*construct)(void* at, void* context);
  void (*copy)(void* at, const void* from, void* context);
  /// It also gets default values, and without `construct` zeroed ones: what a move leaves behind.
  void (*destroy)(void* value, void* context);
  bool (*equal)(const void* a, const void* b, void* context);
  uint64_t (*hash)(const void* value, void* context);
  /// Once an entity has gained the component, and before it loses it. Not for a pooled type.
  void (*on_create)(void* value, tarn_entity entity, void* context);
  void (*on_destroy)(void* value, void* context);
  void* context;
} tarn_functions;

/// Describes a component, the data of a relation, a resource or a field. Zero is the default of
/// each member. A ledger copies what it needs of it.
typedef struct tarn_type {
  const char* name;
  tarn_kind kind;
  size_t size;       ///< 0 for a tag
  size_t alignment;  ///< with 0, the largest that the size allows, up to that of `max_align_t`
  const tarn_field* fields;
  size_t field_count;
  bool complete;  ///< no member is left out of the fields, so pooling may ignore the other bytes
  const tarn_enumerator* enumerators;
  size_t enumerator_count;
  tarn_storage_kind storage;
  tarn_functions functions;
  /// Set by the macros, in a program that also has the type in C++: it makes the two one.
  void (*reflect)(tarn_ledger* ledger);
  bool others_not_saved;  ///< a save may leave out the bytes that are in no field
  bool transient;         ///< saves leave the type out
} tarn_type;

typedef struct tarn_component_options {
  tarn_inherit inheritance;
  tarn_cleanup on_delete;
} tarn_component_options;

typedef struct tarn_relation_options {
  tarn_cleanup on_delete_target;
  bool exclusive;
  bool acyclic;
  tarn_cleanup on_delete;
} tarn_relation_options;

/// One value of a batch. A null `value` is the default one.
typedef struct tarn_item {
  tarn_id id;
  const void* value;
} tarn_item;

typedef enum tarn_term_kind TARN_DETAIL_UNSIGNED {
  TARN_TERM_HAS,  ///< the component, or a link of the relation
  // These pass a value to the body, and cannot go inside a group.
  TARN_TERM_READ,
  TARN_TERM_WRITE,
  TARN_TERM_OPTIONAL_READ,
  TARN_TERM_OPTIONAL_WRITE,
  // Groups: all, none, or at least one of the members.
  TARN_TERM_WITH,
  TARN_TERM_WITHOUT,
  TARN_TERM_ANY_OF,
} tarn_term_kind;

typedef struct tarn_term {
  tarn_term_kind kind;
  tarn_id id;
  const struct tarn_term* members;
  size_t member_count;
} tarn_term;

typedef enum tarn_hook TARN_DETAIL_UNSIGNED {
  TARN_ON_ADD,
  TARN_BEFORE_SET,
  TARN_ON_SET,
  TARN_ON_REMOVE,
} tarn_hook;

/// A pooled value must not be written to.
typedef struct tarn_event {
  tarn_ledger* ledger;
  tarn_entity entity;
  void* value;
  void* incoming;      ///< in `TARN_BEFORE_SET`
  tarn_entity target;  ///< of a link
} tarn_event;

// A callback that returns anything but `TARN_OK` acts as a C++ one that throws, except that the
// body of a loop may return `TARN_STOP`.

typedef tarn_status (*tarn_listener)(const tarn_event* event, void* context);
typedef tarn_status (*tarn_action)(tarn_ledger* ledger, void* context);
/// `values` has an address for each term that passes one: null for an optional that is absent.
typedef tarn_status (*tarn_body)(tarn_ledger* ledger, tarn_entity entity, void* const* values,
                                 void* context);
typedef tarn_status (*tarn_pool_body)(tarn_pool pool, const void* value, size_t matches,
                                      void* context);
/// Whether the value `a` goes before `b`.
typedef bool (*tarn_less)(const void* a, const void* b, void* context);
typedef void (*tarn_edit)(void* value, void* context);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size)
