// The part of `EntityTable` in which the caller chooses the handle.
#include <algorithm>

#include <tarn/state/entity_table.hpp>

namespace tarn::detail {

/// The new slots are vacant, but for that of `occupant` if it is what the slot would issue.
void EntityTable::extend_past(std::uint32_t index, Entity occupant) {
  if (index >= extent_) make_room(std::size_t{index} + 1 - extent_);
  while (index >= extent_) {
    const std::uint32_t next = extent_;
    masks_.reset(next);
    extend_to(next + 1);
    if (at(next) != occupant) release(next);
  }
}

void EntityTable::occupy(Entity entity) {
  const std::uint32_t index = entity.index();
  extend_past(index, entity);
  if (alive(entity)) return;
  prepare_to_replace(index, 1);
  move_in(entity);
  masks_.separate(index / slot_page);
  masks_.reset(index);
}

void EntityTable::prepare_to_replace(std::uint32_t index, std::size_t count) {
  make_uneven(index / slot_page);
  floors_.prepare_to_add(index, count);
}

void EntityTable::replace(Entity entity) noexcept {
  release(entity.index());
  move_in(entity);
}

void EntityTable::move_in(Entity entity) noexcept {
  const std::uint32_t index = entity.index();
  unreserve(index);
  std::int32_t& word = pages_[index / slot_page].own_words()[index % slot_page];
  const std::int32_t next = ~word;
  if (next != limit_) free_.erase(index);
  --vacant_;
  word = static_cast<std::int32_t>(entity.generation());
  if (next > word + 1) floors_.add(index, next);
}

void EntityTable::reserve(std::uint32_t index) {
  extend_past(index, {});
  if (!free_.contains(index)) return;
  prepare_to_replace(index, 1);
  std::int32_t& word = pages_[index / slot_page].own_words()[index % slot_page];
  floors_.add(index, ~word);
  free_.erase(index);
  word = ~limit_;
}

bool EntityTable::is_guarded(std::uint32_t index) const noexcept {
  return std::ranges::any_of(guards_,
                             [index](const auto* indices) { return indices->contains(index); });
}

void EntityTable::unguard(const SparseIntSet& indices) noexcept {
  if (std::erase(guards_, &indices) == 0) return;
  for (const std::uint32_t index : indices) {
    if (!is_guarded(index)) unreserve(index);
  }
}

void EntityTable::pass_over_guarded(std::size_t count) {
  for (std::uint32_t index = 0, usable = 0; usable < std::min(count, free_.size()); ++index) {
    index = static_cast<std::uint32_t>(free_.next(index));
    is_guarded(index) ? reserve(index) : void(++usable);
  }
}

void EntityTable::unreserve(std::uint32_t index) noexcept {
  if (!floors_.indices().contains(index) || occupied(index)) return;
  pages_[index / slot_page].own_words()[index % slot_page] = ~floors_.take(index);
  free_.insert(index);
}

std::vector<Entity> EntityTable::floors() const {
  std::vector<Entity> next;
  for (const std::uint32_t index : floors_.indices()) {
    if (occupied(index)) next.emplace_back(index, static_cast<std::uint32_t>(floors_.of(index)));
  }
  std::ranges::sort(next);
  return next;
}

void EntityTable::set_floor(Entity next) {
  prepare_to_replace(next.index(), 1);
  floors_.take(next.index());
  floors_.add(next.index(), static_cast<std::int32_t>(next.generation()));
}

}  // namespace tarn::detail
