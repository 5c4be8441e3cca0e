#pragma once

#include <optional>
#include <span>

namespace defence {

struct Options {
  int seconds = 90;
  int latency = 6;
  int threads = 1024;
  bool timings = false;
};

/// Nothing if they asked for help, which has been printed. Throws `console::UsageError`.
[[nodiscard]] std::optional<Options> parse_options(std::span<const char* const> arguments);

}  // namespace defence
