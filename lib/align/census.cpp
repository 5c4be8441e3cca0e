#include "census.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include <tarn/core/bits.hpp>
#include <tarn/core/platform.h>

namespace tarn::detail {
namespace {

using Block = BlockTable::Block;

bool is_fit(const BlockTable& blocks, const Kinds& kinds, Block block) noexcept {
  bool fit = 2 * blocks.hole_count(block) < block_rows;
  const std::uint32_t* first_row = blocks.first_rows(block);
  for (const std::uint32_t column : blocks.columns(block)) {
    fit &= *first_row % block_rows == 0;
    fit &= *first_row++ + block_rows <= kinds.rows(column).size();
  }
  return fit;
}

/// A counting sort, for keys below `count`.
void group_by_kind(FlatArray<DamagedBlock>& damaged, std::size_t count) {
  FlatArray<std::uint32_t> starts;
  starts.resize(count);
  for (const DamagedBlock& one : damaged) ++starts[one.kind];
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
  for (const DamagedBlock& one : FlatArray(damaged)) damaged[starts[one.kind]++] = one;
}

/// Numbers a set of ids in rising order, in three bits for each two that there might be.
class IdRanks {
 public:
  explicit IdRanks(std::size_t extent) { words_.resize((extent / 64) + 1); }

  void insert(std::uint32_t id) noexcept { words_[id / 64] |= std::uint64_t{1} << (id % 64); }

  /// Returns how many there are. No more may follow.
  std::uint32_t close() {
    before_.resize_for_overwrite(words_.size());
    std::ranges::transform(words_, before_.begin(), count_bits);
    std::uint32_t sum = 0;
    for (std::uint32_t& count : before_) sum += std::exchange(count, sum);
    return sum;
  }

  [[nodiscard]] std::uint32_t rank(std::uint32_t id) const noexcept {
    return before_[id / 64] + count_bits(words_[id / 64] & ((std::uint64_t{1} << (id % 64)) - 1));
  }

 private:
  FlatArray<std::uint64_t> words_;
  FlatArray<std::uint32_t> before_;
};

class Census {
 public:
  Census(const World& world, const BlockTable& blocks, Kinds& kinds) noexcept
      : world_(&world), blocks_(&blocks), kinds_(&kinds) {}

  FlatArray<LooseEntity> take(std::span<const DamagedBlock> damaged) {
    rows_.reserve(2048);
    parts_.reserve(64);
    places_.reserve(256);
    for (std::size_t first = 0, end = 0; first < damaged.size(); first = end) {
      while (end < damaged.size() && damaged[end].kind == damaged[first].kind) ++end;
      add_holes(damaged, first, end);
    }
    for (std::uint32_t column = 0; column < world_->types.all().size(); ++column) add_gaps(column);
    std::ranges::sort(parts_, {}, &Part::column);

    IdRanks ranks(world_->entities.extent());
    for (const Row& row : rows_) ranks.insert(row.id);
    FlatArray<LooseEntity> loose;
    loose.resize(ranks.close());
    for (Row& row : rows_) {
      const std::uint32_t rank = ranks.rank(row.id);
      loose[rank].id = std::exchange(row.id, rank);
    }
    for (const auto [column, first, end] : parts_) {
      const std::span<const Row> rows(rows_.data() + first, end - first);
      kinds_->goes_by_pool(column) ? add_column<true>(column, rows, loose.data())
                                   : add_column<false>(column, rows, loose.data());
    }
    return loose;
  }

 private:
  struct Row {
    std::uint32_t id;  // in the end, its rank
    std::uint32_t row;
    std::uint32_t place;
  };

  template <bool by_pool>
  [[TARN_NOINLINE]] void add_column(std::uint32_t column, std::span<const Row> rows,
                                    LooseEntity* loose) {
    Kinds& kinds = *kinds_;
    for (const Row& row : rows) {
      LooseEntity& entity = loose[row.id];
      entity.any |= row.place;
      entity.all &= row.place;
      entity.row_sum += row.row;
      entity.kind = kinds.with(entity.kind, column, by_pool ? kinds.pool_in(column, row.row) : 0);
    }
  }

