#pragma once

#include <tarn/core/float_mode.hpp>

namespace tarn::detail::io {

/// While it lasts, this thread rounds to the nearest and keeps tiny numbers. Games often flush
/// those to zero, and the conversions between numbers and text then do too.
class ExactFloats {
 public:
  ExactFloats() noexcept { FloatMode::adopt_default(); }
  ExactFloats(const ExactFloats&) = delete;
  ExactFloats& operator=(const ExactFloats&) = delete;
  ~ExactFloats() { before_.adopt(); }

 private:
  FloatMode before_;
};

}  // namespace tarn::detail::io
