#include "sides/programs/spreadsheet.hpp"

#include "sides/entt/sharing.hpp"

namespace tarn::bench::sheet::with_entt {
namespace {

using Shared = boost::flyweights::flyweight<Style, boost::flyweights::no_locking>;

Shared toggled(const Shared& old) {
  Style style = old.get();
  toggle_bold(style);
  return Shared(std::move(style));
}

struct Sheet {
  static constexpr std::size_t max_size = bench::with_entt::World::max_size;

  entt::registry registry;
  entt::storage_for_t<Shared>& styles = registry.storage<Shared>();
  std::vector<entt::entity> cells;
  std::vector<Shared> named;

  explicit Sheet(const Input& input) : cells(input.size) {
    registry.create(cells.begin(), cells.end());
    for (std::size_t number = 0; number < named_styles; ++number) {
      named.emplace_back(named_style(number));
    }
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
      styles.emplace(cells[cell],
                     has_named_style(cell) ? named[name_of(cell)] : Shared(style_of(input, cell)));
    }
  }
  [[nodiscard]] std::uint64_t result() const {
    std::uint64_t sum = 0;
    for (std::size_t at = 0; at < cells.size(); ++at) sum += digest(at, styles.get(cells[at]));
    return sum;
  }
};

struct RestyleCells : Sheet {
  std::vector<entt::entity> clicked;

  explicit RestyleCells(const Input& input)
      : Sheet(input), clicked(in_random_order(cells, input)) {}
  void run() {
    for (const entt::entity cell : clicked) {
      Shared& style = styles.get(cell);
      style = toggled(style);
    }
  }
};

/// Each distinct style of a range is edited and looked up once, as on tarn's side.
struct RestyleRanges : Sheet {
  std::vector<std::vector<entt::entity>> ranges = ranges_of(cells);
  /// Holds the old style too, so that its address is not used again meanwhile.
  boost::unordered_flat_map<const Style*, std::pair<Shared, Shared>> edited;

  using Sheet::Sheet;
  void run() {
    for (const auto& range : ranges) {
      for (const entt::entity cell : range) {
        Shared& style = styles.get(cell);
        auto found = edited.find(&style.get());
        if (found == edited.end()) {
          found = edited.try_emplace(&style.get(), style, toggled(style)).first;
        }
        style = found->second.second;
      }
      edited.clear();
    }
  }
};

const Sides sheet_sides{
    repeated<RestyleCells>("sheet_cell", "Flyweight"),
    repeated<RestyleRanges>("sheet_range", "Flyweight"),
};

}  // namespace
}  // namespace tarn::bench::sheet::with_entt
