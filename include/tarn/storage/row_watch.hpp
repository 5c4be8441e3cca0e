#pragma once

#include <cstddef>
#include <cstdint>

namespace tarn::detail {

/// Hears of each change to the rows of one `SparseIntSet`, except that a row is appended. It stays
/// with that set when the contents are copied or moved.
class RowWatch {
 public:
  /// `id` leaves `row`, and the row `last` fills the gap.
  virtual void erased(std::uint32_t id, std::size_t row, std::size_t last) noexcept = 0;
  /// `id`, which was in `row`, goes to another row or another pool.
  virtual void moved(std::uint32_t id, std::size_t row) noexcept = 0;
  /// Any number of rows have gone or moved.
  virtual void rearranged() noexcept = 0;

 protected:
  RowWatch() = default;
  RowWatch(const RowWatch&) = default;
  RowWatch& operator=(const RowWatch&) = default;
  ~RowWatch() = default;
};

}  // namespace tarn::detail
