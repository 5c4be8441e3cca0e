#pragma once

#include <array>
#include <string_view>

#include <gtest/gtest.h>

#include <tarn/core/error.hpp>
#include <tarn/core/function_ref.hpp>

namespace tarn::test {

struct ExpectedError {
  ErrorCode code;
  std::array<std::string_view, 4> words;  ///< parts of the message

  template <class... Words>
  explicit ExpectedError(ErrorCode expected, const Words&... parts)
      : code(expected), words{std::string_view(parts)...} {}
};

::testing::AssertionResult raises(FunctionRef<void()> action, const ExpectedError& expected);

}  // namespace tarn::test

/// `EXPECT_ERROR(storage.get(e), missing, "7v0", "Position")`: an `ErrorCode`, then up to four
/// parts of the message. Put an expression that has a bare comma in parentheses.
///
/// Without exceptions the expression runs in a child process, so the test sees none of its effects.
/// A test that needs those, or that throws, goes inside `#ifdef __cpp_exceptions`.
#define EXPECT_ERROR(expression, ...)                                      \
  EXPECT_TRUE(::tarn::test::raises([&] { static_cast<void>(expression); }, \
                                   ::tarn::test::ExpectedError(::tarn::ErrorCode::__VA_ARGS__)))
