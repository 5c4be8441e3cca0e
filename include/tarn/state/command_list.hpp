// Calls that one thread records while the ledger is frozen, to be made once it is not.
#pragma once

#include <cstddef>
#include <memory>
#include <utility>

#include <tarn/core/first_error.hpp>
#include <tarn/state/command_buffer.hpp>

namespace tarn::detail {

/// A null pointer until it is first used. It allocates from the heap, because the ledger's memory
/// resource need not be safe for threads.
class CommandList {
 public:
  [[nodiscard]] bool empty() const noexcept { return !buffer_ || buffer_->empty(); }

  /// Records `fn(world)`.
  template <class Fn>
  void push(Fn fn) {
    buffer().push(Entity{}, std::move(fn));
  }
  /// A null handle that lasts until the commands have run, for one of them to tell another.
  [[nodiscard]] Entity& new_slot() { return buffer().keep(Entity{}); }
  /// Takes all the commands of `later`.
  void append(CommandList& later);

  /// Runs the commands in order and drops them. What they record here waits for the next call.
  void apply(World& world, FirstError& errors) noexcept;

 private:
  CommandBuffer& buffer() { return buffer_ ? *buffer_ : new_buffer(); }
  CommandBuffer& new_buffer();

  std::unique_ptr<CommandBuffer> buffer_;
};

/// Says that this thread is running a system or a task of `par_each` on `world`, and where its
/// commands go. A `par_each` inside it adds its own there, however it came by its query.
class [[nodiscard]] Recording {
 public:
  Recording(const World& world, CommandList& commands) noexcept;
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;
  ~Recording();

  /// The list of this thread's innermost recording; null if there is none, or it is not of `world`.
  [[nodiscard]] static CommandList* current(const World& world) noexcept;

 private:
  const World* world_;
  CommandList* commands_;
  const Recording* outer_;
};

}  // namespace tarn::detail
