#include "options.hpp"

#include "console/command_line.hpp"

namespace defence {

std::optional<Options> parse_options(std::span<const char* const> arguments) {
  Options options;
  console::CommandLine line("tools/tower_defence/run",
                            "Plays a tower defence without a screen. The last line is the same for "
                            "any latency and any threads.");
  line.number("--seconds N", {.least = 1, .most = 3600}, options.seconds,
              "of game time, 1 to 3600 (90)");
  line.number("--latency N", {.least = 0, .most = 200}, options.latency,
              "frames by which the player's orders are late, 0 to 200 (6)");
  line.number("--threads N", {.least = 1, .most = 1024}, options.threads,
              "at most, 1 to 1024 (all cores)");
  line.flag("--timings", options.timings, "also print how long each system took");
  return line.parse(arguments) ? std::optional(options) : std::nullopt;
}

}  // namespace defence
