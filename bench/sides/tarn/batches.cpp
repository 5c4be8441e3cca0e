#include "sides/programs/batches.hpp"

#include "sides/tarn/world.hpp"

namespace tarn::bench::with_tarn {
namespace {

class ByPool {
 public:
  ByPool(std::uint32_t size, std::vector<Material> palette)
      : handles_(size), palette_(std::move(palette)) {
    materials_.set_row_order(RowOrder::by_pool);
  }

  void spawn(std::uint32_t slot, std::uint32_t pool) {
    handles_[slot] = ledger_.create(nth<Position>(slot));
    repaint(slot, pool);
  }
  void despawn(std::uint32_t slot) { ledger_.destroy(handles_[slot]); }
  void repaint(std::uint32_t slot, std::uint32_t pool) {
    materials_.intern(handles_[slot], palette_[pool]);
  }
  void end_frame() { ledger_.end_frame(); }

  void visit() const {
    placed_.each_pool<Material>([](const Material& material, auto members) {
      members.each([drift = material.drift](Position& position) { advance(position, drift); });
    });
  }
  [[nodiscard]] std::uint64_t checksum() { return digest_all(ledger_.storage<Position>()); }

 private:
  Ledger ledger_;
  StorageRef<Material> materials_ = ledger_.storage<Material>();
  Query<Position> placed_ = ledger_.query<Position>();
  std::vector<Entity> handles_;
  std::vector<Material> palette_;
};

const Sides batches_sides{repeated<Batches<ByPool>>("living_pools", "tarn")};

}  // namespace
}  // namespace tarn::bench::with_tarn
