#pragma once

#include <cstddef>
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

/// Throws `std::invalid_argument`, naming the argument that is wrong.
[[nodiscard]] Options parse_options(std::span<char* const> arguments);

}  // namespace tarn::bench
