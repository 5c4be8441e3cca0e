// The reader of floats that libc++ needs. It is tested with every library.
#include <bit>
#include <limits>
#include <optional>
#include <random>

#include <gtest/gtest.h>

#include "../../lib/io/parse_float.hpp"

namespace tarn::test::saved::floats {
namespace {

template <class Float>
std::optional<Float> parsed(std::string_view text, std::errc expected = {}) {
  Float value = 0;
  const std::errc error = detail::io::parse_float_with_strtod(text, value).ec;
  EXPECT_EQ(error, expected) << text;
  return error == std::errc{} ? std::optional(value) : std::nullopt;
}

template <class Float, class Bits>
void expect_round_trips() {
  std::mt19937_64 random(1);
  for (int round = 0; round < 2000; ++round) {
    const auto bits = static_cast<Bits>(random() >> (round % 2 != 0 ? 0 : random() % 64));
    if (std::isnan(std::bit_cast<Float>(bits))) continue;
    std::string text(64, ' ');
    const char* end = std::to_chars(text.data(), &text.back(), std::bit_cast<Float>(bits)).ptr;
    text.resize(static_cast<std::size_t>(end - text.data()));
    ASSERT_EQ(std::bit_cast<Bits>(parsed<Float>(text).value_or(0)), bits) << text;
  }
}

TEST(FloatsFromStrtod, KeepEveryBit) {
  expect_round_trips<float, std::uint32_t>();
  expect_round_trips<double, std::uint64_t>();
}

TEST(FloatsFromStrtod, FollowTheGrammarOfFromChars) {
  EXPECT_EQ(parsed<double>(".5"), 0.5);
  EXPECT_EQ(parsed<double>("-12.E+1"), -120);
  EXPECT_EQ(parsed<double>("0e99999999999999999999999"), 0);
  EXPECT_EQ(parsed<float>("-Infinity"), -std::numeric_limits<float>::infinity());
  EXPECT_TRUE(std::isnan(parsed<float>("NaN").value_or(0)));
  for (const char* text : {"", "-", ".", "+1", " 1", "1 ", "1e", "1e+", "0x10", "1,5", "infinit"}) {
    parsed<double>(text, std::errc::invalid_argument);
  }
  for (const char* text : {"1e39", "-1e-46", "1e99999999999999999999999"}) {
    parsed<float>(text, std::errc::result_out_of_range);
  }
}

}  // namespace
}  // namespace tarn::test::saved::floats
