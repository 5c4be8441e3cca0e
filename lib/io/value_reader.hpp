// Values of any `Type` from JSON, as tarn writes it and as people type it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <tarn/core/undo.hpp>
#include <tarn/io/json_document.hpp>
#include <tarn/io/reading.hpp>
#include <tarn/reflect/type.hpp>

#include "conversion.hpp"

namespace tarn::detail::io {

/// The way from a component to a part of it: the places of fields and elements.
using ValuePath = std::vector<std::size_t>;

/// A prefab's files write over one value in turn. Where they give an earlier version of a struct,
/// this keeps it for the next, or else null to say that the struct has been given as it is now.
using EarlierValues = std::map<ValuePath, ValueBox>;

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
  static Conversion* part_of(const Conversion* conversion, std::size_t at = 0) noexcept {
    return conversion != nullptr ? conversion->parts[at].conversion : nullptr;
  }

  /// Until the result ends, what is read is that part of the value.
  auto enter(std::size_t part) {
    if (earlier_values != nullptr) path_.push_back(part);
    return Undo([this] { earlier_values != nullptr ? path_.pop_back() : void(); });
  }
  /// For a value that is about to be replaced whole.
  void forget_earlier() const;
  /// Whether upgrading would change nothing of what `json` gives, nor anything else.
  [[nodiscard]] bool needs_no_upgrade(JsonValue json, const Type& type,
                                      std::uint64_t version) const;
  void read_earlier_version(JsonValue json, const Type& type, void* earlier, std::uint64_t version);
  static void check_count(JsonValue list, std::size_t most);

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
  ValuePath path_;  // only with `earlier_values`
};

}  // namespace tarn::detail::io
