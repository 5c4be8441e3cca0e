#include <algorithm>
#include <utility>

#include <boost/container/small_vector.hpp>

#include <tarn/core/error.hpp>
#include <tarn/core/undo.hpp>
#include <tarn/storage/pool_table.hpp>

namespace tarn::detail {

PoolTable::PoolTable(std::string_view type, Memory memory) noexcept
    : indices_(memory),
      pool_of_(memory),
      records_(memory),
      interned_(memory),
      members_(memory),
      kept_(memory),
      type_(type) {}

PoolTable::PoolTable(PoolTable&& other) noexcept : PoolTable(other.type_, other.memory()) {
  *this = std::move(other);
}

PoolTable& PoolTable::operator=(const PoolTable& other) {
  if (this == &other) return *this;
  ++epoch_;
  indices_ = other.indices_;
  pool_of_ = other.pool_of_;
  records_ = other.records_;
  interned_ = other.interned_;
  members_.copy_from(other.members_);
  first_free_ = other.first_free_;
  last_serial_ = other.last_serial_;
  count_ = other.count_;
  return *this;
}

void PoolTable::make_room_for(const PoolTable& other) {
  ++epoch_;
  SetAccess::make_room_for(indices_, other.indices_);
  pool_of_.make_room_for(other.pool_of_);
  records_.make_room_for(other.records_);
  interned_.make_room_for(other.interned_);
  members_.make_room_for(other.members_);
}

PoolTable& PoolTable::operator=(PoolTable&& other) noexcept {
  if (this == &other) return *this;
  ++epoch_;
  indices_ = std::move(other.indices_);
  pool_of_ = std::move(other.pool_of_);
  records_ = std::move(other.records_);
  interned_ = std::move(other.interned_);
  members_ = std::move(other.members_);
  first_free_ = other.first_free_;
  last_serial_ = other.last_serial_;
  count_ = other.count_;
  other.reset();
  return *this;
}

void PoolTable::join(std::span<const Entity> entities, std::uint32_t pool, OnDrop on_drop) {
  // Finding every row before touching any lets the cache misses overlap.
  boost::container::small_vector<std::uint32_t, 256> rows(entities.size(),
                                                          boost::container::default_init);
  indices_.rows_of(entities, rows.data());
  constexpr auto absent = static_cast<std::uint32_t>(SparseIntSet::npos);
  rows.erase(std::ranges::remove(rows, absent).begin(), rows.end());

  const std::size_t before = indices_.size();
  Undo undo([&] { indices_.truncate(before); });
  if (rows.size() != entities.size()) indices_.insert_indices(entities);
  pool_of_.make_room(indices_.size());
  expect(pool, entities.size());
  undo.dismiss();

  for (std::size_t row = before; row < indices_.size(); ++row) enter(row, indices_[row], pool);
  move_all({rows.data(), rows.size()}, pool, on_drop);
  expect(pool, 0);  // some may have been in it already
}

void PoolTable::move_all(std::span<std::uint32_t> rows, std::uint32_t pool, OnDrop on_drop) {
  const auto report = [&](std::uint32_t dropped) {
    if (dropped != no_pool) on_drop(dropped);
  };
  if (members_.built() || reports_moves) {
    for (const std::uint32_t row : rows) report(move(row, indices_[row], pool));
    return;
  }
  pool_of_.exchange_each(rows, pool);
  const std::span<const std::uint32_t> left = rows;

  // A row that was in `pool` already is counted in here and out again below.
  Record* records = records_.data();
  const std::uint32_t size_before = records[pool].size;
  records[pool].size += static_cast<std::uint32_t>(left.size());
  for (const std::uint32_t old : left) {
    if (--records[old].size == 0) [[unlikely]]
      report(drop_unless_pinned(old));
  }
  moves_ += records[pool].size - size_before;
}

void PoolTable::swap_rows(std::size_t a, std::size_t b) {
  indices_.swap_rows(a, b);
  const std::uint32_t pool_a = pool_of_[a];
  pool_of_.set(a, pool_of_[b]);
  pool_of_.set(b, pool_a);
  if (members_.built()) members_.swap_rows(a, b);
}

void PoolTable::permute(const Permutation& order) {
  order.check_size(indices_.size(), type_);
  if (order.is_identity()) return;
  NarrowArray ordered = pool_of_.gathered(order.rows());
  indices_.permute(order);
  pool_of_ = std::move(ordered);
  members_.reindex(indices_);
}

void PoolTable::reserve(std::size_t rows) {
  indices_.reserve(rows);
  pool_of_.make_room(rows);
}

void PoolTable::clear(OnDrop on_drop) noexcept {
  indices_.clear();
  discard_members();
  for (std::uint32_t pool = 0; pool < extent(); ++pool) {
    if (!exists(pool)) continue;
    records_[pool].size = 0;
    on_drop(drop_unless_pinned(pool));
  }
  link_free_records();
}

void PoolTable::reset() noexcept {
  indices_.clear();
  pool_of_ = NarrowArray(memory());
  records_.clear();
  kept_.clear();
  interned_ = InternIndex(memory());
  discard_members();
  first_free_ = no_pool;
  count_ = 0;
}

void PoolTable::open_next(std::span<const std::uint32_t> pools) {
  for (const std::uint32_t pool : pools) {
    while (extent() <= pool) add_free_record();
  }
  // A free record has no other use for `kept`.
  for (const std::uint32_t pool : pools) records_[pool].kept = true;
  std::uint32_t* next = &first_free_;
  for (std::size_t left = pools.size(); left != 0;) {
    Record& record = records_[*next];
    if (std::exchange(record.kept, false)) {
      *next = record.size;
      --left;
    } else {
      next = &record.size;
    }
  }
  for (std::size_t at = pools.size(); at-- != 0;) {
    records_[pools[at]].size = std::exchange(first_free_, pools[at]);
  }
}

std::uint32_t PoolTable::promise() {
  prepare_to_keep();
  if (first_free_ == no_pool) add_free_record();
  const std::uint32_t pool = first_free_;
  open();
  --count_;
  records_[pool].promised = true;
  keep(pool);
  return pool;
}

void PoolTable::release_kept(OnDrop on_drop) noexcept {
  // The destructor of a value may keep more.
  while (!kept_.empty()) {
    const std::uint32_t pool = kept_.back();
    kept_.pop_back();
    records_[pool].kept = false;
    if (records_[pool].promised) {
      fulfil(pool);
      static_cast<void>(unpin(pool));  // it has no value to destroy
    } else {
      on_drop(drop_if_unused(pool));
    }
  }
}

void PoolTable::pin(std::uint32_t pool) noexcept {
  mark_edited(pool);
  records_[pool].state = State::pinned;
}

std::uint32_t PoolTable::unpin(std::uint32_t pool) noexcept {
  if (pinned(pool)) records_[pool].state = State::loose;
  return drop_if_unused(pool);
}

void PoolTable::mark_edited(std::uint32_t pool) noexcept {
  if (records_[pool].state != State::interned) return;
  interned_.erase(pool);
  records_[pool].state = State::loose;
}

std::size_t PoolTable::merge(FunctionRef<std::uint32_t(std::uint32_t)> hash,
                             FunctionRef<bool(std::uint32_t, std::uint32_t)> equal,
                             OnDrop on_drop) {
  // First decide, which runs the user's code and may throw; then change.
  InternIndex unique(memory());
  std::vector<std::uint32_t> target(extent());
  for (std::uint32_t pool = 0; pool < extent(); ++pool) {
    target[pool] = pool;
    if (!exists(pool) || pinned(pool)) continue;
    const std::uint32_t key = hash(pool);
    const std::uint32_t twin = unique.find(key, [&](auto other) { return equal(other, pool); });
    if (twin != no_pool) {
      target[pool] = twin;
    } else {
      unique.make_room(std::size_t{pool} + 1);
      unique.insert(pool, key);
    }
  }

  const std::size_t before = count_;
  interned_ = std::move(unique);
  for (std::uint32_t pool = 0; pool < extent(); ++pool) {
    if (!exists(pool) || pinned(pool)) continue;
    records_[pool].state = target[pool] == pool ? State::interned : State::loose;
    if (target[pool] == pool) continue;
    records_[target[pool]].size += std::exchange(records_[pool].size, 0);
    on_drop(drop_unless_pinned(pool));
  }
  if (count_ == before) return 0;

  for (std::size_t row = 0; row < indices_.size(); ++row) pool_of_.set(row, target[pool_of_[row]]);
  link_free_records();
  discard_members();
  ++moves_;
  if (reports_moves) indices_.report_rearranged();
  return before - count_;
}

void PoolTable::build_members() {
  if (!members_.built()) members_.build(indices_, pool_of_, extent());
}

PoolLayout PoolTable::layout() const {
  PoolLayout result{.pools = {}, .vacant = {}, .last_serial = last_serial_};
  result.pools.reserve(count_);
  for (std::uint32_t pool = 0; pool < extent(); ++pool) {
    if (exists(pool)) result.pools.push_back({pool, records_[pool].serial, records_[pool].state});
  }
  for (std::uint32_t pool = first_free_; pool != no_pool; pool = records_[pool].size) {
    result.vacant.push_back(pool);
  }
  return result;
}

void PoolTable::assign(const PoolLayout& layout, std::span<const std::uint32_t> ids,
                       std::span<const std::uint32_t> pool_of) {
  records_.resize(layout.pools.size() + layout.vacant.size());
  for (const auto [pool, serial, state] : layout.pools) {
    records_[pool] = {0, serial, state == State::interned ? State::loose : state};
  }
  for (std::size_t at = layout.vacant.size(); at-- != 0;) {
    records_[layout.vacant[at]].size = std::exchange(first_free_, layout.vacant[at]);
  }
  last_serial_ = layout.last_serial;
  count_ = layout.pools.size();
  pool_of_ = pool_of_.resized(0, std::max(extent(), 1U) - 1);
  pool_of_.make_room(ids.size());
  indices_.assign(ids);
  for (std::size_t row = 0; row < ids.size(); ++row) enter(row, ids[row], pool_of[row]);
}

std::vector<std::uint32_t> PoolTable::plan_compaction() const {
  std::size_t new_extent = count_;
  for (std::uint32_t pool = 0; pool < extent(); ++pool) {
    if (pinned(pool)) new_extent = std::max<std::size_t>(new_extent, pool + 1);
  }
  std::vector<std::uint32_t> plan(new_extent, no_pool);
  std::uint32_t next = 0;
  for (std::uint32_t pool = 0; pool < extent(); ++pool) {
    if (pinned(pool)) {
      plan[pool] = pool;
    } else if (exists(pool)) {
      while (pinned(next)) ++next;
      plan[next++] = pool;
    }
  }
  return plan;
}

PoolTable PoolTable::compacted(std::span<const std::uint32_t> plan) const {
  PoolTable packed(type_, memory());
  packed.records_.resize(plan.size(), {.size = 0, .serial = 0, .state = State::free});

  std::vector<std::uint32_t> new_index(extent());
  for (std::uint32_t pool = 0; pool < plan.size(); ++pool) {
    if (plan[pool] == no_pool) continue;
    new_index[plan[pool]] = pool;
    packed.records_[pool] = records_[plan[pool]];
    if (packed.records_[pool].state != State::interned) continue;
    packed.interned_.make_room(plan.size());
    packed.interned_.insert(pool, interned_.hash_of(plan[pool]));
  }
  packed.link_free_records();

  packed.pool_of_ = pool_of_.resized(indices_.size(), std::max(packed.extent(), 1U) - 1);
  for (std::size_t row = 0; row < indices_.size(); ++row) {
    packed.pool_of_.set(row, new_index[pool_of_[row]]);
  }
  return packed;
}

void PoolTable::take_pools(PoolTable&& compacted) noexcept {
  PoolTable packed = std::move(compacted);
  pool_of_ = std::move(packed.pool_of_);
  records_ = std::move(packed.records_);
  interned_ = std::move(packed.interned_);
  first_free_ = packed.first_free_;
  discard_members();
}

MemoryUsage PoolTable::memory_usage() const noexcept {
  return indices_.memory_usage() + pool_of_.memory_usage(indices_.size()) +
         usage_of(count_, records_.capacity(), sizeof(Record)) + interned_.memory_usage() +
         members_.memory_usage() + heap_bytes(kept_);
}

void PoolTable::validate() const {
  indices_.validate();
  std::vector<std::uint32_t> users(extent());
  for (std::size_t row = 0; row < indices_.size(); ++row) {
    const std::uint32_t pool = pool_of_[row];
    ensure(pool < extent() && exists(pool), type_, "each row is in a pool that exists");
    ensure(!members_.built() || members_.lists(pool, row, indices_[row]), type_,
           "the member index lists each row");
    ++users[pool];
  }

  std::size_t pools = 0;
  for (std::uint32_t pool = 0; pool < extent(); ++pool) {
    if (!exists(pool)) continue;
    ++pools;
    ensure(size_of(pool) == users[pool], type_, "a use count is the number of rows in the pool");
    ensure(users[pool] != 0 || pinned(pool) || records_[pool].kept, type_,
           "a pool goes with its last user");
    ensure(!members_.built() || members_.of(pool).size() == users[pool], type_,
           "the member index lists only members");
    const auto is_this = [pool](std::uint32_t other) { return other == pool; };
    ensure(records_[pool].state != State::interned ||
               interned_.find(interned_.hash_of(pool), is_this) == pool,
           type_, "an interned pool can be found");
  }
  ensure(pools == count_, type_, "pool_count() counts the pools");
}

void PoolTable::raise_changed(PoolId id) const {
  raise(ErrorCode::invalidated, {"pool ", to_string(id), " of ", type_,
                                 " changed while its entities were walked; copy them first"});
}

void PoolTable::raise_promised(PoolId id) const {
  raise(ErrorCode::busy, {"the value of pool ", to_string(id), " of ", type_,
                          " still waits in the ledger's queue: ask the StorageRef, not raw()"});
}

void PoolTable::raise_stale(PoolId id) const {
  raise(ErrorCode::stale_pool,
        {type_, " has no pool ", to_string(id),
         ": it went with its last user, or make_unique or shrink_to_fit has run since"});
}

void PoolTable::add_free_record() {
  make_room_gently(records_, records_.size() + 1);
  records_.push_back({.size = first_free_, .serial = 0, .state = State::free});
  first_free_ = extent() - 1;
}

std::uint32_t PoolTable::drop_unless_pinned(std::uint32_t pool) noexcept {
  if (pinned(pool) || is_free(pool) || records_[pool].kept) return no_pool;
  mark_edited(pool);
  members_.release(pool);
  records_[pool].state = State::free;
  records_[pool].size = std::exchange(first_free_, pool);
  --count_;
  return pool;
}

void PoolTable::link_free_records() noexcept {
  first_free_ = no_pool;
  for (std::uint32_t pool = extent(); pool-- != 0;) {
    if (is_free(pool)) records_[pool].size = std::exchange(first_free_, pool);
  }
}

void PoolTable::discard_members() noexcept {
  members_.discard();
  ++epoch_;
}

}  // namespace tarn::detail
