// Counting allocations, and failing each step of a call in turn.
//
// These work through a replacement for the global `operator new`, which every test program gets.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <string>

#include <gtest/gtest.h>

#include <tarn/core/function_ref.hpp>
#include <tarn/testing/fuse.hpp>

namespace tarn::test {

using detail::conformance::Fuse;

struct Allocations {
  std::size_t count = 0;
  std::size_t bytes = 0;  ///< asked for, whether or not they were freed again
};

/// What `action` takes from the global `operator new`, on this thread.
[[nodiscard]] Allocations allocations_in(FunctionRef<void()> action);

/// Knows how much of it is in use, and fails the test if any still is when it ends. It does not go
/// through `operator new`, but `fail_step` fails its allocations too.
class CountingResource final : public std::pmr::memory_resource {
 public:
  CountingResource() = default;
  CountingResource(const CountingResource&) = delete;
  CountingResource& operator=(const CountingResource&) = delete;
  ~CountingResource() override;

  [[nodiscard]] std::size_t bytes_in_use() const noexcept { return bytes_in_use_; }

 private:
  void* do_allocate(std::size_t bytes, std::size_t alignment) override;
  void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override;
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }

  std::size_t bytes_in_use_ = 0;
};

enum class Outcome : std::uint8_t {
  threw,
  absorbed,   ///< the step failed and the call went on, as `std::vector::shrink_to_fit` does
  completed,  ///< the call has fewer steps
};

enum class Shortage : std::uint8_t {
  passing,  ///< only that step fails
  lasting,  ///< so does every allocation after it
};

#ifdef __cpp_exceptions

/// Runs `action` with its `step`th step failing, counting from 1. A step is an allocation, or a
/// construction, comparison or hash of a `Throwing`.
[[nodiscard]] Outcome fail_step(std::size_t step, FunctionRef<void()> action,
                                Shortage shortage = Shortage::passing);

/// For each step of `action(state)`: makes a new state, fails that step, and calls `check(state)`
/// if the call threw. Fails the test if it never did.
template <class Make, class Action, class Check>
void fail_each_step(const Make& make, const Action& action, const Check& check) {
  bool threw = false;
  for (std::size_t step = 1; !::testing::Test::HasFailure(); ++step) {
    SCOPED_TRACE("failing step " + std::to_string(step));
    auto state = make();
    const Outcome outcome = fail_step(step, [&] { action(state); });
    if (outcome == Outcome::completed) {
      EXPECT_TRUE(threw) << "the call has no step that can fail";
      return;
    }
    if (outcome == Outcome::threw) {
      threw = true;
      check(state);
    }
  }
}

#else

void fail_each_step(const auto& /*make*/, const auto& /*action*/, const auto& /*check*/) {
  GTEST_SKIP() << "a step can fail only by throwing";
}

#endif

}  // namespace tarn::test
