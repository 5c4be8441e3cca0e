#pragma once

#include <cstddef>
#include <cstdint>

#include <tarn/core/flat_array.hpp>
#include <tarn/core/memory.hpp>
#include <tarn/storage/sparse_int_set.hpp>

namespace tarn::detail {

/// For a few entity slots, the lowest generation that they may still issue. Any other has 0.
class SlotFloors {
 public:
  explicit SlotFloors(Memory memory) noexcept
      : indices_(memory, AlwaysLoose{}), generations_(memory) {}

  [[nodiscard]] bool empty() const noexcept { return generations_.empty(); }
  [[nodiscard]] const SparseIntSet& indices() const noexcept { return indices_; }
  [[nodiscard]] std::int32_t of(std::uint32_t index) const noexcept;

  /// After this, `count` floors can be added if each slot has been through here.
  void prepare_to_add(std::uint32_t index, std::size_t count);
  /// The slot has none.
  void add(std::uint32_t index, std::int32_t generation) noexcept;
  /// Returns it, and leaves the slot without one.
  std::int32_t take(std::uint32_t index) noexcept;

  void make_room_for(const SlotFloors& other);
  void clear() noexcept;
  void shrink_to_fit();
  [[nodiscard]] MemoryUsage memory_usage() const noexcept;

 private:
  SparseIntSet indices_;
  FlatArray<std::int32_t> generations_;  // by row
};

}  // namespace tarn::detail
