#include "sides/programs/spreadsheet.hpp"

#include <tarn/tarn.hpp>

#include "sides/data.hpp"

template <>
struct tarn::storage_for<tarn::bench::sheet::Style> {
  using type = PooledComponent<bench::sheet::Style, Dedup::on_write>;
};

namespace tarn::bench::sheet::with_tarn {
namespace {

struct Sheet {
  Ledger ledger;
  StorageRef<Style> styles = ledger.storage<Style>();
  std::vector<Entity> cells;
  std::vector<PoolId> named;

  explicit Sheet(const Input& input) : cells(ledger.create_many(input.size)) {
    for (std::size_t number = 0; number < named_styles; ++number) {
      styles.set(cells[0], named_style(number));
      styles.pin(named.emplace_back(styles.pool(cells[0])));
    }
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
      if (has_named_style(cell)) {
        styles.share(cells[cell], named[name_of(cell)]);
      } else {
        styles.set(cells[cell], style_of(input, cell));
      }
    }
  }
  [[nodiscard]] std::uint64_t result() const {
    std::uint64_t sum = 0;
    for (std::size_t at = 0; at < cells.size(); ++at) sum += digest(at, styles.get(cells[at]));
    return sum;
  }
};

struct RestyleCells : Sheet {
  std::vector<Entity> clicked;

  explicit RestyleCells(const Input& input)
      : Sheet(input), clicked(in_random_order(cells, input)) {}
  void run() {
    for (const Entity cell : clicked) styles.modify(cell, toggle_bold);
  }
};

struct RestyleRanges : Sheet {
  std::vector<std::vector<Entity>> ranges = ranges_of(cells);

  using Sheet::Sheet;
  void run() {
    for (const auto& range : ranges) styles.modify(range, toggle_bold);
  }
};

const Sides sheet_sides{
    repeated<RestyleCells>("sheet_cell", "tarn"),
    repeated<RestyleRanges>("sheet_range", "tarn"),
};

}  // namespace
}  // namespace tarn::bench::sheet::with_tarn
