// Where the storages of a ledger are known to be in line.
//
// A block is `block_rows` entities with the same data types, its archetype, that lie in consecutive
// rows, in the same order, in the storage of each. An entity's place in that order is its seat. A
// seat whose row has changed in any storage is a hole, and says nothing until it is filled again.
//
//   records_   block -> its archetype, a bit for each hole, and its first row in each storage
//   starts_    column, row / block_rows -> the block that starts in those rows, and where in them
//
// Most blocks start at a multiple of `block_rows` in each storage, so that any can take the place
// of another. A shifted one does not: its entities were made in order, and stay where they were.
//
// The table holds nothing that cannot be found again from the rows, so it may be dropped at any
// time, and no result depends on what it holds.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include <tarn/align/key_index.hpp>
#include <tarn/core/bits.hpp>
#include <tarn/core/flat_array.hpp>
#include <tarn/core/memory.hpp>
#include <tarn/storage/sparse_int_set.hpp>

namespace tarn::detail {

inline constexpr std::uint32_t block_rows = 128;

class BlockTable {
 public:
  /// Where its record starts.
  using Block = std::uint32_t;
  static constexpr Block none = 0;
  /// With more rows in all storages together, a `Block` might not fit into `starts_`.
  static constexpr std::size_t most_rows = std::size_t{1} << 28U;

  /// A block and one of its seats; `none` for a row that is in no block.
  struct Seat {
    Block block = none;
    std::uint32_t number = 0;
  };

  /// The blocks of one column.
  class Starts {
   public:
    Starts() = default;
    explicit Starts(std::span<const std::uint32_t> entries) noexcept : entries_(entries) {}

    [[nodiscard]] bool empty() const noexcept { return entries_.empty(); }
    /// No block starts at this row or later.
    [[nodiscard]] std::size_t end() const noexcept { return entries_.size() * block_rows; }
    /// No block has this row or a later one.
    [[nodiscard]] std::size_t covered() const noexcept {
      std::size_t row = end();
      while (row != 0 && block_near(row - 1) == none) row -= block_rows;
      return row != 0 ? start_near(row - 1) + block_rows : 0;
    }
    /// The block that starts in the same `block_rows` rows as `row`, and the row where it does.
    [[nodiscard]] Block block_near(std::size_t row) const noexcept {
      return entry(row) / block_rows;
    }
    [[nodiscard]] std::size_t start_near(std::size_t row) const noexcept {
      return row - (row % block_rows) + (entry(row) % block_rows);
    }
    [[nodiscard]] Seat seat_of(std::size_t row) const noexcept {
      const auto offset = static_cast<std::uint32_t>(row % block_rows);
      if (const std::uint32_t here = entry(row); here != 0 && here % block_rows <= offset) {
        return {here / block_rows, offset - (here % block_rows)};
      }
      const std::uint32_t before = entry(row - block_rows);
      if (before % block_rows <= offset) return {};
      return {before / block_rows, offset + block_rows - (before % block_rows)};
    }

   private:
    [[nodiscard]] std::uint32_t entry(std::size_t row) const noexcept {
      return row / block_rows < entries_.size() ? entries_[row / block_rows] : 0;
    }

    std::span<const std::uint32_t> entries_;
  };

  explicit BlockTable(Memory memory) noexcept
      : records_(memory), starts_(memory), archetypes_(memory), spares_(memory), shapes_(memory) {}

  [[nodiscard]] bool empty() const noexcept { return records_.empty(); }
  [[nodiscard]] std::size_t most_blocks() const noexcept { return records_.size() / header_words; }
  /// Good until a block is added.
  [[nodiscard]] Starts starts(std::uint32_t column) const noexcept {
    return column < starts_.size() ? Starts(starts_[column]) : Starts();
  }

  /// A number that blocks with the same columns share.
  [[nodiscard]] std::uint32_t archetype(Block block) const noexcept { return records_[block] / 2; }
  [[nodiscard]] std::size_t archetype_count() const noexcept { return archetypes_.size(); }
  /// The ids of its columns.
  [[nodiscard]] std::span<const std::uint32_t> columns(Block block) const noexcept {
    return archetypes_[archetype(block)];
  }
  /// Its first row in each of those.
  [[nodiscard]] const std::uint32_t* first_rows(Block block) const noexcept {
    return &records_[block + header_words];
  }