  /// Some of `rows_`, all of one column.
  struct Part {
    std::uint32_t column;
    std::uint32_t first;
    std::uint32_t end;
  };

  Row* add_part(std::uint32_t column, std::size_t count) {
    const auto first = static_cast<std::uint32_t>(rows_.size());
    rows_.resize_for_overwrite(first + count);
    const auto end = static_cast<std::uint32_t>(rows_.size());
    const bool goes_on = !parts_.empty() && parts_.back().column == column;
    goes_on ? void(parts_.back().end = end) : void(parts_.push_back({column, first, end}));
    return &rows_[first];
  }

  /// For the damaged blocks of one kind.
  void add_holes(std::span<const DamagedBlock> damaged, std::size_t first, std::size_t end) {
    places_.clear();
    for (auto at = static_cast<std::uint32_t>(first); at < end; ++at) {
      blocks_->for_each_hole(damaged[at].block, [&](std::uint32_t seat) {
        places_.push_back((at * block_rows) + seat);
      });
    }
    const std::span<const std::uint32_t> columns = blocks_->columns(damaged[first].block);
    for (std::size_t slot = 0; slot < columns.size(); ++slot) {
      const SparseIntSet& ids = kinds_->rows(columns[slot]);
      Row* out = add_part(columns[slot], places_.size());
      for (const std::uint32_t place : places_) {
        const std::uint32_t row =
            blocks_->first_rows(damaged[place / block_rows].block)[slot] + (place % block_rows);
        *out++ = {ids.id_at(row), row, place};
      }
    }
  }

  void add_gaps(std::uint32_t column) {
    const SparseIntSet& ids = kinds_->rows(column);
    blocks_->for_each_gap(column, ids.size(), [&](std::size_t first, std::size_t end) {
      Row* out = add_part(column, end - first);
      const std::size_t whole = ids.size() - (ids.size() % block_rows);
      for (auto row = static_cast<std::uint32_t>(first); row < end;) {
        const IdSpan some = ids.stretch(row, std::min(end, row < whole ? whole : end) - row);
        const std::uint32_t region = row < whole ? between_blocks : past_blocks;
        for (std::uint32_t at = 0; at < some.size; ++at, ++row) {
          *out++ = {some[at], row, region | (row % block_rows)};
        }
      }
    });
  }

  const World* world_;
  const BlockTable* blocks_;
  Kinds* kinds_;
  FlatArray<Row> rows_;
  FlatArray<Part> parts_;
  FlatArray<std::uint32_t> places_;
};

}  // namespace

FlatArray<DamagedBlock> list_damaged(BlockTable& blocks, Kinds& kinds) {
  FlatArray<DamagedBlock> damaged;
  damaged.resize_for_overwrite(blocks.most_blocks() + 1);
  std::size_t count = 0;
  blocks.for_each([&](Block block) {
    damaged[count] = {block, blocks.archetype(block)};
    count += blocks.is_whole(block) ? 0U : 1U;
  });
  damaged.resize_for_overwrite(std::exchange(count, 0));
  group_by_kind(damaged, blocks.archetype_count());

  for (const DamagedBlock one : damaged) {
    if (is_fit(blocks, kinds, one.block)) {
      damaged[count++] = {one.block, kinds.of_block(blocks, one.block)};
    } else {
      blocks.remove(one.block);
    }
  }
  damaged.resize_for_overwrite(count);
  if (kinds.go_by_pool()) group_by_kind(damaged, kinds.size());
  return damaged;
}

FlatArray<LooseEntity> list_loose(const World& world, const BlockTable& blocks, Kinds& kinds,
                                  std::span<const DamagedBlock> damaged) {
  return Census(world, blocks, kinds).take(damaged);
}

}  // namespace tarn::detail
