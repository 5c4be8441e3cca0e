// The first half of a pass: finds the blocks that the rows hold, and moves nothing.
//
// What is a block is decided by the rows alone, and the table only saves looking at them:
//
// - `block_rows` ids that count up from a multiple of that, are of one kind and lie in order in
// each
//   storage, at different offsets, are a shifted block.
// - An entity that has the same offset in each storage votes for the rows around it. Rows that get
//   the votes of more than half their seats are a block, unless a shifted one has some of them.
#pragma once

#include <cstdint>

#include <tarn/align/block_table.hpp>
#include <tarn/core/flat_array.hpp>
#include <tarn/state/world.hpp>

#include "kinds.hpp"

namespace tarn::detail {

/// An entity that is in no block.
struct LooseEntity {
  std::uint32_t id;
  std::uint32_t kind;
  std::uint32_t row_sum;  ///< over its columns
  bool in_line;           ///< it has the same offset in each
};

/// Brings `blocks` up to date, and returns the entities that are in none, by id.
[[nodiscard]] FlatArray<LooseEntity> survey(const World& world, BlockTable& blocks, Kinds& kinds);

}  // namespace tarn::detail
