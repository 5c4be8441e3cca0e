#include <tarn/state/frame_requests.hpp>

namespace tarn::detail {

void FrameRequests::destroy_later(Entity entity) {
  make_room(doomed_, doomed_.size() + 1);
  if (indices_.insert(entity.index())) doomed_.emplace_back();
  doomed_[indices_.row_of(entity.index())] = entity;
}

void FrameRequests::forget_doomed() noexcept {
  indices_.clear();
  doomed_.clear();
}

void FrameRequests::shrink_to_fit() {
  indices_.shrink_to_fit();
  doomed_.shrink_to_fit();
}

std::size_t FrameRequests::memory_usage() const noexcept {
  return indices_.memory_usage() + heap_bytes(doomed_);
}

}  // namespace tarn::detail
