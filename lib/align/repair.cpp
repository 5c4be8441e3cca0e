#include "repair.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include <tarn/core/platform.h>
#include <tarn/core/radix_sort.hpp>

#include "maps.hpp"

namespace tarn::detail {
namespace {

/// Starts to fetch all that these swaps will touch, so that their cache misses overlap.
[[TARN_ALWAYS_INLINE]] inline void prefetch(
    const Column& column, std::span<const Column::Placement> placements) noexcept {
  const SparseIntSet& rows = column.indices();
  const ComponentColumn* component = column.as_component();
  const void* values = component != nullptr ? component->value_array() : nullptr;
  const std::size_t size = values != nullptr ? component->ops().size : 0;
  for (const auto [index, row] : placements) {
    rows.prefetch(index);
    rows.prefetch_row(row);
    TARN_PREFETCH_TO_WRITE(static_cast<const std::byte*>(values) + (row * size));
  }
  for (const auto [index, row] : placements) {
    const std::size_t from = rows.row_of(index);
    rows.prefetch(rows.id_at(row));
    rows.prefetch_row(from);
    TARN_PREFETCH_TO_WRITE(static_cast<const std::byte*>(values) + (from * size));
  }
}

void place_rows(Column& column, std::span<const Column::Placement> placements, bool are_far) {
  if (!are_far) return column.place_rows(placements);
  constexpr std::size_t at_once = 64;
  for (std::size_t at = 0; at < placements.size(); at += at_once) {
    const auto some = placements.subspan(at, std::min(at_once, placements.size() - at));
    prefetch(column, some);
    column.place_rows(some);
  }
}

class Repairer {
  using Block = BlockTable::Block;

 public:
  Repairer(World& world, BlockTable& blocks, Kinds& kinds, const Maps& maps) noexcept
      : world_(&world), blocks_(&blocks), kinds_(&kinds), maps_(&maps) {}

  std::uint64_t run(const Survey& found) {
    list_damaged_blocks(found.damaged);
    group_by_kind(found.loose);
    for (const std::uint32_t kind : order_) {
      if (!groups_[kind].is_in_order()) fill_holes(groups_[kind]);
    }
    std::uint64_t loose_rows = maps_->loose_rows();
    for (const std::uint32_t kind : order_) {
      Group& group = groups_[kind];
      if (group.loose >= block_rows && !group.is_in_order()) form_blocks(kind, group);
      loose_rows += std::uint64_t{group.loose} * group.width;
    }
    return loose_rows;
  }

 private:
  struct Damage {
    std::uint32_t resident;  // the id in its first seat that is taken
    Block block;
    std::uint32_t kind;
    std::uint32_t holes;
  };

  /// All that there is to do for one kind.
  struct Group {
    std::uint32_t first_loose = 0;  // in ids_
    std::uint32_t loose = 0;
    std::uint32_t first_damaged = 0;  // in damaged_
    std::uint32_t damaged = 0;
    std::uint32_t width = 0;
    std::uint32_t runs = 0;  // of loose entities in consecutive rows
    std::uint32_t next_sum = 0;

    /// Such as the two ends of what was made in bulk.
    [[nodiscard]] bool is_in_order() const noexcept {
      return loose < 4 * block_rows && runs + damaged <= 3 + (loose / 32);
    }
  };

  /// An entity, and where it goes.
  struct Move {
    std::uint32_t id;
    BlockTable::Seat seat;
  };

  void list_damaged_blocks(std::span<const DamagedBlock> damaged) {
    damaged_.resize_for_overwrite(damaged.size());
    std::size_t count = 0;
    for (const auto [block, kind] : damaged) {
      if (maps_->overlap(*blocks_, block)) continue;
      damaged_[count] = {blocks_->first_taken(block), block, kind, blocks_->hole_count(block)};
      count += damaged_[count].holes != 0 ? 1U : 0U;
    }
    damaged_.resize_for_overwrite(count);
    // In a loop of its own, so that the cache misses overlap.
    for (Damage& damage : damaged_) damage.resident = id_in(damage.block, damage.resident);
    radix_sort<8>(damaged_, &Damage::resident);
  }

  /// Two counting sorts, which keep the order of the ids.
  void group_by_kind(std::span<const LooseEntity> loose) {
    groups_.resize(kinds_->size());
    const auto group_of = [this](std::uint32_t kind) -> Group& {
      Group& group = groups_[kind];
      if (group.width != 0) return group;
      order_.push_back(kind);
      group.width = kinds_->width(kind);
      return group;
    };
    for (const LooseEntity& entity : loose) {
      Group& group = group_of(entity.kind);
      group.runs += group.loose++ == 0 || entity.row_sum != group.next_sum ? 1U : 0U;
      group.next_sum = entity.row_sum + group.width;
    }
    for (const Damage& damage : damaged_) ++group_of(damage.kind).damaged;

    std::uint32_t ids = 0;
    std::uint32_t blocks = 0;
    for (Group& group : groups_) {
      group.first_loose = std::exchange(ids, ids + std::exchange(group.loose, 0));
      group.first_damaged = std::exchange(blocks, blocks + std::exchange(group.damaged, 0));
    }
    ids_.resize_for_overwrite(ids);
    for (const LooseEntity& entity : loose) {
      Group& group = groups_[entity.kind];
      ids_[group.first_loose + group.loose++] = entity.id;
    }
    for (const Damage& damage : FlatArray(damaged_)) {
      Group& group = groups_[damage.kind];
      damaged_[group.first_damaged + group.damaged++] = damage;
    }
  }

