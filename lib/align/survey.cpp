#include "survey.hpp"

#include <algorithm>
#include <bit>
#include <span>

namespace tarn::detail {
namespace {

class Surveyor {
  using Block = BlockTable::Block;
  using Seat = BlockTable::Seat;

 public:
  Surveyor(const World& world, BlockTable& blocks, Kinds& kinds)
      : blocks_(&blocks),
        kinds_(&kinds),
        column_count_(static_cast<std::uint32_t>(world.types.all().size())) {
    marked_.resize((world.entities.extent() / 64) + 1);
    address_.resize_for_overwrite(column_count_ + 1);
  }

  FlatArray<LooseEntity> run() {
    // Each block that goes adds its entities to those that must be looked at.
    remove_unfit_blocks();
    bool again = true;
    while (again) {
      mark_unseated();
      again = (classify() && remove_unfit_blocks()) || add_shifted_blocks();
    }
    seat_those_in_place();
    if (elect_blocks()) seat_those_in_place();
    return std::move(loose_);
  }

 private:
  /// Returns whether there were any. One that is fit after all is found again.
  bool remove_unfit_blocks() noexcept {
    bool any = false;
    blocks_->for_each([&](Block block) {
      if (blocks_->is_whole(block)) return;
      bool fit = 2 * blocks_->hole_count(block) < block_rows;
      const std::uint32_t* first_row = blocks_->first_rows(block);
      for (const std::uint32_t column : blocks_->columns(block)) {
        fit &= *first_row % block_rows == 0;
        fit &= *first_row++ + block_rows <= kinds_->rows(column).size();
      }
      if (!fit) blocks_->remove(block);
      any |= !fit;
    });
    return any;
  }

  /// Marks each entity that has a row between the blocks or in a hole.
  void mark_unseated() noexcept {
    const auto mark = [this](std::uint32_t id) {
      marked_[id / 64] |= std::uint64_t{1} << (id % 64);
    };
    for (std::uint32_t column = 0; column < column_count_; ++column) {
      const SparseIntSet& rows = kinds_->rows(column);
      blocks_->for_each_gap(column, rows.size(), [&](std::size_t first, std::size_t end) {
        for (std::size_t row = first; row < end; ++row) mark(rows.id_at(row));
      });
    }
    blocks_->for_each([&](Block block) {
      blocks_->for_each_hole(block, [&](std::uint32_t seat) {
        const std::uint32_t* first_row = blocks_->first_rows(block);
        for (const std::uint32_t column : blocks_->columns(block)) {
          mark(kinds_->rows(column).id_at(*first_row++ + seat));
        }
      });
    });
  }

  /// Lists the marked entities. One that has a seat has gained a type, and so loses the seat;
  /// returns whether any did.
  bool classify() {
    bool unseated = false;
    loose_.clear();
    for (std::size_t at = 0; at < marked_.size(); ++at) {
      if (marked_[at] == 0) continue;
      for (std::uint64_t word = std::exchange(marked_[at], 0); word != 0; word &= word - 1) {
        const auto id = static_cast<std::uint32_t>((at * 64) + std::size_t(std::countr_zero(word)));
        std::uint32_t sum = 0;
        std::uint32_t in_any = 0;
        std::uint32_t in_all = ~0U;
        const std::uint32_t kind =
            kinds_->of_entity(id, [&](std::uint32_t column, std::uint32_t row) {
              sum += row;
              in_any |= row;
              in_all &= row;
              const Seat seat = blocks_->starts(column).seat_of(row);
              if (seat.block == BlockTable::none || blocks_->is_hole(seat)) return;
              blocks_->vacate(seat);
              unseated = true;
            });
        loose_.push_back({id, kind, sum, (in_any ^ in_all) % block_rows == 0});
      }
    }
    return unseated;
  }

  /// Takes their entities off the list. Returns whether other blocks had to make way.
  bool add_shifted_blocks() {
    bool evicted = false;
    std::size_t kept = 0;
    for (std::size_t at = 0; at < loose_.size();) {
      if (loose_[at].id % block_rows != 0 || !starts_shifted_block(at)) {
        loose_[kept++] = loose_[at++];
        continue;
      }
      const std::span<const std::uint32_t> columns = kinds_->columns(loose_[at].kind);
      for (std::size_t slot = 0; slot < columns.size(); ++slot) {
        address_[slot] = row_of(columns[slot], loose_[at].id);
        for (const std::uint32_t row : {address_[slot], address_[slot] + block_rows - 1}) {
          const Block other = blocks_->starts(columns[slot]).seat_of(row).block;
          if (other == BlockTable::none) continue;
          blocks_->remove(other);
          evicted = true;
        }
      }
      blocks_->add(columns, address_.data());
      at += block_rows;
    }
    loose_.resize(kept);
    return evicted;
  }

