#pragma once

#include <cstddef>
#include <cstring>
#include <utility>

#include <tarn/core/memory.hpp>
#include <tarn/reflect/type.hpp>

#include "bytes.hpp"

namespace tarn::detail::io {

/// Values that have been read, side by side, until the whole file is known to be good.
class StagedValues {
 public:
  StagedValues() noexcept = default;
  /// Room for `count`, which `append` fills.
  StagedValues(const Type& type, std::size_t count)
      : type_(&type),
        ops_(internals(type).native != nullptr ? internals(type).native->ops
                                               : &internals(type).ops),
        stride_(type.size()),
        owned_bytes_((count * stride_) + 1),
        first_(Memory().allocate(owned_bytes_, type.alignment())) {}
  /// Flat values, where they lie in a file. Moving from those does not write to them.
  [[nodiscard]] static StagedValues borrowed(const Type& type, const void* first) noexcept {
    StagedValues values;
    values.stride_ = type.size();
    values.first_ = untyped(*static_cast<const std::byte*>(first));
    return values;
  }

  StagedValues(StagedValues&& other) noexcept { *this = std::move(other); }
  StagedValues& operator=(StagedValues&& other) noexcept {
    std::swap(type_, other.type_);
    std::swap(ops_, other.ops_);
    std::swap(stride_, other.stride_);
    std::swap(owned_bytes_, other.owned_bytes_);
    std::swap(first_, other.first_);
    std::swap(built_, other.built_);
    return *this;
  }
  ~StagedValues() {
    if (type_ == nullptr) return;
    for (std::size_t at = type_->is_plain() ? 0 : built_; at-- != 0;) type_->destroy((*this)[at]);
    Memory().deallocate(first_, owned_bytes_, type_->alignment());
  }

  /// A default value; for a flat type that has none, zeros.
  void* append() {
    void* value = (*this)[built_];
    if (ops_->construct != nullptr) {
      ops_->construct(*ops_, value);
    } else {
      std::memset(value, 0, stride_);
    }
    ++built_;
    return value;
  }
  void* append_copy(const void* original) {
    type_->copy((*this)[built_], original);
    return (*this)[built_++];
  }
  void* append_moved(void* original) {
    type_->move((*this)[built_], original);
    return (*this)[built_++];
  }

  [[nodiscard]] void* operator[](std::size_t at) const noexcept {
    return offset_by(first_, at * stride_);
  }

 private:
  const Type* type_ = nullptr;  // null if nothing is owned
  const ValueOps* ops_ = nullptr;
  std::size_t stride_ = 0;
  std::size_t owned_bytes_ = 0;
  void* first_ = nullptr;
  std::size_t built_ = 0;
};

}  // namespace tarn::detail::io
