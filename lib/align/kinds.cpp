#include "kinds.hpp"

#include <tarn/align/alignment.hpp>

namespace tarn::detail {

Kinds::Kinds(const World& world) : masks_(&world.entities.masks()) {
  const auto all = world.types.all();
  sets_.reserve(all.size());
  for (const auto& column : all) {
    Set& set = sets_.push_back({.rows = &none_, .pools = nullptr});
    if (!is_aligned(*column)) continue;
    aligned_ |= mask_of(column->id());
    set.rows = &column->indices();
    if (column->row_order == RowOrder::by_pool) set.pools = column->as_component()->pools();
  }
  key_.resize_for_overwrite(2 * all.size());
  columns_.resize_for_overwrite(all.size());
}

std::uint32_t Kinds::of_block(const BlockTable& blocks, BlockTable::Seat seat) {
  std::uint32_t* end = key_.data();
  const std::uint32_t* first_row = blocks.first_rows(seat.block);
  for (const std::uint32_t column : blocks.columns(seat.block)) {
    end = put(end, column, *first_row++ + seat.number);
  }
  return keys_.intern({key_.data(), end});
}

std::span<const std::uint32_t> Kinds::columns(std::uint32_t kind) noexcept {
  const KeyIndex::Key key = keys_[kind];
  std::size_t count = 0;
  for (std::size_t at = 0; at < key.size(); at += sets_[key[at]].pools != nullptr ? 2U : 1U) {
    columns_[count++] = key[at];
  }
  return {columns_.data(), count};
}

}  // namespace tarn::detail
