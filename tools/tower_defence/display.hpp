#pragma once

#include <cstdint>
#include <iosfwd>

#include <tarn/fwd.hpp>

namespace defence {

/// One line: the time, the road, the score, and how many batches it took to draw.
void draw(std::ostream& out, const tarn::Ledger& ledger);

/// Of the score, and of the handle, place and health of all that is on the road, in row order.
[[nodiscard]] std::uint64_t checksum(const tarn::Ledger& ledger);

}  // namespace defence
