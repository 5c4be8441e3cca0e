#include <utility>

#include <tarn/state/command_list.hpp>
#include <tarn/state/world.hpp>

namespace tarn::detail {
namespace {

thread_local const Recording* innermost_recording = nullptr;

}  // namespace

void CommandList::append(CommandList& later) {
  if (later.empty()) return;
  push([taken = std::move(later)](World& world) mutable {
    FirstError errors;
    taken.apply(world, errors);
    errors.rethrow();
  });
}

void CommandList::apply(World& world, FirstError& errors) noexcept {
  if (empty()) return;
  const auto in_use = world.hold();
  std::unique_ptr<CommandBuffer> taken = std::move(buffer_);
  while (!taken->empty()) taken->run_next(world, errors);
  taken->clear();
  if (!buffer_) buffer_ = std::move(taken);
}

CommandBuffer& CommandList::new_buffer() {
  buffer_ = std::make_unique<CommandBuffer>(Memory{});
  return *buffer_;
}

Recording::Recording(const World& world, CommandList& commands) noexcept
    : world_(&world), commands_(&commands), outer_(std::exchange(innermost_recording, this)) {}

Recording::~Recording() { innermost_recording = outer_; }

CommandList* Recording::current(const World& world) noexcept {
  const Recording* recording = innermost_recording;
  return recording != nullptr && recording->world_ == &world ? recording->commands_ : nullptr;
}

}  // namespace tarn::detail
