#pragma once

#include <cstddef>
#include <optional>

#include <tarn/core/entity.hpp>
#include <tarn/core/flat_array.hpp>
#include <tarn/core/memory.hpp>
#include <tarn/storage/sparse_int_set.hpp>

namespace tarn::detail {

/// The entities whose component of one type is disabled, and the timers of those that have one.
/// They are kept together so that whatever enables or removes a component also ends its timer.
class HiddenRows {
 public:
  /// Sums of ticks such as 1/60 s are not exact, and a timer must not wait a whole tick for that.
  static constexpr double tolerance = 1e-6;

  explicit HiddenRows(Memory memory) noexcept
      : rows_(memory, AlwaysLoose{}), timed_(memory, AlwaysLoose{}), seconds_(memory) {}

  [[nodiscard]] const SparseIntSet& rows() const noexcept { return rows_; }
  [[nodiscard]] const SparseIntSet& timed() const noexcept { return timed_; }
  [[nodiscard]] std::optional<double> seconds_left(std::uint32_t index) const noexcept;

  /// For `seconds`, or without them until further notice. Replaces any timer.
  void hide(std::uint32_t index, std::optional<double> seconds);
  void show(std::uint32_t index) noexcept;
  /// Runs the timers of all but the `paused` entities, and shows those whose time is up.
  void advance(double seconds, const SparseIntSet* paused) noexcept;

  void make_room_for(const HiddenRows& other) {
    SetAccess::make_room_for(rows_, other.rows_);
    SetAccess::make_room_for(timed_, other.timed_);
    seconds_.make_room_for(other.seconds_);
  }
  void clear() noexcept;
  void shrink_to_fit();
  [[nodiscard]] MemoryUsage memory_usage() const noexcept;

 private:
  void cancel(std::uint32_t index) noexcept;

  SparseIntSet rows_;
  SparseIntSet timed_;
  FlatArray<double> seconds_;  // by row of timed_
};

}  // namespace tarn::detail
