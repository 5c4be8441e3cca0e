// All the state of a game. It is in the ledger, so a checkpoint needs no list of it.
#pragma once

#include <map>
#include <string>
#include <vector>

#include <tarn/schedule.hpp>

namespace defence {

inline constexpr int frames_per_second = 20;
inline constexpr double road_length = 60;

// Components.

/// Metres along the road. A creep's is disabled until its turn to set out.
struct Position {
  double metres;
};

/// Stored once for all the entities that look alike, and drawn once for them too.
struct Material {
  using tarn_storage = tarn::PooledComponent<Material>;
  std::string name;
  char glyph;
};

/// Never copied: each creep reads its prefab's.
struct Breed {
  double speed;
  int bounty;
};

struct Health {
  double left;
  double full;
};

/// Of a turret, which is the child of a tower. It is disabled while it reloads.
struct Gun {
  double range;
  double damage;
  tarn::Seconds reload;
};

// Resources.

struct Prefabs {
  tarn::Entity runner;
  tarn::Entity brute;
  tarn::Entity tower;
};

/// One attempt at the level. A reset starts the next.
struct Attempt {
  int wave = 0;
  int lives = 5;
  int gold = 100;
};

/// What lasts through resets.
struct Record {
  int frame = 0;
  int kills = 0;
  int defeats = 0;
};

/// The creeps on the road, from the first metre to the last.
struct Radar {
  struct Blip {
    double metres;
    tarn::Entity creep;
    auto operator<=>(const Blip&) const = default;
  };
  std::vector<Blip> blips;
};

/// Where the player wants a tower, by frame. A rewind must not forget what has arrived since.
struct Orders {
  static constexpr bool tarn_transient = true;
  std::map<int, Position> by_frame;
};

}  // namespace defence
