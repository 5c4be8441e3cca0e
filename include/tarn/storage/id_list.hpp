// The half of a `SparseIntSet` that maps rows to ids.
//
// A page of rows either counts up from its first id, and takes no memory, or lists its ids. It is
// listed once one of them is out of order, and stays so.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <tarn/core/flat_array.hpp>
#include <tarn/core/memory.hpp>
#include <tarn/core/platform.h>
#include <tarn/storage/id_span.hpp>

namespace tarn::detail {

class IdList {
 public:
  /// Unless it `may_count`, every page is listed.
  explicit IdList(Memory memory = {}, bool may_count = true) noexcept
      : pages_(memory), may_count_(may_count) {}
  IdList(const IdList&) = delete;
  IdList& operator=(const IdList&) = delete;
  ~IdList() { free_pages(); }

  void swap(IdList& other) noexcept;
  /// Frees nothing, so a listed page stays so. If it throws, it is empty.
  void copy_from(const IdList& other);
  void make_room_for(const IdList& other);

  [[nodiscard, TARN_ALWAYS_INLINE]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] Memory memory() const noexcept { return pages_.memory(); }
  [[nodiscard]] bool may_count() const noexcept { return may_count_; }
  [[nodiscard]] bool any_page_counts() const noexcept { return listed_ != pages_.size(); }

  [[TARN_ALWAYS_INLINE]] std::uint32_t operator[](std::size_t row) const noexcept {
    const Page& page = pages_[row / set_page];
    return page.words[row % set_page] + page.bias;
  }
  [[TARN_ALWAYS_INLINE]] void prefetch(std::size_t row) const noexcept {
    TARN_PREFETCH(pages_[row / set_page].words + (row % set_page));
  }
  /// The ids from `row` on, as far as its page goes.
  [[nodiscard]] IdSpan stretch(std::size_t row, std::size_t limit) const noexcept {
    if (row == size_) return {};
    const Page& page = pages_[row / set_page];
    const std::size_t count = (std::min)({limit, size_ - row, set_page - (row % set_page)});
    return {page.words + (row % set_page), page.bias, static_cast<std::uint32_t>(count)};
  }

  /// Where the id of a row is, or null if its page counts.
  [[nodiscard, TARN_ALWAYS_INLINE]] std::uint32_t* slot(std::size_t row) noexcept {
    const Page& page = pages_[row / set_page];
    return page.capacity != 0 ? own_words(page) + (row % set_page) : nullptr;
  }
  /// After this the row has a slot.
  void loosen(std::size_t row) {
    if (slot(row) == nullptr) list(row / set_page, 0);
  }

  void push_back(std::uint32_t id) {
    const std::size_t offset = size_ % set_page;
    if (size_ / set_page < pages_.size() && offset < pages_[size_ / set_page].capacity) [[likely]] {
      own_words(pages_[size_ / set_page])[offset] = id;
      ++size_;
    } else if (!count_on(id)) {
      append(id, 1);
    }
  }
  /// Appends `id` if that takes no more than to count it.
  bool count_on(std::uint32_t id) noexcept {
    if (size_ % set_page == 0) return false;
    const Page& page = pages_[size_ / set_page];
    if (page.capacity != 0 || page.bias + (size_ % set_page) != id) return false;
    ++size_;
    return true;
  }
  /// `count` ids from `first` on, or none if it throws.
  void append(std::uint32_t first, std::uint32_t count);
  void truncate(std::size_t size) noexcept { size_ = size; }
  /// Those that count, at the end.
  void drop_spare_pages() noexcept {
    while (pages_.size() * set_page >= size_ + set_page && pages_.back().capacity == 0) {
      pages_.pop_back();
    }
  }

  /// If it may not count, that many rows then fit.
  void reserve(std::size_t rows);
  void shrink_to_fit();
  [[nodiscard]] MemoryUsage memory_usage() const noexcept;

 private:
  struct Page {
    const std::uint32_t* words = naturals.data();
    std::uint32_t bias = 0;
    std::uint32_t capacity = 0;  // 0 if it counts
  };

  [[TARN_ALWAYS_INLINE]] static std::uint32_t* own_words(const Page& page) noexcept {
    return const_cast<std::uint32_t*>(page.words);  // NOLINT(*-const-cast): it is listed
  }
  [[nodiscard]] std::size_t rows_in(std::size_t page) const noexcept;
  /// Gives a page room for its rows, and at least for that many.
  void list(std::size_t page, std::size_t rows);
  void reallocate(std::size_t page, std::size_t capacity);
  void free_words(Page& page) noexcept;
  void free_pages() noexcept;

  FlatArray<Page> pages_;
  std::size_t size_ = 0;
  std::uint32_t listed_ = 0;
  bool may_count_;
};

}  // namespace tarn::detail
