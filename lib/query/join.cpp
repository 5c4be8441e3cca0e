#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <numeric>
#include <utility>

#include <tarn/align/alignment.hpp>
#include <tarn/core/error.hpp>
#include <tarn/query/join.hpp>
#include <tarn/query/loops.hpp>
#include <tarn/query/ordering.hpp>
#include <tarn/query/query_iterator.hpp>

#include "sieve.hpp"

namespace tarn::detail {
namespace {

/// A shorter run is no faster than look-ups.
constexpr std::uint32_t good_run = 16;
/// So many shorter ones in a row, and the next batch is looked up.
constexpr std::uint32_t patience = 4;
/// A tag that more than one in so many rows have is cheaper as a mask than as the driver.
constexpr std::size_t common_tag = 16;
constexpr std::size_t never = std::numeric_limits<std::size_t>::max();

/// Whether nothing orders its rows, neither `end_frame` nor the program.
bool is_loose(const Plan::Source& source) noexcept {
  return source.column != nullptr && !source.column->can_align &&
         source.column->row_order != RowOrder::kept;
}

/// A lane that follows a relation has its reader even if the body is the first to use that.
void add_unreached_lanes(Few<const SparseIntSet*>& sets, const World& world,
                         std::span<const Term> terms) {
  for (const Term& term : terms) {
    if (term.via == nullptr || !term.is_lane() || world.types.find(*term.via) != nullptr) continue;
    if (const Column* column = world.types.find(*term.key)) sets.push_back(&column->indices());
  }
}

/// Calls `fn` once with each id of a cover, until it returns true.
bool any_candidate(const Plan::Cover& cover, const auto& fn) {
  const auto any_in = [&](const auto& ids, const SparseIntSet* const* end_of_seen) {
    return std::ranges::any_of(ids, [&](std::uint32_t id) {
      const auto holds_it = [id](const SparseIntSet* seen) { return seen->contains(id); };
      return std::none_of(cover.sets.begin(), end_of_seen, holds_it) && fn(id);
    });
  };
  for (const SparseIntSet* const& set : cover.sets) {
    if (any_in(*set, &set)) return true;
  }
  return any_in(cover.heirs, cover.sets.end());
}

}  // namespace

void raise_changed_under_loop() {
  raise(ErrorCode::invalidated,
        {"a storage changed shape under a loop that does not defer changes; use the each of a "
         "mutable ledger, or put the loop inside defer"});
}

std::shared_ptr<Join> share_join(const Selection& selection, std::span<const Term> terms) {
  return std::make_shared<Join>(selection, terms, Demand::first_of_snapshot);
}

Join::Join(const Selection& selection, std::span<const Term> terms, Demand demand)
    : world_(selection.world),
      terms_(terms),
      plan_(*world_, terms),
      stamp_(plan_.stamp()),
      demand_(demand) {
  if (!selection.subsets.empty()) {
    if (demand == Demand::first || demand == Demand::any) links_ = selection.sole_links();
    order_ = selection.structural_order();
    if (order_) demand_ = Demand::all;
    listed_ = links_ == nullptr && !order_;
    if (listed_) {
      candidates_ = selection.subset_members();
    } else {
      target_ = selection.subsets.front().target;
    }
    cover_.everything = std::ranges::none_of(plan_.probes(), &Plan::Probe::required);
  } else {
    cover_ = plan_.cover();
    if (cover_.is_one_set()) choose_driver();
    seeks_heirs_ = plan_.inherits();
    listed_ = driver_ != nullptr;
  }

  first_driver_ = driver_;
  if (cover_.everything) entities_ = &world_->entities;
  walked_ = cover_.sets;
  for (const Plan::Probe& probe : plan_.probes()) walked_.push_back(probe.source.rows);
  add_unreached_lanes(walked_, *world_, terms);
  walked_shapes_ = walked_shapes();

  for (const SparseIntSet* set : plan_.excluded()) unmasked_.push_back(set);
  if (driver_ == nullptr) {
    prepare_at_ = never;
  } else if (demand != Demand::all) {
    prepare_at_ = 1 + (driver_->size() / 256);
  }

  const std::size_t words = (std::size_t{plan_.lanes()} + 1) * batch_size;
  if (words > small_buffer_.size()) {
    large_buffer_.resize_for_overwrite(words);
    buffer_ = large_buffer_.data();
  }
}

Join::~Join() = default;

/// A tag's rows are in no useful order, so unless it is rare an aligned storage is walked instead.
/// Its first holder still comes first: a loop that takes one match and removes the tag stays O(1).
void Join::choose_driver() {
  const SparseIntSet* smallest = driver_ = cover_.sets.front();
  const auto is_loose_filter = [smallest](const Plan::Probe& probe) {
    return probe.source.rows == smallest && probe.is_filter() && is_loose(probe.source);
  };
  if (blocks_of(*world_) == nullptr || std::ranges::none_of(plan_.probes(), is_loose_filter))
    return;
  std::size_t most = common_tag * smallest->size();
  for (const auto& [source, lane, required] : plan_.probes()) {
    if (!required || !source.is_plain() || source.rows->size() >= most) continue;
    if (source.rows->size() < block_rows || !is_aligned(*source.column)) continue;
    driver_ = source.rows;
    most = driver_->size();
    lead_ = smallest->front();
    owes_lead_ = true;
  }
}

void Join::use_cache(const Selection& selection) {
  if (!selection.subsets.empty() && !order_) return;
  const QueryCache& cache = order_ ? order_->last_run->sorted : selection.cache;
  auto [found, worth_keeping] = cache.look_up(full_stamp());
  if (!found && worth_keeping) {
    found = matches();
    cache.keep(full_stamp(), found);
  }
  if (!found) cache_ = &cache;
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
  if (seeks_heirs_) seek_heirs();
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
    while (id_at(at_ - 1) != chunk.id(at)) --at_;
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
  walk_.reset();
  mask_ = {};
  unmasked_ = {};
  for (const SparseIntSet* set : plan_.excluded()) unmasked_.push_back(set);
  prepare_at_ = never;
  stepwise_ = true;  // a body that did this once will do it again
}

/// A loop may still watch the old driver: each match is in it.
void Join::seek_heirs() {
  seeks_heirs_ = false;
  std::optional<Plan::Cover> better = plan_.cover_by_heirs(cover_);
  if (!better) return;
  cover_ = std::move(*better);
  driver_ = nullptr;
  listed_ = owes_lead_ = false;
  lead_ = Entity::null_index;
  prepare_at_ = never;
}

/// Looks for a match among the first ids, in the order in which they would be listed.
Chunk Join::find_first() {
  const auto matches = [this](std::uint32_t id) {
    candidates_.push_back(id);
    ++at_;
    return probe(id);
  };
  bool found = false;
  if (links_ != nullptr) {
    auto [link, left] = links_->chain(End::target, target_.index());
    for (; left != 0 && !found; --left, link = links_->next(End::target, link)) {
      found = matches(links_->source(link));
    }
  } else if (cover_.everything) {
    // A body may create entities, so for one they are all listed before it runs.
    const std::uint32_t end = demand_ == Demand::any ? entities_->extent() : 0;
    for (std::uint32_t id = 0; id < end && !found; ++id) {
      found = entities_->occupied(id) && matches(id);
    }
  } else {
    found = any_candidate(cover_, matches);
  }
  demand_ = Demand::all;
  return found ? Chunk::run(ids(at_ - 1, 1), buffer_) : Chunk{};
}

void Join::list_candidates() {
  listed_ = true;
  candidates_.clear();
  if (order_) return void(candidates_ = order_->members());
  if (links_ != nullptr) {
    return links_->for_each(End::target, target_.index(), [this](std::uint32_t link) {
      candidates_.push_back(links_->source(link));
    });
  }
  if (cover_.everything) {
    for (std::uint32_t id = 0; id < entities_->extent(); ++id) {
      if (entities_->occupied(id)) candidates_.push_back(id);
    }
    return;
  }
  any_candidate(cover_, [this](std::uint32_t id) { return candidates_.push_back(id), false; });
}

std::uint64_t Join::walked_shapes() const noexcept {
  std::uint64_t sum = entities_ != nullptr ? entities_->deaths() : 0;
  for (const SparseIntSet* set : walked_) sum += set->shape();
  return sum;
}

Stamp Join::full_stamp() const noexcept {
  Stamp stamp = stamp_;
  if (entities_ != nullptr) stamp.shapes += entities_->shape();
  if (order_) stamp.shapes += order_->rule->version(*world_);
  stamp.driver = first_driver_;
  return stamp;
}

bool Join::may_mask(const Plan::Probe& probe) const noexcept {
  return masks_filters_ && probe.is_filter() && probe.source.column != nullptr &&
         !is_aligned(*probe.source.column) && probe.source.rows != driver_;
}

void Join::prepare() {
  prepare_at_ = never;
  const bool has_blocks = BlockWalk::serves(*world_, plan_, *driver_);
  Few<const SparseIntSet*> settled;
  Few<const SparseIntSet*> others;
  for (const SparseIntSet* set : plan_.excluded()) {
    (has_blocks && BlockWalk::settles(plan_, set) ? settled : others).push_back(set);
  }
  // Without blocks, a set may well be in the driver's order, and comparing ids is then cheaper.
  masks_filters_ = has_blocks || lead_ != Entity::null_index;
  Few<const SparseIntSet*> included;
  for (const Plan::Probe& probe : plan_.probes()) {
    if (may_mask(probe)) included.push_back(probe.source.rows);
  }
  if (!others.empty() || !included.empty())
    mask_ = RowMask::of(*driver_, others, included, world_->entities);
  if (mask_) unmasked_ = std::move(settled);
  if (lead_ != Entity::null_index && driver_->contains(lead_)) {
    if (!mask_) return;
    mask_.set(driver_->row_of(lead_));
  }
  if (has_blocks) walk_.emplace(*world_, plan_, *driver_, mask_);
}

/// A match that comes before the walk, if there is one.
Chunk Join::search_ahead() {
  if (seeks_heirs_) {
    for (const SparseIntSet* set : cover_.sets) {
      if (demand_ == Demand::any && !set->empty() && probe(set->front())) {
        return Chunk::run(set->stretch(0, 1), buffer_);
      }
    }
    seek_heirs();
  }
  if (owes_lead_) {
    const bool matches = probe(lead_);
    owes_lead_ = false;
    if (matches) return Chunk::run(driver_->stretch(driver_->row_of(lead_), 1), buffer_);
  }
  return !listed_ && demand_ != Demand::all ? find_first() : Chunk{};
}

Chunk Join::search() {
  if (const Chunk first = search_ahead()) return first;
  if (!listed_) list_candidates();
  while (at_ < id_count()) {
    if (at_ >= prepare_at_) prepare();
    if (walk_ && !walk_->is_good()) walk_.reset();
    Chunk chunk;
    if (!walk_) {
      // Until it has prepared, each chunk at most doubles the work that has been done.
      chunk = search_loose(prepare_at_ == never ? id_count() : std::min(id_count(), (2 * at_) + 1));
    } else {
      chunk = at_ < loose_end_ ? search_loose(loose_end_) : walk_->next(at_, loose_end_, buffer_);
    }
    if (chunk) return chunk;
  }
  if (cache_ != nullptr) std::exchange(cache_, nullptr)->keep(full_stamp(), nullptr);
  return {};
}

/// The next matches before `end`, without the help of blocks.
Chunk Join::search_loose(std::size_t end) {
  while (at_ < end) {
    if (short_runs_ >= patience && !stepwise_) {
      short_runs_ = patience - 1;
      if (const Chunk batch = probe_batch(end)) return batch;
    } else if (!(mask_ && mask_.has(at_)) && probe(id_at(at_))) {
      // Storages that lose the same rows stay in line, although their blocks have holes.
      const bool may_go_on = walk_ && short_runs_ == 0 && compares_all();
      const std::uint32_t size = stepwise_ ? 1 : run_length(may_go_on ? id_count() : end);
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

/// Whether the entity matches, but for the mask. If so its rows are at the start of the buffer.
bool Join::probe(std::uint32_t id) {
  for (const Plan::Probe& probe : plan_.probes()) {
    const std::uint32_t row = plan_.row_of(probe.source, id);
    if (row == no_row && probe.required) return false;
    if (probe.lane != Plan::Probe::no_lane) buffer_[probe.lane] = row;
  }
  return passes_filters(id);
}

/// The length of the run that starts with the match at `at_`.
std::uint32_t Join::run_length(std::size_t end) const noexcept {
  // In growing steps, so that one probe never reads far past where another cuts the run.
  const auto left = static_cast<std::uint32_t>(end - at_);
  const std::uint32_t first_step = plan_.probes().size() > 1 || has_filters() ? batch_size : left;
  std::uint32_t length = 1;
  while (length < left) {
    const std::uint32_t goal = length + std::min(left - length, std::max(length, first_step));
    length = extend(length, goal);
    if (length < goal) break;
  }
  return length;
}

/// How long the run is, given that it is `from` long, and looking no further than `to`.
std::uint32_t Join::extend(std::uint32_t from, std::uint32_t to) const noexcept {
  const IdSpan run = ids(at_, to);
  to = run.size;
  if (mask_) to = static_cast<std::uint32_t>(mask_.next(at_ + from, at_ + to) - at_);
  const Plan::Source* last = nullptr;
  for (const Plan::Probe& probe : plan_.probes()) {
    if (is_masked(probe) || (probe.source.rows == driver_ && probe.source.is_plain())) continue;
    // `each_pool` adds its type to terms that mostly end with it.
    const Plan::Source* before = std::exchange(last, &probe.source);
    if (before != nullptr && before->rows == last->rows && before->is_plain() && last->is_plain()) {
      continue;
    }
    const SparseIntSet& rows = *probe.source.rows;
    const std::uint32_t first = plan_.row_of(probe.source, run[0]);
    std::uint32_t length = from;
    if (first != no_row && probe.source.is_plain()) {
      length += rows.common_rows(first + from, IdSpan{run.words, run.bias, to}.from(from));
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

/// Whether comparing ids is all that it takes to lengthen a run.
bool Join::compares_all() const noexcept {
  return !has_filters() && std::ranges::all_of(plan_.probes(), [](const Plan::Probe& probe) {
    return probe.required && probe.source.is_plain();
  });
}

bool Join::has_filters() const noexcept {
  return plan_.has_conditions() || !unmasked_.empty() || (lead_ != Entity::null_index && !mask_);
}

bool Join::passes_filters(std::uint32_t id) const noexcept {
  const auto holds_it = [id](const SparseIntSet* set) { return set->contains(id); };
  return (id != lead_ || owes_lead_) && std::ranges::none_of(unmasked_, holds_it) &&
         plan_.meets_conditions(id);
}

/// Resolves the next batch of ids by look-ups.
Chunk Join::probe_batch(std::size_t end) {
  std::array<std::uint32_t, batch_size> places;  // NOLINT(*-member-init): written before it is read
  std::size_t count = 0;
  if (mask_) {
    for (; at_ < end && count + 64 <= batch_size; at_ = std::min(end, at_ + 64)) {
      for (std::uint64_t bits = mask_.passed(at_, end); bits != 0; bits &= bits - 1) {
        places[count] = static_cast<std::uint32_t>(at_ + std::size_t(std::countr_zero(bits)));
        buffer_[count] = driver_->id_at(places[count]);
        ++count;
      }
    }
  } else {
    const IdSpan batch =
        ids(at_, static_cast<std::uint32_t>(std::min<std::size_t>(batch_size, end - at_)));
    batch.copy_to(buffer_);
    count = batch.size;
    std::iota(places.begin(), places.begin() + count, static_cast<std::uint32_t>(at_));
    at_ += count;
  }

  Sieve sieve(buffer_, count);
  if (has_filters()) sieve.keep_where([this](std::uint32_t id) { return passes_filters(id); });
  for (const Plan::Probe& probe : plan_.probes()) {
    if (probe.source.is_plain() && (probe.source.rows == driver_ || is_masked(probe))) {
      std::copy_n(places.begin(), count, sieve.rows(probe));
    } else {
      sieve.look_up(plan_, probe);
    }
  }
  return sieve.finish(plan_.lanes());
}

}  // namespace tarn::detail
