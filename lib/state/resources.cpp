#include <ranges>

#include <tarn/state/resources.hpp>

namespace tarn {

Resources::Resources(const detail::CommandQueue& queue, detail::Modules& modules, Memory memory)
    : by_key_(memory), queue_(&queue), modules_(&modules) {}

Resources::~Resources() {
  // A later resource may refer to an earlier one.
  for (const auto& slot : slots_ | std::views::reverse) slot->reset();
}

detail::ResourceSlot& Resources::add(std::unique_ptr<detail::ResourceSlot> slot) {
  modules_->keep(slot->key);
  detail::make_room(slots_, slots_.size() + 1);
  by_key_.insert(*slot->key, slot.get());
  return *slots_.emplace_back(std::move(slot));
}

}  // namespace tarn
