// What both sides of the look-up rows share.
#pragma once

#include <cstddef>
#include <cstdint>

#include "sides/data.hpp"

namespace tarn::bench {

struct Ticket {
  std::uint32_t number = 0;
  std::uint32_t price = 0;
};

/// The key of the `i`-th entity in one round. No two entities have the same in any two rounds in a
/// row.
inline std::uint32_t ticket_number(std::uint32_t i, std::uint32_t round) {
  return ((2 * i) + (round % 2)) * 2'654'435'761U;
}

/// The `i`-th entity is node `shuffled[i]` of the tree. Its Velocity is its offset from its parent.
inline Velocity offset_of(std::size_t node) { return {static_cast<float>(node % 7), 1, 2}; }

inline Position placed(const Position& parent, const Velocity& offset) {
  return {parent.x + offset.x, parent.y + offset.y, parent.z + offset.z};
}

}  // namespace tarn::bench
