// The entities that a query sees read certain values: their own if it is enabled, or a base's.
#pragma once

#include <cstdint>
#include <vector>

#include <tarn/query/selection.hpp>

namespace tarn::detail {

using Ids = std::vector<std::uint32_t>;

/// Those that `each_pool` gives: the pool's enabled members, then those that inherit its value.
[[nodiscard]] Ids readers_of(const Selection& selection, const ComponentColumn& column,
                             std::uint32_t pool);
/// In the order of their indices.
[[nodiscard]] Ids readers_of(const Selection& selection, const ComponentColumn& column,
                             const ValueFilter& filter);

void keep_readers(Ids& ids, const World& world, const ComponentColumn& column, std::uint32_t pool);
void keep_readers(Ids& ids, const World& world, const ComponentColumn& column,
                  const ValueFilter& filter);

}  // namespace tarn::detail
