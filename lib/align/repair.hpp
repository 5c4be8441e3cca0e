// The second half of a pass: moves loose entities into holes, and makes blocks of the rest.
//
// Each choice goes by entity ids and rows, never by the numbers of blocks, kinds or columns, which
// differ between a ledger and its copy.
#pragma once

#include <cstdint>

#include "survey.hpp"

namespace tarn::detail {

/// `found` is what `survey` has just returned. Returns the number of rows that stay loose.
std::uint64_t repair(World& world, BlockTable& blocks, Kinds& kinds, Survey found);

}  // namespace tarn::detail
