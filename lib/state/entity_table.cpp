#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include <tarn/core/platform.h>
#include <tarn/state/entity_table.hpp>

namespace tarn::detail {
namespace {

constexpr std::size_t page_of_words = slot_page * sizeof(std::int32_t);

constexpr auto minus_ones = [] {
  std::array<std::int32_t, slot_page> words{};
  words.fill(-1);
  return words;
}();

constexpr std::size_t slot_pages(std::size_t slots) noexcept {
  return static_cast<std::size_t>((std::uint64_t{slots} + slot_page - 1) / slot_page);
}

constexpr bool is_vacant(std::int32_t word) noexcept { return word < 0; }

}  // namespace

EntityTable::~EntityTable() {
  for (std::size_t page = pages_.size(); page-- != 0;) make_even(page, 0, true);
}

void EntityTable::at_each(IdSpan indices, Entity* out) const noexcept {
  if (range_end_ == extent_) {
    const std::uint64_t first = first_handle_;
    for (std::size_t next = 0; next < indices.size; ++next) {
      out[next] = std::bit_cast<Entity>(first + indices[next]);
    }
  } else if (flat_end_ == extent_) {
    const std::int32_t* flat = flat_.data();
    TARN_UNROLL_8
    for (std::size_t next = 0; next < indices.size; ++next) {
      std::uint32_t index = indices[next];  // NOLINT(*-const-correctness): written below
      TARN_KEEP_SCALAR(index);              // or g++ gathers into vectors, which is slower
      out[next] = Entity(index, static_cast<std::uint32_t>(flat[index]));
    }
  } else {
    for (std::size_t next = 0; next < indices.size; ++next) out[next] = at(indices[next]);
  }
}

std::vector<Entity> EntityTable::all() const {
  std::vector<Entity> entities;
  entities.reserve(size());
  for (std::uint32_t index = 0; index < extent(); ++index) {
    if (occupied(index)) entities.push_back(at(index));
  }
  return entities;
}

std::vector<Entity> EntityTable::create_many(std::size_t count, TypeMask types) {
  if (!guards_.empty()) pass_over_guarded(count);
  const std::size_t recycled = std::min(count, free_.size());
  make_room(count - recycled);
  std::vector<Entity> entities;
  entities.reserve(count);
  for (std::size_t index = 0, left = recycled; left != 0; ++index, --left) {
    index = free_.next(index);
    make_uneven(index / slot_page);
  }
  while (entities.size() < recycled)
    masks_.fill(entities.emplace_back(recycle(0)).index(), 1, types);

  const auto generation = static_cast<std::uint32_t>(first_generation_);
  std::uint32_t index = extent_;
  masks_.fill(index, count - recycled, types);
  // A block at a time, so that what `resize` has written is still in the cache.
  while (entities.size() < count) {
    const std::size_t done = entities.size();
    entities.resize(std::min(count, done + 1024));
    for (Entity& entity : std::span(entities).subspan(done)) entity = Entity(index++, generation);
  }
  extend_to(index);
  return entities;
}

void EntityTable::release_all() noexcept {
  for (std::uint32_t index = 0; index < extent(); ++index) {
    if (occupied(index)) release(index);
  }
  masks_.reset_all();
}

void EntityTable::for_each_difference(const EntityTable& other,
                                      FunctionRef<void(std::uint32_t)> fn) const {
  std::array<std::int32_t, slot_page> ours;
  std::array<std::int32_t, slot_page> theirs;
  const auto occupants = [](const EntityTable& table, std::size_t page, auto& words) {
    table.copy_words(page, words.data());
    std::fill(words.begin() + table.slots_in(page), words.end(), -1);
  };
  for (std::size_t page = 0; page < slot_pages(std::max(extent_, other.extent_)); ++page) {
    if (slots_in(page) == other.slots_in(page) && pages_[page].bias_if_full != 0 &&
        pages_[page].bias_if_full == other.pages_[page].bias_if_full) {
      continue;
    }
    occupants(*this, page, ours);
    occupants(other, page, theirs);
    constexpr std::size_t step = 16;
    for (std::size_t first = 0; first < slot_page; first += step) {
      std::int32_t differences = 0;
      for (std::size_t at = 0; at < step; ++at)
        differences |= ours[first + at] ^ theirs[first + at];
      for (std::size_t at = first; differences != 0 && at < first + step; ++at) {
        if (ours[at] == theirs[at] || (is_vacant(ours[at]) && is_vacant(theirs[at]))) continue;
        fn(static_cast<std::uint32_t>((page * slot_page) + at));
      }
    }
  }
}

void EntityTable::make_room_for(const EntityTable& other) {
  const std::size_t pages = slot_pages(other.extent_);
  grow(pages);
  for (std::size_t page = 0; page < pages; ++page) {
    if (!other.pages_[page].is_even()) make_uneven(page);
  }
  floors_.make_room_for(other.floors_);
  if (flat_.size() < other.flat_.size()) flatten(std::min(pages, other.flat_.size() / slot_page));
}

void EntityTable::copy_from(const EntityTable& other) {
  make_room_for(other);
  const std::size_t pages = slot_pages(other.extent_);
  edits_ += size() + 1;
  for (std::size_t page = 0; page < pages_.size(); ++page) {
    if (!pages_[page].is_even()) {
      other.copy_words(page, pages_[page].own_words());
    } else {
      pages_[page] = page < pages ? other.pages_[page] : Page{minus_ones.data(), 1, 1};
    }
  }
  masks_.copy_from(other.masks_, pages);
  free_.copy_from(other.free_);
  extent_ = room_ = other.extent_;
  vacant_ = other.vacant_;
  first_generation_ = other.first_generation_;
  floors_ = other.floors_;
  for (const std::uint32_t index : other.floors_.indices()) unreserve(index);
  find_short_cuts();
}

std::vector<std::int32_t> EntityTable::words() const {
  std::vector<std::int32_t> all = raw_words();
  for (const std::uint32_t index : floors_.indices()) {
    if (is_vacant(all[index])) all[index] = ~floors_.of(index);
  }
  return all;
}

std::vector<std::int32_t> EntityTable::raw_words() const {
  std::vector<std::int32_t> all(slot_pages(extent_) * slot_page);
  for (std::size_t page = 0; page < slot_pages(extent_); ++page) {
    copy_words(page, &all[page * slot_page]);
  }
  all.resize(extent_);
  return all;
}

void EntityTable::assign(std::span<const std::int32_t> words, std::int32_t first_generation) {
  const std::size_t before = size();
  masks_.grow(slot_pages(words.size()));
  replace_slots(words, first_generation, {});
  floors_.clear();
  masks_.reset_all();
  edits_ += before + 1;
}

void EntityTable::prepare_to_take(const EntityTable& other) { masks_.grow(other.pages_.size()); }

void EntityTable::take(EntityTable& other) noexcept {
  edits_ += size() + 1;
  take_slots(other);
  floors_ = std::move(other.floors_);
  masks_.reset_all();
}

void EntityTable::shrink_to_fit() {
  if (!guards_.empty()) pass_over_guarded(free_.size());
  // A slot near the limit stays, or every new slot would start near it.
  std::vector<std::int32_t> kept = raw_words();
  std::int32_t first_generation = first_generation_;
  for (; !kept.empty() && is_vacant(kept.back()) && ~kept.back() < limit_ / 2; kept.pop_back()) {
    first_generation = std::max(first_generation, ~kept.back());
  }
  replace_slots(kept, first_generation, floors_.indices());
  floors_.shrink_to_fit();
  for (std::size_t page = 0; page < pages_.size(); ++page) {
    if (pages_[page].is_even()) masks_.share_if_alike(page, slots_in(page));
  }
  masks_.shrink_to(pages_.size());
}

/// Leaves the masks as they are. If it throws, nothing has changed.
void EntityTable::replace_slots(std::span<const std::int32_t> words, std::int32_t first_generation,
                                const SparseIntSet& uneven) {
  EntityTable fresh(pages_.memory(), limit_);
  fresh.grow(slot_pages(words.size()));
  fresh.extent_ = static_cast<std::uint32_t>(words.size());
  for (std::size_t page = 0; page < fresh.pages_.size(); ++page) {
    const auto part = words.subspan(page * slot_page, fresh.slots_in(page));
    const auto vacant = static_cast<std::size_t>(std::ranges::count_if(part, is_vacant));
    if (const std::int32_t generation = even_generation(part);
        generation >= 0 && fresh.pages_[page].is_even()) {
      fresh.make_even(page, generation, vacant == 0);
    } else {
      fresh.make_uneven(page);
      std::ranges::copy(part, fresh.pages_[page].own_words());
    }
    for (std::size_t at = 0; vacant != 0 && at < part.size(); ++at) {
      if (is_vacant(part[at]) && ~part[at] != limit_) fresh.free_.insert((page * slot_page) + at);
    }
    fresh.vacant_ += vacant;
  }
  for (const std::uint32_t index : uneven) fresh.make_uneven(index / slot_page);
  fresh.flat_.shrink_to_fit();
  fresh.point_into_flat();
  fresh.first_generation_ = first_generation;
  take_slots(fresh);
}

/// Only its end may follow for `fresh`.
void EntityTable::take_slots(EntityTable& fresh) noexcept {
  std::swap(flat_, fresh.flat_);
  std::swap(pages_, fresh.pages_);
  std::swap(apart_, fresh.apart_);
  free_ = std::move(fresh.free_);
  extent_ = room_ = fresh.extent_;
  vacant_ = fresh.vacant_;
  first_generation_ = fresh.first_generation_;
  find_short_cuts();
}

MemoryUsage EntityTable::memory_usage() const noexcept {
  return heap_bytes(flat_) + heap_bytes(pages_) + MemoryUsage{apart_ * page_of_words} +
         masks_.memory_usage() + free_.memory_usage() + floors_.memory_usage();
}

void EntityTable::validate() const {
  constexpr std::string_view owner = "the entity table";
  std::size_t vacant = 0;
  for (std::uint32_t index = 0; index < extent(); ++index) {
    const bool reusable = !occupied(index) && ~word(index) != limit_;
    ensure(free_.contains(index) == reusable, owner, "a slot is free unless occupied or retired");
    ensure(alive(at(index)) == occupied(index) || !pages_[index / slot_page].is_even(), owner,
           "the short cuts agree with the pages");
    if (!occupied(index)) ++vacant;
  }
  for (const std::uint32_t index : floors_.indices()) {
    ensure(index < extent() && !pages_[index / slot_page].is_even() && !free_.contains(index),
           owner, "a slot with a floor has a word, and is occupied or reserved");
  }
  ensure(vacant == vacant_, owner, "size() counts the live entities");
}

bool EntityTable::survives(Entity entity) const noexcept {
  return std::int64_t{word(entity.index())} == std::int64_t{entity.generation()};
}

Entity EntityTable::recycle(TypeMask types) {
  const std::uint32_t index = free_.lowest();
  const std::size_t page = index / slot_page;
  if (pages_[page].is_even()) [[unlikely]]
    make_uneven(page);
  free_.erase(index);
  --vacant_;
  std::int32_t* words = pages_[page].own_words();
  const std::int32_t generation = words[index % slot_page] = ~words[index % slot_page];
  masks_.separate(page);
  masks_.reset(index, types);
  // As when a level is loaded in place of another.
  if (index % slot_page == slot_page - 1 && words[0] == generation) [[unlikely]]
    make_even_if_alike(page);
  return Entity(index, static_cast<std::uint32_t>(generation));
}

void EntityTable::make_room(std::size_t more) {
  constexpr std::size_t most = Entity::null_index;
  if (more > most - extent_) {
    raise(ErrorCode::out_of_range,
          {"no room for ", std::to_string(more), " more entities: a ledger has 2^32 - 1 slots"});
  }
  if (extent_ + more <= room_) return;
  grow(slot_pages(extent_ + more));
  for (std::size_t page = room_ / slot_page; page < slot_pages(extent_ + more); ++page) {
    const std::uint32_t used = slots_in(page);
    const bool is_young = first_generation_ + 1 < limit_;
    if (used == 0 && is_young && pages_[page].is_even()) make_even(page, first_generation_, true);
    if (!is_young || pages_[page].bias != first_generation_ + 1) {
      make_uneven(page);
      std::fill(pages_[page].own_words() + used, pages_[page].own_words() + slot_page,
                first_generation_);
    }
    if (page == 0) find_short_cuts();
    range_may_grow_ &= pages_[page].bias == pages_[0].bias;
    room_ = static_cast<std::uint32_t>(std::min(most, (page + 1) * slot_page));
  }
}

void EntityTable::grow(std::size_t pages) {
  masks_.grow(pages);
  free_.grow(pages * slot_page);
  if (pages > pages_.size()) pages_.resize(pages, {minus_ones.data(), 1, 1});
}

std::uint32_t EntityTable::slots_in(std::size_t page) const noexcept {
  const std::size_t before = std::min<std::size_t>(extent_, page * slot_page);
  return static_cast<std::uint32_t>(std::min<std::size_t>(slot_page, extent_ - before));
}

std::int32_t EntityTable::even_generation(std::span<const std::int32_t> words) const noexcept {
  // The vacant word ~(g + 1) is -g - 2.
  const auto generation_of = [](std::int32_t word) { return is_vacant(word) ? -2 - word : word; };
  const std::int32_t first = generation_of(words.front());
  std::int32_t differences = 0;
  for (const std::int32_t word : words) differences |= generation_of(word) ^ first;
  return differences == 0 && first < limit_ - 1 ? first : -1;
}

void EntityTable::copy_words(std::size_t page, std::int32_t* out) const noexcept {
  if (page >= pages_.size() || pages_[page].bias_if_full != 0) {
    std::fill_n(out, slot_page, page < pages_.size() ? pages_[page].bias - 1 : 0);
  } else if (!pages_[page].is_even()) {
    std::copy_n(pages_[page].words, slot_page, out);
  } else {
    for (std::size_t at = 0; at < slot_page; ++at) {
      out[at] = word(static_cast<std::uint32_t>((page * slot_page) + at));
    }
  }
}

void EntityTable::make_uneven(std::size_t page) {
  if (!pages_[page].is_even()) return;
  const std::size_t flat_pages = flat_.size() / slot_page;
  const std::size_t in_use = std::max(page + 1, slot_pages(extent_));
  if (in_use > 4 && 4 * (flat_pages + apart_) >= 3 * in_use) return flatten(in_use);
  if (page == flat_pages) {
    std::size_t end = page + 1;
    while (end < pages_.size() && !pages_[end].is_even()) ++end;
    return flatten(end);
  }
  auto* words =
      static_cast<std::int32_t*>(pages_.memory().allocate(page_of_words, sizeof(std::int32_t)));
  copy_words(page, words);
  pages_[page] = {words};
  ++apart_;
  range_end_ = std::min<std::uint64_t>(range_end_, page * slot_page);
  range_may_grow_ = false;
}

void EntityTable::flatten(std::size_t pages) {
  const std::int32_t* before = flat_.data();
  make_room_gently(flat_, pages * slot_page);
  if (flat_.data() != before) point_into_flat();
  range_end_ = std::min<std::uint64_t>(range_end_, flat_.size());
  range_may_grow_ = false;
  for (std::size_t page = flat_.size() / slot_page; page < pages; ++page) {
    copy_words(page, flat_.end());
    make_even(page, 0, true);
    pages_[page] = {flat_.end()};
    flat_.resize_for_overwrite(flat_.size() + slot_page);
  }
  flat_end_ = static_cast<std::uint32_t>(std::min<std::size_t>(extent_, flat_.size()));
}

/// Of the flat pages, only the last.
void EntityTable::make_even(std::size_t page, std::int32_t generation, bool is_full) noexcept {
  if (page * slot_page < flat_.size()) {
    flat_.resize_for_overwrite(page * slot_page);
    flat_end_ = std::min(flat_end_, static_cast<std::uint32_t>(flat_.size()));
  } else if (!pages_[page].is_even()) {
    pages_.memory().deallocate(pages_[page].own_words(), page_of_words, sizeof(std::int32_t));
    --apart_;
  }
  pages_[page] = {minus_ones.data(), generation + 1, is_full ? generation + 1 : 0};
}

/// For a page without a vacant slot.
void EntityTable::make_even_if_alike(std::size_t page) noexcept {
  if ((page + 1) * slot_page < flat_.size() || !floors_.empty()) return;
  const std::span words(pages_[page].words, slot_page);
  const std::int32_t generation = even_generation(words);
  if (generation < 0) return;
  make_even(page, generation, true);
  masks_.share_if_alike(page, slot_page);
  if (page == 0) {
    find_short_cuts();
  } else if (range_end_ == page * slot_page && pages_[page].bias == pages_[0].bias) {
    range_end_ += slot_page;
  }
}

void EntityTable::point_into_flat() noexcept {
  for (std::size_t at = 0; at < flat_.size(); at += slot_page)
    pages_[at / slot_page] = {&flat_[at]};
}

void EntityTable::find_short_cuts() noexcept {
  flat_end_ = static_cast<std::uint32_t>(std::min<std::size_t>(extent_, flat_.size()));
  const std::int32_t bias = pages_.empty() ? 0 : pages_[0].bias_if_full;
  const auto is_other = [bias](const Page& page) { return bias == 0 || page.bias_if_full != bias; };
  const auto alike =
      static_cast<std::size_t>(std::ranges::find_if(pages_, is_other) - pages_.begin());
  first_handle_ = std::bit_cast<std::uint64_t>(Entity(0, static_cast<std::uint32_t>(bias - 1)));
  range_end_ = std::min<std::uint64_t>(extent_, alike * slot_page);
  range_may_grow_ = bias == first_generation_ + 1;
}

}  // namespace tarn::detail
