#pragma once

#include <cstddef>
#include <span>

#include <tarn/core/entity.hpp>
#include <tarn/core/memory.hpp>
#include <tarn/state/entity_set.hpp>

namespace tarn::detail {

/// What waits for `end_frame`.
class FrameRequests {
 public:
  explicit FrameRequests(Memory memory) noexcept : doomed_(memory) {}

  /// Twice is once.
  void destroy_later(Entity entity) { doomed_.insert(entity); }
  void withdraw(Entity entity) noexcept { doomed_.erase(entity); }
  [[nodiscard]] bool is_doomed(Entity entity) const noexcept { return doomed_.contains(entity); }
  /// In the order of the requests. Some may have died since.
  [[nodiscard]] std::span<const Entity> doomed() const noexcept { return doomed_.handles(); }
  void forget_doomed() noexcept { doomed_.clear(); }

  void make_room_for(const FrameRequests& other) { doomed_.make_room_for(other.doomed_); }
  void shrink_to_fit() { doomed_.shrink_to_fit(); }
  [[nodiscard]] MemoryUsage memory_usage() const noexcept { return doomed_.memory_usage(); }

  bool reset = false;

 private:
  EntitySet doomed_;
};

}  // namespace tarn::detail
