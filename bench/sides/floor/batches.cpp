#include "sides/programs/batches.hpp"

#include <utility>

namespace tarn::bench {
namespace {

class VectorPerPool {
 public:
  VectorPerPool(std::uint32_t size, std::vector<Material> palette)
      : places_(size), palette_(std::move(palette)), pools_(palette_.size()) {}

  void spawn(std::uint32_t slot, std::uint32_t pool) { add(slot, pool, nth<Position>(slot)); }
  Position despawn(std::uint32_t slot) {
    const auto [number, row] = places_[slot];
    Pool& pool = pools_[number];
    places_[pool.slots[row] = pool.slots.back()].row = row;
    const Position position = std::exchange(pool.positions[row], pool.positions.back());
    pool.slots.pop_back();
    pool.positions.pop_back();
    return position;
  }
  void repaint(std::uint32_t slot, std::uint32_t pool) { add(slot, pool, despawn(slot)); }
  void end_frame() {}

  void visit() {
    for (std::size_t pool = 0; pool < pools_.size(); ++pool) {
      const Velocity drift = palette_[pool].drift;
      for (Position& position : pools_[pool].positions) advance(position, drift);
    }
  }
  [[nodiscard]] std::uint64_t checksum() const {
    std::uint64_t sum = 0;
    for (const Pool& pool : pools_) sum += digest_all(pool.positions);
    return sum;
  }

 private:
  struct Pool {
    std::vector<std::uint32_t> slots;
    std::vector<Position> positions;
  };
  struct Place {
    std::uint32_t pool;
    std::uint32_t row;
  };

  void add(std::uint32_t slot, std::uint32_t pool, Position position) {
    places_[slot] = {pool, static_cast<std::uint32_t>(pools_[pool].slots.size())};
    pools_[pool].slots.push_back(slot);
    pools_[pool].positions.push_back(position);
  }

  std::vector<Place> places_;
  std::vector<Material> palette_;
  std::vector<Pool> pools_;
};

const Sides floor_batches_sides{repeated<Batches<VectorPerPool>>("living_pools", "floor")};

}  // namespace
}  // namespace tarn::bench
