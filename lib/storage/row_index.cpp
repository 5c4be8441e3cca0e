#include <algorithm>
#include <functional>
#include <new>
#include <numeric>
#include <span>
#include <utility>

#include <tarn/core/undo.hpp>
#include <tarn/storage/row_index.hpp>

namespace tarn::detail {
namespace {

constexpr std::size_t slot_bytes = set_page * sizeof(std::uint32_t);
constexpr std::size_t slot_alignment = alignof(void*);
constexpr std::uint32_t dense_from = 128;
/// A shorter run is not worth a search.
constexpr std::uint32_t shortest_closed_run = 1024;

/// The pages before `end` that have enough strays to be dense.
FlatArray<std::uint32_t> crowded_pages(const StrayTable& strays, std::uint32_t end, Memory memory) {
  FlatArray<std::uint32_t> crowded(memory);
  if (strays.size() < dense_from) return crowded;
  FlatArray<std::uint16_t> counts(memory);
  for (const auto [id, slot] : strays.entries()) {
    const std::uint32_t page = id / set_page;
    if (slot == 0 || page >= end) continue;
    if (page >= counts.size()) counts.resize(page + 1);
    if (++counts[page] == dense_from) crowded.push_back(page);
  }
  return crowded;
}

}  // namespace

RowIndex::~RowIndex() {
  for (std::uint32_t*& slots : pages_) free_slots(slots);
  while (spare_ != nullptr) pages_.memory().deallocate(take_spare(), slot_bytes, slot_alignment);
}

void RowIndex::swap(RowIndex& other) noexcept {
  std::swap(pages_, other.pages_);
  std::swap(open_, other.open_);
  std::swap(others_end_, other.others_end_);
  std::swap(closed_, other.closed_);
  std::swap(strays_, other.strays_);
  std::swap(spare_, other.spare_);
  std::swap(dense_, other.dense_);
  std::swap(dense_after_sweep_, other.dense_after_sweep_);
}

void RowIndex::make_room_for(const RowIndex& other) {
  pages_.make_room_for(other.pages_);
  closed_.make_room_for(other.closed_);
  strays_.make_room_for(other.strays_);
  std::size_t owned = dense_;
  for (const SparePage* page = spare_; page != nullptr && owned < other.dense_; page = page->next)
    ++owned;
  for (; owned < other.dense_; ++owned) {
    spare_ = ::new (pages_.memory().allocate(slot_bytes, slot_alignment)) SparePage{spare_};
  }
}

void RowIndex::copy_from(const RowIndex& other) {
  for (std::size_t page = 0; page < pages_.size(); ++page) {
    if (page >= other.pages_.size() || other.pages_[page] == nullptr) set_aside(pages_[page]);
  }
  pages_.resize(other.pages_.size());
  for (std::uint32_t page = 0; page < pages_.size(); ++page) {
    if (other.pages_[page] == nullptr) continue;
    if (pages_[page] == nullptr) allocate_slots(page);
    std::copy_n(other.pages_[page], set_page, pages_[page]);
  }
  open_ = other.open_;
  others_end_ = other.others_end_;
  closed_ = other.closed_;
  strays_ = other.strays_;
  dense_after_sweep_ = other.dense_after_sweep_;
}

std::size_t RowIndex::row_of_other(std::uint32_t id) const noexcept {
  if (!closed_.empty()) {
    const Run* run = closed_.data();
    for (std::size_t left = closed_.size(); left > 1; left -= left / 2) {
      run += run[left / 2].first <= id ? left / 2 : 0;
    }
    if (run->holds(id)) return run->row_of(id);
  }
  return strays_.empty() ? npos : std::size_t{strays_.entries()[strays_.place_of(id)].slot} - 1;
}

void RowIndex::insert(std::uint32_t id, std::size_t row, bool may_run) {
  may_run = may_run && id / set_page != last_page;
  if (may_run && open_.count != 0 && id == open_.end() && row == open_.row_of(id)) {
    return lengthen_run(1);
  }
  if (may_run || (open_.count != 0 && open_.count < dense_from)) close_run();
  if (!may_run && slots_near(id) == nullptr) make_room(1);
  if (slots_near(id) != nullptr) return set_row(id, row);
  may_run ? void(open_ = {id, 1, static_cast<std::uint32_t>(row)}) : add_stray(id, row);
}

void RowIndex::erase(std::uint32_t id) noexcept {
  if (std::uint32_t* slots = slots_near(id)) return void(slots[id % set_page] = 0);
  Run* run = has_runs() ? run_with(id) : nullptr;
  if (run == nullptr) return strays_.erase(id);
  --run->count;
  trim(*run);
  if (run != &open_ && run->count == 0) drop_empty_runs();
}

void RowIndex::clear() noexcept {
  for (std::uint32_t* slots : pages_) {
    if (slots != nullptr) std::fill_n(slots, set_page, 0);
  }
  open_ = {};
  others_end_ = 0;
  closed_.clear();
  strays_.clear();
}

std::size_t RowIndex::cost_of_clear() const noexcept {
  return pages_.size() + (std::size_t{dense_} * set_page) + (2 * strays_.entries().size());
}

void RowIndex::shrink_to_fit() {
  sort_out_strays(0, false);
  free_empty_pages();
  while (!pages_.empty() && pages_.back() == nullptr) pages_.pop_back();
  pages_.shrink_to_fit();
  closed_.shrink_to_fit();
}

MemoryUsage RowIndex::memory_usage() const noexcept {
  std::size_t held = dense_;
  for (const SparePage* page = spare_; page != nullptr; page = page->next) ++held;
  return heap_bytes(pages_) + usage_of(dense_, held, slot_bytes) + heap_bytes(closed_) +
         strays_.memory_usage();
}

std::size_t RowIndex::count() const noexcept {
  std::size_t ids = strays_.size();
  const auto count_run = [&](const Run& run) {
    for (std::uint32_t id = run.first; id != run.end(); ++id) ids += slots_near(id) ? 0 : 1;
  };
  count_run(open_);
  std::ranges::for_each(closed_, count_run);
  for (const std::uint32_t* slots : pages_) {
    if (slots != nullptr) ids += set_page - std::size_t(std::count(slots, slots + set_page, 0U));
  }
  return ids;
}

RowIndex::Run* RowIndex::run_with(std::uint32_t id) noexcept {
  if (open_.holds(id)) return &open_;
  Run* run = std::ranges::upper_bound(closed_, id, {}, &Run::end);
  return run != closed_.end() && run->holds(id) ? run : nullptr;
}

/// `fn` also gets the first id that the run has in the page, and the end of those.
template <class Fn>
void RowIndex::for_each_run_in(std::uint32_t page, const Fn& fn) {
  const std::uint32_t start = page * set_page;
  const auto visit = [&](Run& run) {
    const std::uint32_t first = std::max(run.first, start);
    const std::uint32_t end = std::min(run.end(), start + set_page);
    if (first < end) fn(run, first, end);
  };
  visit(open_);
  Run* run = std::ranges::upper_bound(closed_, start, {}, &Run::end);
  for (; run != closed_.end() && run->first < start + set_page; ++run) visit(*run);
}

void RowIndex::close_run() {
  if (open_.count >= shortest_closed_run) {
    closed_.push_back(open_);
    Run* last = closed_.end() - 1;
    std::rotate(std::ranges::upper_bound(closed_.begin(), last, open_.first, {}, &Run::first), last,
                closed_.end());
    others_end_ = std::max(others_end_, open_.end());
    open_ = {};
  }
  while (open_.count != 0) loosen_run(open_.first);
}

void RowIndex::loosen_run(std::uint32_t id) {
  const Run* run = run_with(id);
  if (run == nullptr) return;
  if (run->count < dense_from) {
    make_room(run->count);  // which may make pages dense, and so shorten the run
    Run* rest = slots_near(id) == nullptr ? run_with(id) : nullptr;
    if (rest == nullptr) return;
    for (std::uint32_t one = rest->first; one != rest->end(); ++one)
      add_stray(one, rest->row_of(one));
    rest->count = 0;
    return rest != &open_ ? drop_empty_runs() : void();
  }
  const std::uint32_t page = id / set_page;
  allocate_slots(page);
  fill_from_runs(page);
  trim_runs(page);
  for (std::uint32_t offset = 0; offset < set_page && !strays_.empty(); ++offset) {
    const std::uint32_t stray = (page * set_page) + offset;
    std::uint32_t& slot = pages_[page][offset];
    if (slot != 0) continue;
    slot = strays_.slot(stray);
    if (slot != 0) strays_.erase(stray);
  }
}

/// Cuts off the ends that lie in dense pages.
void RowIndex::trim(Run& run) const noexcept {
  while (run.count != 0 && slots_near(run.end() - 1) != nullptr) {
    run.count -= std::min(run.count, ((run.end() - 1) % set_page) + 1);
  }
  while (run.count != 0 && slots_near(run.first) != nullptr) {
    const std::uint32_t cut = set_page - (run.first % set_page);
    run = {run.first + cut, run.count - cut, run.first_row + cut};
  }
}

void RowIndex::drop_empty_runs() noexcept {
  closed_.resize(closed_.size() - std::ranges::remove(closed_, 0U, &Run::count).size());
}

void RowIndex::add_stray(std::uint32_t id, std::size_t row) noexcept {
  strays_.insert({id, static_cast<std::uint32_t>(row + 1)});
  others_end_ = std::max(others_end_, id + 1);
}

/// Gives the crowded pages their slots, and the other strays a new table.
void RowIndex::sort_out_strays(std::size_t more, bool with_headroom) {
  const FlatArray<std::uint32_t> crowded = crowded_pages(strays_, last_page, pages_.memory());
  // A sweep reads the dense pages and the table, so it waits until new pages have paid for both.
  if (!crowded.empty() && dense_ >= (2 * dense_after_sweep_) + 4 + (pages_.size() / 2048)) {
    free_empty_pages();
  }

  // Until all the memory is there, the new slots are only lent to their pages.
  Undo take_back([&] {
    for (const std::uint32_t page : crowded) {
      if (page < pages_.size()) free_slots(pages_[page]);
    }
  });
  for (const std::uint32_t page : crowded) allocate_slots(page);
  const auto stays = [this](StrayTable::Entry one) { return one.slot != 0 && !slots_near(one.id); };
  const auto left = static_cast<std::size_t>(std::ranges::count_if(strays_.entries(), stays));
  StrayTable rest(pages_.memory(), left + std::max(more, with_headroom ? left / 2 : 0));
  take_back.dismiss();

  for (const std::uint32_t page : crowded) fill_from_runs(page);
  for (const std::uint32_t page : crowded) trim_runs(page);
  for (const StrayTable::Entry one : strays_.entries()) {
    if (one.slot != 0) stays(one) ? rest.insert(one) : set_row(one.id, one.slot - 1);
  }
  strays_ = std::move(rest);
}

void RowIndex::allocate_slots(std::uint32_t page) {
  if (page >= pages_.size()) pages_.resize(page + 1);
  void* block =
      spare_ != nullptr ? take_spare() : pages_.memory().allocate(slot_bytes, slot_alignment);
  pages_[page] = static_cast<std::uint32_t*>(block);
  ++dense_;
}

/// For new slots. The page's strays are left to the caller.
void RowIndex::fill_from_runs(std::uint32_t page) noexcept {
  std::uint32_t* slots = pages_[page];
  std::fill_n(slots, set_page, 0);
  for_each_run_in(page, [slots](const Run& run, std::uint32_t first, std::uint32_t end) {
    std::uint32_t* own = slots + (first % set_page);
    std::iota(own, own + (end - first), static_cast<std::uint32_t>(run.row_of(first) + 1));
  });
}

void RowIndex::trim_runs(std::uint32_t page) noexcept {
  bool any_ended = false;
  for_each_run_in(page, [&](Run& run, std::uint32_t /*first*/, std::uint32_t /*end*/) {
    trim(run);
    any_ended |= run.count == 0;
  });
  if (any_ended) drop_empty_runs();
}

void RowIndex::free_slots(std::uint32_t*& slot_page) noexcept {
  if (slot_page == nullptr) return;
  pages_.memory().deallocate(std::exchange(slot_page, nullptr), slot_bytes, slot_alignment);
  --dense_;
}

void RowIndex::set_aside(std::uint32_t*& slot_page) noexcept {
  if (slot_page == nullptr) return;
  spare_ = ::new (std::exchange(slot_page, nullptr)) SparePage{spare_};
  --dense_;
}

void* RowIndex::take_spare() noexcept { return std::exchange(spare_, spare_->next); }

void RowIndex::free_empty_pages() noexcept {
  for (std::uint32_t page = 0; page < pages_.size(); ++page) {
    if (pages_[page] == nullptr || run_with(page * set_page) != nullptr) continue;
    if (std::ranges::all_of(std::span(pages_[page], set_page), std::logical_not{})) {
      free_slots(pages_[page]);
    }
  }
  dense_after_sweep_ = dense_;
}

}  // namespace tarn::detail