  void fill_holes(Group& group) {
    std::span<const Damage> damaged(damaged_.data() + group.first_damaged, group.damaged);
    std::size_t holes = 0;
    for (const Damage& damage : damaged) holes += damage.holes;
    if (holes > group.loose) {
      // Blocks are given up until their entities fill the rest.
      const auto first = static_cast<std::uint32_t>(ids_.size());
      for (std::uint32_t at = 0; at < group.loose; ++at)
        ids_.push_back(ids_[group.first_loose + at]);
      while (holes > ids_.size() - first) {
        holes -= damaged.back().holes;
        dissolve(damaged.back().block);
        damaged = damaged.first(damaged.size() - 1);
      }
      group.first_loose = first;
      group.loose = static_cast<std::uint32_t>(ids_.size() - first);
      group.runs = group.loose;
    }
    if (damaged.empty()) return;
    moves_.clear();
    moves_.reserve(holes);
    for (const Damage& damage : damaged) {
      blocks_->for_each_hole(damage.block,
                             [&](std::uint32_t seat) { plan(group, {damage.block, seat}); });
    }
    carry_out();
  }

  void dissolve(Block block) {
    for (std::uint32_t seat = 0; seat < block_rows; ++seat) {
      if (!blocks_->is_hole({block, seat})) ids_.push_back(id_in(block, seat));
    }
    blocks_->remove(block);
  }

  void form_blocks(std::uint32_t kind, Group& group) {
    const std::span<const std::uint32_t> columns = kinds_->columns(kind);
    std::vector<std::uint32_t> first_rows(columns.size());
    moves_.clear();
    while (group.loose >= block_rows) {
      const auto is_full = [this](std::uint32_t column) { return vacancies(column).empty(); };
      if (std::ranges::any_of(columns, is_full)) break;  // shifted blocks or maps are in the way
      for (std::size_t slot = 0; slot < columns.size(); ++slot) {
        first_rows[slot] = vacancies(columns[slot]).back();
        vacancies(columns[slot]).pop_back();
      }
      const Block block = blocks_->add(columns, first_rows.data());
      for (std::uint32_t seat = 0; seat < block_rows; ++seat) plan(group, {block, seat});
    }
    if (!moves_.empty()) carry_out();
  }

  /// The rows of a column where a block could start, the lowest last.
  FlatArray<std::uint32_t>& vacancies(std::uint32_t column) {
    if (vacancies_.empty()) vacancies_.resize(world_->types.all().size());
    auto& [listed, rows] = vacancies_[column];
    if (std::exchange(listed, true)) return rows;
    const auto list = [&, &rows = rows](std::size_t first, std::size_t end) {
      first = (first + block_rows - 1) / block_rows * block_rows;
      for (; first + block_rows <= end; first += block_rows) {
        const auto row = static_cast<std::uint32_t>(first);
        if (!maps_->overlap(column, row)) rows.push_back(row);
      }
    };
    blocks_->for_each_gap(column, kinds_->rows(column).size(), list);
    std::ranges::reverse(rows);
    return rows;
  }

  void plan(Group& group, BlockTable::Seat seat) {
    moves_.push_back({ids_[group.first_loose++], seat});
    --group.loose;
    blocks_->occupy(seat);
  }

  /// The moves are all of one kind. It goes column by column, which keeps each in the cache.
  void carry_out() {
    const std::span<const std::uint32_t> columns = blocks_->columns(moves_[0].seat.block);
    placements_.resize_for_overwrite(moves_.size());
    for (std::size_t slot = 0; slot < columns.size(); ++slot) {
      std::ranges::transform(moves_, placements_.begin(), [&](const Move& move) {
        return Column::Placement{move.id,
                                 blocks_->first_rows(move.seat.block)[slot] + move.seat.number};
      });
      place_rows(*world_->types.all()[columns[slot]], placements_, world_->entities.is_large());
    }
  }

  [[nodiscard]] std::uint32_t id_in(Block block, std::uint32_t seat) const noexcept {
    return kinds_->rows(blocks_->columns(block)[0]).id_at(blocks_->first_rows(block)[0] + seat);
  }

  struct Vacancies {
    bool listed = false;
    FlatArray<std::uint32_t> rows;
  };

  World* world_;
  BlockTable* blocks_;
  Kinds* kinds_;
  const Maps* maps_;
  FlatArray<Damage> damaged_;
  FlatArray<Group> groups_;         // by kind
  FlatArray<std::uint32_t> order_;  // the kinds that have work, by their first id
  FlatArray<std::uint32_t> ids_;
  FlatArray<Move> moves_;
  FlatArray<Column::Placement> placements_;
  std::vector<Vacancies> vacancies_;  // by column
};

}  // namespace

std::uint64_t repair(World& world, BlockTable& blocks, Kinds& kinds, Survey found) {
  const Maps maps(kinds, found.loose);
  return Repairer(world, blocks, kinds, maps).run(found);
}

}  // namespace tarn::detail
