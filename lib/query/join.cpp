#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include <tarn/core/error.hpp>
#include <tarn/query/join.hpp>
#include <tarn/query/loops.hpp>
#include <tarn/query/query_iterator.hpp>

namespace tarn::detail {
namespace {

/// A shorter run is no faster than look-ups.
constexpr std::uint32_t good_run = 16;
/// So many shorter ones in a row, and the next block is looked up.
constexpr std::uint32_t patience = 4;

}  // namespace

void raise_changed_under_loop() {
  raise(ErrorCode::invalidated,
        {"a storage changed shape under a loop that does not defer changes; use the each of a "
         "mutable ledger, or put the loop inside defer"});
}

std::shared_ptr<Join> share_join(const Selection& selection, std::span<const Term> terms) {
  return std::make_shared<Join>(selection, terms);
}

Join::Join(const Selection& selection, std::span<const Term> terms)
    : world_(selection.world), terms_(terms), plan_(*world_, terms), stamp_(plan_.stamp()) {
  if (!selection.subsets.empty()) {
    candidates_ = selection.subset_members();
    listed_ = true;
    cover_.everything = std::ranges::none_of(plan_.probes(), &Plan::Probe::required);
  } else {
    cover_ = plan_.cover();
    if (!cover_.everything && cover_.sets.size() == 1) driver_ = cover_.sets.front();
    listed_ = driver_ != nullptr;
  }

  if (cover_.everything) entities_ = &world_->entities;
  walked_ = cover_.sets;
  for (const Plan::Probe& probe : plan_.probes()) walked_.push_back(probe.source.rows);
  walked_shapes_ = walked_shapes();

  const std::size_t words = (std::size_t{plan_.lanes()} + 1) * block_size;
  if (words > small_buffer_.size()) {
    large_buffer_.resize_for_overwrite(words);
    buffer_ = large_buffer_.data();
  }
}

Join::~Join() = default;

void Join::use_cache(const Selection& selection) {
  if (!selection.subsets.empty()) return;
  auto [found, worth_keeping] = selection.cache.look_up(full_stamp());
  if (!found && worth_keeping) {
    found = matches();
    selection.cache.keep(full_stamp(), found);
  }
  kept_ = std::move(found);
  at_ = 0;
}

std::size_t Join::count() {
  if (kept_) return kept_->size();
  std::size_t total = 0;
  while (const Chunk chunk = next()) total += chunk.size;
  return total;
}

std::vector<Entity> Join::entities() {
  std::vector<Entity> found;
  while (const Chunk chunk = next()) {
    make_room(found, found.size() + chunk.size);
    for (std::uint32_t at = 0; at < chunk.size; ++at) {
      found.push_back(world_->entities.at(chunk.id(at)));
    }
  }
  return found;
}

std::shared_ptr<const Matches> Join::matches() {
  if (kept_) return kept_;
  auto all = std::make_shared<Matches>(plan_.lanes(), driver_);
  while (const Chunk chunk = find_next()) all->append(chunk);
  return all;
}

void Join::check_walked() const {
  if (walked_shapes() != walked_shapes_) raise_changed_under_loop();
}

void Join::resume_after(const Chunk& chunk, std::uint32_t at) {
  check_walked();
  if (chunk.is_run()) {
    at_ -= chunk.size - at - 1;
  } else {
    while (id_at(at_ - 1) != chunk.ids[at]) --at_;
  }
  plan_ = Plan(*world_, terms_);
  stamp_ = plan_.stamp();
  // A type that has been registered meanwhile has no reader, so it must stay empty.
  for (const Plan::Probe& probe : plan_.probes()) {
    const SparseIntSet* rows = probe.source.rows;
    if (std::ranges::find(walked_, rows) != walked_.end()) continue;
    if (!rows->empty()) raise_changed_under_loop();
    walked_.push_back(rows);
    walked_shapes_ += rows->shape();
  }
  excluded_ = {};
  stepwise_ = true;  // a body that did this once will do it again
}

void Join::list_candidates() {
  listed_ = true;
  if (cover_.everything) {
    for (std::uint32_t id = 0; id < entities_->extent(); ++id) {
      if (entities_->occupied(id)) candidates_.push_back(id);
    }
    return;
  }
  for (const auto* set = cover_.sets.begin(); set != cover_.sets.end(); ++set) {
    std::ranges::copy_if(**set, std::back_inserter(candidates_), [&](std::uint32_t id) {
      return std::none_of(cover_.sets.begin(), set,
                          [id](auto* seen) { return seen->contains(id); });
    });
  }
}

std::uint64_t Join::walked_shapes() const noexcept {
  std::uint64_t sum = entities_ != nullptr ? entities_->deaths() : 0;
  for (const SparseIntSet* set : walked_) sum += set->shape();
  return sum;
}

Stamp Join::full_stamp() const noexcept {
  Stamp stamp = stamp_;
  if (entities_ != nullptr) stamp.shapes += entities_->shape();
  return stamp;
}

Chunk Join::find_next() {
  if (!listed_) list_candidates();
  if (at_ == 0 && driver_ != nullptr) excluded_ = RowMask::of(*driver_, plan_.excluded());
  while (at_ < id_count()) {
    if (short_runs_ >= patience && !stepwise_) {
      short_runs_ = patience - 1;
      if (const Chunk block = probe_block()) return block;
    } else if (probe_one()) {
      const std::uint32_t size = stepwise_ ? 1 : run_length();
      short_runs_ = size < good_run ? short_runs_ + 1 : 0;
      at_ += size;
      return Chunk::run(ids(at_ - size, size), buffer_);
    } else {
      ++at_;
      ++short_runs_;
    }
  }
  return {};
}

/// Whether the entity at `at_` matches. If so its rows are at the start of the buffer.
bool Join::probe_one() {
  if (excluded_ && excluded_.has(at_)) return false;
  const std::uint32_t id = id_at(at_);
  for (const Plan::Probe& probe : plan_.probes()) {
    const std::uint32_t row = plan_.row_of(probe.source, id);
    if (row == no_row && probe.required) return false;
    if (probe.lane != Plan::Probe::no_lane) buffer_[probe.lane] = row;
  }
  return passes_filters(id);
}

/// The length of the run that starts with the match at `at_`.
std::uint32_t Join::run_length() const noexcept {
  // In growing steps, so that one probe never reads far past where another cuts the run.
  const auto left = static_cast<std::uint32_t>(id_count() - at_);
  std::uint32_t length = 1;
  while (length < left) {
    const std::uint32_t goal = length + std::min(left - length, std::max(length, block_size));
    length = extend(length, goal);
    if (length < goal) break;
  }
  return length;
}

/// How long the run is, given that it is `from` long, and looking no further than `to`.
std::uint32_t Join::extend(std::uint32_t from, std::uint32_t to) const noexcept {
  const IdSpan run = ids(at_, to);
  to = run.size;
  if (excluded_) to = static_cast<std::uint32_t>(excluded_.next(at_ + from, at_ + to) - at_);
  const Plan::Source* last = nullptr;
  for (const Plan::Probe& probe : plan_.probes()) {
    // `each_pool` adds its type to terms that mostly end with it.
    const Plan::Source* before = std::exchange(last, &probe.source);
    if (before != nullptr && before->rows == last->rows && before->is_plain() && last->is_plain()) {
      continue;
    }
    const SparseIntSet& rows = *probe.source.rows;
    const std::uint32_t first = plan_.row_of(probe.source, run[0]);
    std::uint32_t length = from;
    if (first != no_row && probe.source.is_plain()) {
      length += rows.common_rows(first + from, IdSpan{run.listed, run.first, to}.from(from));
    } else {
      const auto continues = [&](std::uint32_t row) {
        return first == no_row ? row == no_row : row != no_row && row == first + length;
      };
      while (length < to && continues(plan_.row_of(probe.source, run[length]))) ++length;
    }
    to = length;
  }
  if (!has_filters()) return to;
  while (from < to && passes_filters(run[from])) ++from;
  return from;
}

bool Join::has_filters() const noexcept {
  return plan_.has_conditions() || (!excluded_ && !plan_.excluded().empty());
}

bool Join::passes_filters(std::uint32_t id) const noexcept {
  return (excluded_ || !plan_.is_excluded(id)) && plan_.meets_conditions(id);
}

/// Sets `keep` to 1 for each id of the block at `at_` that passes the mask and the filters, else 0.
void Join::filter(std::span<const std::uint32_t> block, std::uint32_t* keep) const noexcept {
  std::fill_n(keep, block.size(), 1);
  for (std::size_t at = 0; excluded_ && at < block.size(); ++at) {
    keep[at] = excluded_.has(at_ + at) ? 0 : 1;
  }
  if (!has_filters()) return;
  for (std::size_t at = 0; at < block.size(); ++at) keep[at] &= passes_filters(block[at]) ? 1U : 0U;
}

/// Resolves the next block of ids by look-ups. The buffer holds the ids, then each lane's rows.
Chunk Join::probe_block() {
  const std::size_t count = std::min<std::size_t>(block_size, id_count() - at_);
  const std::span<const std::uint32_t> block =
      driver_ != nullptr ? driver_->read(at_, count, buffer_) : std::span(&candidates_[at_], count);
  std::array<std::uint32_t, block_size> unused;  // NOLINT(*-member-init): written before it is read
  std::array<std::uint32_t, block_size> keep;    // NOLINT(*-member-init)
  filter(block, keep.data());

  for (const Plan::Probe& probe : plan_.probes()) {
    const bool has_lane = probe.lane != Plan::Probe::no_lane;
    std::uint32_t* rows = has_lane ? &buffer_[(probe.lane + 1UL) * block_size] : unused.data();
    if (!probe.source.is_plain()) {
      std::ranges::transform(block, rows, [&](auto id) { return plan_.row_of(probe.source, id); });
    } else if (probe.source.rows == driver_) {
      std::iota(rows, rows + block.size(), static_cast<std::uint32_t>(at_));
      continue;
    } else {
      probe.source.rows->rows_of(block, rows);
    }
    if (!probe.required) continue;
    for (std::size_t at = 0; at < block.size(); ++at) keep[at] &= rows[at] != no_row ? 1U : 0U;
  }

  at_ += block.size();
  if (block.data() != buffer_) std::ranges::copy(block, buffer_);
  const auto size = std::accumulate(keep.begin(), keep.begin() + block.size(), std::uint32_t{0});
  for (std::size_t lane = 0; size != block.size() && lane <= plan_.lanes(); ++lane) {
    std::uint32_t* words = &buffer_[lane * block_size];
    for (std::size_t at = 0, kept = 0; at < block.size(); kept += keep[at++]) {
      words[kept] = words[at];
    }
  }
  return {.ids = buffer_, .rows = buffer_ + block_size, .size = size, .stride = block_size};
}

}  // namespace tarn::detail
