#pragma once

#include <cstddef>
#include <cstdlib>
#include <new>

namespace tarn::detail::conformance {

/// While one exists, the `step`th call of `tick` on this thread throws, counting from 1.
class Fuse {
 public:
  /// A `bad_alloc`, so that an allocator may throw it too.
  struct Blown : std::bad_alloc {
    [[nodiscard]] const char* what() const noexcept override { return "a planned failure"; }
  };

  explicit Fuse(std::size_t step) noexcept : remaining_(step) { armed = this; }
  Fuse(const Fuse&) = delete;
  Fuse& operator=(const Fuse&) = delete;
  ~Fuse() { armed = nullptr; }

  /// Marks a point at which a test may want a failure.
  static void tick() {
    if (armed == nullptr || armed->blown()) return;
    if (--armed->remaining_ != 0) return;
#ifdef __cpp_exceptions
    throw Blown();
#else
    std::abort();
#endif
  }

  [[nodiscard]] bool blown() const noexcept { return remaining_ == 0; }

 private:
  static inline thread_local Fuse* armed = nullptr;
  std::size_t remaining_;
};

}  // namespace tarn::detail::conformance
