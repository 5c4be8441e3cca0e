#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <tarn/core/entity.hpp>
#include <tarn/core/memory.hpp>
#include <tarn/storage/sparse_int_set.hpp>

namespace tarn::detail {

/// What waits for `end_frame`.
class FrameRequests {
 public:
  explicit FrameRequests(Memory memory) noexcept : indices_(memory), doomed_(memory) {}

  /// Twice is once.
  void destroy_later(Entity entity);
  /// In the order of the requests. Some may have died since.
  [[nodiscard]] std::span<const Entity> doomed() const noexcept { return doomed_; }
  void forget_doomed() noexcept;

  void shrink_to_fit();
  [[nodiscard]] std::size_t memory_usage() const noexcept;

  bool reset = false;

 private:
  SparseIntSet indices_;
  Vector<Entity> doomed_;  // by row of indices_
};

}  // namespace tarn::detail
