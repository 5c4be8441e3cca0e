// Lists what is not in order: the blocks that have holes, and the entities that have a row in one
// of those or between the blocks.
//
// This is most of a frame's pass, and a mispredicted branch costs more than the work on a row. So
// it goes kind by kind and column by column, and never loops over the columns of one entity.
#pragma once

#include <cstdint>

#include "survey.hpp"

namespace tarn::detail {

/// It removes the blocks that are shifted and damaged, half empty, or past the end of a storage.
/// One that is fit after all is found again.
[[nodiscard]] FlatArray<DamagedBlock> list_damaged(BlockTable& blocks, Kinds& kinds);

/// An entity's kind has only the columns in which its row is no seat.
[[nodiscard]] FlatArray<LooseEntity> list_loose(const World& world, const BlockTable& blocks,
                                                Kinds& kinds,
                                                std::span<const DamagedBlock> damaged);

}  // namespace tarn::detail
