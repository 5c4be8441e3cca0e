#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <tarn/core/flat_array.hpp>

namespace tarn::detail {

/// A stable sort by an unsigned `field`, which takes time only for the bits in which items differ.
template <unsigned digit_bits, class Item, class Field>
void radix_sort(FlatArray<Item>& items, Field Item::* field) {
  constexpr std::size_t digits = std::size_t{1} << digit_bits;
  std::uint64_t differing = 0;
  for (const Item& item : items) differing |= item.*field ^ items[0].*field;
  FlatArray<Item> spare;
  spare.resize_for_overwrite(items.size());
  for (unsigned shift = 0; differing != 0; shift += digit_bits, differing >>= digit_bits) {
    for (; (differing & 1U) == 0; differing >>= 1U) ++shift;
    std::array<std::uint32_t, digits> starts{};
    for (const Item& item : items) ++starts[(item.*field >> shift) % digits];
    for (std::uint32_t sum = 0; std::uint32_t& start : starts) sum += std::exchange(start, sum);
    for (const Item& item : items) spare[starts[(item.*field >> shift) % digits]++] = item;
    std::swap(items, spare);
  }
}

}  // namespace tarn::detail
