#pragma once

#include <cstddef>
#include <optional>
#include <regex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tarn::bench {

/// `tools/bench --help` describes them.
struct Options {
  std::regex filter{""};
  /// If there are any, they replace those of each table.
  std::vector<std::size_t> sizes;
  std::size_t repetitions = 7;
  std::string json;
  bool check = false;
  bool cold_heap = false;
  bool list = false;

  [[nodiscard]] bool selects(std::string_view id) const;
};

/// Nothing if they asked for help, which has been printed. Throws `console::UsageError`.
[[nodiscard]] std::optional<Options> parse_options(std::span<const char* const> arguments);

}  // namespace tarn::bench
