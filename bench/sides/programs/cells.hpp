// The cells of a map, each of which is one of a few 64-byte values.
#pragma once

#include <array>
#include <cstdint>

#include "sides/data.hpp"

namespace tarn::bench {

struct Tile {
  std::array<float, 16> shading{};
};

inline Tile tile_of(std::uint32_t number) {
  Tile tile;
  tile.shading.fill(static_cast<float>(number));
  return tile;
}

inline std::uint64_t digest(std::uint64_t cell, const Tile& tile) {
  return ((2 * cell) + 1) * bits(tile.shading.back());
}

}  // namespace tarn::bench
