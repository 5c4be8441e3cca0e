#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

#include <tarn/core/undo.hpp>
#include <tarn/storage/sparse_int_set.hpp>
#include <tarn/storage/stretches.hpp>

namespace tarn {
namespace {

using detail::IdSpan;
using detail::set_page;

constexpr std::string_view this_type = "SparseIntSet";

}  // namespace

SparseIntSet::SparseIntSet(const SparseIntSet& other) : SparseIntSet(other.memory()) {
  *this = other;
}

SparseIntSet::SparseIntSet(SparseIntSet&& other) noexcept { *this = std::move(other); }

SparseIntSet& SparseIntSet::operator=(const SparseIntSet& other) {
  if (this == &other) return *this;
  edits_ += size() + 1;
  report_rearranged();
  const bool is_alike = size() == other.size() && ids_.may_count() == other.ids_.may_count();
  if (is_alike && common_rows(0, other, 0) == size()) return *this;
  detail::Undo undo([this] { blank().swap_contents(*this); });
  ids_.copy_from(other.ids_);
  index_.copy_from(other.index_);
  undo.dismiss();
  return *this;
}

SparseIntSet& SparseIntSet::operator=(SparseIntSet&& other) noexcept {
  if (this == &other) return *this;
  edits_ += size() + 1;
  other.edits_ += other.size() + 1;
  report_rearranged();
  other.report_rearranged();
  swap_contents(other);
  blank().swap_contents(other);
  return *this;
}

bool SparseIntSet::insert_elsewhere(std::uint32_t id) {
  if (contains(checked_id(id))) return false;
  const bool may_run = ids_.may_count() && (empty() || ids_[size() - 1] + 1 == id);
  ids_.push_back(id);
  detail::Undo undo([this] {
    ids_.truncate(size() - 1);
    ++edits_;  // the ids may have moved in memory
  });
  index_.insert(id, size() - 1, may_run);
  undo.dismiss();
  return true;
}

bool SparseIntSet::erase_elsewhere(std::uint32_t id, FunctionRef<void(std::size_t)> before) {
  const std::size_t row = row_of(id);
  if (row == npos) return false;
  const std::size_t last = size() - 1;
  if (row != last && has_order()) [[unlikely]] {
    loosen(row);
    index_.loosen(ids_[last]);
  }
  before(row);
  index_.erase(id);
  if (row != last) place(ids_[last], row);
  drop_last_row(id, row);
  return true;
}

void SparseIntSet::loosen(std::size_t row) {
  ids_.loosen(row);
  index_.loosen(ids_[row]);
}

template <class Insert>
void SparseIntSet::insert_or_undo(const Insert& insert) {
  detail::Undo undo([this, before = size()] {
    truncate(before);
    ++edits_;  // the ids may have moved in memory
  });
  insert();
  undo.dismiss();
}

template <class Id>
void SparseIntSet::insert_all(std::span<const Id> ids) {
  insert_or_undo([&] {
    detail::for_each_stretch(
        ids, [this](std::uint32_t first, std::uint32_t count) { insert_stretch(first, count); },
        [this](std::uint32_t id) { insert(id); });
  });
}

void SparseIntSet::insert_range(std::uint32_t first, std::uint32_t count) {
  if (count != 0) checked_id(std::uint64_t{first} + count - 1);
  insert_or_undo([&] { insert_stretch(first, count); });
}

void SparseIntSet::insert_stretch(std::uint32_t first, std::uint32_t count) {
  for (std::uint32_t part = 0; count != 0; first += part, count -= part) {
    part = std::min(count, set_page - (first % set_page));
    std::uint32_t* slots = index_.slots_near(first);
    const std::span own =
        slots != nullptr ? std::span(slots + (first % set_page), part) : std::span<std::uint32_t>();
    if (slots != nullptr && std::accumulate(own.begin(), own.end(), 0U, std::bit_or{}) == 0) {
      ids_.append(first, part);
      std::iota(own.begin(), own.end(), static_cast<std::uint32_t>(size() - part + 1));
    } else if (slots == nullptr && index_.continues_run(first, size())) {
      ids_.append(first, part);
      index_.lengthen_run(part);
    } else if (slots == nullptr) {
      insert(first);  // which may start a run, or make the page dense
      part = 1;
    } else {
      for (std::uint32_t at = 0; at < part; ++at) insert(first + at);
    }
  }
}

void SparseIntSet::insert_indices(std::span<const Entity> entities) { insert_all(entities); }

void SparseIntSet::assign(std::span<const std::uint32_t> ids) {
  *this = blank();
  insert_all(ids);
}

std::uint32_t SparseIntSet::pop() {
  const std::uint32_t id = back();
  erase(id);
  return id;
}

void SparseIntSet::truncate(std::size_t size) noexcept {
  if (size >= this->size()) return;
  report_rearranged();
  if (size == 0 && 4 * this->size() > index_.cost_of_clear()) {
    index_.clear();
  } else {
    for (std::size_t row = this->size(); row-- != size;) index_.erase(ids_[row]);
  }
  edits_ += 2 * (this->size() - size);
  ids_.truncate(size);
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
    if (piece.size == count && piece.bias == 0) return {piece.words, count};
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
  return ids_[0];
}

std::uint32_t SparseIntSet::back() const {
  check_row(0);
  return ids_[size() - 1];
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
  if (order.is_identity()) return;
  detail::IdList ordered(memory(), ids_.may_count());
  for (const std::uint32_t row : order.rows()) ordered.push_back(ids_[row]);
  for (std::size_t row = 0; row < size() && index_.has_runs(); ++row) index_.loosen(ids_[row]);
  ids_.swap(ordered);
  for (std::size_t row = 0; row < size(); ++row) index_.set_row(ids_[row], row);
  report_rearranged();
  ++edits_;
}

void SparseIntSet::reserve(std::size_t rows) {
  if (rows > size()) ++edits_;  // its storage may move the values
  ids_.reserve(rows);
}

void SparseIntSet::shrink_to_fit() {
  SparseIntSet fresh = blank();
  std::vector<std::uint32_t> buffer(std::min<std::size_t>(size(), set_page));
  for (std::size_t row = 0; row < size(); row += set_page) {
    fresh.insert_all(read(row, std::min(buffer.size(), size() - row), buffer.data()));
  }
  fresh.index_.shrink_to_fit();
  fresh.ids_.shrink_to_fit();
  swap_contents(fresh);
  ++edits_;
}

MemoryUsage SparseIntSet::memory_usage() const noexcept {
  return index_.memory_usage() + ids_.memory_usage();
}

void SparseIntSet::validate() const {
  for (std::size_t row = 0; row < size(); ++row) {
    detail::ensure(row_of(ids_[row]) == row, this_type, "each id finds its own row");
  }
  detail::ensure(index_.count() == size(), this_type, "an absent id has no row");
}

SparseIntSet& SparseIntSet::operator|=(const SparseIntSet& other) {
  insert_or_undo([&] {
    for (const std::uint32_t id : other) insert(id);
  });
  return *this;
}

SparseIntSet& SparseIntSet::operator&=(const SparseIntSet& other) {
  keep_where(other, true);
  return *this;
}

SparseIntSet& SparseIntSet::operator-=(const SparseIntSet& other) {
  keep_where(other, false);
  return *this;
}

bool SparseIntSet::is_subset_of(const SparseIntSet& other) const noexcept {
  return size() <= other.size() &&
         std::ranges::all_of(*this, [&other](std::uint32_t id) { return other.contains(id); });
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

SparseIntSet SparseIntSet::blank() const noexcept {
  return ids_.may_count() ? SparseIntSet(memory()) : SparseIntSet(memory(), detail::AlwaysLoose{});
}

void SparseIntSet::swap_contents(SparseIntSet& other) noexcept {
  index_.swap(other.index_);
  ids_.swap(other.ids_);
}

void SparseIntSet::keep_where(const SparseIntSet& other, bool contained) {
  SparseIntSet kept = blank();
  for (const std::uint32_t id : *this) {
    if (other.contains(id) == contained) kept.insert(id);
  }
  if (kept.size() != size()) *this = std::move(kept);
}

namespace detail {

void SetAccess::loosen(const SparseIntSet& set, std::size_t row) {
  const_cast<SparseIntSet&>(set).loosen(row);  // NOLINT(*-const-cast)
}

void SetAccess::prepare_to_permute(const SparseIntSet& set, const Permutation& order) {
  for (std::size_t row = 0; row < set.size() && has_order(set); ++row) {
    if (order.rows()[row] != row) loosen(set, row);
  }
}

void SetAccess::shrink_to_fit(const SparseIntSet& set) {
  const_cast<SparseIntSet&>(set).shrink_to_fit();  // NOLINT(*-const-cast)
}

void SetAccess::loosen_with_filler(const SparseIntSet& set, std::uint32_t id,
                                   std::size_t& fillers) {
  const std::size_t row = set.row_of(id);
  if (row == SparseIntSet::npos || fillers == set.size()) return;
  auto& own = const_cast<SparseIntSet&>(set);  // NOLINT(*-const-cast)
  own.ids_.drop_spare_pages();
  own.ids_.loosen(row);
  own.index_.loosen(id);
  own.index_.loosen(own.ids_[own.size() - ++fillers]);
}

void SetAccess::prepare_to_erase(const SparseIntSet& set, std::span<const std::uint32_t> ids) {
  if (ids.size() == 1) return prepare_to_erase(set, ids[0]);
  std::size_t fillers = 0;
  for (std::size_t at = 0; at < ids.size() && has_order(set); ++at) {
    loosen_with_filler(set, ids[at], fillers);
  }
}

void SetAccess::make_room_for(SparseIntSet& set, const SparseIntSet& other) {
  ++set.edits_;  // the ids may move in memory
  set.ids_.make_room_for(other.ids_);
  set.index_.make_room_for(other.index_);
}

void SetAccess::prepare_to_insert(SparseIntSet& set, std::uint32_t id, std::size_t count) {
  set.ids_.reserve(set.size() + count);
  if (set.index_.slots_near(id) == nullptr) set.index_.make_room(count);
}

}  // namespace detail
}  // namespace tarn
