#pragma once

#include <exception>
#include <utility>

namespace tarn::detail {

/// Lets a series of steps finish although some throw, and keeps the first exception for afterwards.
class FirstError {
 public:
  /// Returns false if `step` threw.
  template <class Step>
  bool attempt(Step&& step) noexcept {
#ifdef __cpp_exceptions
    try {
      std::forward<Step>(step)();
    } catch (...) {
      if (!first_) first_ = std::current_exception();
      return false;
    }
#else
    std::forward<Step>(step)();
#endif
    return true;
  }

  explicit operator bool() const noexcept { return static_cast<bool>(first_); }

  void rethrow() const {
    if (first_) [[unlikely]]
      std::rethrow_exception(first_);
  }

 private:
  std::exception_ptr first_;
};

}  // namespace tarn::detail
