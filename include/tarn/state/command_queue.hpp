// When changes happen.
//
// A loop, a hook or a system holds a `Deferral`. While there is one, structural changes go to the
// buffer, and the end of the outermost applies them in call order. That runs under a deferral too,
// so what hooks ask for meanwhile forms the next round: no change ever starts inside another.
//
// Each command leaves a `Note` of what it will change, which is how look-ups see it. A note holds
// until its command starts, so applying a command never has to find its notes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <span>
#include <string_view>
#include <utility>

#include <tarn/core/entity.hpp>
#include <tarn/core/memory.hpp>
#include <tarn/core/platform.h>
#include <tarn/state/column.hpp>
#include <tarn/state/command_buffer.hpp>

namespace tarn::detail {

/// What a note is about, with its subject and its data.
enum class Topic : std::uint8_t {
  write,       ///< an entity: its `Write`
  removal,     ///< an entity
  visibility,  ///< an entity: its `Visibility`, or null for a new value
  destroy,     ///< an entity, in no column
  timers,      ///< nothing: the last `advance_timers`
  pool_value,  ///< a pool index: its value
  pool_size,   ///< a pool index: its count of users
  key,         ///< the hash of a key: its `WaitingKey`
  link,        ///< both ends, or the source of an exclusive link: its `WaitingLink`
  unlink,      ///< both ends
  targets,     ///< a source: its `WaitingLinks`
  sources,     ///< a target: the same
};

struct NoteKey {
  Topic topic;
  ComponentId column{};
  std::uint64_t subject = 0;

  friend bool operator==(const NoteKey&, const NoteKey&) = default;
};

[[nodiscard]] inline NoteKey about(Topic topic, const Column& column, Entity entity) noexcept {
  return {topic, column.id(), (std::uint64_t{entity.generation()} << 32U) | entity.index()};
}
[[nodiscard]] inline NoteKey death_of(Entity entity) noexcept {
  return {Topic::destroy, {}, (std::uint64_t{entity.generation()} << 32U) | entity.index()};
}

struct Note {
  void* data = nullptr;
  std::uint64_t command = 0;  ///< counts up from 1; 0 if there is no note

  explicit operator bool() const noexcept { return command != 0; }
};

/// Values or links whose change has begun and is running the user's code.
struct Change {
  enum class Kind : std::uint8_t { arrival, removal, edit };

  Kind kind;
  Entity entity{};                     ///< null for every entity
  std::span<Column* const> columns{};  ///< empty for every type
  Entity target{};                     ///< null for every link
  void* copy = nullptr;                ///< what an edit works on
  const Change* outer = nullptr;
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

  /// `what` is the call, or the type that it writes.
  void check_not_frozen(std::string_view what) const {
    if (frozen_) [[unlikely]]
      raise_frozen(what);
  }
  /// Throws while deferring: for calls on the whole ledger.
  void check_idle(std::string_view call) const;

  /// Queues `fn(world)`, unless `subject` dies first, and makes room for that many `notes`.
  template <class Fn>
  void push(Entity subject, std::size_t notes, Fn fn) {
    make_room(notes);
    buffer_.push(subject, std::move(fn));
  }
  [[nodiscard]] CommandBuffer& buffer() noexcept { return buffer_; }
  [[nodiscard]] const CommandBuffer& buffer() const noexcept { return buffer_; }

  void make_room(std::size_t notes);
  /// A note on the last command, in place of any with that key, which it returns.
  Note note(const NoteKey& key, void* data = nullptr) noexcept;
  /// The same, but it holds until the outermost deferral ends.
  Note note_for_good(const NoteKey& key) noexcept;
  [[nodiscard, TARN_PURE]] Note find(const NoteKey& key) const noexcept;
  /// Sends the column's look-ups to the notes, and has it `settle` when the queue is empty.
  void involve(Column& column) noexcept {
    column.waits_ = busy_ = true;
    involved_ |= mask_of(column.id());
  }

  /// The innermost change of this kind that takes in this value or link, or null. Without a
  /// `column`, one that takes in the whole entity.
  [[nodiscard]] const Change* under_way(Change::Kind kind, Entity entity, const Column* column,
                                        Entity target = {}) const noexcept;

  /// Drops what is waiting.
  void discard() noexcept;
  /// Nothing may be waiting.
  void shrink_to_fit() noexcept;
  [[nodiscard]] MemoryUsage memory_usage() const noexcept;

 private:
  friend class Deferral;
  friend class Freeze;
  friend class Nesting;
  friend class UnderWay;
  struct Notes;

  void leave() {
    if (busy_ && depth_ == 1) [[unlikely]]
      return flush_and_rethrow();
    --depth_;
  }
  void leave_quietly() noexcept;
  void flush_and_rethrow();
  void flush(FirstError& errors) noexcept;
  void run_rounds(FirstError& errors);
  void settle() noexcept;
  [[noreturn]] void raise_runaway(Entity entity, std::string_view type);
  [[noreturn]] static void raise_frozen(std::string_view what);

  std::uint32_t depth_ = 0;
  std::uint32_t nesting_ = 0;
  bool busy_ = false;  // there is something to flush
  bool runaway_ = false;
  bool frozen_ = false;
  const Change* change_ = nullptr;
  TypeMask involved_ = 0;
  World* world_;
  Memory memory_;
  std::unique_ptr<Notes> notes_;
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

enum class When : bool { now, later };

/// Where every change that is not inlined starts. `change(When::now)` applies it, under a deferral
/// of its own; `change(When::later)` queues it. `what` is as for `check_not_frozen`.
template <class Fn>
inline void now_or_later(CommandQueue& queue, std::string_view what, const Fn& change) {
  queue.check_not_frozen(what);
  if (queue.deferring()) return change(When::later);
  Deferral deferral(queue);
  change(When::now);
  deferral.close();
}

/// Held by a write that acts at once although changes are deferred. It throws if such writes nest
/// too deeply through their hooks, and then until they have all ended: were each level's other
/// listeners to try again, that would take exponential time.
class [[nodiscard]] Nesting {
 public:
  Nesting(CommandQueue& queue, Entity entity, const Column& column) : queue_(&queue) {
    if (queue.runaway_ || queue.nesting_ > CommandQueue::max_rounds) [[unlikely]]
      queue.raise_runaway(entity, column.name());
    ++queue.nesting_;
  }
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;
  ~Nesting() {
    if (--queue_->nesting_ == 0) queue_->runaway_ = false;
  }

 private:
  CommandQueue* queue_;
};

/// Held during a `Change`. A write to a value that is arriving or leaving waits for that, so that
/// `on_add` is the first that listeners hear of it, and `on_remove` the last.
class [[nodiscard]] UnderWay {
 public:
  UnderWay(CommandQueue& queue, Change change) noexcept : queue_(&queue), change_(change) {
    change_.outer = queue.change_;
    queue.change_ = std::launder(&change_);  // or g++ 12 warns that it will dangle
  }
  UnderWay(const UnderWay&) = delete;
  UnderWay& operator=(const UnderWay&) = delete;
  ~UnderWay() { queue_->change_ = change_.outer; }

 private:
  CommandQueue* queue_;
  Change change_;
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
