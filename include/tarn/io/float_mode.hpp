#pragma once

#include <cfenv>

namespace tarn::detail::io {

/// While it lasts, this thread rounds to the nearest and keeps tiny numbers. Games often flush
/// those to zero, and the conversions between numbers and text then do too.
class ExactFloats {
 public:
  ExactFloats() noexcept {
    std::fegetenv(&before_);
    std::fesetenv(FE_DFL_ENV);
  }
  ExactFloats(const ExactFloats&) = delete;
  ExactFloats& operator=(const ExactFloats&) = delete;
  ~ExactFloats() { std::fesetenv(&before_); }

 private:
  std::fenv_t before_{};
};

}  // namespace tarn::detail::io
