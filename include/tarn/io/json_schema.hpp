// Types in JSON. Structs and enums are defined once, by name, in a table; other types are spelt
// out.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <tarn/io/json_document.hpp>
#include <tarn/io/json_writer.hpp>
#include <tarn/reflect/schema.hpp>

namespace tarn::detail::io {

class SchemaWriter {
 public:
  /// Gives it and its parts their places in the table.
  void add(const Type& type);

  /// As the member "types".
  void put_table(JsonBlock& parent) const;
  /// The type must have been added.
  void put_type(Output& out, const Type& type) const;

 private:
  /// Returns whether it got an entry of its own, rather than that of a namesake of the same shape.
  bool give_name(const Type& type);
  void put_fields(Output& out, std::span<const Field> fields) const;
  void put_definition(Output& out, const Type& type) const;

  std::map<std::string, const Type*> table_;
  std::map<const Type*, std::string> names_;
};

class SchemaReader {
 public:
  /// Defines every type of the table, in `schema`.
  SchemaReader(Reading& reading, Schema& schema, std::optional<JsonValue> table);

  [[nodiscard]] const Type& read_type(JsonValue json) { return *resolve(json, true, 0).type; }

 private:
  struct Made {
    const Type* type = nullptr;
    std::size_t height = 0;  ///< how deep it holds other types by value
    std::size_t blanks = 0;  ///< the parts of one value that have no size, and yet take time
  };
  enum class Progress : std::uint8_t { listed, begun, defined };
  struct Entry {
    JsonValue definition;
    Made made{};
    Progress progress = Progress::listed;
  };

  /// Unless it must be `whole`, a struct may be left declared.
  Made resolve(JsonValue json, bool whole, std::size_t depth);
  Made resolve_name(JsonValue json, bool whole, std::size_t depth);
  void define(const std::string& name, Entry& entry, std::size_t depth);
  std::vector<Field> resolve_fields(JsonValue object, Made& whole, std::size_t depth);
  const Type& make_duration(JsonValue json, JsonValue number);
  const Type& make_enum(const std::string& name, JsonValue definition);
  Made checked(JsonValue json, Made made);
  void check_size(JsonValue json, std::size_t count, std::size_t bytes_each) const;
  JsonRange<JsonMember> limited_members(JsonValue object) const;

  Reading* reading_;
  Schema* schema_;
  std::map<std::string, Entry, std::less<>> entries_;
  std::size_t made_ = 0;
};

}  // namespace tarn::detail::io
