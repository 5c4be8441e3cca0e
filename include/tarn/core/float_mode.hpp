#pragma once

#include <cfenv>

namespace tarn::detail {

/// How a thread rounds, and whether it flushes tiny numbers to zero.
class FloatMode {
 public:
  /// That of this thread, now.
  FloatMode() noexcept;
  /// Makes it this thread's.
  void adopt() const noexcept;
  /// Makes this thread round to the nearest and keep tiny numbers.
  static void adopt_default() noexcept;

 private:
  std::fenv_t environment_{};
  [[maybe_unused]] unsigned sse_ = 0;  // MinGW's `fesetenv` leaves that register alone
};

}  // namespace tarn::detail
