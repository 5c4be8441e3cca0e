#include <entt/core/algorithm.hpp>

#include "sides/entt/sharing.hpp"

namespace tarn::bench::with_entt {
namespace {

using Index = ByIndex::Component;

template <class Sharing>
struct PoolIterate : Paintable<Sharing, Position> {
  explicit PoolIterate(const Input& given) : Paintable<Sharing, Position>(given) { this->paint(); }
  void run() {
    entt::basic_view(this->positions, std::as_const(this->materials))
        .each([this](Position& position, const typename Sharing::Component& component) {
          advance(position, this->sharing.read(component).drift);
        });
  }
  [[nodiscard]] std::uint64_t result() const { return digest_all(this->positions); }
};

struct PoolSort : PoolIterate<ByIndex> {
  Group<Position, Index> group = registry.group<Position, Index>();

  using PoolIterate::PoolIterate;
  void run() const {
    group.sort<Index>([](Index a, Index b) { return a.index < b.index; });
  }
  [[nodiscard]] std::uint64_t result() {
    RunDigest runs;
    group.each([&](const Position& p, Index index) { runs.add(p, sharing.read(index)); });
    return runs.sum;
  }
};

/// One pass of 10 bits: this sort is fitted to the 1,000 Materials.
struct PoolRadixSort : PoolSort {
  using PoolSort::PoolSort;
  void run() {
    const auto unused = [](entt::entity /*a*/, entt::entity /*b*/) { return false; };
    group.sort(unused, [this](const auto& first, const auto& last, auto /*compare*/) {
      entt::radix_sort<10, 10>{}(first, last, [this](auto e) { return materials.get(e).index; });
    });
  }
};

struct PoolVisit : PoolRadixSort {
  explicit PoolVisit(const Input& given) : PoolRadixSort(given) { PoolRadixSort::run(); }
  void run() {
    group.each([this](Position& p, Index index) { advance(p, sharing.read(index).drift); });
  }
  [[nodiscard]] std::uint64_t result() const { return digest_all(positions); }
};

const Sides pools_sides{
    repeated<PoolIterate<ByCopy>>("pool_iterate", "copies"),
    repeated<PoolIterate<ByIndex>>("pool_iterate", "index"),
    repeated<PoolVisit>("pool_visit", "group"),
    once<PoolSort>("pool_sort", "group"),
    once<PoolRadixSort>("pool_sort", "radix"),
};

}  // namespace
}  // namespace tarn::bench::with_entt
