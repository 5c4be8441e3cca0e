// Batches as CSV. Each field of a struct gets a column, and a list or a map is one cell of JSON.
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <string>
#include <type_traits>

#include <tarn/core/error.hpp>
#include <tarn/export/arrow_stream.hpp>
#include <tarn/io/json_writer.hpp>
#include <tarn/io/paths.hpp>
#include <tarn/io/replace_file.hpp>
#include <tarn/reflect/numbers.hpp>

#include "batches.hpp"
#include "names.hpp"

namespace tarn {
namespace detail::table {
namespace {

using io::Output;

/// Blanks and apostrophes before the sign do not count, so that a reader can undo the guard: it
/// drops the first apostrophe of any text of which this is true.
bool looks_like_formula(std::string_view text) noexcept {
  text.remove_prefix(std::min(text.find_first_not_of("' "), text.size()));
  // The last four are the full-width signs, which East Asian spreadsheets also take.
  constexpr auto starts = std::to_array<std::string_view>(
      {"=", "+", "-", "@", "\t", "\r", "\n", "\uFF1D", "\uFF0B", "\uFF0D", "\uFF20"});
  return std::ranges::any_of(starts, [text](auto start) { return text.starts_with(start); });
}

/// Empty text has quotes, which tells it from a null.
void put_text_cell(Output& out, std::string_view text) {
  const bool needs_guard = looks_like_formula(text);
  if (!needs_guard && !text.empty() && text.front() != ' ' && text.back() != ' ' &&
      text.find_first_of(",;\"\t\r\n") == std::string_view::npos) {
    return out.put(text);
  }
  out.put(needs_guard ? "\"'" : "\"");
  for (const char letter : text) {
    if (letter == '"') out.put('"');
    out.put(letter);
  }
  out.put('"');
}

/// A whole float keeps a point, so that a reader which guesses types does not take it for an
/// integer.
template <class Number>
void put_number_cell(Output& out, Number number) {
  if constexpr (std::is_floating_point_v<Number>) {
    if (std::isnan(number)) return out.put("NaN");
    if (std::isinf(number)) return out.put(number > 0 ? "Inf" : "-Inf");
  }
  char* const first = out.room();
  const char* const end = std::to_chars(first, first + Output::most_room, number).ptr;
  const bool is_whole = std::string_view(first, end).find_first_of(".e") == std::string_view::npos;
  out.advance_to(end);
  if (std::is_floating_point_v<Number> && is_whole) out.put(".0");
}

/// Calls `fn` with the number in that row: a float, a double or a 64-bit integer.
template <class Fn>
void with_number_at(const Array& array, std::size_t row, const Fn& fn) {
  const auto kind = static_cast<std::size_t>(Kind::int8) + formats::numbers.find(array.format);
  with_number(static_cast<Kind>(kind), [&]<class T>(T number) {
    std::memcpy(&number, &array.data[row * sizeof(T)], sizeof(T));
    using Whole = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
    fn(std::conditional_t<std::is_floating_point_v<T>, T, Whole>{number});
  });
}

std::string_view truth_at(const Array& array, std::size_t row) noexcept {
  return array.scalar_at(row).front() != 0 ? "true" : "false";
}

/// Opaque bytes become hexadecimal digits after `0x`.
std::string_view text_at(const Array& array, std::size_t row, std::string& storage) {
  if (array.format != formats::binary) return array.scalar_at(row);
  storage = "0x";
  for (const char byte : array.scalar_at(row)) append_hex(storage, byte);
  return storage;
}

void put_json(Output& out, const Array& array, std::size_t row);

void put_json_members(Output& out, const Array& array, std::size_t row) {
  out.put('{');
  for (const Array& field : array.children) {
    if (&field != array.children.data()) out.put(", ");
    io::put_string(out, field.name);
    out.put(": ");
    put_json(out, field, row);
  }
  out.put('}');
}

void put_json_entry(Output& out, const Array& entries, std::size_t row) {
  const Array& keys = entries.children[0];
  if (keys.layout == Array::Layout::fixed) {
    out.put('"');
    with_number_at(keys, row, [&out](auto number) { put_number_cell(out, number); });
    out.put('"');
  } else {
    put_json(out, keys, row);
  }
  out.put(": ");
  put_json(out, entries.children[1], row);
}

void put_json_items(Output& out, const Array& list, std::size_t row) {
  const bool is_map = list.format == formats::map;
  out.put(is_map ? '{' : '[');
  for (std::size_t at = list.offset_at(row); at < list.offset_at(row + 1); ++at) {
    if (at != list.offset_at(row)) out.put(", ");
    (is_map ? put_json_entry : put_json)(out, list.children.front(), at);
  }
  out.put(is_map ? '}' : ']');
}

void put_json(Output& out, const Array& array, std::size_t row) {
  if (array.is_null(row)) return out.put("null");
  std::string storage;
  switch (array.layout) {
    case Array::Layout::bits:
      return out.put(truth_at(array, row));
    case Array::Layout::fixed:
      return with_number_at(array, row, [&out](auto number) { io::put_number(out, number); });
    case Array::Layout::bytes:
      if (array.holds_json) return out.put(array.scalar_at(row));
      return io::put_string(out, text_at(array, row, storage));
    case Array::Layout::list:
      return put_json_items(out, array, row);
    case Array::Layout::structure:
      return put_json_members(out, array, row);
    case Array::Layout::dictionary:
      return put_json(out, array.children.front(), array.code_at(row));
  }
}

void put_cell(Output& out, const Array& array, std::size_t row) {
  if (array.is_null(row)) return;
  std::string storage;
  switch (array.layout) {
    case Array::Layout::bits:
      return out.put(truth_at(array, row));
    case Array::Layout::fixed:
      return with_number_at(array, row, [&out](auto number) { put_number_cell(out, number); });
    case Array::Layout::bytes:
      return put_text_cell(out, text_at(array, row, storage));
    case Array::Layout::dictionary:
      return put_cell(out, array.children.front(), array.code_at(row));
    default:
      return put_text_cell(out, Output::gather([&](Output& json) { put_json(json, array, row); }));
  }
}

/// Visits what is not a struct. Where a struct is null, so are its fields.
void for_each_column(const Array& parent, const std::string& prefix,
                     FunctionRef<void(const Array&, const std::string& name)> visit) {
  for (const Array& child : parent.children) {
    if (child.layout == Array::Layout::structure) {
      for_each_column(child, prefix + child.name + '.', visit);
    } else {
      visit(child, prefix + child.name);
    }
  }
}

void put_header(Output& out, const Array& schema) {
  UniqueNames names;
  for_each_column(schema, "", [&](const Array& column, const std::string& name) {
    if (&column != schema.children.data()) out.put(',');
    put_text_cell(out, names.claim(name));
  });
  out.put("\r\n");
}

void put_rows(Output& out, const Array& batch) {
  std::vector<const Array*> columns;
  for_each_column(batch, "", [&columns](const Array& column, const std::string& /*name*/) {
    columns.push_back(&column);
  });
  for (std::size_t row = 0; row < batch.length; ++row) {
    for (const Array* column : columns) {
      if (column != columns.front()) out.put(',');
      put_cell(out, *column, row);
    }
    out.put("\r\n");
  }
}

}  // namespace
}  // namespace detail::table

void write_csv(ArrowStream& stream, const std::filesystem::path& path) {
  if (stream.stream_.release == nullptr || !stream.batches_->is_unread()) {
    detail::raise(ErrorCode::invalid_argument, {"cannot write ", detail::io::text_of(path),
                                                ": the stream has been read or given away"});
  }
  detail::io::replace_file(path, [&batches = *stream.batches_](detail::io::Sink sink) {
    detail::io::Output out(sink);
    detail::table::put_header(out, batches.schema());
    while (const auto batch = batches.next()) detail::table::put_rows(out, *batch);
    out.flush();
  });
}

}  // namespace tarn
