// The rows that a pass leaves alone, although some of their entities are loose.
//
// A *map* is a page of ids that some storages hold whole and in order, and of which few have any
// other type: cells, with an item here and there. Lining those few up would cost every cell its
// index, and a query gains little by it, since a row in order is found without a look-up.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "kinds.hpp"
#include "survey.hpp"

namespace tarn::detail {

class Maps {
 public:
  /// Takes their entities out of `loose`.
  Maps(Kinds& kinds, FlatArray<LooseEntity>& loose);

  /// The rows of the entities that it took.
  [[nodiscard]] std::uint64_t loose_rows() const noexcept { return loose_rows_; }
  /// Whether a block that starts at this row of a column would have a row of a map.
  [[nodiscard]] bool overlap(std::uint32_t column, std::uint32_t first_row) const noexcept;
  [[nodiscard]] bool overlap(const BlockTable& blocks, BlockTable::Block block) const noexcept;

 private:
  /// A column, and the row of the page's first id.
  using Start = std::pair<std::uint32_t, std::uint32_t>;

  bool take(Kinds& kinds, std::span<const LooseEntity> page);

  std::vector<Start> starts_;  // sorted
  std::uint64_t loose_rows_ = 0;
};

}  // namespace tarn::detail
