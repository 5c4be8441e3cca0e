// The part of a join that reads the block table instead of the ids.
//
// A block says which aligned types its entities have, and in which rows, so one look at it settles
// those terms for all of them. Any other filter, such as a tag, only picks some of its rows. Any
// other argument, such as an inherited one, is looked up for those.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include <tarn/align/block_table.hpp>
#include <tarn/core/flat_array.hpp>
#include <tarn/query/few.hpp>
#include <tarn/query/matches.hpp>
#include <tarn/query/plan.hpp>
#include <tarn/query/row_mask.hpp>

namespace tarn::detail {

class BlockWalk {
 public:
  /// Whether `driver` has blocks, and they save any work.
  [[nodiscard]] static bool serves(const World& world, const Plan& plan,
                                   const SparseIntSet& driver) noexcept;
  /// Whether a block tells if its entities are in `set`.
  [[nodiscard]] static bool settles(const Plan& plan, const SparseIntSet* set) noexcept;

  /// `mask` must stand for all excluded sets and filters that blocks do not settle, or be empty.
  BlockWalk(const World& world, const Plan& plan, const SparseIntSet& driver, const RowMask& mask);

  /// False once `end_frame` has run again.
  [[nodiscard]] bool is_good() const noexcept { return world_->alignment_epoch == epoch_; }

  /// The next matches from the driver's row `at` on, which it moves past them. If it comes to rows
  /// that no block answers for, it returns none, and sets `loose_end` to where those end.
  /// `buffer` has a batch of words for the ids, and one for each lane.
  Chunk next(std::size_t& at, std::size_t& loose_end, std::uint32_t* buffer) {
    return gathered_.empty() ? next_run(at, loose_end, buffer) : gather(at, loose_end, buffer);
  }

 private:
  using Block = BlockTable::Block;
  using Seat = BlockTable::Seat;

  /// For an archetype: `unknown`, `fails` or `matches`; then for each lane its slot, or `no_row`.
  const std::uint32_t* verdict(Block block) {
    const std::uint32_t* known = &verdicts_[std::size_t{blocks_->archetype(block)} * (lanes_ + 1)];
    if (*known == unknown) [[unlikely]]
      judge(block);
    return known;
  }
  Chunk next_run(std::size_t& at, std::size_t& loose_end, std::uint32_t* rows);
  void find_rows(Seat seat, const std::uint32_t* lane_slots, std::uint32_t* rows) const noexcept;
  Chunk picked(std::size_t first, std::size_t end, const std::uint32_t* rows) noexcept;
  Chunk gather(std::size_t& at, std::size_t& loose_end, std::uint32_t* buffer);
  void judge(Block block);
  void find_strays(const Plan::Source& source);
  [[nodiscard]] std::size_t trusted_end(Seat seat, std::size_t row) const noexcept;
  [[nodiscard]] std::size_t next_block(std::size_t row) const noexcept;
  [[nodiscard]] std::size_t extend(std::size_t first, std::size_t end, const std::uint32_t* rows);
  [[nodiscard]] std::uint32_t pick(std::size_t first, std::size_t end) noexcept;

  static constexpr std::uint32_t unknown = 0;
  static constexpr std::uint32_t fails = 1;
  static constexpr std::uint32_t matches = 2;

  const World* world_;
  std::uint64_t epoch_;
  const BlockTable* blocks_;
  const Plan* plan_;
  const SparseIntSet* driver_;
  const RowMask* mask_;
  BlockTable::Starts starts_;
  std::uint32_t lanes_;

  // What must be asked row by row.
  Few<const Plan::Probe*> gathered_;
  Few<const Plan::Source*> required_;
  Few<const SparseIntSet*> excluded_;
  bool has_conditions_ = false;
  bool asks_rows_ = false;

  FlatArray<std::uint32_t> verdicts_;
  FlatArray<std::uint32_t> strays_;    // rows whose entity has gained a type that its block lacks
  Few<const SparseIntSet*> searched_;  // for strays
  std::array<std::uint8_t, block_rows + 8> picks_;
};

}  // namespace tarn::detail
