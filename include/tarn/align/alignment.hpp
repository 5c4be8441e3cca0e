// Keeps the storages of a ledger in line, in `end_frame`, so that queries run as array loops.
//
// What it does to the rows depends only on the rows themselves and on the few numbers below, which
// checkpoints and saves carry. So a copy of a ledger goes on exactly as the original does.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include <tarn/align/block_table.hpp>
#include <tarn/core/function_ref.hpp>
#include <tarn/state/options.hpp>
#include <tarn/state/world.hpp>

namespace tarn::detail {

/// Who orders the rows of one column, and how many have come and gone since `end_frame`.
struct OrderState {
  RowOrder order = RowOrder::aligned;
  std::uint64_t added = 0;
  std::uint64_t erased = 0;

  friend bool operator==(const OrderState&, const OrderState&) = default;
};

/// Whether `end_frame` may move its rows. Tags are left out, so that toggling one moves nothing.
[[nodiscard]] inline bool is_aligned(const Column& column) noexcept {
  return column.can_align && column.row_order != RowOrder::kept;
}

/// The last step of `end_frame`. If it throws, some rows have moved, and the ledger is valid.
void align_rows(World& world);

/// Throws for `by_pool` unless the column is pooled.
void set_row_order(World& world, Column& column, RowOrder order);

/// Null until `end_frame` has met a storage that could hold a block.
[[nodiscard]] const BlockTable* blocks_of(const World& world) noexcept;

// For copies of a ledger.

[[nodiscard]] OrderState order_state(const World& world, const Column& column) noexcept;
/// One more than the rows that must come or go before `end_frame` looks again; 0 if it never has.
[[nodiscard]] std::uint64_t alignment_wait(const World& world) noexcept;
/// The memory that `resume_alignment` needs; null if `wait` is 0.
[[nodiscard]] std::shared_ptr<Aligner> prepare_alignment(World& world, std::uint64_t wait);
/// Takes those up, once the rows are in place. `blocks` saves finding them again, and may be null.
void resume_alignment(World& world, std::shared_ptr<Aligner> prepared, std::uint64_t wait,
                      FunctionRef<OrderState(const Column&)> state_of,
                      const BlockTable* blocks) noexcept;

struct AlignmentBackup {
  void save(const World& world);

  std::uint64_t wait = 0;
  BlockTable blocks{Memory{}};
};

[[nodiscard]] MemoryUsage alignment_bytes(const World& world) noexcept;
/// Throws if the block table says something that is not so.
void validate_alignment(const World& world);

}  // namespace tarn::detail
