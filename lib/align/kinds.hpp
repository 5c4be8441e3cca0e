// Entities may share a block if they are of one kind: they have the same aligned types, and the
// same pool of each that is ordered by pool.
//
// Kinds form a tree. A child has one more column than its parent, of a higher id, so many entities
// find their kinds column by column, in loops whose branches can be predicted.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include <tarn/align/block_table.hpp>
#include <tarn/align/key_index.hpp>
#include <tarn/core/flat_array.hpp>
#include <tarn/state/world.hpp>

namespace tarn::detail {

class Kinds {
 public:
  /// Of an entity with no aligned type.
  static constexpr std::uint32_t root = 0;

  explicit Kinds(const World& world);
  Kinds(const Kinds&) = delete;
  Kinds& operator=(const Kinds&) = delete;
  ~Kinds() = default;

  /// The pool of a row, for a column that `goes_by_pool`.
  [[nodiscard]] std::uint32_t pool_in(std::uint32_t column, std::size_t row) const noexcept {
    return sets_[column].pools->pool_of()[row];
  }
  /// The kind of an entity that also has this column. `pool` is 0 unless that goes by pool.
  std::uint32_t with(std::uint32_t kind, std::uint32_t column, std::uint32_t pool) {
    const Node& node = nodes_[kind];
    if (node.last_column == column && node.last_pool == pool) [[likely]]
      return node.last_child;
    return find_child(kind, column, pool);
  }

  /// It must have a seat that is no hole.
  std::uint32_t of_block(const BlockTable& blocks, BlockTable::Block block) {
    const std::uint32_t archetype = blocks.archetype(block);
    const bool known = archetype < by_archetype_.size() && by_archetype_[archetype] != root;
    return known ? by_archetype_[archetype] : find_kind(blocks, block);
  }

  [[nodiscard]] bool go_by_pool() const noexcept { return go_by_pool_; }
  [[nodiscard]] bool goes_by_pool(std::uint32_t column) const noexcept {
    return sets_[column].pools != nullptr;
  }
  [[nodiscard]] std::size_t size() const noexcept { return nodes_.size(); }
  [[nodiscard]] std::uint32_t width(std::uint32_t kind) const noexcept {
    return nodes_[kind].width;
  }
  /// The ids of its columns; good until the next call.
  [[nodiscard]] std::span<const std::uint32_t> columns(std::uint32_t kind) noexcept;
  /// The mask bits of the aligned columns that an entity of this kind may have besides.
  [[nodiscard]] TypeMask others(std::uint32_t kind) const noexcept { return nodes_[kind].others; }
  /// An empty set for a column that is not aligned.
  [[nodiscard]] const SparseIntSet& rows(std::uint32_t column) const noexcept {
    return *sets_[column].rows;
  }

 private:
  struct Set {
    const SparseIntSet* rows;
    const PoolTable* pools;  // null unless it is ordered by pool
  };

  struct Node {
    TypeMask others = 0;
    std::uint32_t width = 0;
    std::uint32_t last_column = ~0U;  // of the child that was last asked for
    std::uint32_t last_pool = 0;
    std::uint32_t last_child = root;
  };

  std::uint32_t find_child(std::uint32_t kind, std::uint32_t column, std::uint32_t pool);
  std::uint32_t find_kind(const BlockTable& blocks, BlockTable::Block block);

  SparseIntSet none_;
  bool go_by_pool_ = false;
  TypeMask shared_bits_ = 0;  // that more than one aligned column has
  FlatArray<Set> sets_;       // by column id
  FlatArray<Node> nodes_;
  KeyIndex edges_;  // parent, column and pool -> the child, less one
  FlatArray<std::uint32_t> by_archetype_;
  FlatArray<std::uint32_t> columns_;
};

}  // namespace tarn::detail
