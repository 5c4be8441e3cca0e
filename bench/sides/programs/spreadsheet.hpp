// A sheet of 1,000 columns whose cells share their styles. Every hundredth cell has one of ten
// named styles; the others have one of 1,000 that exist only while a cell has them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <boost/container_hash/hash.hpp>

#include "harness/workload.hpp"

namespace tarn::bench::sheet {

struct Style {
  std::string font;
  std::uint32_t colour = 0;
  std::uint16_t points = 11;
  std::uint8_t name = 0;  ///< 0 for none
  bool bold = false;

  friend bool operator==(const Style&, const Style&) = default;
  friend std::size_t hash_value(const Style& style) {
    return boost::hash_value(
        std::tie(style.font, style.colour, style.points, style.name, style.bold));
  }
};

inline constexpr std::size_t columns = 1000;
inline constexpr std::size_t named_styles = 10;

inline Style named_style(std::size_t number) {
  return {.font = "Heading", .name = static_cast<std::uint8_t>(number + 1)};
}
inline bool has_named_style(std::size_t cell) { return cell % 100 == 0; }
inline std::size_t name_of(std::size_t cell) { return cell / 100 % named_styles; }
inline Style style_of(const Input& input, std::size_t cell) {
  return {.font = "Liberation Sans", .colour = input.choice[cell]};
}

inline constexpr auto toggle_bold = [](Style& style) { style.bold = !style.bold; };

/// Tiles the sheet with ranges of 10 columns by 100 rows.
template <class Handle>
std::vector<std::vector<Handle>> ranges_of(const std::vector<Handle>& cells) {
  constexpr std::size_t across = columns / 10;
  std::vector<std::vector<Handle>> ranges(across * ((cells.size() / columns / 100) + 1));
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    ranges[(cell / columns / 100 * across) + (cell % columns / 10)].push_back(cells[cell]);
  }
  return ranges;
}

inline std::uint64_t digest(std::size_t cell, const Style& style) {
  return ((2 * cell) + 1) * hash_value(style);
}

}  // namespace tarn::bench::sheet
