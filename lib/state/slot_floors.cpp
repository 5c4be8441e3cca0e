#include <tarn/state/slot_floors.hpp>

namespace tarn::detail {

std::int32_t SlotFloors::of(std::uint32_t index) const noexcept {
  const std::size_t row = indices_.row_of(index);
  return row != SparseIntSet::npos ? generations_[row] : 0;
}

void SlotFloors::prepare_to_add(std::uint32_t index, std::size_t count) {
  make_room(generations_, generations_.size() + count);
  SetAccess::prepare_to_insert(indices_, index, count);
}

void SlotFloors::add(std::uint32_t index, std::int32_t generation) noexcept {
  indices_.insert(index);
  generations_.push_back(generation);
}

std::int32_t SlotFloors::take(std::uint32_t index) noexcept {
  const std::int32_t generation = of(index);
  indices_.erase(index, [this](std::size_t row) {
    generations_[row] = generations_.back();
    generations_.pop_back();
  });
  return generation;
}

void SlotFloors::make_room_for(const SlotFloors& other) {
  SetAccess::make_room_for(indices_, other.indices_);
  generations_.make_room_for(other.generations_);
}

void SlotFloors::clear() noexcept {
  indices_.clear();
  generations_.clear();
}

void SlotFloors::shrink_to_fit() {
  indices_.shrink_to_fit();
  generations_.shrink_to_fit();
}

MemoryUsage SlotFloors::memory_usage() const noexcept {
  return indices_.memory_usage() + heap_bytes(generations_);
}

}  // namespace tarn::detail
