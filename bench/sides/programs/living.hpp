// A world that lives: entities of several kinds spawn in random order, die and are stunned in every
// frame, while five systems run over them.
//
// A side has `spawn`, `despawn`, `stun`, `systems`, `end_frame` and `checksum`, and `burn` if its
// shape asks for that. It knows an entity by its slot, which the next one takes over.
#pragma once

#include <algorithm>
#include <cstdint>
#include <random>

#include "sides/data.hpp"

namespace tarn::bench::living {

struct Sprite {
  float time = 0, depth = 0;
};
struct Health {
  float points = 0, regen = 0;
};
struct Brain {
  float timer = 0, fear = 0;
};
struct Damage {
  float amount = 0, range = 0;
};
struct Burning {
  float heat = 0;
};
struct Look {
  float pace = 0;
};
struct Stunned {};

/// A set of these says what an entity has besides a Position and a Sprite.
enum Part : std::uint8_t { moves = 1, heals = 2, thinks = 4, hurts = 8, burns = 16, stunned = 32 };

inline constexpr unsigned prop = 0;
inline constexpr unsigned bullet = moves | hurts;
inline constexpr unsigned unit = moves | heals | thinks;
inline constexpr unsigned building = heals;

enum class Shape : std::uint8_t {
  /// Props, bullets, units and buildings.
  plain,
  /// Any mix of the first four parts.
  many_kinds,
  /// As many entities start or stop Burning as are replaced, and a sixth system reads that.
  fire,
  /// Each has one of `looks` shared Looks, which sets the pace of its animation.
  shared,
};
inline constexpr std::uint32_t looks = 100;

/// What the values of a new entity are made from.
struct Birth {
  unsigned parts;
  float x;
  std::uint32_t look;

  [[nodiscard]] Position position() const { return {x, x, x}; }
  [[nodiscard]] Velocity velocity() const { return {1, x, 0}; }
  [[nodiscard]] Health health() const { return {x, 1}; }
  [[nodiscard]] Damage damage() const { return {x, 100}; }
};

inline Look look_of(std::uint32_t number) { return {static_cast<float>(number) / 64}; }

inline constexpr auto animate = [](Sprite& sprite, const Position& position) {
  sprite.time += 0.25F;
  sprite.depth = position.y;
};
inline constexpr auto animate_by = [](Sprite& sprite, const Position& position, const Look& look) {
  sprite.time += look.pace;
  sprite.depth = position.y;
};
inline constexpr auto regen = [](Health& health) { health.points += health.regen; };
inline constexpr auto think = [](Brain& brain, const Health& health, Velocity& velocity) {
  brain.timer += 1;
  brain.fear = health.points;
  velocity.z = brain.timer;
};
inline constexpr auto decay = [](Damage& damage, const Velocity& velocity) {
  damage.range -= velocity.x;
};
inline constexpr auto flicker = [](Sprite& sprite, const Burning& fire) {
  sprite.time += fire.heat;
};

/// Sums the values that the systems write, in any order.
struct Checksum {
  std::uint64_t sum = 0;

  void operator()(const Position& position) { sum += digest(position); }
  void operator()(const Sprite& sprite) { sum += bits(sprite.time) + bits(sprite.depth); }
  void operator()(const Brain& brain) { sum += bits(brain.timer) + bits(brain.fear); }
  void operator()(const Damage& damage) { sum += bits(damage.range); }
};

/// The systems, then `per_mille` thousandths of the entities replaced, then `end_frame`. Each slot
/// has been refilled twice, on average, before the first frame.
template <class Side, std::uint32_t per_mille = 10>
class Frame {
 public:
  static constexpr bool evolves = true;
  static constexpr std::size_t max_size = Side::max_size;

  explicit Frame(const Input& input) : size_(static_cast<std::uint32_t>(input.size)), side_(size_) {
    for (std::uint32_t slot = 0; slot < size_; ++slot) spawn(slot);
    for (int frame = 0; frame < 100; ++frame) replace(size_ / 50);
  }

  void run() {
    systems();
    churn();
  }
  [[nodiscard]] std::uint64_t result() { return side_.checksum(); }

 protected:
  [[nodiscard]] const Side& side() const { return side_; }
  void systems() { side_.systems(); }
  void churn() { replace(std::max<std::uint64_t>(1, std::uint64_t{size_} * per_mille / 1000)); }

 private:
  std::uint32_t below(std::uint32_t limit) { return static_cast<std::uint32_t>(random_()) % limit; }

  void spawn(std::uint32_t slot) {
    constexpr std::array kinds{prop, bullet, unit, building};
    side_.spawn(slot, {.parts = Side::shape == Shape::many_kinds ? below(16) : kinds[below(10) / 3],
                       .x = static_cast<float>(below(64)),
                       .look = Side::shape == Shape::shared ? below(looks) : 0});
  }

  void replace(std::uint64_t count) {
    for (std::uint64_t done = 0; done < count; ++done) {
      const std::uint32_t slot = below(size_);
      side_.despawn(slot);
      spawn(slot);
      if (done % 8 == 0) side_.stun(below(size_));
      if constexpr (Side::shape == Shape::fire) side_.burn(below(size_));
    }
    side_.end_frame();
  }

  std::uint32_t size_;
  std::mt19937 random_{1};
  Side side_;
};

/// The same frames, with only their systems timed.
template <class Side>
struct Systems : Frame<Side> {
  using Frame<Side>::Frame;
  void prepare() { this->churn(); }
  void run() { this->systems(); }
};

}  // namespace tarn::bench::living
