#include <tarn/state/command_buffer.hpp>
#include <tarn/state/world.hpp>

namespace tarn::detail {

CommandBuffer::CommandBuffer(Memory memory) noexcept
    : arena_(first_block_.data(), first_block_.size(), memory.resource()) {}

CommandBuffer::~CommandBuffer() { clear(); }

void CommandBuffer::run_next(World& world, FirstError& errors) noexcept {
  Command& command = take();
  if (!command.subject || world.entities.alive(command.subject)) {
    errors.attempt([&] { command.run(world); });
  }
  std::destroy_at(&command);
}

void CommandBuffer::clear() noexcept {
  while (!empty()) drop_next();
  arena_.release();
}

}  // namespace tarn::detail
