#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <tarn/align/alignment.hpp>
#include <tarn/core/first_error.hpp>
#include <tarn/state/declaration.hpp>

namespace tarn::detail {

/// What a `Checkpoint` holds.
struct Snapshot {
  struct Type {
    Recipe recipe;
    std::unique_ptr<Backup> contents{};  // may be null if there is no value
    HiddenRows hidden{Memory{}};
    OrderState order{};
    std::uint64_t rank = 0;
  };

  Modules modules;
  EntityTable entities{Memory{}};
  std::vector<std::shared_ptr<const Declaration>> declarations;
  std::vector<Type> types;
  FrameRequests requests{Memory{}};
  StageClocks clocks;
  std::vector<std::unique_ptr<ResourceSlot>> resources;
  AlignmentBackup alignment;
  bool complete = false;
};

[[nodiscard]] inline bool is_kept(ResourceSlot& slot) noexcept {
  return !slot.transient && slot.value() != nullptr;
}

/// Replaces the world's contents, between its `before_restore` and `on_restore`, or else nothing.
void restore(World& world, const Snapshot& snapshot);

}  // namespace tarn::detail
