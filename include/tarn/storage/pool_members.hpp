// The entities of each pool, for `entity_pool`.
//
// Each pool has an array of entity indices, and each row knows its place in that array, so an
// entity leaves in O(1) and a walk reads consecutive memory. It is built on first use; until then
// it is empty and its owner skips it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <tarn/core/flat_array.hpp>
#include <tarn/core/memory.hpp>
#include <tarn/storage/narrow_array.hpp>
#include <tarn/storage/sparse_int_set.hpp>

namespace tarn::detail {

class PoolMembers {
 public:
  PoolMembers() noexcept = default;
  explicit PoolMembers(Memory memory) noexcept : lists_(memory), places_(memory) {}

  [[nodiscard]] bool built() const noexcept { return built_; }
  void build(const SparseIntSet& indices, const NarrowArray& pool_of, std::size_t pools);
  void discard() noexcept;
  /// Unlike assignment, takes the memory for every array from this index's own source, and
  /// frees none.
  void copy_from(const PoolMembers& other);
  void make_room_for(const PoolMembers& other);

  [[nodiscard]] std::span<const std::uint32_t> of(std::uint32_t pool) const noexcept {
    return pool < lists_.size() ? lists_[pool].ids : std::span<const std::uint32_t>();
  }
  /// Grows whenever an entity joins or leaves `pool`.
  [[nodiscard]] std::uint64_t version(std::uint32_t pool) const noexcept {
    return pool < lists_.size() ? lists_[pool].version : 0;
  }

  /// After this, `joiners` calls of `join` on `pool` fit, for rows below `rows`, whoever leaves.
  void make_room(std::uint32_t pool, std::size_t joiners, std::size_t rows);
  void join(std::uint32_t pool, std::size_t row, std::uint32_t id) noexcept;
  void leave(std::uint32_t pool, std::size_t row, const SparseIntSet& indices) noexcept;
  /// Frees the array of a pool that has gone.
  void release(std::uint32_t pool) noexcept;
  void swap_rows(std::size_t a, std::size_t b) noexcept { std::swap(places_[a], places_[b]); }
  /// Finds each member's row again, after all the rows have moved.
  void reindex(const SparseIntSet& indices) noexcept;

  [[nodiscard]] bool lists(std::uint32_t pool, std::size_t row, std::uint32_t id) const noexcept;
  [[nodiscard]] MemoryUsage memory_usage() const noexcept;

 private:
  struct List {
    FlatArray<std::uint32_t> ids;
    std::uint64_t version = 0;
    std::size_t expected = 0;  // the joiners that have been promised room
  };

  [[nodiscard]] Memory memory() const noexcept { return places_.memory(); }

  Vector<List> lists_;
  FlatArray<std::uint32_t> places_;
  bool built_ = false;
};

}  // namespace tarn::detail
