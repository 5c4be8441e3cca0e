#pragma once

#include <array>
#include <cstddef>

#include <tarn/core/flat_array.hpp>

namespace tarn::detail {

/// A list that allocates only past eight elements. Boost's `small_vector` would add a tenth to the
/// compile time of every program that has a query.
template <Flat T>
class Few {
 public:
  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] bool empty() const noexcept { return size_ == 0; }
  [[nodiscard]] const T* data() const noexcept {
    return size_ <= room ? first_.data() : all_.data();
  }
  [[nodiscard]] const T* begin() const noexcept { return data(); }
  [[nodiscard]] const T* end() const noexcept { return data() + size_; }
  [[nodiscard]] const T& front() const noexcept { return first_[0]; }
  const T& operator[](std::size_t at) const noexcept { return data()[at]; }

  const T& push_back(T value) {
    if (size_ < room) return first_[size_++] = value;
    while (all_.size() < room) all_.push_back(first_[all_.size()]);
    all_.push_back(value);
    return all_[size_++];
  }

 private:
  static constexpr std::size_t room = 8;

  std::size_t size_ = 0;
  std::array<T, room> first_{};
  FlatArray<T> all_;  // once they outgrow first_
};

}  // namespace tarn::detail
