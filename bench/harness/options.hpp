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
  std::vector<std::size_t> sizes{100'000, 1'000'000};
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