  [[nodiscard]] bool is_whole(Block block) const noexcept {
    std::uint32_t any = 0;
    for (std::uint32_t word = 1; word <= hole_words; ++word) any |= records_[block + word];
    return any == 0;
  }
  [[nodiscard]] bool is_hole(Seat seat) const noexcept {
    return (records_[seat.block + 1 + (seat.number / 32)] & bit_for(seat)) != 0;
  }
  [[nodiscard]] std::uint32_t hole_count(Block block) const noexcept {
    return count_bits(hole_bits(block, 0)) + count_bits(hole_bits(block, 64));
  }
  /// The first hole from that seat on, or `block_rows`.
  [[nodiscard]] std::uint32_t next_hole(Seat seat) const noexcept;
  /// The first seat that is no hole. There must be one.
  [[nodiscard]] std::uint32_t first_taken(Block block) const noexcept;
  void vacate(Seat seat) noexcept { hole_word(seat) |= bit_for(seat); }
  void occupy(Seat seat) noexcept { hole_word(seat) &= ~bit_for(seat); }
  void vacate_all(Block block) noexcept;

  /// Adds a whole block over rows that are in no other.
  Block add(std::span<const std::uint32_t> columns, const std::uint32_t* first_rows);
  void remove(Block block) noexcept;
  /// `fn` may remove the block that it is given.
  template <class Fn>
  void for_each(const Fn& fn) const {
    for (Block block = 1; block < records_.size();) {
      const std::size_t width = columns(block).size();
      if (records_[block] % 2 != 0) fn(block);
      block += header_words + static_cast<std::uint32_t>(width);
    }
  }

  /// Calls `fn(first, end)` for each stretch of a column's `size` rows that no block covers.
  template <class Fn>
  void for_each_gap(std::uint32_t column, std::size_t size, const Fn& fn) const {
    const Starts all = starts(column);
    std::size_t covered = 0;
    for (std::size_t row = 0; row < all.end(); row += block_rows) {
      if (all.block_near(row) == none) continue;
      const std::size_t start = all.start_near(row);
      if (covered < (std::min)(start, size)) fn(covered, (std::min)(start, size));
      covered = start + block_rows;
    }
    if (covered < size) fn(covered, size);
  }
  /// Calls `fn(seat)` for each hole.
  template <class Fn>
  void for_each_hole(Block block, const Fn& fn) const {
    for (std::uint32_t first = 0; first < block_rows; first += 64) {
      for (std::uint64_t word = hole_bits(block, first); word != 0; word &= word - 1) {
        fn(first + static_cast<std::uint32_t>(std::countr_zero(word)));
      }
    }
  }

  /// Whether no row has come to a column since it was surveyed. The table does not hear of one that
  /// does, so otherwise an entity may have that column although its block does not.
  [[nodiscard]] bool is_current(std::uint32_t column, const SparseIntSet& rows) const noexcept {
    return column < shapes_.size() && shapes_[column] == rows.shape();
  }
  void set_current(std::uint32_t column, const SparseIntSet& rows);

  /// Whether most of its memory is for blocks that have gone.
  [[nodiscard]] bool is_wasteful() const noexcept { return 2 * spare_words_ > records_.size(); }
  /// Forgets all blocks, and frees the memory.
  void clear() noexcept { *this = BlockTable(records_.memory()); }
  /// Reuses memory. If it throws, the table is empty.
  void copy_from(const BlockTable& other);
  [[nodiscard]] MemoryUsage memory_usage() const noexcept;

 private:
  static_assert(block_rows == 128, "hole_count reads two words");
  static constexpr std::uint32_t hole_words = block_rows / 32;
  // Twice the archetype, plus 1 while it is in use; then the holes, or in a spare record the next.
  static constexpr std::uint32_t header_words = 1 + hole_words;

  /// Of the 64 seats from `first` on, which is a multiple of 64.
  [[nodiscard]] std::uint64_t hole_bits(Block block, std::uint32_t first) const noexcept {
    const std::uint32_t* words = &records_[block + 1 + (first / 32)];
    return words[0] | (std::uint64_t{words[1]} << 32U);
  }
  static std::uint32_t bit_for(Seat seat) noexcept { return 1U << (seat.number % 32); }
  std::uint32_t& hole_word(Seat seat) noexcept {
    return records_[seat.block + 1 + (seat.number / 32)];
  }

  FlatArray<std::uint32_t> records_;
  Vector<FlatArray<std::uint32_t>> starts_;  // block * block_rows + first row % block_rows
  KeyIndex archetypes_;
  FlatArray<Block> spares_;  // by archetype: the first record that is not in use
  std::size_t spare_words_ = 0;
  FlatArray<std::uint64_t> shapes_;  // by column
};

}  // namespace tarn::detail
