// Values of any `Type` from JSON, as tarn writes it and as people type it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include <tarn/io/json_document.hpp>
#include <tarn/io/reading.hpp>
#include <tarn/reflect/type.hpp>

#include "conversion.hpp"

namespace tarn::detail::io {

/// A prefab's files write over one value in turn. Where they give an earlier version of a struct,
/// this keeps it for the next, or else null to say that the struct has been given as it is now.
using EarlierValues = std::map<std::pair<const void*, const Type*>, ValueBox>;

class ValueReader {
 public:
  explicit ValueReader(Reading& reading) noexcept : reading_(&reading) {}

  /// As `read_value`. A save's schema gives the `conversion`; what that does not explain is read as
  /// typed by hand.
  void read(JsonValue json, const Type& type, void* value, Conversion* conversion = nullptr);
  /// For a value of which only some parts are given.
  void check_given(JsonValue json, const Type& type, std::size_t given, std::size_t all) const;

  /// The type's default value is not the program's, so what a file leaves out gives a warning.
  bool lacks_defaults = false;
  /// For prefab files, which have no schema: a struct is taken to be of the earliest version that
  /// has all its fields, unless it has a "$version".
  EarlierValues* earlier_values = nullptr;

 private:
  bool read_converted(JsonValue json, void* value, Conversion& conversion);
  void read_typed(JsonValue json, const Type& type, void* value);
  void read_nested(JsonValue json, const Type& type, void* value, Conversion* conversion);
  void read_optional(JsonValue json, const Type& type, void* value, Conversion* conversion);
  void read_elements(JsonValue json, const Type& type, void* value, Conversion* conversion);
  void read_entries(JsonValue json, const Type& type, void* value, Conversion* conversion);
  void read_variant(JsonValue json, const Type& type, void* value, Conversion* conversion);
  void read_struct(JsonValue json, const Type& type, void* value, Conversion* conversion);
  void read_version(JsonValue json, const Type& type, void* value, std::uint64_t version);
  std::optional<JsonValue> read_present(JsonValue json, const Type& type, void* value,
                                        Conversion* conversion);
  std::optional<JsonValue> read_fields(JsonValue json, const Type& type, void* value,
                                       Conversion* conversion);
  void read_string(JsonValue json, std::string& value) const;

  Reading* reading_;
  std::size_t depth_ = 0;
  std::size_t moving_ = 0;  // how many of the enclosing values may not keep their addresses
};

}  // namespace tarn::detail::io
