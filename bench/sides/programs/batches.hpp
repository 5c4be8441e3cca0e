// A renderer's loop over what shares a Material, in a world where entities come, go and change
// theirs.
//
// A side has `spawn`, `despawn`, `repaint`, `end_frame`, `visit` and `checksum`.
#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "sides/data.hpp"

namespace tarn::bench {

/// In each frame 1% of the entities are replaced and 1% repainted. Only the visit is timed.
template <class Side>
class Batches {
 public:
  static constexpr bool evolves = true;
  static constexpr std::uint32_t pools = 100;

  explicit Batches(const Input& input)
      : size_(static_cast<std::uint32_t>(input.size)), side_(size_, palette_of(Input(1, pools))) {
    for (std::uint32_t slot = 0; slot < size_; ++slot) side_.spawn(slot, below(pools));
    for (int frame = 0; frame < 200; ++frame) prepare();
  }

  void prepare() {
    for (std::uint32_t left = size_ / 100; left != 0; --left) {
      const std::uint32_t slot = below(size_);
      side_.despawn(slot);
      side_.spawn(slot, below(pools));
      const std::uint32_t other = below(size_);
      side_.repaint(other, below(pools));
    }
    side_.end_frame();
  }
  void run() { side_.visit(); }
  [[nodiscard]] std::uint64_t result() { return side_.checksum(); }

 private:
  std::uint32_t below(std::uint32_t limit) { return static_cast<std::uint32_t>(random_()) % limit; }

  std::uint32_t size_;
  std::mt19937 random_{1};
  Side side_;
};

}  // namespace tarn::bench
