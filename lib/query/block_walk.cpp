#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include <tarn/align/alignment.hpp>
#include <tarn/query/block_walk.hpp>

#include "sieve.hpp"

namespace tarn::detail {
namespace {

/// A run that a filter cuts shorter than this is slower than picking its rows.
constexpr std::size_t worth_a_cut = 32;
/// With more holes, looking up all the rows of a block is faster than stepping around them.
constexpr std::uint32_t most_holes = block_rows / 12;

bool is_settled(const Plan::Source& source) noexcept {
  return source.is_plain() && (source.rows->empty() || is_aligned(*source.column));
}

bool is_gathered(const Plan::Probe& probe) noexcept {
  return probe.lane != Plan::Probe::no_lane && !probe.is_filter() && !is_settled(probe.source);
}

std::uint32_t column_id(const Plan::Source& source) noexcept {
  return static_cast<std::uint32_t>(source.column->id());
}

const Plan::Source* source_of(const Plan& plan, const SparseIntSet* rows) noexcept {
  const auto found = std::ranges::find(plan.sources(), rows, &Plan::Source::rows);
  return found != plan.sources().end() && found->column != nullptr ? &*found : nullptr;
}

/// For each byte, the places of its set bits, a byte each from the lowest up, and their number.
struct BitPlaces {
  consteval BitPlaces() {
    for (std::size_t bits = 0; bits < 256; ++bits) {
      for (std::uint8_t bit = 0; bit < 8; ++bit) {
        if (((bits >> bit) & 1U) != 0) places[bits][counts[bits]++] = bit;
      }
    }
  }

