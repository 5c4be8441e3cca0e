// `std::from_chars` for a float or a double, which libc++ lacks before version 20.
#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <tarn/io/text.hpp>

namespace tarn::detail::io {

/// It takes all of `text` or nothing. `strtod` reads the locale's decimal point, so it is given the
/// number without one: "1.25e3" as "125e1".
template <class Float>
std::from_chars_result parse_float_with_strtod(std::string_view text, Float& value) {
  const auto convert = [](const std::string& number) {
    if constexpr (sizeof(Float) == sizeof(float)) {
      return std::strtof(number.c_str(), nullptr);
    } else {
      return std::strtod(number.c_str(), nullptr);
    }
  };
  std::string_view rest = text;
  const auto take_one_of = [&rest](std::string_view letters) {
    const bool found = !rest.empty() && letters.find(rest.front()) != std::string_view::npos;
    return found ? std::exchange(rest, rest.substr(1)).front() : '\0';
  };
  const auto take_digits = [&rest] {
    const std::size_t count = std::min(rest.find_first_not_of("0123456789"), rest.size());
    return std::exchange(rest, rest.substr(count)).substr(0, count);
  };
  const std::from_chars_result malformed{std::to_address(text.begin()),
                                         std::errc::invalid_argument};
  const char* const end = text.data() + text.size();

  const std::string sign = take_one_of("-") != '\0' ? "-" : "";
  for (const std::string_view word : {"inf", "infinity", "nan"}) {
    if (!same_but_for_case(rest, word)) continue;
    value = std::copysign(convert(std::string(word)), sign.empty() ? Float{1} : Float{-1});
    return {end, std::errc{}};
  }
  std::string digits(take_digits());
  const std::string_view fraction = take_one_of(".") != '\0' ? take_digits() : "";
  digits += fraction;
  std::int64_t exponent = 0;
  if (take_one_of("eE") != '\0') {
    const bool negative = take_one_of("+-") == '-';
    const std::string_view power = take_digits();
    if (power.empty()) return malformed;
    constexpr std::int64_t beyond_any = std::int64_t{1} << 40U;
    for (const char digit : power) exponent = std::min((exponent * 10) + (digit - '0'), beyond_any);
    if (negative) exponent = -exponent;
  }
  if (digits.empty() || !rest.empty()) return malformed;

  const Float number =
      convert(sign + digits + "e" + std::to_string(exponent - std::ssize(fraction)));
  const bool vanished = number == 0 && digits.find_first_not_of('0') != std::string::npos;
  if (vanished || std::isinf(number)) return {end, std::errc::result_out_of_range};
  value = number;
  return {end, std::errc{}};
}

template <class Float>
std::from_chars_result parse_float(std::string_view text, Float& value) {
  if constexpr (requires(const char* at) { std::from_chars(at, at, value); }) {
    return std::from_chars(text.data(), text.data() + text.size(), value);
  } else {
    return parse_float_with_strtod(text, value);
  }
}

}  // namespace tarn::detail::io
