// What whole ledgers take, made in order or aged, and what a save of one takes.
#include <deque>
#include <optional>
#include <string>

#include <tarn/io.hpp>

#include "sides/programs/cells.hpp"
#include "sides/tarn/world.hpp"

template <>
struct tarn::storage_for<tarn::bench::Tile> {
  using type = PooledComponent<bench::Tile, Dedup::on_write>;
};

namespace tarn::bench {

BOOST_DESCRIBE_STRUCT(Tile, (), (shading))

namespace with_tarn {
namespace {

/// `Contents` makes and digests one entity. If `aged`, each is then replaced, in random order.
template <class Contents, bool aged>
struct Footprint {
  const Input& input;
  std::vector<Entity> entities{input.size};
  std::optional<Ledger> ledger{};

  explicit Footprint(const Input& given) : input(given) {}
  void run() {
    ledger.emplace();
    for (std::size_t i = 0; i < input.size; ++i) entities[i] = Contents::make(*ledger, input, i);
    for (const std::uint32_t i : std::span(input.shuffled).first(aged ? input.size : 0)) {
      ledger->destroy(entities[i]);
      entities[i] = Contents::make(*ledger, input, i);
      if (i % 1000 == 0) ledger->end_frame();
    }
    ledger->shrink_to_fit();
  }
  [[nodiscard]] std::uint64_t result() const {
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < input.size; ++i) sum += Contents::digest(*ledger, entities[i], i);
    return sum;
  }
};

template <std::uint32_t values>
struct Cell {
  static Entity make(Ledger& ledger, const Input& input, std::size_t i) {
    return ledger.create(tile_of(input.choice[i] % values));
  }
  static std::uint64_t digest(const Ledger& ledger, Entity entity, std::size_t i) {
    return bench::digest(i, ledger.get<Tile>(entity));
  }
};

struct Mover {
  static Entity make(Ledger& ledger, const Input& /*input*/, std::size_t i) {
    return ledger.create(nth<Position>(i), nth<Velocity>(i));
  }
  static std::uint64_t digest(const Ledger& ledger, Entity entity, std::size_t /*i*/) {
    return bench::digest(ledger.get<Position>(entity));
  }
};

/// Ledgers of 100,000 entities, each with one of 1,000 types.
struct RareTypes {
  const Input& input;
  std::deque<Ledger> ledgers{};

  explicit RareTypes(const Input& given) : input(given) {}
  void run() {
    std::vector<ComponentId> types;
    for (std::size_t i = 0; i < input.size; ++i) {
      if (i % 100'000 == 0) types = register_types(ledgers.emplace_back());
      by_id::add(ledgers.back(), ledgers.back().create(), types[input.choice[i]]);
    }
    for (Ledger& ledger : ledgers) ledger.shrink_to_fit();
  }
  [[nodiscard]] std::uint64_t result() const { return ledgers.back().size(); }

  [[nodiscard]] std::vector<ComponentId> register_types(Ledger& ledger) const {
    std::vector<ComponentId> types(input.distinct);
    for (std::size_t at = 0; at < types.size(); ++at) {
      types[at] = by_id::register_component(
          ledger, {.name = "Type" + std::to_string(at), .type = &type_of<std::uint32_t>()});
    }
    return types;
  }
};

struct SavedCells {
  Footprint<Cell<1000>, false> cells;
  std::vector<std::byte> file;

  explicit SavedCells(const Input& input) : cells(input) {
    cells.run();
    reflect<Tile>(*cells.ledger, "Tile");
  }
  void run() {
    save(*cells.ledger, file, {.strict = true});
    file.shrink_to_fit();
  }
  [[nodiscard]] std::uint64_t result() {
    load(*cells.ledger, file);
    return cells.result();
  }
};

const Sides footprint_sides{
    once<Footprint<Cell<1000>, false>>("bytes_cells", "tarn"),
    once<Footprint<Cell<200>, false>>("bytes_cells_200", "tarn"),
    once<Footprint<Cell<1000>, true>>("bytes_cells_aged", "tarn"),
    once<Footprint<Cell<200>, true>>("bytes_cells_200_aged", "tarn"),
    once<Footprint<Mover, true>>("bytes_moving_aged", "tarn"),
    once<RareTypes>("bytes_rare", "tarn"),
    once<SavedCells>("bytes_save", "tarn"),
};

}  // namespace
}  // namespace with_tarn
}  // namespace tarn::bench
