// The parts of a reflected value, for a type that C cannot declare: a C++ component with a string,
// a map or a variant, say. The calls are those of `tarn::ValueRef`, and fail as those of calls.h
// do.
//
// A failed call gives a value with a null address, and any call on that fails in turn, with the
// same error. So a chain of them needs one check.
#pragma once

#include <tarn/c/types.h>

// NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size): this is C
#ifdef __cplusplus
extern "C" {
#endif

/// Refers to a value, or to a part of one. Write through it only if its address may be written to.
typedef struct tarn_value {
  const void* type;
  void* address;
} tarn_value;

typedef enum tarn_scalar_kind TARN_DETAIL_UNSIGNED {
  TARN_SCALAR_BOOL,
  TARN_SCALAR_SIGNED,
  TARN_SCALAR_UNSIGNED,
  TARN_SCALAR_REAL,
  TARN_SCALAR_TEXT,  ///< a string, or the name of an enumerator
  TARN_SCALAR_ENTITY,
} tarn_scalar_kind;

/// Only the members of its kind count.
typedef struct tarn_scalar {
  tarn_scalar_kind kind;
  bool boolean;
  int64_t integer;
  uint64_t natural;
  double real;
  const char* text;
  size_t length;  ///< of `text`; with 0, it ends at its first zero byte
  tarn_entity entity;
} tarn_scalar;

typedef tarn_status (*tarn_value_action)(tarn_value value, void* context);
/// In a set, `value` has a null address. The key must not be written to.
typedef tarn_status (*tarn_entry_action)(tarn_value key, tarn_value value, void* context);

/// `address` is that of a value of the component or relation, as from `tarn_get` or an edit.
tarn_value tarn_value_of(const tarn_ledger* ledger, tarn_id id, const void* address);

/// Its text ends in a zero byte, and lasts until this thread's next read.
tarn_status tarn_value_read(tarn_value value, tarn_scalar* out);
tarn_status tarn_value_write(tarn_value value, tarn_scalar scalar);

/// A struct's field, or the alternative that a variant holds.
tarn_value tarn_value_field(tarn_value value, const char* name);
/// Of a sequence, a map or a set.
size_t tarn_value_size(tarn_value value);
tarn_value tarn_value_element(tarn_value sequence, size_t index);
tarn_status tarn_value_resize(tarn_value sequence, size_t size);

/// In the order of the keys. The action must not add or erase any.
tarn_status tarn_value_each(tarn_value map, tarn_entry_action action, void* context);
/// It fails with `TARN_ERROR_MISSING` if the key is not there.
tarn_value tarn_value_find(tarn_value map, tarn_scalar key);
/// The same, once it has added the key if need be.
tarn_value tarn_value_insert(tarn_value map, tarn_scalar key);
bool tarn_value_erase(tarn_value map, tarn_scalar key);

const char* tarn_value_held(tarn_value variant);
tarn_value tarn_value_emplace(tarn_value variant, const char* alternative);

/// Calls `action` with what stands in for the value. If it `edits`, the value is then made anew.
tarn_status tarn_value_stand_in(tarn_value value, bool edits, tarn_value_action action,
                                void* context);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size)
