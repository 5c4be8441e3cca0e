#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace tarn::detail::conformance {

/// Random numbers that depend on the seed alone, whatever the standard library.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) noexcept : state_(seed) {}

  /// From 0 to `bound` - 1.
  std::uint32_t below(std::size_t bound) noexcept {
    state_ = (state_ * 6'364'136'223'846'793'005U) + 1'442'695'040'888'963'407U;
    return static_cast<std::uint32_t>(((state_ >> 32U) * bound) >> 32U);
  }
  int number(std::size_t bound) noexcept { return static_cast<int>(below(bound)); }

  /// Each of 0 to `size` - 1 once.
  std::vector<std::uint32_t> shuffled(std::size_t size) {
    std::vector<std::uint32_t> order(size);
    for (std::uint32_t at = 0; at < size; ++at) {
      order[at] = at;
      std::swap(order[at], order[below(at + 1)]);
    }
    return order;
  }

 private:
  std::uint64_t state_;
};

}  // namespace tarn::detail::conformance
