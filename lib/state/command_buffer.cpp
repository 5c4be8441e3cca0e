#include <memory>

#include <tarn/state/command_buffer.hpp>
#include <tarn/state/world.hpp>

namespace tarn::detail {

CommandBuffer::CommandBuffer(Memory memory) noexcept
    : arena_(first_block_.data(), first_block_.size(), memory.resource()) {}

CommandBuffer::~CommandBuffer() { clear(); }

void CommandBuffer::run_round(World& world, FirstError& errors) noexcept {
  for (const std::uint64_t end = pushed_; taken_ < end;) {
    Command& command = take();
    if (!command.subject || world.entities.alive(command.subject)) {
      errors.attempt([&] { command.run(world); });
    }
    std::destroy_at(&command);
  }
}

void CommandBuffer::clear() noexcept {
  while (!empty()) std::destroy_at(&take());
  arena_.release();
}

CommandBuffer::Command& CommandBuffer::take() noexcept {
  ++taken_;
  return *std::exchange(first_, first_->next);
}

}  // namespace tarn::detail
