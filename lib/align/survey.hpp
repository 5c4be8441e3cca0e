// The first half of a pass: finds the blocks that the rows hold, and moves nothing.
//
// What is a block is decided by the rows alone, and the table only saves looking at them:
//
// - `block_rows` ids that count up from a multiple of that, are of one kind and lie in order in
//   each storage, at different offsets, are a shifted block.
// - An entity that has the same offset in each storage votes for the rows around it. Rows that get
//   the votes of more than half their seats are a block, unless a shifted one has some of them.
#pragma once

#include <cstdint>

#include <tarn/align/block_table.hpp>
#include <tarn/core/flat_array.hpp>
#include <tarn/state/world.hpp>

#include "kinds.hpp"

namespace tarn::detail {

/// The place of a loose row is its offset, with a damaged block's number or one of these above it.
inline constexpr std::uint32_t between_blocks = 1U << 30U;
/// After the last multiple of `block_rows` in its storage, where no block fits.
inline constexpr std::uint32_t past_blocks = 1U << 31U;

/// An entity that is in no block.
struct LooseEntity {
  std::uint32_t id = 0;
  std::uint32_t kind = Kinds::root;
  std::uint32_t row_sum = 0;
  // The OR and the AND of its rows' places.
  std::uint32_t any = 0;
  std::uint32_t all = ~0U;

  /// Whether it has the same offset in each storage.
  [[nodiscard]] bool in_line() const noexcept { return (any ^ all) % block_rows == 0; }
  [[nodiscard]] bool may_vote() const noexcept {
    return (((any ^ all) % block_rows) | (any & past_blocks)) == 0;
  }
};

/// A block that has holes, or had them when the survey began.
struct DamagedBlock {
  BlockTable::Block block;
  std::uint32_t kind;
};

struct Survey {
  FlatArray<LooseEntity> loose;     ///< by id
  FlatArray<DamagedBlock> damaged;  ///< those of a kind are side by side
};

/// Brings `blocks` up to date.
[[nodiscard]] Survey survey(const World& world, BlockTable& blocks, Kinds& kinds);

}  // namespace tarn::detail
