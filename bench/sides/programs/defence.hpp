// The frame of the tower defence demo, with as many creeps as a row has entities. The road grows
// with them, each wave replaces those that have gone, and the radar is a grid, not a sorted list.
// No rule depends on ids or on the order of a loop, so both libraries play the same game.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "harness/workload.hpp"

namespace tarn::bench::defence {

struct Place {
  double metres;
};
struct Health {
  double left;
  double full;
};
struct Breed {
  double speed;
  int bounty;
};
/// Of a turret, which is the child of a tower.
struct Gun {
  double range;
  double damage;
  double reload;
};
struct Look {
  std::array<float, 15> shading;
  char32_t glyph;
};

struct Kind {
  Breed breed;
  Health health;
  Look look;
};

inline constexpr double step = 0.05;
inline constexpr std::array kinds{Kind{{9, 4}, {18, 18}, {{}, 'r'}},
                                  Kind{{6, 9}, {60, 60}, {{}, 'B'}}};
inline constexpr Look wounded{{}, 'x'};
inline constexpr std::array guns{Gun{6, 12, 0.25}, Gun{12, 40, 1.5}};
/// The i-th creep of a pack waits `i % wave_cycle + 1` frames.
inline constexpr std::size_t wave_cycle = 8;
/// Played before any is timed, so that guns reload out of step and rows have churned.
inline constexpr int opening_frames = 12;

/// How many of this kind the next wave has.
inline std::size_t pack_size(std::size_t kind, std::size_t missing) {
  return kind == 0 ? missing - (missing / 4) : missing / 4;
}

inline constexpr auto march = [](Place& place, const Breed& breed) {
  place.metres += breed.speed * step;
};
inline constexpr auto heal = [](Health& health) {
  health.left = std::min(health.full, health.left + step);
};
/// One test, which is seldom true, and not two, of which the first often is.
inline bool newly_wounded(const Health& health, bool shows_it) {
  return static_cast<int>(health.left < health.full / 2) > static_cast<int>(shows_it);
}

inline std::uint64_t digest(Place place, const Health& health, char32_t glyph) {
  return (std::bit_cast<std::uint64_t>(place.metres) | 1U) *
         (std::bit_cast<std::uint64_t>(health.left) + glyph);
}

/// All of a game that is not an entity.
template <class Handle>
class Field {
 public:
  Field(const Input& input, Handle none)
      : creeps(input.size),
        road(static_cast<double>(input.size) / 4),
        none_(none),
        radar_(cell_of(road) + 4) {}

  [[nodiscard]] std::size_t towers() const { return creeps / 100; }
  [[nodiscard]] static Place site(std::size_t tower) { return {25.0 * static_cast<double>(tower)}; }
  /// No two creeps set out from one place.
  Place next_gate() {
    constexpr double golden = 0.618'033'988'749'894'9;
    return {road * std::fmod(static_cast<double>(++gates_) * golden, 1)};
  }

  void clear_radar() { std::ranges::fill(radar_, Blip{-1, none_}); }
  void spot(Handle creep, Place place) {
    Blip& blip = radar_[cell_of(place.metres)];
    if (place.metres > blip.metres) blip = {place.metres, creep};
  }
  /// The foremost creep of the cell at the end of its range.
  [[nodiscard]] Handle target(Place tower, const Gun& gun) const {
    return radar_[cell_of(tower.metres + gun.range)].creep;
  }

  std::size_t creeps;
  double road;
  std::uint64_t gold = 0;
  std::uint64_t breaches = 0;

 private:
  static constexpr double cell_metres = 8;
  static std::size_t cell_of(double metres) {
    return static_cast<std::size_t>(static_cast<std::int64_t>(metres / cell_metres));
  }

  struct Blip {
    double metres;
    Handle creep;
  };

  Handle none_;
  std::vector<Blip> radar_;
  std::uint64_t gates_ = 0;
};

}  // namespace tarn::bench::defence
