#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <tarn/align/alignment.hpp>
#include <tarn/core/first_error.hpp>
#include <tarn/core/function_ref.hpp>
#include <tarn/state/declaration.hpp>
#include <tarn/state/world.hpp>

namespace tarn::detail {

/// What a `Checkpoint` holds.
struct Snapshot {
  struct Type {
    Recipe recipe;
    std::unique_ptr<Backup> contents{};  // may be null if there is no value
    HiddenRows hidden{Memory{}};
    OrderState order{};
    std::uint64_t rank = 0;
    const ValueOps* ops = nullptr;  // null for a run-time type
    bool transient = false;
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

/// Which types a snapshot has the values of. One that lacks any must be new, and is not restored.
struct Copied {
  FunctionRef<bool(const Column&)> column;
  FunctionRef<bool(const ResourceSlot&)> resource;
};
void take_snapshot(const World& world, Snapshot& snapshot, Copied copied);

/// Replaces the world's contents, between its `before_restore` and `on_restore`, or else nothing.
void restore(World& world, const Snapshot& snapshot);

}  // namespace tarn::detail
