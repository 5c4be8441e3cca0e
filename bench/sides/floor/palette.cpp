// A palette by hand: a table of values, and the narrowest index for each cell.
#include "sides/programs/cells.hpp"

namespace tarn::bench {
namespace {

template <class Index, std::uint32_t values>
struct Palette {
  const Input& input;
  std::vector<Tile> tiles;
  std::vector<Index> cells;

  explicit Palette(const Input& given) : input(given) {}
  void run() {
    tiles.reserve(values);
    while (tiles.size() < values)
      tiles.push_back(tile_of(static_cast<std::uint32_t>(tiles.size())));
    cells.reserve(input.size);
    for (const std::uint32_t choice : input.choice)
      cells.push_back(static_cast<Index>(choice % values));
  }
  [[nodiscard]] std::uint64_t result() const {
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < cells.size(); ++i) sum += digest(i, tiles[cells[i]]);
    return sum;
  }
};

const Sides palette_sides{
    once<Palette<std::uint16_t, 1000>>("bytes_cells", "by hand"),
    once<Palette<std::uint8_t, 200>>("bytes_cells_200", "by hand"),
};

}  // namespace
}  // namespace tarn::bench
