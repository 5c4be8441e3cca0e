// A set of 32-bit ids that also gives each id a row.
//
// `packed_` lists the ids, row by row. `pages_` is the inverse: a sparse array, cut into pages of
// 4,096 slots that exist only where ids are, whose slot for an id holds its row plus one. Zero
// means absent, so a new page is zeroed memory and a look-up is two loads and a subtraction.
//
// Pages that have emptied are freed when the number of pages has doubled, not at once, so that
// adding and removing one id over and over does not allocate.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <span>
#include <utility>

#include <tarn/core/entity.hpp>
#include <tarn/core/error.hpp>
#include <tarn/core/flat_array.hpp>
#include <tarn/core/memory.hpp>
#include <tarn/storage/id_span.hpp>
#include <tarn/storage/permutation.hpp>
#include <tarn/storage/row_iterator.hpp>
#include <tarn/storage/row_watch.hpp>

namespace tarn {

class SparseIntSet {
 public:
  using value_type = std::uint32_t;
  using size_type = std::size_t;
  using const_iterator = detail::RowIterator<const SparseIntSet, detail::IdInRow>;
  using iterator = const_iterator;

  static constexpr std::size_t npos = static_cast<std::size_t>(-1);

  SparseIntSet() noexcept = default;
  explicit SparseIntSet(Memory memory) noexcept : pages_(memory), packed_(memory) {}
  SparseIntSet(std::initializer_list<std::uint32_t> ids) : SparseIntSet(ids.begin(), ids.end()) {}

  template <std::input_iterator Iterator, std::sentinel_for<Iterator> Sentinel>
    requires std::integral<std::iter_value_t<Iterator>>
  SparseIntSet(Iterator first, Sentinel last) : SparseIntSet() {
    for (; first != last; ++first) insert(checked_id(static_cast<std::uint64_t>(*first)));
  }

  template <IntegerRange Range>
    requires(!std::same_as<std::remove_cvref_t<Range>, SparseIntSet>)
  explicit SparseIntSet(Range&& ids)
      : SparseIntSet(std::ranges::begin(ids), std::ranges::end(ids)) {}

  SparseIntSet(const SparseIntSet& other);
  SparseIntSet(SparseIntSet&& other) noexcept;
  /// Reuses this set's memory.
  SparseIntSet& operator=(const SparseIntSet& other);
  SparseIntSet& operator=(SparseIntSet&& other) noexcept;
  ~SparseIntSet();

  /// Appends a row, unless `id` is there already. Any id below 2^32 - 1 is allowed.
  bool insert(std::uint32_t id) {
    if (!can_hold(id)) [[unlikely]]
      add_page(id);
    std::uint32_t& place = slot(id);
    if (place != 0) return false;
    packed_.push_back(id);
    place = static_cast<std::uint32_t>(packed_.size());
    return true;
  }

  /// Inserts the index of each entity: all of them, or none if it throws.
  void insert_indices(std::span<const Entity> entities);
  /// The same for `count` ids from `first` on.
  void insert_range(std::uint32_t first, std::uint32_t count);

  /// Replaces the rows by `ids`. If it throws, the set is left empty.
  void assign(std::span<const std::uint32_t> ids);

  /// The last row fills the gap.
  bool erase(std::uint32_t id) {
    return erase(id, [](std::size_t /*row*/) {});
  }
  /// Calls `before(row)` once nothing else can fail. If that throws, the id stays.
  template <std::invocable<std::size_t> Before>
  bool erase(std::uint32_t id, Before&& before) {
    const std::size_t row = row_of(id);
    if (row == npos) return false;
    std::forward<Before>(before)(row);
    const std::uint32_t last = packed_.back();
    __builtin_prefetch(&packed_[row], 1);
    __builtin_prefetch(&slot(last), 1);
    packed_[row] = last;
    slot(last) = static_cast<std::uint32_t>(row + 1);
    slot(id) = 0;
    packed_.pop_back();
    edits_ += 2;
    if (watch_ != nullptr) watch_->erased(id, row, size());
    return true;
  }

  /// Removes the last row and returns its id.
  std::uint32_t pop();
  /// Removes the rows from `size` on.
  void truncate(std::size_t size) noexcept;
  void clear() noexcept { truncate(0); }

  [[nodiscard]] bool contains(std::uint32_t id) const noexcept { return row_of(id) != npos; }

  /// `npos` if `id` is absent.
  [[nodiscard]] std::size_t row_of(std::uint32_t id) const noexcept {
    if (!has_page(id)) [[unlikely]]
      return npos;
    return std::size_t{pages_[id / page_size][id % page_size]} - 1;
  }

  /// `row_of` for many ids, so that their cache misses overlap. An absent id gets 2^32 - 1.
  void rows_of(std::span<const std::uint32_t> ids, std::uint32_t* rows) const noexcept;
  void rows_of(std::span<const Entity> entities, std::uint32_t* rows) const noexcept;
  /// Starts to fetch what `row_of(id)` will read.
  void prefetch(std::uint32_t id) const noexcept {
    if (has_page(id)) __builtin_prefetch(&pages_[id / page_size][id % page_size]);
  }

  [[nodiscard]] std::uint32_t operator[](std::size_t row) const {
    if constexpr (detail::checked_subscripts) check_row(row);
    return packed_[row];
  }
  [[nodiscard]] std::uint32_t front() const;
  [[nodiscard]] std::uint32_t back() const;

