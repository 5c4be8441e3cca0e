#include "sides/tarn/world.hpp"

namespace tarn::bench::with_tarn {
namespace {

struct PoolIterate : Paintable<Position> {
  explicit PoolIterate(const Input& given) : Paintable(given) { paint(); }
  void run() {
    ledger.query<Position, const Material>().each(
        [](Position& position, const Material& material) { advance(position, material.drift); });
  }
  [[nodiscard]] std::uint64_t result() const { return digest_all(positions.raw()); }
};

struct PoolSort : PoolIterate {
  using PoolIterate::PoolIterate;
  void run() { ledger.sort_by_pool<Material, Position>(); }
  [[nodiscard]] std::uint64_t result() const {
    RunDigest runs;
    for (std::size_t row = 0; row < input.size; ++row) {
      runs.add(positions.raw()[row], materials.raw()[row]);
    }
    return runs.sum;
  }
};

/// A new query each time, so nothing is cached.
struct PoolVisit : PoolIterate {
  explicit PoolVisit(const Input& given) : PoolIterate(given) {
    ledger.sort_by_pool<Material, Position>();
  }
  void run() { visit(ledger.query<Position, const Material>()); }

  static void visit(const Query<Position, const Material>& query) {
    query.each_pool<Material>([](const Material& material, auto members) {
      members.each([drift = material.drift](Position& position, const Material& /*same*/) {
        advance(position, drift);
      });
    });
  }
};

struct KeptPoolVisit : PoolVisit {
  Query<Position, const Material> query = ledger.query<Position, const Material>();

  using PoolVisit::PoolVisit;
  void run() const { visit(query); }
};

const Sides pools_sides{
    repeated<PoolIterate>("pool_iterate", "tarn"),
    repeated<KeptPoolVisit>("pool_visit", "tarn"),
    repeated<PoolVisit>("pool_visit", "new query"),
    once<PoolSort>("pool_sort", "tarn"),
};

}  // namespace
}  // namespace tarn::bench::with_tarn