  bool starts_shifted_block(std::size_t at) noexcept {
    const LooseEntity& first = loose_[at];
    if (first.in_line || loose_.size() - at < block_rows) return false;
    for (std::uint32_t seat = 1; seat < block_rows; ++seat) {
      const LooseEntity& other = loose_[at + seat];
      if (other.id != first.id + seat || other.kind != first.kind) return false;
    }
    const IdSpan ids{.first = first.id, .size = block_rows};
    return std::ranges::all_of(kinds_->columns(first.kind), [&](std::uint32_t column) {
      return kinds_->rows(column).common_rows(row_of(column, first.id), ids) == block_rows;
    });
  }

  void seat_those_in_place() {
    std::size_t kept = 0;
    for (const LooseEntity& entity : loose_) {
      if (!entity.in_line || !take_seat(entity)) loose_[kept++] = entity;
    }
    loose_.resize(kept);
  }

  /// If its rows are a hole of a block of its kind.
  bool take_seat(const LooseEntity& entity) {
    const std::span<const std::uint32_t> columns = kinds_->columns(entity.kind);
    const Seat seat = seat_of(columns[0], entity.id);
    if (seat.block == BlockTable::none) return false;
    const auto is_there = [&](std::uint32_t column) {
      return seat_of(column, entity.id).block == seat.block;
    };
    if (!std::ranges::all_of(columns.subspan(1), is_there)) return false;
    if (kinds_->of_block(*blocks_, {seat.block, blocks_->first_taken(seat.block)}) != entity.kind) {
      return false;
    }
    blocks_->occupy(seat);
    return true;
  }

  /// Adds the blocks that a majority votes for, each with one entity seated. Returns whether any.
  bool elect_blocks() {
    const auto voters = std::ranges::count(loose_, true, &LooseEntity::in_line);
    if (2 * voters <= block_rows) return false;
    KeyIndex addresses;
    FlatArray<std::uint32_t> votes;
    bool any = false;
    for (const LooseEntity& entity : loose_) {
      if (!entity.in_line) continue;
      const std::span<const std::uint32_t> columns = kinds_->columns(entity.kind);
      for (std::size_t slot = 0; slot < columns.size(); ++slot) {
        address_[slot] = row_of(columns[slot], entity.id) / block_rows * block_rows;
      }
      address_[columns.size()] = entity.kind;
      const std::uint32_t address = addresses.intern({address_.data(), columns.size() + 1});
      if (address == votes.size()) votes.push_back(0);
      if (++votes[address] != (block_rows / 2) + 1 || !is_free(columns)) continue;
      const Block block = blocks_->add(columns, address_.data());
      blocks_->vacate_all(block);
      blocks_->occupy(seat_of(columns[0], entity.id));
      any = true;
    }
    return any;
  }

  /// Whether the rows of a block at `address_` all exist, and no other has any.
  [[nodiscard]] bool is_free(std::span<const std::uint32_t> columns) const noexcept {
    const std::uint32_t* first_row = address_.data();
    return std::ranges::all_of(columns, [&](std::uint32_t column) {
      const std::size_t first = *first_row++;
      const BlockTable::Starts starts = blocks_->starts(column);
      return first + block_rows <= kinds_->rows(column).size() &&
             starts.seat_of(first).block == BlockTable::none &&
             starts.block_near(first) == BlockTable::none;
    });
  }

  [[nodiscard]] std::uint32_t row_of(std::uint32_t column, std::uint32_t id) const noexcept {
    return static_cast<std::uint32_t>(kinds_->rows(column).row_of(id));
  }
  [[nodiscard]] Seat seat_of(std::uint32_t column, std::uint32_t id) const noexcept {
    return blocks_->starts(column).seat_of(row_of(column, id));
  }

  BlockTable* blocks_;
  Kinds* kinds_;
  std::uint32_t column_count_;
  FlatArray<std::uint64_t> marked_;  // a bit for each id
  FlatArray<LooseEntity> loose_;
  FlatArray<std::uint32_t> address_;  // a first row in each column of one kind
};

}  // namespace

FlatArray<LooseEntity> survey(const World& world, BlockTable& blocks, Kinds& kinds) {
  return Surveyor(world, blocks, kinds).run();
}

}  // namespace tarn::detail
