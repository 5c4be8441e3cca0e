#include <bit>
#include <numeric>
#include <utility>

#include <tarn/core/undo.hpp>
#include <tarn/storage/id_list.hpp>

namespace tarn::detail {
namespace {

constexpr std::size_t word_bytes = sizeof(std::uint32_t);

constexpr std::size_t pages_for(std::size_t rows) noexcept {
  return static_cast<std::size_t>((std::uint64_t{rows} + set_page - 1) / set_page);
}

}  // namespace

void IdList::swap(IdList& other) noexcept {
  std::swap(pages_, other.pages_);
  std::swap(size_, other.size_);
  std::swap(listed_, other.listed_);
  std::swap(may_count_, other.may_count_);
}

void IdList::make_room_for(const IdList& other) {
  if (pages_.size() < pages_for(other.size_)) pages_.resize(pages_for(other.size_));
  for (std::size_t at = 0; at < pages_for(other.size_); ++at) {
    if (other.pages_[at].capacity != 0 || pages_[at].capacity != 0) list(at, other.rows_in(at));
  }
}

void IdList::copy_from(const IdList& other) {
  size_ = 0;
  may_count_ = other.may_count_;
  make_room_for(other);
  for (std::size_t at = 0; at < pages_for(other.size_); ++at) {
    if (pages_[at].capacity == 0) {
      pages_[at].bias = other.pages_[at].bias;
    } else {
      other.stretch(at * set_page, set_page).copy_to(own_words(pages_[at]));
    }
  }
  size_ = other.size_;
}

void IdList::append(std::uint32_t first, std::uint32_t count) {
  Undo undo([this, before = size_] { size_ = before; });
  for (std::uint32_t part = 0; count != 0; first += part, count -= part, size_ += part) {
    const auto offset = static_cast<std::uint32_t>(size_ % set_page);
    part = std::min(count, set_page - offset);
    if (size_ / set_page == pages_.size()) pages_.push_back({});
    Page& page = pages_[size_ / set_page];
    if (page.capacity == 0 && may_count_) {
      if (offset == 0) page.bias = first;
      if (page.bias + offset == first) continue;
    }
    list(size_ / set_page, offset + part);
    std::iota(own_words(page) + offset, own_words(page) + offset + part, first);
  }
  undo.dismiss();
}

void IdList::reserve(std::size_t rows) {
  if (may_count_) return pages_.reserve(pages_for(rows));
  if (pages_.size() < pages_for(rows)) pages_.resize(pages_for(rows));
  // The pages before one that is whole are whole too, so a call that adds nothing costs O(1).
  std::size_t at = pages_for(rows);
  while (at != 0 && pages_[at - 1].capacity != set_page) --at;
  for (; at < pages_for(rows); ++at) {
    list(at, std::min<std::size_t>(set_page, rows - (at * set_page)));
  }
}

void IdList::shrink_to_fit() {
  for (; pages_.size() > pages_for(size_); pages_.pop_back()) free_words(pages_.back());
  pages_.shrink_to_fit();
  if (size_ == 0) return;
  const std::size_t last = pages_.size() - 1;
  if (pages_[last].capacity > rows_in(last)) reallocate(last, rows_in(last));
}

MemoryUsage IdList::memory_usage() const noexcept {
  MemoryUsage bytes = heap_bytes(pages_);
  for (std::size_t at = 0; at < pages_.size(); ++at) {
    if (pages_[at].capacity != 0) bytes += usage_of(rows_in(at), pages_[at].capacity, word_bytes);
  }
  return bytes;
}

std::size_t IdList::rows_in(std::size_t page) const noexcept {
  return std::min<std::size_t>(set_page, size_ - std::min(size_, page * set_page));
}

void IdList::list(std::size_t page, std::size_t rows) {
  rows = std::max(rows, rows_in(page));
  if (rows <= pages_[page].capacity) return;
  reallocate(page, page == 0 ? std::bit_ceil(std::max<std::size_t>(rows, 4)) : set_page);
}

void IdList::reallocate(std::size_t page, std::size_t capacity) {
  auto* words = static_cast<std::uint32_t*>(memory().allocate(capacity * word_bytes, word_bytes));
  if (rows_in(page) != 0) stretch(page * set_page, set_page).copy_to(words);
  free_words(pages_[page]);
  pages_[page] = {.words = words, .capacity = static_cast<std::uint32_t>(capacity)};
  ++listed_;
}

void IdList::free_words(Page& page) noexcept {
  if (page.capacity == 0) return;
  memory().deallocate(own_words(page), page.capacity * word_bytes, word_bytes);
  page = {};
  --listed_;
}

void IdList::free_pages() noexcept {
  for (Page& page : pages_) free_words(page);
}

}  // namespace tarn::detail
