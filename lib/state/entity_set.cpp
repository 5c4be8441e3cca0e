#include <tarn/state/entity_set.hpp>

namespace tarn {
namespace detail {

void EntitySet::insert(Entity entity) {
  detail::make_room(handles_, handles_.size() + 1);
  if (indices_.insert(entity.index())) handles_.emplace_back();
  handles_[indices_.row_of(entity.index())] = entity;
}

void EntitySet::make_room(Entity entity, std::size_t count) {
  detail::make_room(handles_, handles_.size() + count);
  SetAccess::prepare_to_insert(indices_, entity.index(), count);
}

bool EntitySet::erase(Entity entity) noexcept {
  if (!contains(entity)) return false;
  handles_[indices_.row_of(entity.index())] = handles_.back();
  handles_.pop_back();
  return indices_.erase(entity.index());
}

void EntitySet::clear() noexcept {
  indices_.clear();
  handles_.clear();
}

void EntitySet::shrink_to_fit() {
  indices_.shrink_to_fit();
  handles_.shrink_to_fit();
}

MemoryUsage EntitySet::memory_usage() const noexcept {
  return indices_.memory_usage() + heap_bytes(handles_);
}

}  // namespace detail

EntitySetView::iterator::iterator(std::vector<Entity> entities)
    : left_(entities.size()),
      entities_(std::make_shared<std::vector<Entity>>(std::move(entities))) {}

std::vector<Entity> EntitySetView::entities() const {
  if (!set_) return {};
  return {set_->handles().begin(), set_->handles().end()};
}

}  // namespace tarn
