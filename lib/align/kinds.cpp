#include "kinds.hpp"

#include <tarn/align/alignment.hpp>

namespace tarn::detail {

Kinds::Kinds(const World& world) {
  const auto all = world.types.all();
  TypeMask aligned = 0;
  sets_.reserve(all.size());
  for (const auto& column : all) {
    Set& set = sets_.push_back({.rows = &none_, .pools = nullptr});
    if (!is_aligned(*column) || column->indices().empty()) continue;
    shared_bits_ |= aligned & mask_of(column->id());
    aligned |= mask_of(column->id());
    set.rows = &column->indices();
    if (column->row_order == RowOrder::by_pool) set.pools = column->as_component()->pools();
    go_by_pool_ |= set.pools != nullptr;
  }
  nodes_.reserve(32);
  nodes_.push_back({.others = aligned});
  columns_.resize_for_overwrite(all.size());
}

std::uint32_t Kinds::find_child(std::uint32_t kind, std::uint32_t column, std::uint32_t pool) {
  const std::uint32_t child = 1 + edges_.intern(std::array{kind, column, pool});
  if (child == nodes_.size()) {
    const TypeMask settled = mask_of(ComponentId{column}) & ~shared_bits_;
    nodes_.push_back({.others = others(kind) & ~settled, .width = width(kind) + 1});
  }
  Node& node = nodes_[kind];
  node.last_column = column;
  node.last_pool = pool;
  return node.last_child = child;
}

std::uint32_t Kinds::find_kind(const BlockTable& blocks, BlockTable::Block block) {
  const std::uint32_t seat = blocks.first_taken(block);
  const std::uint32_t* first_row = blocks.first_rows(block);
  std::uint32_t kind = root;
  bool has_pool = false;
  for (const std::uint32_t column : blocks.columns(block)) {
    const std::uint32_t row = *first_row++ + seat;
    kind = with(kind, column, goes_by_pool(column) ? pool_in(column, row) : 0);
    has_pool |= goes_by_pool(column);
  }
  if (has_pool) return kind;
  by_archetype_.resize(blocks.archetype_count());
  return by_archetype_[blocks.archetype(block)] = kind;
}

std::span<const std::uint32_t> Kinds::columns(std::uint32_t kind) noexcept {
  const std::span<std::uint32_t> all(columns_.data(), width(kind));
  for (std::size_t at = all.size(); at-- != 0; kind = edges_[kind - 1][0])
    all[at] = edges_[kind - 1][1];
  return all;
}

}  // namespace tarn::detail
