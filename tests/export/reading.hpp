// Reads a stream as any consumer would: through the C structs alone.
#pragma once

#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include <gtest/gtest.h>

#include <tarn/export.hpp>
#include <tarn/reflect/numbers.hpp>

namespace tarn::test::exported {

using Texts = std::vector<std::string>;

/// Releases a schema or an array, and checks that it is then marked as released.
template <class Struct>
struct Held : Struct {
  Held() : Struct{} {}
  Held(const Held&) = delete;
  Held& operator=(const Held&) = delete;
  ~Held() {
    if (this->release != nullptr) this->release(this);
    EXPECT_EQ(this->release, nullptr);
  }
};

/// Such as "+s(x:f, name:i[u])", where brackets hold a dictionary's type.
inline std::string type_text(const ArrowSchema& schema) {
  std::string text = schema.format;
  if (schema.dictionary != nullptr) text += '[' + type_text(*schema.dictionary) + ']';
  for (std::int64_t at = 0; at < schema.n_children; ++at) {
    text.append(at == 0 ? "(" : ", ").append(schema.children[at]->name);
    text.append(":").append(type_text(*schema.children[at]));
  }
  return schema.n_children != 0 ? text + ')' : text;
}

inline bool bit_at(const void* bits, std::int64_t at) {
  return ((static_cast<const std::uint8_t*>(bits)[at / 8] >> (at % 8)) & 1) != 0;
}

inline std::string value_text(const ArrowSchema& schema, const ArrowArray& array,
                              std::int64_t row) {
  EXPECT_LT(row, array.length);
  if (array.null_count != 0 && !bit_at(array.buffers[0], row)) return "null";
  const std::string_view format = schema.format;
  std::ostringstream text;
  if (format == "+s") {
    for (std::int64_t at = 0; at < array.n_children; ++at) {
      text << (at == 0 ? "" : " ") << value_text(*schema.children[at], *array.children[at], row);
    }
    return '{' + text.str() + '}';
  }
  const auto* numbers = static_cast<const std::int32_t*>(array.buffers[1]);
  if (schema.dictionary != nullptr) {
    return value_text(*schema.dictionary, *array.dictionary, numbers[row]);
  }
  if (format == "+l" || format == "+m") {
    for (std::int32_t at = numbers[row]; at < numbers[row + 1]; ++at) {
      text << (at == numbers[row] ? "" : " ")
           << value_text(**schema.children, **array.children, at);
    }
    return '[' + text.str() + ']';
  }
  if (format == "b") return bit_at(array.buffers[1], row) ? "true" : "false";
  if (format == "u" || format == "z") {
    const auto* bytes = static_cast<const char*>(array.buffers[2]);
    return {bytes + numbers[row], bytes + numbers[row + 1]};
  }
  const auto kind = static_cast<Kind>(1 + std::string_view("csilCSILfg").find(format));
  detail::with_number(kind,
                      [&]<class T>(T) { text << +static_cast<const T*>(array.buffers[1])[row]; });
  return text.str();
}

struct Table {
  /// Without the entity's.
  Texts columns;
  Texts rows;
  std::vector<std::int64_t> batch_sizes;

  explicit Table(ArrowArrayStream* stream) {
    Held<ArrowSchema> schema;
    EXPECT_EQ(stream->get_schema(stream, &schema), 0);
    for (std::int64_t at = 1; at < schema.n_children; ++at) {
      columns.push_back(schema.children[at]->name + (':' + type_text(*schema.children[at])));
    }
    for (;;) {
      Held<ArrowArray> batch;
      EXPECT_EQ(stream->get_next(stream, &batch), 0);
      if (batch.release == nullptr) return;
      batch_sizes.push_back(batch.length);
      for (std::int64_t row = 0; row < batch.length; ++row) {
        rows.push_back(value_text(schema, batch, row));
      }
    }
  }
  explicit Table(ArrowStream stream) : Table(stream.get()) {}
};

/// A ledger with one entity, whose one component "It" has the default value of `type`.
struct OneValue {
  explicit OneValue(const Type& type, bool pooled = false)
      : id(by_id::register_component(ledger, {.name = "It", .type = &type, .pooled = pooled})) {
    by_id::add(ledger, entity, id);
  }

  [[nodiscard]] ValueRef value() {
    return {*by_id::type(ledger, id), by_id::get_mut(ledger, entity, id)};
  }
  [[nodiscard]] ArrowStream stream(const ExportOptions& options = {}) const {
    return to_arrow(ledger, {entity}, {&id, 1}, options);
  }

  Ledger ledger;
  Entity entity = ledger.create();
  ComponentId id;
};

}  // namespace tarn::test::exported
