#include "survey.hpp"

#include <algorithm>
#include <bit>
#include <span>

#include "census.hpp"

namespace tarn::detail {
namespace {

class Surveyor {
  using Block = BlockTable::Block;
  using Seat = BlockTable::Seat;

 public:
  Surveyor(const World& world, BlockTable& blocks, Kinds& kinds)
      : world_(&world), blocks_(&blocks), kinds_(&kinds) {
    address_.resize_for_overwrite(world.types.all().size() + 1);
  }

  Survey run() {
    // Each seat or block that goes adds to the entities that must be looked at.
    do {
      damaged_ = list_damaged(*blocks_, *kinds_);
      loose_ = list_loose(*world_, *blocks_, *kinds_, damaged_);
    } while (unseat_changed() || add_shifted_blocks());
    seat_those_in_place();
    if (elect_blocks()) damaged_ = list_damaged(*blocks_, *kinds_);
    return {std::move(loose_), std::move(damaged_)};
  }

 private:
  /// A listed entity that has a seat has gained a type, and so loses that. Returns whether any did.
  bool unseat_changed() noexcept {
    bool any = false;
    const TypeMasks& masks = world_->entities.masks();
    for (const LooseEntity& entity : loose_) {
      world_->types.for_each_in(masks.of(entity.id) & kinds_->others(entity.kind),
                                [&](Column& column) {
                                  const auto id = static_cast<std::uint32_t>(column.id());
                                  if (!kinds_->rows(id).contains(entity.id)) return;
                                  const Seat seat = seat_of(id, entity.id);
                                  if (seat.block == BlockTable::none || blocks_->is_hole(seat))
                                    return;
                                  blocks_->vacate(seat);
                                  any = true;
                                });
    }
    return any;
  }

  /// Takes their entities off the list. Returns whether other blocks had to make way.
  bool add_shifted_blocks() {
    bool evicted = false;
    std::size_t kept = 0;
    while (kept < loose_.size() && !starts_shifted_block(kept)) ++kept;
    for (std::size_t at = kept; at < loose_.size();) {
      if (!starts_shifted_block(at)) {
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
    return loose_[at].id % block_rows == 0 && fills_shifted_block(at);
  }

  bool fills_shifted_block(std::size_t at) noexcept {
    const LooseEntity& first = loose_[at];
    if (first.in_line() || loose_.size() - at < block_rows) return false;
    for (std::uint32_t seat = 1; seat < block_rows; ++seat) {
      const LooseEntity& other = loose_[at + seat];
      if (other.id != first.id + seat || other.kind != first.kind) return false;
    }
    const IdSpan ids = IdSpan::counting(first.id, block_rows);
    return std::ranges::all_of(kinds_->columns(first.kind), [&](std::uint32_t column) {
      return kinds_->rows(column).common_rows(row_of(column, first.id), ids) == block_rows;
    });
  }

  /// Those whose rows are all one hole of a block of their kind.
  void seat_those_in_place() {
    if (damaged_.empty()) return;
    FlatArray<std::uint32_t> places;
    places.resize_for_overwrite(loose_.size());
    const std::span<const DamagedBlock> damaged = damaged_;
    std::uint32_t* place = places.data();
    LooseEntity* kept = loose_.data();
    // Without a branch, which could not be predicted.
    for (const LooseEntity entity : loose_) {
      const auto number = std::min<std::size_t>(entity.any / block_rows, damaged.size() - 1);
      const bool fits = ((entity.any ^ entity.all) | (entity.any / between_blocks) |
                         (damaged[number].kind ^ entity.kind)) == 0;
      *place = entity.any;
      *kept = entity;
      place += static_cast<int>(fits);
      kept += static_cast<int>(!fits);
    }
    loose_.resize_for_overwrite(static_cast<std::size_t>(kept - loose_.data()));
    for (const std::uint32_t seat : std::span(places.data(), place)) {
      blocks_->occupy({damaged[seat / block_rows].block, seat % block_rows});
    }
  }

  /// Adds the blocks that a majority votes for, and seats their voters. Returns whether any.
  bool elect_blocks() {
    // Those who vote alike have the same tally, which rules out nearly all without a look-up.
    FlatArray<std::uint32_t> tallies;
    tallies.resize(std::bit_ceil((loose_.size() / 8) + 1));
    const auto tally = [&](const LooseEntity& entity) -> std::uint32_t& {
      const std::uint32_t rows =
          entity.row_sum - (kinds_->width(entity.kind) * (entity.any % block_rows));
      return tallies[(((rows + (entity.kind * 0x9E37U)) * 0x9E37'79B9'7F4A'7C15) >> 32U) &
                     (tallies.size() - 1)];
    };
    std::uint32_t most = 0;
    for (const LooseEntity& entity : loose_) {
      if (entity.may_vote()) most = std::max(most, ++tally(entity));
    }
    if (2 * most <= block_rows) return false;
    const auto votes = [&](const LooseEntity& entity) {
      return entity.may_vote() && 2 * tally(entity) > block_rows;
    };

    struct Election {
      std::uint32_t votes = 0;
      Block block = BlockTable::none;
    };
    KeyIndex addresses;
    FlatArray<Election> elections;
    FlatArray<std::uint32_t> ballots;
    for (const LooseEntity& entity : loose_) {
      if (!votes(entity)) continue;
      const std::span<const std::uint32_t> columns = kinds_->columns(entity.kind);
      for (std::size_t slot = 0; slot < columns.size(); ++slot) {
        address_[slot] = row_of(columns[slot], entity.id) / block_rows * block_rows;
      }
      address_[columns.size()] = entity.kind;
      if (ballots.push_back(addresses.intern({address_.data(), columns.size() + 1})) ==
          elections.size()) {
        elections.push_back({});
      }
      Election& election = elections[ballots.back()];
      if (++election.votes != (block_rows / 2) + 1 || !is_free(columns)) continue;
      election.block = blocks_->add(columns, address_.data());
      blocks_->vacate_all(election.block);
    }

    std::size_t kept = 0;
    const std::uint32_t* ballot = ballots.data();
    for (const LooseEntity entity : loose_) {
      const Block block = votes(entity) ? elections[*ballot++].block : BlockTable::none;
      block != BlockTable::none ? blocks_->occupy({block, entity.any % block_rows})
                                : void(loose_[kept++] = entity);
    }
    const bool any = kept != loose_.size();
    loose_.resize_for_overwrite(kept);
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

  const World* world_;
  BlockTable* blocks_;
  Kinds* kinds_;
  FlatArray<DamagedBlock> damaged_;
  FlatArray<LooseEntity> loose_;
  FlatArray<std::uint32_t> address_;  // a first row in each column of one kind
};

}  // namespace

Survey survey(const World& world, BlockTable& blocks, Kinds& kinds) {
  return Surveyor(world, blocks, kinds).run();
}

}  // namespace tarn::detail
