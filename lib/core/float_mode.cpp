#include <tarn/core/float_mode.hpp>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

namespace tarn::detail {

FloatMode::FloatMode() noexcept {
  std::fegetenv(&environment_);
#ifdef __SSE__
  sse_ = _mm_getcsr();
#endif
}

void FloatMode::adopt() const noexcept {
  std::fesetenv(&environment_);
#ifdef __SSE__
  _mm_setcsr(sse_);
#endif
}

void FloatMode::adopt_default() noexcept {
  std::fesetenv(FE_DFL_ENV);
#ifdef __SSE__
  _mm_setcsr(_MM_MASK_MASK);
#endif
}

}  // namespace tarn::detail
