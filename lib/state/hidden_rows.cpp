#include <tarn/core/undo.hpp>
#include <tarn/state/hidden_rows.hpp>

namespace tarn::detail {

std::optional<double> HiddenRows::seconds_left(std::uint32_t index) const noexcept {
  const std::size_t row = timed_.row_of(index);
  if (row == SparseIntSet::npos) return std::nullopt;
  return seconds_[row];
}

void HiddenRows::hide(std::uint32_t index, std::optional<double> seconds) {
  const bool fresh = rows_.insert(index);
  if (!seconds) return cancel(index);
  Undo undo([&] {
    if (fresh) rows_.erase(index);
  });
  make_room(seconds_, seconds_.size() + 1);
  if (timed_.insert(index)) seconds_.emplace_back();
  seconds_[timed_.row_of(index)] = *seconds;
  undo.dismiss();
}

void HiddenRows::show(std::uint32_t index) noexcept {
  if (rows_.erase(index)) cancel(index);
}

void HiddenRows::advance(double seconds, const SparseIntSet* paused) noexcept {
  // Backwards, so that the row which fills a gap has had its turn.
  for (std::size_t row = timed_.size(); row-- != 0;) {
    const std::uint32_t index = timed_.id_at(row);
    if (paused != nullptr && paused->contains(index)) continue;
    if (seconds_[row] <= seconds + tolerance) {
      show(index);
    } else {
      seconds_[row] -= seconds;
    }
  }
}

void HiddenRows::clear() noexcept {
  rows_.clear();
  timed_.clear();
  seconds_.clear();
}

void HiddenRows::shrink_to_fit() {
  rows_.shrink_to_fit();
  timed_.shrink_to_fit();
  seconds_.shrink_to_fit();
}

MemoryUsage HiddenRows::memory_usage() const noexcept {
  return rows_.memory_usage() + timed_.memory_usage() + heap_bytes(seconds_);
}

void HiddenRows::cancel(std::uint32_t index) noexcept {
  const std::size_t row = timed_.row_of(index);
  if (row == SparseIntSet::npos) return;
  seconds_[row] = seconds_.back();
  seconds_.pop_back();
  timed_.erase(index);
}

}  // namespace tarn::detail
