// A set of 32-bit ids that also gives each id a row.
//
// An `IdList` maps rows to ids and a `RowIndex` ids to rows. Each is cut into pages of 4,096, and a
// page takes the layout that suits what is in it:
//
// - In order: consecutive ids in consecutive rows. No memory: row and id differ by a constant.
// - Common: any others, if a page has many. 4 bytes a row, and 4 for each id of the page.
// - Rare: the rest. 4 bytes a row, and an entry in a hash table.
//
// A change to a page that is in order first *loosens* that page alone, which allocates. Only
// `shrink_to_fit` goes the other way. The layout never shows in a result.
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
#include <tarn/core/function_ref.hpp>
#include <tarn/core/memory.hpp>
#include <tarn/core/platform.h>
#include <tarn/storage/id_list.hpp>
#include <tarn/storage/id_span.hpp>
#include <tarn/storage/permutation.hpp>
#include <tarn/storage/row_index.hpp>
#include <tarn/storage/row_iterator.hpp>
#include <tarn/storage/row_watch.hpp>

namespace tarn {
namespace detail {

/// For a set that keeps nothing in order, so that `erase` and `swap_rows` cannot fail.
struct AlwaysLoose {};
struct SetAccess;

}  // namespace detail

class SparseIntSet {
 public:
  using value_type = std::uint32_t;
  using size_type = std::size_t;
  using const_iterator = detail::RowIterator<const SparseIntSet, detail::IdInRow>;
  using iterator = const_iterator;

  static constexpr std::size_t npos = static_cast<std::size_t>(-1);

  SparseIntSet() noexcept = default;
  explicit SparseIntSet(Memory memory) noexcept : index_(memory), ids_(memory) {}
  SparseIntSet(Memory memory, detail::AlwaysLoose /*layout*/) noexcept
      : index_(memory), ids_(memory, false) {}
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
  /// Reuses this set's memory. If it throws, the set is left empty.
  SparseIntSet& operator=(const SparseIntSet& other);
  SparseIntSet& operator=(SparseIntSet&& other) noexcept;
  ~SparseIntSet() = default;

  /// Appends a row, unless `id` is there already. Any id below 2^32 - 1 is allowed.
  bool insert(std::uint32_t id) {
    std::uint32_t* slot_page = index_.slots_near(id);
    if (slot_page == nullptr) {
      if (!index_.continues_run(id, size()) || !ids_.count_on(id)) return insert_elsewhere(id);
      index_.lengthen_run(1);
      return true;
    }
    if (slot_page[id % detail::set_page] != 0) return false;
    ids_.push_back(id);
    slot_page[id % detail::set_page] = static_cast<std::uint32_t>(size());
    return true;
  }

  /// Inserts the index of each entity: all of them, or none if it throws.
  void insert_indices(std::span<const Entity> entities);
  /// The same for `count` ids from `first` on.
  void insert_range(std::uint32_t first, std::uint32_t count);

  /// Replaces the rows by `ids`. If it throws, the set is left empty.
  void assign(std::span<const std::uint32_t> ids);

  /// The last row fills the gap. It may allocate, unless `id` is in that row.
  bool erase(std::uint32_t id) {
    return erase(id, [](std::size_t /*row*/) {});
  }
  /// Calls `before(row)` once nothing else can fail. If that throws, the id stays.
  template <std::invocable<std::size_t> Before>
  bool erase(std::uint32_t id, const Before& before) {
    if (std::uint32_t* slot_page = index_.slots_near(id)) [[likely]] {
      const std::uint32_t slot = slot_page[id % detail::set_page];
      if (slot == 0) return false;
      const std::uint32_t last = ids_[size() - 1];
      std::uint32_t* slots_of_last = index_.slots_near(last);
      std::uint32_t* place = ids_.slot(slot - 1);
      if (slots_of_last != nullptr && place != nullptr) [[likely]] {
        TARN_PREFETCH_TO_WRITE(place);
        TARN_PREFETCH_TO_WRITE(&slots_of_last[last % detail::set_page]);
        before(std::size_t{slot} - 1);
        *place = last;
        slots_of_last[last % detail::set_page] = slot;
        slot_page[id % detail::set_page] = 0;
        drop_last_row(id, slot - 1);
        return true;
      }
    }
    return erase_elsewhere(id, before);
  }

