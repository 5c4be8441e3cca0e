// A table for each set of parts, written by hand, with no handles to check.
#pragma once

#include <array>
#include <functional>
#include <limits>
#include <vector>

#include "sides/programs/living.hpp"

namespace tarn::bench::living {

template <Shape its_shape>
class Tables {
 public:
  static constexpr Shape shape = its_shape;
  static constexpr std::size_t max_size = std::numeric_limits<std::size_t>::max();

  explicit Tables(std::uint32_t size) : places_(size) {
    for (std::uint32_t number = 0; number < looks; ++number) palette_.push_back(look_of(number));
  }

  void spawn(std::uint32_t slot, const Birth& birth) {
    Table& table = enter(slot, birth.parts);
    table.positions.push_back(birth.position());
    table.sprites.emplace_back();
    if ((birth.parts & moves) != 0) table.velocities.push_back(birth.velocity());
    if ((birth.parts & heals) != 0) table.healths.push_back(birth.health());
    if ((birth.parts & thinks) != 0) table.brains.emplace_back();
    if ((birth.parts & hurts) != 0) table.damages.push_back(birth.damage());
    if (shape == Shape::shared) table.looks.push_back(static_cast<std::uint8_t>(birth.look));
  }
  void despawn(std::uint32_t slot) { leave(places_[slot]); }
  void stun(std::uint32_t slot) { toggle(slot, stunned); }
  void burn(std::uint32_t slot) { toggle(slot, burns); }

  void systems() {
    run<moves, stunned>(advance, &Table::positions, &Table::velocities);
    if constexpr (shape == Shape::shared) {
      const auto by_index = [palette = palette_.data()](auto& sprite, auto& position, auto look) {
        animate_by(sprite, position, palette[look]);
      };
      run<0>(by_index, &Table::sprites, &Table::positions, &Table::looks);
    } else {
      run<0>(animate, &Table::sprites, &Table::positions);
    }
    run<heals>(regen, &Table::healths);
    run<thinks | heals | moves>(think, &Table::brains, &Table::healths, &Table::velocities);
    run<hurts | moves>(decay, &Table::damages, &Table::velocities);
    if constexpr (shape == Shape::fire) run<burns>(flicker, &Table::sprites, &Table::fires);
  }
  void end_frame() {}

  [[nodiscard]] std::uint64_t checksum() {
    Checksum all;
    for (const Table& table : tables_) {
      std::ranges::for_each(table.positions, std::ref(all));
      std::ranges::for_each(table.sprites, std::ref(all));
      std::ranges::for_each(table.brains, std::ref(all));
      std::ranges::for_each(table.damages, std::ref(all));
    }
    return all.sum;
  }

 private:
  struct Table {
    std::vector<std::uint32_t> slots;
    std::vector<Position> positions;
    std::vector<Sprite> sprites;
    std::vector<Velocity> velocities;
    std::vector<Health> healths;
    std::vector<Brain> brains;
    std::vector<Damage> damages;
    std::vector<Burning> fires;
    std::vector<std::uint8_t> looks;
  };

  struct Place {
    unsigned parts;
    std::uint32_t row;
  };

  /// The columns whose values move with an entity from one table to another.
  static void for_each_column(const auto& fn) {
    fn(&Table::positions);
    fn(&Table::sprites);
    fn(&Table::velocities);
    fn(&Table::healths);
    fn(&Table::brains);
    fn(&Table::damages);
    if constexpr (shape == Shape::shared) fn(&Table::looks);
  }

  Table& enter(std::uint32_t slot, unsigned parts) {
    Table& table = tables_[parts];
    places_[slot] = {parts, static_cast<std::uint32_t>(table.slots.size())};
    table.slots.push_back(slot);
    in_use_ |= std::uint64_t{1} << parts;
    return table;
  }

  void leave(Place place) {
    Table& table = tables_[place.parts];
    if (place.row + 1 != table.slots.size()) places_[table.slots.back()].row = place.row;
    const auto erase = [&](auto member) {
      auto& column = table.*member;
      if (column.empty()) return;
      column[place.row] = column.back();
      column.pop_back();
    };
    erase(&Table::slots);
    for_each_column(erase);
    if constexpr (shape == Shape::fire) erase(&Table::fires);
  }

  void toggle(std::uint32_t slot, Part part) {
    const Place place = places_[slot];
    const Table& from = tables_[place.parts];
    Table& to = enter(slot, place.parts ^ part);
    for_each_column([&](auto member) {
      if (!(from.*member).empty()) (to.*member).push_back((from.*member)[place.row]);
    });
    if (((place.parts ^ part) & burns) != 0) to.fires.push_back({2});
    leave(place);
  }

  template <unsigned with, unsigned without = 0>
  void run(const auto& body, auto... members) {
    for (std::uint64_t left = in_use_; left != 0; left &= left - 1) {
      const auto parts = static_cast<unsigned>(std::countr_zero(left));
      if ((parts & (with | without)) != with) continue;
      Table& table = tables_[parts];
      [&body, rows = table.slots.size()](auto*... values) {
        for (std::size_t row = 0; row < rows; ++row) body(values[row]...);
      }((table.*members).data()...);
    }
  }

  std::array<Table, std::size_t{2} * stunned> tables_;
  std::uint64_t in_use_ = 0;  // a bit for each table
  std::vector<Place> places_;
  std::vector<Look> palette_;
};

}  // namespace tarn::bench::living
