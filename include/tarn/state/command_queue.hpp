// When changes happen.
//
// A loop, a hook or a system holds a `Deferral`. While there is one, structural changes go to the
// buffer, and the end of the outermost applies them in call order. That runs under a deferral too,
// so what hooks ask for meanwhile forms the next round: no change ever starts inside another.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include <tarn/core/entity.hpp>
#include <tarn/core/memory.hpp>
#include <tarn/state/command_buffer.hpp>
#include <tarn/state/component_column.hpp>

namespace tarn::detail {

/// Some values that are being removed.
struct Leavers {
  Entity entity{};                              ///< null for every entity
  std::span<ComponentColumn* const> columns{};  ///< empty for every type

  [[nodiscard]] bool include(Entity owner, const ComponentColumn& column) const noexcept {
    return (!entity || entity == owner) &&
           (columns.empty() || std::ranges::find(columns, &column) != columns.end());
  }
};

class CommandQueue {
 public:
  /// How deep hooks may feed each other.
  static constexpr std::uint32_t max_rounds = 1000;

  CommandQueue(World& world, Memory memory) noexcept;
  CommandQueue(const CommandQueue&) = delete;
  CommandQueue& operator=(const CommandQueue&) = delete;
  ~CommandQueue();

  [[nodiscard]] bool deferring() const noexcept { return depth_ != 0; }
  /// Whether several threads may be reading, so that nothing may be written, not even a command.
  [[nodiscard]] bool frozen() const noexcept { return frozen_; }
  [[nodiscard]] bool empty() const noexcept { return buffer_.empty(); }

  /// Throws while frozen. `what` is the call, or the type that it writes.
  void check_writable(std::string_view what) const {
    if (frozen_) [[unlikely]]
      raise_frozen(what);
  }
  /// Throws while deferring: for calls on the whole ledger.
  void check_idle(std::string_view call) const;
  /// How many writes have acted at once from inside the hooks of another, or a loop.
  [[nodiscard]] std::uint64_t nested_writes() const noexcept { return nested_writes_; }

  /// Queues `fn(world)`, unless `subject` dies first. `what` is as for `check_writable`.
  template <class Fn>
  void push(Entity subject, std::string_view what, Fn fn) {
    check_writable(what);
    buffer_.push(subject, std::move(fn));
  }
  [[nodiscard]] CommandBuffer& buffer() noexcept { return buffer_; }

  /// Records that the next command to be pushed changes this component of this entity.
  void announce(Entity entity, ComponentColumn& column);
  /// Whether such a command is still waiting.
  [[nodiscard]] bool pending(Entity entity, const ComponentColumn& column) {
    return column.last_queued > buffer_.taken() && search(entity, column);
  }

  /// Whether the remove hooks of this value are under way.
  [[nodiscard]] bool leaving(Entity entity, const ComponentColumn& column) const noexcept {
    return leavers_ && leavers_->include(entity, column);
  }

  /// Drops what is waiting.
  void discard() noexcept;
  /// Nothing may be waiting.
  void shrink_to_fit() noexcept;
  [[nodiscard]] std::size_t memory_usage() const noexcept;

 private:
  friend class Deferral;
  friend class Departure;
  friend class Freeze;
  friend class Nesting;
  friend class SoleDeferral;
  struct Announcements;

  void leave() {
    if (depth_ == 1 && !buffer_.empty()) return flush_and_rethrow();
    --depth_;
  }
  void leave_quietly() noexcept;
  void flush_and_rethrow();
  void flush(FirstError& errors) noexcept;
  bool search(Entity entity, const ComponentColumn& column);
  [[noreturn]] void raise_runaway(Entity entity, std::string_view type);
  [[noreturn]] static void raise_frozen(std::string_view what);

  std::uint32_t depth_ = 0;
  std::uint32_t nesting_ = 0;
  std::uint64_t nested_writes_ = 0;
  bool runaway_ = false;
  bool frozen_ = false;
  std::optional<Leavers> leavers_;
  World* world_;
  Memory memory_;
  std::unique_ptr<Announcements> announcements_;
  CommandBuffer buffer_;
};

/// Defers structural changes until `close`, which rethrows the first exception that they throw. If
/// the scope ends by an exception instead, they are still applied, and that exception goes on.
class [[nodiscard]] Deferral {
 public:
  explicit Deferral(CommandQueue& queue) noexcept : queue_(queue.frozen() ? nullptr : &queue) {
    if (queue_ != nullptr) ++queue_->depth_;
  }
  Deferral(const Deferral&) = delete;
  Deferral& operator=(const Deferral&) = delete;
  ~Deferral() {
    if (queue_ != nullptr) queue_->leave_quietly();
  }

  void close() {
    if (queue_ != nullptr) std::exchange(queue_, nullptr)->leave();
  }

 private:
  CommandQueue* queue_;
};

/// A cheaper `Deferral`, for a caller that has seen that nothing is deferred.
class [[nodiscard]] SoleDeferral {
 public:
  explicit SoleDeferral(CommandQueue& queue) noexcept : queue_(&queue) { queue.depth_ = 1; }
  SoleDeferral(const SoleDeferral&) = delete;
  SoleDeferral& operator=(const SoleDeferral&) = delete;
  ~SoleDeferral() {
    if (queue_ != nullptr) queue_->leave_quietly();
  }

  void close() {
    CommandQueue& queue = *std::exchange(queue_, nullptr);
    if (!queue.empty()) [[unlikely]]
      return queue.flush_and_rethrow();
    queue.depth_ = 0;
  }
  /// Leaves changes deferred, for another `SoleDeferral` to end.
  void hand_over() noexcept { queue_ = nullptr; }

 private:
  CommandQueue* queue_;
};

/// Held by a write that acts at once although changes are deferred. It throws if such writes nest
/// too deeply through their hooks, and then until they have all ended: were each level's other
/// listeners to try again, that would take exponential time.
class [[nodiscard]] Nesting {
 public:
  Nesting(CommandQueue& queue, Entity entity, const Column& column) : queue_(&queue) {
    if (queue.runaway_ || queue.nesting_ > CommandQueue::max_rounds) [[unlikely]]
      queue.raise_runaway(entity, column.name());
    ++queue.nesting_;
    ++queue.nested_writes_;
  }
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;
  ~Nesting() {
    if (--queue_->nesting_ == 0) queue_->runaway_ = false;
  }

 private:
  CommandQueue* queue_;
};

/// Held while remove hooks run. A write to a value that is leaving waits until it has gone, so that
/// `on_remove` is the last that listeners hear of it.
class [[nodiscard]] Departure {
 public:
  Departure(CommandQueue& queue, Leavers leavers) noexcept : queue_(&queue) {
    queue.leavers_ = leavers;
  }
  Departure(const Departure&) = delete;
  Departure& operator=(const Departure&) = delete;
  ~Departure() { queue_->leavers_.reset(); }

 private:
  CommandQueue* queue_;
};

/// Makes every write throw, so that threads can share the ledger. It goes inside a `Deferral`.
class [[nodiscard]] Freeze {
 public:
  explicit Freeze(CommandQueue& queue) noexcept : queue_(queue.frozen() ? nullptr : &queue) {
    if (queue_ != nullptr) queue_->frozen_ = true;
  }
  Freeze(const Freeze&) = delete;
  Freeze& operator=(const Freeze&) = delete;
  ~Freeze() {
    if (queue_ != nullptr) queue_->frozen_ = false;
  }

 private:
  CommandQueue* queue_;
};

}  // namespace tarn::detail
