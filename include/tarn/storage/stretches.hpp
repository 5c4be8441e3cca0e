// Ids that are made or loaded in bulk mostly count up by one, and then need no look-up each.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include <tarn/core/entity.hpp>

namespace tarn::detail {

constexpr std::uint32_t index_of(std::uint32_t id) noexcept { return id; }
constexpr std::uint32_t index_of(Entity entity) noexcept { return entity.index(); }

/// Goes through `ids` in order, block by block: `stretch(first, count)` for a block that counts up
/// by one, and `single(index)` for each id of another.
template <class Id, class Stretch, class Single>
void for_each_stretch(std::span<const Id> ids, const Stretch& stretch, const Single& single) {
  constexpr std::size_t block_size = 512;
  for (std::size_t at = 0; at < ids.size(); at += block_size) {
    const auto block = ids.subspan(at, (std::min)(block_size, ids.size() - at));
    const std::uint32_t first = index_of(block.front());
    std::uint32_t expected = first;
    std::uint32_t strays = 0;
    for (const Id id : block) strays |= index_of(id) ^ expected++;
    if (strays == 0) {
      stretch(first, static_cast<std::uint32_t>(block.size()));
    } else {
      for (const Id id : block) single(index_of(id));
    }
  }
}

}  // namespace tarn::detail
