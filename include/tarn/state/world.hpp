#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tarn/core/memory.hpp>
#include <tarn/core/modules.hpp>
#include <tarn/core/undo.hpp>
#include <tarn/fwd.hpp>
#include <tarn/state/builtins.hpp>
#include <tarn/state/command_queue.hpp>
#include <tarn/state/component_column.hpp>
#include <tarn/state/entity_table.hpp>
#include <tarn/state/frame_requests.hpp>
#include <tarn/state/resources.hpp>
#include <tarn/state/signal.hpp>
#include <tarn/state/stage_clocks.hpp>
#include <tarn/state/type_registry.hpp>

namespace tarn::detail {

class Aligner;

/// The parts of a Ledger. It stays where it is when the Ledger moves, which is what keeps queries
/// and other handles good. Members end in reverse order: resources outlive components.
struct World {
  explicit World(Memory source);
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  /// The entities with a built-in tag, or null if there has never been one.
  template <class BuiltinTag>
  [[nodiscard]] const SparseIntSet* tagged() const noexcept {
    const Column* column = types.find(type_key<BuiltinTag>);
    return column != nullptr ? &column->indices() : nullptr;
  }
  template <class BuiltinTag>
  [[nodiscard]] bool has_tag(Entity entity) const noexcept {
    const SparseIntSet* holders = tagged<BuiltinTag>();
    return holders != nullptr && holders->contains(entity.index());
  }

  /// The column of `recipe`, which must not be registered yet.
  Column& add_column(Recipe recipe);
  /// Each use of a type passes here, so that one which `restore` has forgotten gets a new rank.
  Column& meet(Column& column) noexcept {
    if (column.rank() == Column::unmet && !queue.frozen()) [[unlikely]]
      types.rank_last(column);
    return column;
  }

  /// Held by `end_frame` and `restore`. Their listeners run with nothing deferred, so this is what
  /// stops them from starting either again.
  [[nodiscard]] auto between_frames(std::string_view call) {
    queue.check_idle(call);
    if (std::exchange(between_frames_, true)) {
      raise(ErrorCode::busy, {call, " cannot run inside an on_reset or on_restore listener"});
    }
    return Undo([this] { between_frames_ = false; });
  }

  /// Held while commands or a schedule call the user with nothing deferred, and then go on using
  /// this world. Assigning to the ledger, which would end it, throws meanwhile.
  [[nodiscard]] auto hold() noexcept {
    ++holds_;
    return Undo([this] { --holds_; });
  }
  [[nodiscard]] bool held() const noexcept { return holds_ != 0 || between_frames_; }

  /// It is true until the world ends. Unlike its address, it is not reused while anyone has a copy.
  std::shared_ptr<const bool> identify() {
    if (!identity) identity = std::make_shared<bool>(true);
    return identity;
  }

  Modules modules;
  Memory memory;
  Ledger* owner = nullptr;
  Executor* executor = nullptr;    ///< null for the default
  std::shared_ptr<bool> identity;  ///< null until `identify`
  EntityTable entities;
  CommandQueue queue;
  Resources resources;
  TypeRegistry types;
  std::shared_ptr<Aligner> aligner;   ///< null until `end_frame` needs one
  std::uint64_t alignment_epoch = 0;  ///< grows when its blocks may have been replaced
  FrameRequests requests;
  StageClocks clocks;
  /// Resources that the last save to be opened whole knew and lacked, and that are unknown here.
  std::vector<std::string> unknown_absent_resources;
  /// The types whose values the last load left out, because they were unknown here.
  std::vector<std::string> skipped_types;
  bool applying_patch = false;
  Signal on_reset;
  Signal before_restore;  ///< for observers, while the ledger still holds the old state
  Signal on_restore;

 private:
  std::uint32_t holds_ = 0;
  bool between_frames_ = false;
};

/// Keeps the shared library at `code` loaded for a type that is being registered.
inline void keep_loaded(World& world, const void* code) {
  if (!world.queue.frozen()) world.modules.keep(code);
}

}  // namespace tarn::detail
