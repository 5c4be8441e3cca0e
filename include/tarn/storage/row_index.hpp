// The half of a `SparseIntSet` that maps ids to rows. It looks for an id in three places:
//
// 1. Its page, if that is dense: it then has a slot for each id, with the row plus one, or 0.
// 2. The runs of consecutive ids in consecutive rows. The newest is open, and costs one comparison.
//    A run may pass under dense pages, where it says nothing, but neither of its ends lies in one.
// 3. A hash table of the strays.
//
// A page becomes dense when it has `dense_from` strays, or when a run of that length is broken in
// it. Dense pages that have emptied are freed when their number has doubled, not at once, so that
// adding and removing the same ids over and over does not allocate.
#pragma once

#include <cstddef>
#include <cstdint>

#include <tarn/core/entity.hpp>
#include <tarn/core/flat_array.hpp>
#include <tarn/core/memory.hpp>
#include <tarn/core/platform.h>
#include <tarn/storage/id_span.hpp>
#include <tarn/storage/stray_table.hpp>

namespace tarn::detail {

class RowIndex {
 public:
  static constexpr std::size_t npos = static_cast<std::size_t>(-1);

  explicit RowIndex(Memory memory = {}) noexcept
      : pages_(memory), closed_(memory), strays_(memory) {}
  RowIndex(const RowIndex&) = delete;
  RowIndex& operator=(const RowIndex&) = delete;
  ~RowIndex();

  void swap(RowIndex& other) noexcept;
  /// Frees nothing. If it throws, only `clear` may follow.
  void copy_from(const RowIndex& other);
  void make_room_for(const RowIndex& other);

  [[nodiscard, TARN_ALWAYS_INLINE]] std::size_t row_of(std::uint32_t id) const noexcept {
    if (const std::uint32_t* slot_page = slots_near(id))
      return std::size_t{slot_page[id % set_page]} - 1;
    if (open_.holds(id)) return open_.row_of(id);
    return id < others_end_ ? row_of_other(id) : npos;
  }
  [[TARN_ALWAYS_INLINE]] void prefetch(std::uint32_t id) const noexcept {
    if (const std::uint32_t* slot_page = slots_near(id)) {
      TARN_PREFETCH(slot_page + (id % set_page));
    } else if (!strays_.empty()) {
      strays_.prefetch(id);
    }
  }
  /// The slots of its page, or null unless that is dense.
  [[nodiscard, TARN_ALWAYS_INLINE]] std::uint32_t* slots_near(std::uint32_t id) const noexcept {
    return id / set_page < pages_.size() ? pages_[id / set_page] : nullptr;
  }
  [[nodiscard]] bool has_runs() const noexcept { return open_.count != 0 || !closed_.empty(); }

  /// For an id whose page is not dense: whether it and the later ids of that page are absent, and
  /// with this row would lengthen the open run.
  [[nodiscard]] bool continues_run(std::uint32_t id, std::size_t row) const noexcept {
    return id == open_.end() && row == open_.row_of(id) && id >= others_end_ && open_.count != 0 &&
           id < last_page * set_page;
  }
  void lengthen_run(std::uint32_t count) noexcept { open_.count += count; }

  /// Adds an absent id in the last row. It goes into a run only if it `may_run`.
  void insert(std::uint32_t id, std::size_t row, bool may_run);
  /// If it is in a run, it must be the last of that.
  void erase(std::uint32_t id) noexcept;
  /// Takes an id out of its run, if it is in one.
  void loosen(std::uint32_t id) {
    if (has_runs() && slots_near(id) == nullptr) loosen_run(id);
  }
  /// For an id that is present, and in no run.
  void set_row(std::uint32_t id, std::size_t row) noexcept {
    std::uint32_t* slot_page = slots_near(id);
    (slot_page != nullptr ? slot_page[id % set_page] : strays_.slot(id)) =
        static_cast<std::uint32_t>(row + 1);
  }
  /// After this, that many strays fit.
  void make_room(std::size_t more) {
    if (!strays_.has_room(more)) sort_out_strays(more, true);
  }

  void clear() noexcept;
  /// About how many words `clear` writes.
  [[nodiscard]] std::size_t cost_of_clear() const noexcept;
  void shrink_to_fit();
  [[nodiscard]] MemoryUsage memory_usage() const noexcept;
  /// The number of ids, counted one by one.
  [[nodiscard]] std::size_t count() const noexcept;

 private:
  /// It has only strays, so that no quick way in can take the null index.
  static constexpr std::uint32_t last_page = Entity::null_index / set_page;

  struct Run {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    std::uint32_t first_row = 0;

    [[nodiscard]] std::uint32_t end() const noexcept { return first + count; }
    [[nodiscard, TARN_ALWAYS_INLINE]] bool holds(std::uint32_t id) const noexcept {
      return id - first < count;
    }
    [[nodiscard, TARN_ALWAYS_INLINE]] std::size_t row_of(std::uint32_t id) const noexcept {
      return std::size_t{first_row} + (id - first);
    }
  };

  /// Slots that a copy had no use for, and that the next one may need again.
  struct SparePage {
    SparePage* next;
  };

  [[nodiscard, TARN_PURE]] std::size_t row_of_other(std::uint32_t id) const noexcept;
  /// Null if there is none.
  [[nodiscard]] Run* run_with(std::uint32_t id) noexcept;
  template <class Fn>
  void for_each_run_in(std::uint32_t page, const Fn& fn);
  void close_run();
  void loosen_run(std::uint32_t id);
  void trim(Run& run) const noexcept;
  void trim_runs(std::uint32_t page) noexcept;
  void drop_empty_runs() noexcept;

  void add_stray(std::uint32_t id, std::size_t row) noexcept;
  void sort_out_strays(std::size_t more, bool with_headroom);
  void allocate_slots(std::uint32_t page);
  void fill_from_runs(std::uint32_t page) noexcept;
  void free_slots(std::uint32_t*& slot_page) noexcept;
  void set_aside(std::uint32_t*& slot_page) noexcept;
  void* take_spare() noexcept;
  void free_empty_pages() noexcept;

  FlatArray<std::uint32_t*> pages_;
  Run open_;
  std::uint32_t others_end_ = 0;  // no closed run and no stray has an id from here on
  FlatArray<Run> closed_;         // by id
  StrayTable strays_;
  SparePage* spare_ = nullptr;
  std::uint32_t dense_ = 0;
  std::uint32_t dense_after_sweep_ = 0;
};

}  // namespace tarn::detail
