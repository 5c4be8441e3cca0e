#pragma once

#include <cstdint>
#include <vector>

namespace tarn::detail {

enum class PoolState : std::uint8_t { free, loose, interned, pinned };

/// All that decides the ids of a storage's pools, present and future. Each index from 0 up is
/// either that of a pool or vacant.
struct PoolLayout {
  struct Pool {
    std::uint32_t index;
    std::uint32_t serial;
    PoolState state;
  };

  std::vector<Pool> pools;
  std::vector<std::uint32_t> vacant;  ///< in the order in which they will be used again
  std::uint32_t last_serial = 0;
};

}  // namespace tarn::detail
