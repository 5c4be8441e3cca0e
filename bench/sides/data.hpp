// The components, loop bodies and digests that all sides share. The components have default member
// initialisers, as people write them.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "harness/workload.hpp"

namespace tarn::bench {

struct Position {
  float x = 0, y = 0, z = 0;
};
struct Velocity {
  float x = 0, y = 0, z = 0;
};
struct Acceleration {
  float x = 0, y = 0, z = 0;
};

struct Material {
  Velocity drift;
  std::array<float, 13> shading{};
};
static_assert(sizeof(Position) == 12 && sizeof(Material) == 64);

/// The types that bring a ledger to 64.
template <std::size_t Number>
struct Extra {
  std::uint32_t value = 0;
};
inline constexpr std::size_t extra_types = 62;

/// The value of the `i`-th entity.
template <class T>
T nth(std::size_t i) {
  return {static_cast<float>(static_cast<std::int32_t>(i)), 1, 2};
}

/// Each distinct Material.
inline std::vector<Material> palette_of(const Input& input) {
  std::vector<Material> palette(input.distinct);
  for (std::size_t i = 0; i < palette.size(); ++i) {
    palette[i].drift = nth<Velocity>(i);
    palette[i].shading.fill(palette[i].drift.x / 2);
  }
  return palette;
}

/// In a tree of fan-out 4, numbered level by level.
inline std::size_t parent_in_tree(std::size_t node) { return (node - 1) / 4; }

/// Which entities of a join have a Velocity.
enum class Layout : std::uint8_t { all, gaps, shuffled_half };

/// Those entities, in the order in which they get it.
inline std::vector<std::uint32_t> movers_of(const Input& input, Layout layout) {
  std::vector<std::uint32_t> movers;
  for (std::uint32_t i = 0; i < input.size; ++i) {
    if (layout == Layout::shuffled_half) {
      if (i % 2 == 0) movers.push_back(input.shuffled[i]);
    } else if (layout == Layout::all || input.shuffled[i] % 100 != 0) {
      movers.push_back(i);
    }
  }
  return movers;
}

template <class Handle>
std::vector<Handle> in_random_order(const std::vector<Handle>& handles, const Input& input) {
  std::vector<Handle> shuffled;
  shuffled.reserve(handles.size());
  for (const std::uint32_t i : input.shuffled) shuffled.push_back(handles[i]);
  return shuffled;
}

/// Deals the entities out in random order, in one span for each Material. Each round takes the
/// members of a span from all the spans of the last.
template <class Handle>
class Dealer {
 public:
  Dealer(const std::vector<Handle>& handles, const Input& input)
      : orders_{in_random_order(handles, input)} {
    orders_[1] = in_random_order(orders_[0], input);
  }

  template <class Assign>
  void deal(const std::vector<Material>& palette, const Assign& assign) {
    const std::span<const Handle> handles = orders_[++round_ % 2];
    for (std::size_t part = 0; part < palette.size(); ++part) {
      const std::size_t first = handles.size() * part / palette.size();
      const std::size_t last = handles.size() * (part + 1) / palette.size();
      if (first == last) continue;
      assign(handles.subspan(first, last - first), palette[(part + round_) % palette.size()]);
    }
  }

 private:
  std::array<std::vector<Handle>, 2> orders_;
  std::size_t round_ = 0;
};

inline constexpr auto nudge = [](Position& p) {
  p.x += 1;
  p.y += 1;
  p.z += 1;
};

inline constexpr auto advance = [](Position& p, const Velocity& v) {
  p.x += v.x * 0.5F;
  p.y += v.y * 0.5F;
  p.z += v.z * 0.5F;
};

inline constexpr auto accelerate = [](Position& p, const Velocity& v, const Acceleration& a) {
  p.x += (v.x * 0.5F) + (a.x * 0.125F);
  p.y += (v.y * 0.5F) + (a.y * 0.125F);
  p.z += (v.z * 0.5F) + (a.z * 0.125F);
};

inline std::uint64_t bits(float value) { return std::bit_cast<std::uint32_t>(value); }

/// Digests are summed, so the order of a storage does not matter.
template <class T>
std::uint64_t digest(const T& value) {
  std::uint64_t state = 0;
  for (const float part : {value.x, value.y, value.z}) {
    state = (state ^ bits(part)) * 0x9E37'79B9'7F4A'7C15U;
    state ^= state >> 29U;
  }
  return state;
}

template <class Range>
std::uint64_t digest_all(const Range& values) {
  std::uint64_t sum = 0;
  for (const auto& value : values) sum += digest(value);
  return sum;
}

/// Tells which entity, known by `key`, has which Material.
inline std::uint64_t digest(std::uint64_t key, const Material& material) {
  return ((2 * key) + 1) * digest(material.drift);
}

/// Digests rows in storage order, counting each change of Material: it tells sorted from unsorted.
struct RunDigest {
  std::uint64_t sum = 0;
  const Material* last = nullptr;

  void add(const Position& position, const Material& material) {
    sum += digest(digest(position), material);
    if (std::exchange(last, &material) != &material) ++sum;
  }
};

}  // namespace tarn::bench
