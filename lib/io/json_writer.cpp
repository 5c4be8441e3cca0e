#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>
#include <utility>

#include <tarn/io/json_writer.hpp>

#include "json_scalars.hpp"

namespace tarn::detail::io {
namespace {

constexpr std::int64_t largest_safe = (std::int64_t{1} << 53U) - 1;

template <class... Args>
void put_chars(Output& out, Args... args) {
  char* first = out.room();
  out.advance_to(std::to_chars(first, first + Output::most_room, args...).ptr);
}

template <class Integer>
void put_integer(Output& out, Integer value) {
  const bool safe =
      std::cmp_less_equal(value, largest_safe) && std::cmp_greater_equal(value, -largest_safe);
  if (!safe) out.put('"');
  put_chars(out, value);
  if (!safe) out.put('"');
}

template <class Float>
void put_float(Output& out, Float value) {
  const auto bits = std::bit_cast<BitsOf<Float>>(value);
  if (std::isinf(value)) return out.put(value > 0 ? R"("Infinity")" : R"("-Infinity")");
  if (std::isnan(value)) {
    out.put("\"NaN");
    if (bits != std::bit_cast<BitsOf<Float>>(std::numeric_limits<Float>::quiet_NaN())) {
      out.put(":");
      put_chars(out, bits, 16);
    }
    return out.put('"');
  }
  if (value == 0 && bits != 0) return out.put("-0.0");  // many readers take -0 for the integer 0
  // Small whole numbers are common, quicker to write, and clearer as 100000 than as 1e+05.
  if (std::abs(value) < Float{1 << 24}) {
    const auto whole = static_cast<std::int32_t>(value);
    if (static_cast<Float>(whole) == value) return put_chars(out, whole);
  }
  put_chars(out, value);
}

void put_escape(Output& out, char byte) {
  constexpr std::string_view plain = "\"\\\n\r\t";
  constexpr std::string_view letters = "\"\\nrt";
  out.put('\\');
  if (const std::size_t at = plain.find(byte); at != std::string_view::npos) {
    return out.put(letters[at]);
  }
  out.put(byte < 0x10 ? "u000" : "u00");
  put_chars(out, int{byte}, 16);
}

}  // namespace

void put_string(Output& out, std::string_view text) {
  const auto needs_escape = [](char c) {
    return c == '"' || c == '\\' || static_cast<unsigned char>(c) < 0x20;
  };
  out.put('"');
  for (;;) {
    const auto run =
        static_cast<std::size_t>(std::ranges::find_if(text, needs_escape) - text.begin());
    out.put(text.substr(0, run));
    if (run == text.size()) return out.put('"');
    put_escape(out, text[run]);
    text.remove_prefix(run + 1);
  }
}

void put_number(Output& out, std::int64_t value) { put_integer(out, value); }
void put_number(Output& out, std::uint64_t value) { put_integer(out, value); }
void put_number(Output& out, float value) { put_float(out, value); }
void put_number(Output& out, double value) { put_float(out, value); }

void put_entity(Output& out, Entity entity) {
  if (entity == Entity{}) return out.put(R"("null")");
  out.put('"');
  put_chars(out, entity.index());
  out.put('v');
  put_chars(out, entity.generation());
  out.put('"');
}

Output& JsonBlock::item() {
  new_line(!std::exchange(empty_, false), depth_);
  return *out_;
}

Output& JsonBlock::member(std::string_view name) {
  put_string(item(), name);
  out_->put(": ");
  return *out_;
}

Output& JsonBlock::member(Entity name) {
  put_entity(item(), name);
  out_->put(": ");
  return *out_;
}

void JsonBlock::close() {
  if (!empty_) new_line(false, depth_ - 1);
  out_->put(closer_);
}

void JsonBlock::new_line(bool comma, std::size_t depth) {
  constexpr std::string_view longest = ",\n                ";
  out_->put(longest.substr(0, 2 + (2 * depth)).substr(comma ? 0 : 1));
}

}  // namespace tarn::detail::io