  /// `operator[]`, never checked.
  [[nodiscard]] std::uint32_t id_at(std::size_t row) const noexcept { return packed_[row]; }
  /// The ids from `row` on that lie in one piece: at least one, and at most `limit`.
  [[nodiscard]] IdSpan stretch(std::size_t row, std::size_t limit = npos) const noexcept {
    return {packed_.data() + row, 0, static_cast<std::uint32_t>(std::min(limit, size() - row))};
  }
  /// The ids of `count` rows: in place if they lie side by side, else copied to `buffer`.
  [[nodiscard]] std::span<const std::uint32_t> read(std::size_t row, std::size_t count,
                                                    std::uint32_t* buffer) const noexcept;
  /// How many rows from `row` on hold the first of `ids`, in their order.
  [[nodiscard]] std::uint32_t common_rows(std::size_t row, IdSpan ids) const noexcept;
  /// The same for at most `limit` ids of `other`, from `other_row` on.
  [[nodiscard]] std::size_t common_rows(std::size_t row, const SparseIntSet& other,
                                        std::size_t other_row,
                                        std::size_t limit = npos) const noexcept;

  [[nodiscard]] const_iterator begin() const noexcept { return {*this, 0}; }
  [[nodiscard]] const_iterator end() const noexcept { return {*this, size()}; }
  [[nodiscard]] std::size_t size() const noexcept { return packed_.size(); }
  [[nodiscard]] bool empty() const noexcept { return packed_.empty(); }

  void swap_order(std::uint32_t id_a, std::uint32_t id_b);
  void swap_rows(std::size_t a, std::size_t b) {
    swap_rows(a, b, [] {});
  }
  /// Calls `before()` once nothing else can fail. If that throws, the rows stay.
  template <std::invocable Before>
  void swap_rows(std::size_t a, std::size_t b, Before&& before) {
    check_row(std::max(a, b));
    std::forward<Before>(before)();
    const std::uint32_t id_a = packed_[a];
    const std::uint32_t id_b = packed_[b];
    report_moved(id_a, a);
    report_moved(id_b, b);
    slot(packed_[a] = id_b) = static_cast<std::uint32_t>(a + 1);
    slot(packed_[b] = id_a) = static_cast<std::uint32_t>(b + 1);
    ++edits_;
  }
  /// Row `i` gets the id that was in row `order[i]`. O(n).
  void permute(const Permutation& order);

  /// A number that grows whenever a row comes, goes or moves, if only in memory.
  [[nodiscard]] std::uint64_t shape() const noexcept { return edits_ + size(); }

  /// For the Ledger, which keeps the rows of its storages in line. Null ends the watch.
  void set_watch(detail::RowWatch* watch) const noexcept { watch_ = watch; }
  void report_moved(std::uint32_t id, std::size_t row) const noexcept {
    if (watch_ != nullptr) watch_->moved(id, row);
  }
  void report_rearranged() const noexcept {
    if (watch_ != nullptr) watch_->rearranged();
  }

  void reserve(std::size_t rows);
  void shrink_to_fit();
  [[nodiscard]] Memory memory() const noexcept { return packed_.memory(); }
  /// Heap bytes.
  [[nodiscard]] std::size_t memory_usage() const noexcept;
  /// Throws if the two arrays disagree.
  void validate() const;

  /// These keep the order of the rows that stay; `|=` appends in the order of `other`.
  SparseIntSet& operator|=(const SparseIntSet& other);
  SparseIntSet& operator&=(const SparseIntSet& other) noexcept;
  SparseIntSet& operator-=(const SparseIntSet& other) noexcept;
  friend SparseIntSet operator|(SparseIntSet a, const SparseIntSet& b) { return std::move(a |= b); }
  friend SparseIntSet operator&(SparseIntSet a, const SparseIntSet& b) { return std::move(a &= b); }
  friend SparseIntSet operator-(SparseIntSet a, const SparseIntSet& b) { return std::move(a -= b); }

  [[nodiscard]] bool is_subset_of(const SparseIntSet& other) const noexcept;
  /// The same ids, in any order.
  friend bool operator==(const SparseIntSet& a, const SparseIntSet& b) noexcept {
    return a.size() == b.size() && a.is_subset_of(b);
  }

 private:
  static constexpr std::uint32_t page_size = 4096;
  static constexpr std::size_t page_bytes = page_size * sizeof(std::uint32_t);

  [[nodiscard, gnu::always_inline]] bool has_page(std::uint32_t id) const noexcept {
    if (id / page_size >= pages_.size()) [[unlikely]]
      return false;
    return pages_[id / page_size] != nullptr;
  }
  [[nodiscard]] bool can_hold(std::uint32_t id) const noexcept {
    return has_page(id) && id != Entity::null_index;
  }
  std::uint32_t& slot(std::uint32_t id) noexcept { return pages_[id / page_size][id % page_size]; }

  static std::uint32_t checked_id(std::uint64_t id);
  void check_row(std::size_t row) const {
    if (row >= size()) detail::raise_no_row(row, size(), "SparseIntSet");
  }
  template <class Insert>
  void insert_or_undo(std::size_t most, const Insert& insert);
  template <class Id>
  void insert_all(std::span<const Id> ids);
  void insert_stretch(std::uint32_t first, std::uint32_t count);
  [[gnu::cold]] void add_page(std::uint32_t id);
  void allocate_page(std::size_t page);
  void free_page(std::uint32_t*& page) noexcept;
  void free_empty_pages();
  void index_rows() noexcept;
  void keep_where(const SparseIntSet& other, bool contained) noexcept;

  detail::FlatArray<std::uint32_t*> pages_;
  detail::FlatArray<std::uint32_t> packed_;
  std::uint64_t edits_ = 0;  // outgrows what removals take from size(), so inserts need not count
  mutable detail::RowWatch* watch_ = nullptr;
  std::uint32_t page_count_ = 0;
  std::uint32_t pages_after_sweep_ = 0;
};

}  // namespace tarn