  std::array<std::array<std::uint8_t, 8>, 256> places{};
  std::array<std::uint8_t, 256> counts{};
};
constexpr BitPlaces bit_places;

}  // namespace

bool BlockWalk::serves(const World& world, const Plan& plan, const SparseIntSet& driver) noexcept {
  const BlockTable* blocks = blocks_of(world);
  if (blocks == nullptr) return false;
  const Plan::Source* source = source_of(plan, &driver);
  if (source == nullptr || blocks->starts(column_id(*source)).empty()) return false;
  // One storage alone is one run, and where only it is aligned the join's look-ups are as good.
  const bool gathers = std::ranges::any_of(plan.probes(), is_gathered);
  const auto is_other = [&](const Plan::Source& other) {
    return other.rows != &driver && !other.rows->empty() && (!gathers || is_settled(other));
  };
  const auto cuts_often = [&](const SparseIntSet* set) {
    return !gathers && set->size() * block_rows > driver.size();
  };
  return std::ranges::any_of(plan.sources(), is_other) ||
         std::ranges::any_of(plan.excluded(), cuts_often);
}

bool BlockWalk::settles(const Plan& plan, const SparseIntSet* set) noexcept {
  const Plan::Source* source = source_of(plan, set);
  return source != nullptr && is_aligned(*source->column);
}

// NOLINTNEXTLINE(*-member-init): picks_ is written before it is read
BlockWalk::BlockWalk(const World& world, const Plan& plan, const SparseIntSet& driver,
                     const RowMask& mask)
    : world_(&world),
      epoch_(world.alignment_epoch),
      blocks_(blocks_of(world)),
      plan_(&plan),
      driver_(&driver),
      mask_(&mask),
      starts_(blocks_->starts(column_id(*source_of(plan, &driver)))),
      lanes_(plan.lanes()) {
  for (const Plan::Probe& probe : plan.probes()) {
    if (is_gathered(probe)) {
      gathered_.push_back(&probe);
    } else if (!is_settled(probe.source) && !(mask && probe.is_filter())) {
      required_.push_back(&probe.source);
    }
  }
  for (const SparseIntSet* set : plan.excluded()) {
    if (!mask && !settles(plan, set)) excluded_.push_back(set);
  }
  has_conditions_ = plan.has_conditions() && !std::ranges::all_of(plan.sources(), is_settled);
  asks_rows_ = has_conditions_ || !required_.empty() || !excluded_.empty();
  verdicts_.resize(blocks_->archetype_count() * (lanes_ + 1));
}

inline void BlockWalk::find_rows(Seat seat, const std::uint32_t* lane_slots,
                                 std::uint32_t* rows) const noexcept {
  const std::uint32_t* first_rows = blocks_->first_rows(seat.block);
  for (std::uint32_t lane = 0; lane < lanes_; ++lane) {
    rows[lane] = lane_slots[lane] == no_row ? no_row : first_rows[lane_slots[lane]] + seat.number;
  }
}

inline Chunk BlockWalk::picked(std::size_t first, std::size_t end,
                               const std::uint32_t* rows) noexcept {
  const std::uint32_t count = pick(first, end);
  Chunk chunk = Chunk::run(driver_->stretch(first, end - first), rows);
  if (count != chunk.size) chunk.picks = picks_.data();
  chunk.size = count;
  return chunk;
}

Chunk BlockWalk::next_run(std::size_t& at, std::size_t& loose_end, std::uint32_t* rows) {
  while (at < driver_->size()) {
    const Seat seat = starts_.seat_of(at);
    if (seat.block == BlockTable::none) {
      loose_end = next_block(at);
      break;
    }
    const std::size_t block_end = at + block_rows - seat.number;
    const bool is_whole = blocks_->is_whole(seat.block);
    if (!is_whole && blocks_->hole_count(seat.block) > most_holes) {
      loose_end = std::min(block_end, driver_->size());
      break;
    }
    const std::uint32_t* slots = verdict(seat.block);
    std::size_t end = is_whole && strays_.empty() ? block_end : trusted_end(seat, at);
    if (end == at) {
      loose_end = at + 1;
      break;
    }
    end = at + driver_->stretch(at, end - at).size;
    const std::size_t first = std::exchange(at, end);
    if (*slots++ == fails) continue;

    find_rows(seat, slots, rows);
    const std::size_t cut = *mask_ ? mask_->next(first, end) : end;
    if (asks_rows_ || (cut < end && cut < first + worth_a_cut)) {
      if (const Chunk chunk = picked(first, end, rows)) return chunk;
      continue;
    }
    end = cut == block_end && gathered_.empty() ? extend(first, end, rows) : cut;
    const IdSpan ids = driver_->stretch(first, end - first);
    at = first + ids.size;
    return Chunk::run(ids, rows);
  }
  return {};
}

Chunk BlockWalk::gather(std::size_t& at, std::size_t& loose_end, std::uint32_t* buffer) {
  while (const Chunk run = next_run(at, loose_end, buffer)) {
    for (std::uint32_t lane = 0; lane < lanes_; ++lane) {
      std::uint32_t* rows = &buffer[(lane + 1UL) * batch_size];
      for (std::uint32_t next = 0; next < run.size; ++next) rows[next] = run.row(lane, next);
    }
    for (std::uint32_t next = 0; next < run.size; ++next) buffer[next] = run.id(next);

    Sieve sieve(buffer, run.size);
    for (const Plan::Probe* probe : gathered_) sieve.look_up(*plan_, *probe);
    if (const Chunk chunk = sieve.finish(lanes_)) return chunk;
  }
  return {};
}

void BlockWalk::judge(Block block) {
  const std::span<const std::uint32_t> columns = blocks_->columns(block);
  const auto slot_of = [&](const Plan::Source& source) {
    if (source.rows->empty()) return no_row;
    const auto found = std::ranges::find(columns, column_id(source));
    if (found != columns.end()) return static_cast<std::uint32_t>(found - columns.begin());
    find_strays(source);
    return no_row;
  };

  std::uint32_t* verdict = &verdicts_[std::size_t{blocks_->archetype(block)} * (lanes_ + 1)];
  bool passes = true;
  for (const Plan::Probe& probe : plan_->probes()) {
    if (!is_settled(probe.source)) continue;  // its slot stays 0, which gives it some row
    const std::uint32_t slot = slot_of(probe.source);
    passes &= slot != no_row || !probe.required;
    if (probe.lane != Plan::Probe::no_lane) verdict[probe.lane + 1] = slot;
  }
  for (const SparseIntSet* set : plan_->excluded()) {
    if (settles(*plan_, set)) passes &= slot_of(*source_of(*plan_, set)) == no_row;
  }
  if (passes && plan_->has_conditions() && !has_conditions_) {
    passes = plan_->meets_conditions(
        [&](const Plan::Source& source) { return slot_of(source) != no_row; });
  }
  *verdict = passes ? matches : fails;
}

/// A row that has come since the blocks were surveyed lies between them, or in a hole.
void BlockWalk::find_strays(const Plan::Source& source) {
  const SparseIntSet& rows = *source.rows;
  const std::uint32_t column = column_id(source);
  if (blocks_->is_current(column, rows) || std::ranges::count(searched_, &rows) != 0) return;
  searched_.push_back(&rows);

  const auto check = [&](std::size_t row) {
    const std::size_t own = driver_->row_of(rows.id_at(row));
    if (own == SparseIntSet::npos) return;
    const Seat seat = starts_.seat_of(own);
    if (seat.block == BlockTable::none || blocks_->is_hole(seat)) return;
    strays_.push_back(static_cast<std::uint32_t>(own));
  };
  blocks_->for_each_gap(column, rows.size(), [&](std::size_t first, std::size_t end) {
    for (std::size_t row = first; row < end; ++row) check(row);
  });
  const BlockTable::Starts starts = blocks_->starts(column);
  for (std::size_t near = 0; near < starts.end(); near += block_rows) {
    if (starts.block_near(near) == BlockTable::none) continue;
    blocks_->for_each_hole(starts.block_near(near), [&](std::uint32_t seat) {
      if (starts.start_near(near) + seat < rows.size()) check(starts.start_near(near) + seat);
    });
  }
  std::ranges::sort(strays_);
}

/// Where the rows from `row` on end that its block answers for.
std::size_t BlockWalk::trusted_end(Seat seat, std::size_t row) const noexcept {
  const std::size_t end = row + blocks_->next_hole(seat) - seat.number;
  const std::uint32_t* stray = std::ranges::lower_bound(strays_, row);
  return stray != strays_.end() ? std::min<std::size_t>(end, *stray) : end;
}

/// The first row of the next block after `row`, which is in none; or the end of the driver.
std::size_t BlockWalk::next_block(std::size_t row) const noexcept {
  for (; row < starts_.end(); row += block_rows) {
    if (starts_.block_near(row) == BlockTable::none) continue;
    return std::min(starts_.start_near(row), driver_->size());
  }
  return driver_->size();
}

/// Lengthens a run by the blocks that follow it in every lane, as far as its ids lie in one piece.
std::size_t BlockWalk::extend(std::size_t first, std::size_t end, const std::uint32_t* rows) {
  for (; end / set_page == first / set_page; end += block_rows) {
    const Block following = starts_.block_near(end);
    if (following == BlockTable::none || starts_.start_near(end) != end) break;
    const std::uint32_t* slots = verdict(following);
    const std::uint32_t* first_rows = blocks_->first_rows(following);
    bool follows = *slots++ == matches && blocks_->is_whole(following) && strays_.empty();
    for (std::uint32_t lane = 0; lane < lanes_; ++lane) {
      follows &= slots[lane] == no_row ? rows[lane] == no_row
                                       : first_rows[slots[lane]] == rows[lane] + end - first;
    }
    if (!follows || (*mask_ && mask_->next(end, end + block_rows) != end + block_rows)) break;
  }
  return end;
}

/// Lists the rows that pass the filters, counting from `first`, and returns their number.
std::uint32_t BlockWalk::pick(std::size_t first, std::size_t end) noexcept {
  const std::size_t size = end - first;
  std::uint32_t count = 0;
  for (std::size_t at = 0; at < size; at += 64) {
    std::uint64_t passed = mask_->passed(first + at, end);
    for (std::size_t part = at; part < at + 64; part += 8, passed >>= 8U) {
      auto places = std::bit_cast<std::uint64_t>(bit_places.places[passed % 256]);
      places += part * 0x0101'0101'0101'0101;
      std::memcpy(&picks_[count], &places, sizeof places);
      count += bit_places.counts[passed % 256];
    }
  }
  const auto keep_where = [&](const auto& passes) {
    const IdSpan ids = driver_->stretch(first, size);
    const std::uint32_t before = std::exchange(count, 0);
    for (std::uint32_t at = 0; at < before; ++at) {
      const std::uint8_t place = picks_[count] = picks_[at];
      count += passes(ids[place]) ? 1U : 0U;
    }
  };
  for (const Plan::Source* source : required_) {
    if (source->is_plain()) {
      keep_where([rows = source->rows](std::uint32_t id) { return rows->contains(id); });
    } else {
      keep_where([&](std::uint32_t id) { return plan_->row_of(*source, id) != no_row; });
    }
  }
  for (const SparseIntSet* set : excluded_) {
    keep_where([set](std::uint32_t id) { return !set->contains(id); });
  }
  if (has_conditions_) keep_where([&](std::uint32_t id) { return plan_->meets_conditions(id); });
  return count;
}

}  // namespace tarn::detail
