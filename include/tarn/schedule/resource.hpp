#pragma once

#include <memory>

#include <tarn/core/platform.h>

namespace tarn {

/// A system's parameter for one of the ledger's resources: `Resource<const T>` to read it, and
/// `Resource<T>` to write it. If the ledger has none, the system is not called and the run throws.
template <class T>
class TARN_DETAIL_HANDLE Resource {
 public:
  /// Implicit, so that a test can call a system with a plain value.
  Resource(T& value) noexcept : value_(std::addressof(value)) {}

  T& operator*() const noexcept { return *value_; }
  T* operator->() const noexcept { return value_; }

 private:
  T* value_;
};

}  // namespace tarn
