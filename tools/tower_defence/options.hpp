#pragma once

#include <span>
#include <string_view>

namespace defence {

inline constexpr std::string_view usage =
    R"(Usage: tools/tower_defence/run [OPTION...]

Plays a tower defence without a screen. The last line is the same for any latency and any threads.

  --seconds N   of game time, 1 to 3600 (90)
  --latency N   frames by which the player's orders are late, 0 to 200 (6)
  --threads N   at most, 1 to 1024 (all cores)
  --timings     also print how long each system took
  --help        print this and stop
)";

struct Options {
  int seconds = 90;
  int latency = 6;
  int threads = 1024;
  bool timings = false;
  bool help = false;
};

/// Throws `std::invalid_argument`, with a message for the user.
[[nodiscard]] Options parse_options(std::span<const char* const> arguments);

}  // namespace defence
