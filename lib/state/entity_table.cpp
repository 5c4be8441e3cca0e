#include <algorithm>
#include <string>
#include <utility>

#include <tarn/state/entity_table.hpp>

namespace tarn::detail {

std::vector<Entity> EntityTable::all() const {
  std::vector<Entity> entities;
  entities.reserve(size());
  for (std::uint32_t index = 0; index < extent(); ++index) {
    if (occupied(index)) entities.push_back(at(index));
  }
  return entities;
}

std::vector<Entity> EntityTable::create_many(std::size_t count, TypeMask types) {
  const std::size_t recycled = std::min(count, free_.size());
  make_room(count - recycled);
  std::vector<Entity> entities;
  entities.reserve(count);
  while (entities.size() < recycled)
    masks_.fill(entities.emplace_back(recycle()).index(), 1, types);

  std::uint32_t index = extent();
  const auto generation = static_cast<std::uint32_t>(first_generation_);
  slots_.resize(slots_.size() + count - recycled, first_generation_);
  masks_.fill(index, count - recycled, types);
  // A block at a time, so that what `resize` has written is still in the cache.
  while (entities.size() < count) {
    const std::size_t done = entities.size();
    entities.resize(std::min(count, done + 1024));
    for (Entity& entity : std::span(entities).subspan(done)) entity = Entity(index++, generation);
  }
  return entities;
}

void EntityTable::release_all() noexcept {
  for (std::uint32_t index = 0; index < extent(); ++index) {
    if (occupied(index)) release(index);
  }
}

void EntityTable::copy_from(const EntityTable& other) {
  if (other.extent() > extent()) make_room(other.extent() - extent());
  edits_ += size() + 1;
  slots_ = other.slots_;
  masks_.copy_from(other.masks_, extent());
  free_.copy_from(other.free_);
  vacant_ = other.vacant_;
  first_generation_ = other.first_generation_;
}

void EntityTable::assign(std::span<const std::int32_t> slots, std::int32_t first_generation) {
  if (slots.size() > extent()) make_room(slots.size() - extent());
  edits_ += size() + 1;
  slots_.resize(slots.size());
  std::ranges::copy(slots, slots_.begin());
  masks_.reset_all();
  free_.copy_from(FreeSlots(Memory{}));
  vacant_ = static_cast<std::size_t>(
      std::ranges::count_if(slots, [](std::int32_t slot) { return slot < 0; }));
  for (std::size_t index = 0; vacant_ != 0 && index < slots.size(); ++index) {
    if (slots[index] < 0 && ~slots[index] != limit_) free_.insert(index);
  }
  first_generation_ = first_generation;
}

void EntityTable::shrink_to_fit() {
  // A slot near the limit stays, or every new slot would start near it.
  std::size_t keep = slots_.size();
  std::int32_t first_generation = first_generation_;
  while (keep != 0 && slots_[keep - 1] < 0 && ~slots_[keep - 1] < limit_ / 2) {
    first_generation = std::max(first_generation, ~slots_[--keep]);
  }

  const Memory memory = slots_.memory();
  FlatArray<std::int32_t> slots(memory);
  slots.resize_for_overwrite(keep);
  std::copy_n(slots_.data(), keep, slots.data());
  TypeMasks masks = masks_.prefix(keep);
  FreeSlots free(memory);
  free.grow(keep);
  for (std::size_t index = 0; index < keep; ++index) {
    if (free_.contains(index)) free.insert(index);
  }

  vacant_ -= slots_.size() - keep;
  slots_ = std::move(slots);
  masks_ = std::move(masks);
  free_ = std::move(free);
  room_ = keep;
  first_generation_ = first_generation;
}

std::size_t EntityTable::memory_usage() const noexcept {
  return heap_bytes(slots_) + masks_.memory_usage() + free_.memory_usage();
}

void EntityTable::validate() const {
  constexpr std::string_view owner = "the entity table";
  std::size_t vacant = 0;
  for (std::uint32_t index = 0; index < extent(); ++index) {
    const bool reusable = !occupied(index) && ~slots_[index] != limit_;
    ensure(free_.contains(index) == reusable, owner, "a slot is free unless occupied or retired");
    if (occupied(index)) continue;
    ensure(masks_.of(index) == 0, owner, "a vacant slot has no types");
    ++vacant;
  }
  ensure(vacant == vacant_, owner, "size() counts the live entities");
}

Entity EntityTable::recycle() noexcept {
  const std::uint32_t index = free_.take_lowest();
  slots_[index] = ~slots_[index];
  --vacant_;
  return at(index);
}

void EntityTable::make_room(std::size_t more) {
  constexpr std::size_t most = Entity::null_index;
  if (more > most - slots_.size()) {
    raise(ErrorCode::out_of_range,
          {"no room for ", std::to_string(more), " more entities: a ledger has 2^32 - 1 slots"});
  }
  if (slots_.size() + more <= room_) return;
  const std::size_t room =
      std::min(most, std::max({slots_.size() + more, 2 * room_, std::size_t{64}}));
  slots_.reserve(room);
  masks_.grow(room);
  free_.grow(room);
  room_ = room;
}

}  // namespace tarn::detail
