#include "json_scalars.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <optional>

#include <tarn/io/json_names.hpp>
#include <tarn/io/text.hpp>

#include "parse_float.hpp"

namespace tarn::detail::io {
namespace {

/// Whether all of `text` is a number that fits `value`.
template <class Number, class... Base>
bool parse_all(std::string_view text, Number& value, Base... base) noexcept {
  const auto [stop, error] =
      std::from_chars(text.data(), text.data() + text.size(), value, base...);
  return stop == text.data() + text.size() && error == std::errc{};
}

std::string_view without_plus(std::string_view text) noexcept {
  return text.starts_with('+') && !text.starts_with("+-") ? text.substr(1) : text;
}

std::string_view number_text(JsonValue json) {
  if (json.is(JsonKind::number)) return json.text();
  if (!json.is(JsonKind::string)) json.fail_as_not("a number");
  return without_plus(trimmed(json.text()));
}

[[noreturn]] void fail_as_no_number(JsonValue json) {
  const bool has_comma = json.text().find(',') != std::string_view::npos;
  json.fail_as_not(has_comma ? "a number with no comma (a point marks decimals)" : "a number");
}

/// The size of a decimal with a fraction or an exponent, worked out on its digits. Nothing if it
/// passes 64 bits.
std::optional<std::uint64_t> whole_magnitude(JsonValue json, std::string_view text) {
  const std::size_t e = std::min(text.find_first_of("eE"), text.size());
  std::int32_t exponent = 0;
  if (e != text.size() && !parse_all(without_plus(text.substr(e + 1)), exponent)) {
    fail_as_no_number(json);
  }
  std::string digits(text.substr(0, e));
  const std::size_t point = std::min(digits.find('.'), digits.size());
  digits.erase(point, 1);
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos) {
    fail_as_no_number(json);
  }

  const std::size_t last = digits.find_last_not_of('0');
  if (last == std::string::npos) return 0;
  const std::int64_t zeros =
      static_cast<std::int64_t>(point) + exponent - static_cast<std::int64_t>(last) - 1;
  if (zeros < 0) json.fail_as_not("a whole number");
  digits.resize(last + 1);
  digits.append(static_cast<std::size_t>(std::min<std::int64_t>(zeros, 20)), '0');
  std::uint64_t magnitude = 0;
  return parse_all(digits, magnitude) ? std::optional(magnitude) : std::nullopt;
}

template <class Float>
Float read_floating(JsonValue json, std::string_view range) {
  const std::string_view text = number_text(json);
  Float value = 0;
  const auto [stop, error] = parse_float(text, value);
  const bool whole = stop == text.data() + text.size();
  if (whole && error == std::errc{}) return value;
  if (whole && error == std::errc::result_out_of_range) json.fail_as_not(range);

  BitsOf<Float> bits = 0;
  if (!text.starts_with("NaN:") || !parse_all(text.substr(4), bits, 16)) fail_as_no_number(json);
  // The bits of a NaN of the other width make no NaN of this one.
  value = std::bit_cast<Float>(bits);
  return std::isnan(value) ? value : std::numeric_limits<Float>::quiet_NaN();
}

std::uint64_t whole_within(JsonValue json, std::string_view text, std::int64_t least,
                           std::uint64_t most) {
  const bool negative = text.starts_with('-');
  if (negative) text.remove_prefix(1);
  std::optional<std::uint64_t> magnitude = 0;
  if (!parse_all(text, *magnitude)) magnitude = whole_magnitude(json, text);
  if (!magnitude || *magnitude > (negative ? 0 - static_cast<std::uint64_t>(least) : most)) {
    json.fail_as_not("a number from " + std::to_string(least) + " to " + std::to_string(most));
  }
  return negative ? 0 - *magnitude : *magnitude;
}

}  // namespace

std::uint64_t read_whole(JsonValue json, std::int64_t least, std::uint64_t most) {
  return whole_within(json, number_text(json), least, most);
}

std::uint64_t read_whole(JsonValue json, Kind kind) {
  return read_whole(json, number_text(json), kind);
}

std::uint64_t read_whole(JsonValue json, std::string_view part, Kind kind) {
  const bool has_sign = kind <= Kind::int64;
  const auto doublings =
      static_cast<unsigned>(kind) - static_cast<unsigned>(has_sign ? Kind::int8 : Kind::uint8);
  const std::uint64_t most = ~std::uint64_t{0} >> (64 - (8U << doublings) + (has_sign ? 1 : 0));
  return whole_within(json, without_plus(part), has_sign ? static_cast<std::int64_t>(~most) : 0,
                      most);
}

float read_float(JsonValue json) {
  const std::string_view text = json.text();
  if (text.starts_with("NaN:") && text.size() > 12) return static_cast<float>(read_double(json));
  return read_floating<float>(json, "a number that fits a 32-bit float");
}

double read_double(JsonValue json) {
  return read_floating<double>(json, "a number that fits a 64-bit float");
}

bool read_bool(JsonValue json) {
  const std::string_view text = trimmed(json.text());
  if (same_but_for_case(text, "true") || text == "1" || text == "1.0") return true;
  if (same_but_for_case(text, "false") || text == "0" || text == "0.0") return false;
  json.fail_as_not("true or false");
}

bool read_flag(JsonValue object, std::string_view name) {
  const std::optional<JsonValue> given = find_member(object, name);
  return given && read_bool(*given);
}

Entity read_entity(JsonValue json) {
  const std::string_view text = json.text();
  const auto v = static_cast<std::size_t>(
      std::ranges::find_if(text, [](char c) { return c == 'v' || c == 'V'; }) - text.begin());
  std::uint32_t index = 0;
  std::uint32_t generation = 0;
  if (parse_all(text.substr(0, v), index) &&
      (v == text.size() || parse_all(text.substr(v + 1), generation))) {
    return Entity(index, generation);
  }
  if (!same_but_for_case(text, "null")) json.fail_as_not(R"(an entity, such as "7v0")");
  return {};
}

}  // namespace tarn::detail::io