  /// Removes the last row and returns its id.
  std::uint32_t pop();
  /// Removes the rows from `size` on.
  void truncate(std::size_t size) noexcept;
  void clear() noexcept { truncate(0); }

  [[nodiscard]] bool contains(std::uint32_t id) const noexcept { return row_of(id) != npos; }

  /// `npos` if `id` is absent.
  [[nodiscard, TARN_ALWAYS_INLINE]] std::size_t row_of(std::uint32_t id) const noexcept {
    return index_.row_of(id);
  }

  /// `row_of` for many ids, so that their cache misses overlap. An absent id gets 2^32 - 1.
  void rows_of(std::span<const std::uint32_t> ids, std::uint32_t* rows) const noexcept;
  void rows_of(std::span<const Entity> entities, std::uint32_t* rows) const noexcept;
  /// Starts to fetch what `row_of(id)` will read. Unless it is inlined, g++ finds that the call has
  /// no effect, and drops it.
  [[TARN_ALWAYS_INLINE]] void prefetch(std::uint32_t id) const noexcept { index_.prefetch(id); }
  /// The same for the id in a row.
  [[TARN_ALWAYS_INLINE]] void prefetch_row(std::size_t row) const noexcept { ids_.prefetch(row); }

  [[nodiscard]] std::uint32_t operator[](std::size_t row) const {
    if constexpr (detail::checked_subscripts) check_row(row);
    return ids_[row];
  }
  [[nodiscard]] std::uint32_t front() const;
  [[nodiscard]] std::uint32_t back() const;

  /// `operator[]`, never checked.
  [[nodiscard]] std::uint32_t id_at(std::size_t row) const noexcept { return ids_[row]; }
  /// The ids from `row` on that lie in one piece: at least one, and at most `limit`.
  [[nodiscard]] detail::IdSpan stretch(std::size_t row, std::size_t limit = npos) const noexcept {
    return ids_.stretch(row, limit);
  }
  /// The ids of `count` rows: in place if they lie side by side, else copied to `buffer`.
  [[nodiscard]] std::span<const std::uint32_t> read(std::size_t row, std::size_t count,
                                                    std::uint32_t* buffer) const noexcept;
  /// How many rows from `row` on hold the first of `ids`, in their order.
  [[nodiscard]] std::uint32_t common_rows(std::size_t row, detail::IdSpan ids) const noexcept;
  /// The same for at most `limit` ids of `other`, from `other_row` on.
  [[nodiscard]] std::size_t common_rows(std::size_t row, const SparseIntSet& other,
                                        std::size_t other_row,
                                        std::size_t limit = npos) const noexcept;

  [[nodiscard]] const_iterator begin() const noexcept { return {*this, 0}; }
  [[nodiscard]] const_iterator end() const noexcept { return {*this, size()}; }
  [[nodiscard]] std::size_t size() const noexcept { return ids_.size(); }
  [[nodiscard]] bool empty() const noexcept { return size() == 0; }

