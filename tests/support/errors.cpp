#include "support/errors.hpp"

#include <csignal>
#include <cstdio>
#include <optional>
#include <string>

#ifndef __cpp_exceptions
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace tarn::test {
namespace {

#ifdef __cpp_exceptions

std::optional<Error> error_of(FunctionRef<void()> action) {
  try {
    action();
  } catch (const Error& error) {
    return error;
  }
  return std::nullopt;
}

#else

/// Runs `action` in a child process. An error counts only if the handler saw it, and then the
/// library printed its message and aborted.
std::optional<Error> error_of(FunctionRef<void()> action) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) return std::nullopt;
  const pid_t child = fork();
  if (child == 0) {
    const rlimit no_core_file{};
    setrlimit(RLIMIT_CORE, &no_core_file);
    dup2(ends[1], STDERR_FILENO);
    set_error_handler(
        [](const Error& error) { std::fputc(static_cast<int>(error.code()), stderr); });
    action();
    _exit(0);
  }
  close(ends[1]);
  std::string printed;
  for (char letter = 0; read(ends[0], &letter, 1) == 1;) printed += letter;
  close(ends[0]);
  int status = 0;
  waitpid(child, &status, 0);
  const bool aborted = WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT;
  if (!aborted || printed.find("tarn: ") != 1) return std::nullopt;
  return Error(static_cast<ErrorCode>(printed[0]), printed.substr(1));
}

#endif

}  // namespace

::testing::AssertionResult raises(FunctionRef<void()> action, const ExpectedError& expected) {
  const std::optional<Error> error = error_of(action);
  if (!error) return ::testing::AssertionFailure() << "nothing was raised";
  const std::string_view message = error->what();
  if (error->code() != expected.code) {
    return ::testing::AssertionFailure()
           << "the error has code " << static_cast<int>(error->code()) << ": " << message;
  }
  for (const std::string_view word : expected.words) {
    if (message.find(word) == std::string_view::npos) {
      return ::testing::AssertionFailure() << '"' << word << "\" is not in: " << message;
    }
  }
  return ::testing::AssertionSuccess();
}

}  // namespace tarn::test
