#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include <tarn/align/block_table.hpp>
#include <tarn/align/key_index.hpp>
#include <tarn/core/flat_array.hpp>
#include <tarn/state/world.hpp>

namespace tarn::detail {

/// Entities may share a block if they are of one kind: they have the same aligned types, and the
/// same pool of each that is ordered by pool.
class Kinds {
 public:
  explicit Kinds(const World& world);
  Kinds(const Kinds&) = delete;
  Kinds& operator=(const Kinds&) = delete;
  ~Kinds() = default;

  /// Calls `fn(column, row)` for each row of the entity, and returns its kind.
  template <class Fn>
  std::uint32_t of_entity(std::uint32_t id, const Fn& fn) {
    std::uint32_t* end = key_.data();
    for (TypeMask mask = masks_->of(id) & aligned_; mask != 0; mask &= mask - 1) {
      for (auto column = static_cast<std::uint32_t>(std::countr_zero(mask)); column < sets_.size();
           column += mask_bits) {
        const std::size_t row = sets_[column].rows->row_of(id);
        if (row == SparseIntSet::npos) continue;
        end = put(end, column, row);
        fn(column, static_cast<std::uint32_t>(row));
      }
    }
    return keys_.intern({key_.data(), end});
  }
  /// `seat` must be no hole.
  std::uint32_t of_block(const BlockTable& blocks, BlockTable::Seat seat);

  [[nodiscard]] std::size_t size() const noexcept { return keys_.size(); }
  /// The ids of its columns; good until the next call.
  [[nodiscard]] std::span<const std::uint32_t> columns(std::uint32_t kind) noexcept;
  /// An empty set for a column that is not aligned.
  [[nodiscard]] const SparseIntSet& rows(std::uint32_t column) const noexcept {
    return *sets_[column].rows;
  }

 private:
  struct Set {
    const SparseIntSet* rows;
    const PoolTable* pools;  // null unless it is ordered by pool
  };

  /// A key lists columns, each followed by its pool if that counts.
  std::uint32_t* put(std::uint32_t* end, std::uint32_t column, std::size_t row) const noexcept {
    *end++ = column;
    if (const PoolTable* pools = sets_[column].pools) *end++ = pools->pool_of()[row];
    return end;
  }

  const TypeMasks* masks_;
  TypeMask aligned_ = 0;
  SparseIntSet none_;
  FlatArray<Set> sets_;  // by column id
  FlatArray<std::uint32_t> key_;
  FlatArray<std::uint32_t> columns_;
  KeyIndex keys_;
};

}  // namespace tarn::detail
