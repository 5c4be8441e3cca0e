#include <algorithm>
#include <cstring>
#include <numeric>
#include <string>
#include <vector>

#include <tarn/core/undo.hpp>
#include <tarn/storage/sparse_int_set.hpp>
#include <tarn/storage/stretches.hpp>

namespace tarn {
namespace {

constexpr std::string_view this_type = "SparseIntSet";

}  // namespace

SparseIntSet::SparseIntSet(const SparseIntSet& other) : SparseIntSet(other.memory()) {
  *this = other;
}

SparseIntSet::SparseIntSet(SparseIntSet&& other) noexcept { *this = std::move(other); }

SparseIntSet& SparseIntSet::operator=(const SparseIntSet& other) {
  if (this == &other) return *this;
  reserve(other.size());
  if (pages_.size() < other.pages_.size()) pages_.resize(other.pages_.size());
  for (std::size_t page = 0; page < other.pages_.size(); ++page) {
    if (other.pages_[page] != nullptr && pages_[page] == nullptr) allocate_page(page);
  }

  edits_ += size() + 1;
  report_rearranged();
  if (std::ranges::equal(packed_, other.packed_)) return *this;

  // Whole pages copy some eight times faster, slot for slot, than single slots can be written.
  const bool dense = (size() + other.size()) * 8 > std::size_t{page_count_} * page_size;
  if (!dense) clear();
  packed_ = other.packed_;
  if (!dense) {
    index_rows();
    return *this;
  }
  for (std::size_t page = 0; page < pages_.size(); ++page) {
    if (page < other.pages_.size() && other.pages_[page] != nullptr) {
      std::memcpy(pages_[page], other.pages_[page], page_bytes);
    } else if (pages_[page] != nullptr) {
      std::memset(pages_[page], 0, page_bytes);
    }
  }
  return *this;
}

SparseIntSet& SparseIntSet::operator=(SparseIntSet&& other) noexcept {
  if (this == &other) return *this;
  for (std::uint32_t*& page : pages_) free_page(page);
  edits_ += size() + 1;
  other.edits_ += other.size() + 1;
  report_rearranged();
  other.report_rearranged();
  pages_ = std::move(other.pages_);
  packed_ = std::move(other.packed_);
  page_count_ = std::exchange(other.page_count_, 0);
  pages_after_sweep_ = std::exchange(other.pages_after_sweep_, 0);
  return *this;
}

SparseIntSet::~SparseIntSet() {
  for (std::uint32_t*& page : pages_) free_page(page);
}

template <class Insert>
void SparseIntSet::insert_or_undo(std::size_t most, const Insert& insert) {
  if (most == 0) return;
  const std::size_t before = size();
  detail::make_room(packed_, before + most);
  ++edits_;
  detail::Undo undo([&] { truncate(before); });
  insert();
  undo.dismiss();
}

template <class Id>
void SparseIntSet::insert_all(std::span<const Id> ids) {
  const auto absent = [this](Id id) { return !contains(detail::index_of(id)); };
  ids = {std::ranges::find_if(ids, absent), ids.end()};
  insert_or_undo(ids.size(), [&] {
    detail::for_each_stretch(
        ids, [this](std::uint32_t first, std::uint32_t count) { insert_stretch(first, count); },
        [this](std::uint32_t id) { insert(id); });
  });
}

void SparseIntSet::insert_range(std::uint32_t first, std::uint32_t count) {
  if (count != 0) checked_id(std::uint64_t{first} + count - 1);
  insert_or_undo(count, [&] { insert_stretch(first, count); });
}

void SparseIntSet::insert_stretch(std::uint32_t first, std::uint32_t count) {
  for (std::uint32_t part = 0; count != 0; first += part, count -= part) {
    part = std::min(count, page_size - (first % page_size));
    if (!can_hold(first + part - 1)) add_page(first + part - 1);
    const std::span slots(&slot(first), part);
    if (std::accumulate(slots.begin(), slots.end(), 0U, std::bit_or{}) != 0) {
      for (std::uint32_t at = 0; at < part; ++at) insert(first + at);
      continue;
    }
    std::iota(slots.begin(), slots.end(), static_cast<std::uint32_t>(size() + 1));
    packed_.resize_for_overwrite(size() + part);
    std::iota(packed_.end() - part, packed_.end(), first);
  }
}

void SparseIntSet::insert_indices(std::span<const Entity> entities) { insert_all(entities); }

void SparseIntSet::assign(std::span<const std::uint32_t> ids) {
  clear();
  insert_all(ids);
}

std::uint32_t SparseIntSet::pop() {
  const std::uint32_t id = back();
  erase(id);
  return id;
}

void SparseIntSet::truncate(std::size_t size) noexcept {
  if (size >= packed_.size()) return;
  report_rearranged();
  if (size == 0 && packed_.size() * 4 > pages_.size() * page_size) {
    for (std::uint32_t* page : pages_) {
      if (page != nullptr) std::memset(page, 0, page_bytes);
    }
  } else {
    for (const std::uint32_t id : std::span(packed_).subspan(size)) slot(id) = 0;
  }
  edits_ += 2 * (packed_.size() - size);
  packed_.resize(size);
}

void SparseIntSet::rows_of(std::span<const std::uint32_t> ids, std::uint32_t* rows) const noexcept {
  for (const std::uint32_t id : ids) *rows++ = static_cast<std::uint32_t>(row_of(id));
}

void SparseIntSet::rows_of(std::span<const Entity> entities, std::uint32_t* rows) const noexcept {
  for (const Entity entity : entities) *rows++ = static_cast<std::uint32_t>(row_of(entity.index()));
}

std::span<const std::uint32_t> SparseIntSet::read(std::size_t row, std::size_t count,
                                                  std::uint32_t* buffer) const noexcept {
  for (std::size_t done = 0; done < count;) {
    const IdSpan piece = stretch(row + done, count - done);
    if (piece.size == count && piece.listed != nullptr) return {piece.listed, count};
    piece.copy_to(buffer + done);
    done += piece.size;
  }
  return {buffer, count};
}

std::uint32_t SparseIntSet::common_rows(std::size_t row, IdSpan ids) const noexcept {
  std::uint32_t same = 0;
  while (same < ids.size && row + same < size()) {
    const IdSpan piece = stretch(row + same, ids.size - same);
    const std::uint32_t more = common_prefix(piece, ids.from(same));
    same += more;
    if (more < piece.size) break;
  }
  return same;
}

std::size_t SparseIntSet::common_rows(std::size_t row, const SparseIntSet& other,
                                      std::size_t other_row, std::size_t limit) const noexcept {
  std::size_t same = 0;
  while (same < limit && other_row + same < other.size()) {
    const IdSpan piece = other.stretch(other_row + same, limit - same);
    const std::uint32_t more = common_rows(row + same, piece);
    same += more;
    if (more < piece.size) break;
  }
  return same;
}

std::uint32_t SparseIntSet::front() const {
  check_row(0);
  return packed_[0];
}

std::uint32_t SparseIntSet::back() const {
  check_row(0);
  return packed_.back();
}

void SparseIntSet::swap_order(std::uint32_t id_a, std::uint32_t id_b) {
  for (const std::uint32_t id : {id_a, id_b}) {
    if (!contains(id))
      detail::raise(ErrorCode::missing, {"the set has no id ", std::to_string(id)});
  }
  swap_rows(row_of(id_a), row_of(id_b));
}

void SparseIntSet::permute(const Permutation& order) {
  order.check_size(size(), this_type);
  detail::FlatArray<std::uint32_t> ordered(memory());
  ordered.resize_for_overwrite(size());
  std::ranges::transform(order.rows(), ordered.begin(),
                         [this](std::uint32_t row) { return packed_[row]; });
  packed_ = std::move(ordered);
  report_rearranged();
  index_rows();
  ++edits_;
}

void SparseIntSet::reserve(std::size_t rows) {
  if (rows > packed_.capacity()) ++edits_;
  packed_.reserve(rows);
}

void SparseIntSet::shrink_to_fit() {
  free_empty_pages();
  while (!pages_.empty() && pages_.back() == nullptr) pages_.pop_back();
  pages_.shrink_to_fit();
  if (size() != packed_.capacity()) ++edits_;
  packed_.shrink_to_fit();
}

std::size_t SparseIntSet::memory_usage() const noexcept {
  return detail::heap_bytes(pages_) + detail::heap_bytes(packed_) + (page_count_ * page_bytes);
}

void SparseIntSet::validate() const {
  for (std::size_t row = 0; row < size(); ++row) {
    detail::ensure(row_of(packed_[row]) == row, this_type, "each id finds its own row");
  }
  std::size_t used = 0;
  for (const std::uint32_t* page : pages_) {
    if (page == nullptr) continue;
    used += page_size - static_cast<std::size_t>(std::count(page, page + page_size, 0U));
  }
  detail::ensure(used == size(), this_type, "an absent id has no row");
}

SparseIntSet& SparseIntSet::operator|=(const SparseIntSet& other) {
  detail::Undo undo([this, before = size()] { truncate(before); });
  for (const std::uint32_t id : other) insert(id);
  undo.dismiss();
  return *this;
}

SparseIntSet& SparseIntSet::operator&=(const SparseIntSet& other) noexcept {
  keep_where(other, true);
  return *this;
}

SparseIntSet& SparseIntSet::operator-=(const SparseIntSet& other) noexcept {
  keep_where(other, false);
  return *this;
}

bool SparseIntSet::is_subset_of(const SparseIntSet& other) const noexcept {
  return size() <= other.size() &&
         std::ranges::all_of(packed_, [&other](std::uint32_t id) { return other.contains(id); });
}

std::uint32_t SparseIntSet::checked_id(std::uint64_t id) {
  if (id == Entity::null_index) {
    detail::raise(ErrorCode::out_of_range, {"id 2^32 - 1, that of the null entity, has no row"});
  }
  if (id > Entity::null_index) {
    detail::raise(ErrorCode::out_of_range, {"id ", std::to_string(static_cast<std::int64_t>(id)),
                                            " is not between 0 and 2^32 - 2"});
  }
  return static_cast<std::uint32_t>(id);
}

void SparseIntSet::add_page(std::uint32_t id) {
  const std::size_t page = checked_id(id) / page_size;
  // A sweep reads the rows and the page table, so it waits until the new pages have paid for both.
  const std::size_t sweep_at = (2 * std::size_t{pages_after_sweep_}) + 4 + (pages_.size() / 2048);
  const bool mostly_empty = size() < std::size_t{page_count_} * page_size / 2;
  if (page_count_ >= sweep_at && mostly_empty) free_empty_pages();
  if (page >= pages_.size()) pages_.resize(page + 1);
  allocate_page(page);
}

void SparseIntSet::allocate_page(std::size_t page) {
  void* block = memory().allocate(page_bytes, alignof(std::uint32_t));
  pages_[page] = static_cast<std::uint32_t*>(std::memset(block, 0, page_bytes));
  ++page_count_;
}

void SparseIntSet::free_page(std::uint32_t*& page) noexcept {
  if (page == nullptr) return;
  memory().deallocate(std::exchange(page, nullptr), page_bytes, alignof(std::uint32_t));
  --page_count_;
}

void SparseIntSet::free_empty_pages() {
  std::vector<bool> used(pages_.size());
  for (const std::uint32_t id : packed_) used[id / page_size] = true;
  for (std::size_t page = 0; page < pages_.size(); ++page) {
    if (!used[page]) free_page(pages_[page]);
  }
  pages_after_sweep_ = page_count_;
}

void SparseIntSet::index_rows() noexcept {
  std::uint32_t row = 0;
  for (const std::uint32_t id : packed_) slot(id) = ++row;
}

void SparseIntSet::keep_where(const SparseIntSet& other, bool contained) noexcept {
  const auto gone = std::ranges::remove_if(packed_, [&](std::uint32_t id) {
    const bool goes = other.contains(id) != contained;
    if (goes) slot(id) = 0;
    return goes;
  });
  edits_ += 2 * gone.size();
  report_rearranged();
  packed_.resize(size() - gone.size());
  index_rows();
}

}  // namespace tarn
