#include "support/errors.hpp"

namespace tarn::test {

::testing::AssertionResult raises(FunctionRef<void()> action, const ExpectedError& expected) {
  try {
    action();
  } catch (const Error& error) {
    const std::string_view message = error.what();
    if (error.code() != expected.code) {
      return ::testing::AssertionFailure()
             << "the error has code " << static_cast<int>(error.code()) << ": " << message;
    }
    for (const std::string_view word : expected.words) {
      if (message.find(word) == std::string_view::npos) {
        return ::testing::AssertionFailure() << '"' << word << "\" is not in: " << message;
      }
    }
    return ::testing::AssertionSuccess();
  }
  return ::testing::AssertionFailure() << "nothing was thrown";
}

}  // namespace tarn::test