  void swap_order(std::uint32_t id_a, std::uint32_t id_b);
  void swap_rows(std::size_t a, std::size_t b) {
    swap_rows(a, b, [] {});
  }
  /// Calls `before()` once nothing else can fail. If that throws, the rows stay.
  template <std::invocable Before>
  void swap_rows(std::size_t a, std::size_t b, Before&& before) {
    check_row((std::max)(a, b));
    const std::uint32_t id_a = ids_[a];
    const std::uint32_t id_b = ids_[b];
    if (has_order()) [[unlikely]] {
      loosen(a);
      loosen(b);
    }
    std::forward<Before>(before)();
    report_moved(id_a, a);
    report_moved(id_b, b);
    place(id_b, a);
    place(id_a, b);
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
  /// Also finds again what is in order.
  void shrink_to_fit();
  [[nodiscard]] Memory memory() const noexcept { return ids_.memory(); }
  /// Heap bytes.
  [[nodiscard]] MemoryUsage memory_usage() const noexcept;
  /// Throws if its two halves disagree.
  void validate() const;

  /// These keep the order of the rows that stay; `|=` appends in the order of `other`.
  SparseIntSet& operator|=(const SparseIntSet& other);
  SparseIntSet& operator&=(const SparseIntSet& other);
  SparseIntSet& operator-=(const SparseIntSet& other);
  friend SparseIntSet operator|(SparseIntSet a, const SparseIntSet& b) { return std::move(a |= b); }
  friend SparseIntSet operator&(SparseIntSet a, const SparseIntSet& b) { return std::move(a &= b); }
  friend SparseIntSet operator-(SparseIntSet a, const SparseIntSet& b) { return std::move(a -= b); }

  [[nodiscard]] bool is_subset_of(const SparseIntSet& other) const noexcept;
  /// The same ids, in any order.
  friend bool operator==(const SparseIntSet& a, const SparseIntSet& b) noexcept {
    return a.size() == b.size() && a.is_subset_of(b);
  }

 private:
  friend detail::SetAccess;

  [[nodiscard]] bool has_order() const noexcept {
    return index_.has_runs() || ids_.any_page_counts();
  }
  /// After this, that row can get another id and its id another row.
  void loosen(std::size_t row);
  void place(std::uint32_t id, std::size_t row) noexcept {
    *ids_.slot(row) = id;
    index_.set_row(id, row);
  }
  void drop_last_row(std::uint32_t erased, std::size_t row) noexcept {
    ids_.truncate(size() - 1);
    edits_ += 2;
    if (watch_ != nullptr) watch_->erased(erased, row, size());
  }
  bool insert_elsewhere(std::uint32_t id);
  bool erase_elsewhere(std::uint32_t id, FunctionRef<void(std::size_t)> before);

  static std::uint32_t checked_id(std::uint64_t id);
  void check_row(std::size_t row) const {
    if (row >= size()) detail::raise_no_row(row, size(), "SparseIntSet");
  }
  template <class Insert>
  void insert_or_undo(const Insert& insert);
  template <class Id>
  void insert_all(std::span<const Id> ids);
  void insert_stretch(std::uint32_t first, std::uint32_t count);
  [[nodiscard]] SparseIntSet blank() const noexcept;
  void swap_contents(SparseIntSet& other) noexcept;
  void keep_where(const SparseIntSet& other, bool contained);

  detail::RowIndex index_;
  detail::IdList ids_;
  std::uint64_t edits_ = 0;  // outgrows what removals take from size(), so inserts need not count
  mutable detail::RowWatch* watch_ = nullptr;
};

namespace detail {

/// Lets the Ledger allocate before a change that must not fail halfway, in any storage. These calls
/// change only the layout, of a set that is not itself const.
struct SetAccess {
  /// If not, `erase` and `swap_rows` cannot fail.
  [[nodiscard]] static bool has_order(const SparseIntSet& set) noexcept { return set.has_order(); }
  static void loosen(const SparseIntSet& set, std::size_t row);
  static void prepare_to_permute(const SparseIntSet& set, const Permutation& order);
  static void shrink_to_fit(const SparseIntSet& set);
  /// After this, any of `ids` can be erased.
  static void prepare_to_erase(const SparseIntSet& set, std::span<const std::uint32_t> ids);
  static void prepare_to_erase(const SparseIntSet& set, std::uint32_t id) {
    std::size_t fillers = 0;
    if (has_order(set) && !set.empty() && set.id_at(set.size() - 1) != id) {
      loosen_with_filler(set, id, fillers);
    }
  }
  /// After this, assigning `other` cannot fail.
  static void make_room_for(SparseIntSet& set, const SparseIntSet& other);
  /// For a set that is always loose: after this, `count` ids fit if each has been through here.
  static void prepare_to_insert(SparseIntSet& set, std::uint32_t id, std::size_t count);

 private:
  /// The filler is the id that will take its row: the last that is not yet one of the `fillers`.
  static void loosen_with_filler(const SparseIntSet& set, std::uint32_t id, std::size_t& fillers);
};

}  // namespace detail
}  // namespace tarn
