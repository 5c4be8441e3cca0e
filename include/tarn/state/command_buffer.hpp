#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <memory_resource>
#include <new>
#include <utility>

#include <tarn/core/entity.hpp>
#include <tarn/core/first_error.hpp>
#include <tarn/core/memory.hpp>
#include <tarn/state/value_ops.hpp>

namespace tarn::detail {

struct World;

/// Changes that wait their turn: closures in an arena, first in, first out.
class CommandBuffer {
 public:
  explicit CommandBuffer(Memory memory) noexcept;
  CommandBuffer(const CommandBuffer&) = delete;
  CommandBuffer& operator=(const CommandBuffer&) = delete;
  ~CommandBuffer();

  [[nodiscard]] bool empty() const noexcept { return first_ == nullptr; }
  /// It must not be empty.
  [[nodiscard]] Entity next_subject() const noexcept { return first_->subject; }
  /// How many commands have ever been pushed, and how many of those have started or been dropped.
  [[nodiscard]] std::uint64_t pushed() const noexcept { return pushed_; }
  [[nodiscard]] std::uint64_t taken() const noexcept { return taken_; }

  /// `fn(world)` is skipped if `subject` has died by then. A null subject never dies.
  template <class Fn>
  void push(Entity subject, Fn fn) {
    struct Closure final : Command {
      explicit Closure(Fn&& body) : fn(std::move(body)) {}
      void run(World& world) override { fn(world); }
      Fn fn;
    };
    link(subject, *::new (allocate(sizeof(Closure), alignof(Closure))) Closure(std::move(fn)));
  }

  /// Raw memory, or a plain object, that lasts until `clear`.
  [[nodiscard]] void* allocate(std::size_t bytes, std::size_t alignment) {
    return arena_.allocate(bytes, alignment);
  }
  [[nodiscard]] void* allocate(const ValueOps& ops) { return allocate(ops.size, ops.alignment); }
  template <class Plain>
  [[nodiscard]] Plain& keep(Plain object) {
    return *::new (allocate(sizeof(Plain), alignof(Plain))) Plain(object);
  }

  /// It must not be empty.
  void run_next(World& world, FirstError& errors) noexcept;
  void drop_next() noexcept { std::destroy_at(&take()); }
  /// Drops the commands that are left, and frees the arena.
  void clear() noexcept;

 private:
  struct Command {
    Command() = default;
    Command(const Command&) = delete;
    Command& operator=(const Command&) = delete;
    virtual ~Command() = default;
    virtual void run(World& world) = 0;

    Entity subject;
    Command* next = nullptr;
  };

  void link(Entity subject, Command& command) noexcept {
    command.subject = subject;
    (empty() ? first_ : last_->next) = &command;
    last_ = &command;
    ++pushed_;
  }
  Command& take() noexcept {
    ++taken_;
    return *std::exchange(first_, first_->next);
  }

  Command* first_ = nullptr;
  Command* last_ = nullptr;
  std::uint64_t pushed_ = 0;
  std::uint64_t taken_ = 0;
  std::array<std::byte, 512> first_block_{};
  std::pmr::monotonic_buffer_resource arena_;
};

}  // namespace tarn::detail
