// Sprites drawn back to front, while 1% of them change their depth in each frame.
#include <algorithm>
#include <random>

#include "sides/tarn/world.hpp"

namespace tarn::bench::with_tarn {
namespace {

struct Depth {
  std::uint32_t z = 0;
};

struct DrawOrder : Populated<Position> {
  static constexpr bool evolves = true;

  StorageRef<Depth> depths = ledger.storage<Depth>();
  std::mt19937 random{1};
  std::uint64_t picture = 0;

  explicit DrawOrder(const Input& given) : Populated(given) {
    for (const Entity entity : entities) depths.set(entity, {static_cast<std::uint32_t>(random())});
  }
  void prepare() {
    for (std::size_t left = entities.size() / 100; left != 0; --left) {
      const Entity entity = entities[random() % entities.size()];
      depths.get(entity).z = static_cast<std::uint32_t>(random());
    }
  }
  void draw(const Position& position) { picture = (picture * 3) + bits(position.x); }
  [[nodiscard]] std::uint64_t result() const { return picture; }
};

struct OrderBy : DrawOrder {
  Query<const Depth, const Position> query =
      ledger.query<const Depth, const Position>().order_by<Depth>(&Depth::z);

  using DrawOrder::DrawOrder;
  void run() {
    query.each([this](const Depth& /*depth*/, const Position& position) { draw(position); });
  }
};

struct SortEachFrame : DrawOrder {
  std::vector<std::uint64_t> keys;

  using DrawOrder::DrawOrder;
  void run() {
    keys.clear();
    for (const Depth depth : depths) keys.push_back((std::uint64_t{depth.z} << 32U) | keys.size());
    std::ranges::sort(keys);
    for (const std::uint64_t key : keys) draw(positions.raw()[key & 0xFFFF'FFFFU]);
  }
};

const Sides order_sides{
    repeated<OrderBy>("order_by", "tarn"),
    repeated<SortEachFrame>("order_by", "std::sort"),
};

}  // namespace
}  // namespace tarn::bench::with_tarn
