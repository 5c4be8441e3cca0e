#include <algorithm>
#include <utility>

#include <tarn/core/first_error.hpp>
#include <tarn/storage/pool_members.hpp>

namespace tarn::detail {

void PoolMembers::build(const SparseIntSet& indices, const NarrowArray& pool_of,
                        std::size_t pools) {
  std::vector<std::uint32_t> sizes(pools);
  for (std::size_t row = 0; row < indices.size(); ++row) ++sizes[pool_of[row]];

  PoolMembers built(memory());
  built.lists_.reserve(pools);
  for (std::uint32_t pool = 0; pool < pools; ++pool) {
    built.make_room(pool, sizes[pool], indices.size());
  }
  for (std::size_t row = 0; row < indices.size(); ++row) {
    built.join(pool_of[row], row, indices[row]);
  }
  built.built_ = pools != 0;
  *this = std::move(built);
}

void PoolMembers::discard() noexcept { *this = PoolMembers(memory()); }

void PoolMembers::make_room_for(const PoolMembers& other) {
  if (lists_.size() < other.lists_.size()) {
    lists_.resize(other.lists_.size(), {.ids = FlatArray<std::uint32_t>(memory())});
  }
  for (std::size_t pool = 0; pool < other.lists_.size(); ++pool) {
    lists_[pool].ids.make_room_for(other.lists_[pool].ids);
  }
  places_.make_room_for(other.places_);
}

void PoolMembers::copy_from(const PoolMembers& other) {
  make_room_for(other);
  auto spare = std::ranges::copy(other.lists_, lists_.begin()).out;
  for (; spare != lists_.end(); ++spare) spare->ids.clear();
  places_ = other.places_;
  built_ = other.built_;
}

void PoolMembers::make_room(std::uint32_t pool, std::size_t joiners, std::size_t rows) {
  make_room_gently(places_, rows);
  if (places_.size() < rows) places_.resize(rows);
  while (lists_.size() <= pool) lists_.push_back({.ids = FlatArray<std::uint32_t>(memory())});
  FlatArray<std::uint32_t>& ids = lists_[pool].ids;
  make_room_gently(ids, ids.size() + joiners);
  lists_[pool].expected = joiners;
}

void PoolMembers::join(std::uint32_t pool, std::size_t row, std::uint32_t id) noexcept {
  List& list = lists_[pool];
  places_[row] = static_cast<std::uint32_t>(list.ids.size());
  list.ids.push_back(id);
  list.expected -= std::min<std::size_t>(list.expected, 1);
  ++list.version;
}

void PoolMembers::leave(std::uint32_t pool, std::size_t row, const SparseIntSet& indices) noexcept {
  List& list = lists_[pool];
  const std::uint32_t last = list.ids.back();
  list.ids[places_[row]] = last;
  places_[indices.row_of(last)] = places_[row];
  list.ids.pop_back();
  ++list.version;
  const std::size_t needed = list.ids.size() + list.expected;
  if ((2 * needed) + 8 >= list.ids.capacity()) [[likely]]
    return;
  FirstError().attempt([&] {  // or else it stays as it is
    FlatArray<std::uint32_t> smaller(memory());
    smaller.reserve(needed);
    smaller = list.ids;
    list.ids = std::move(smaller);
  });
}

void PoolMembers::release(std::uint32_t pool) noexcept {
  if (pool < lists_.size()) lists_[pool].ids = FlatArray<std::uint32_t>(memory());
}

void PoolMembers::reindex(const SparseIntSet& indices) noexcept {
  for (const List& list : lists_) {
    std::uint32_t place = 0;
    for (const std::uint32_t id : list.ids) places_[indices.row_of(id)] = place++;
  }
}

bool PoolMembers::lists(std::uint32_t pool, std::size_t row, std::uint32_t id) const noexcept {
  return places_[row] < of(pool).size() && of(pool)[places_[row]] == id;
}

MemoryUsage PoolMembers::memory_usage() const noexcept {
  MemoryUsage bytes = heap_bytes(lists_) + heap_bytes(places_);
  for (const List& list : lists_) bytes += heap_bytes(list.ids);
  return bytes;
}

}  // namespace tarn::detail
