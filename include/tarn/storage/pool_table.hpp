// All of a `PooledComponent` but the values: which pool each entity is in, and what each pool is.
//
//   indices_    row -> entity index       pool_of_   row -> pool index, in 1, 2 or 4 bytes
//   records_    pool index -> use count, serial number and state; free ones form a list
//   interned_   hash -> pool index        members_   pool index -> entities, once asked for
//
// A pool goes with its last user unless it is pinned. The table cannot destroy a value, so a call
// that empties a pool reports its index, and the owner does.
//
// A Ledger names pools in its queue before any row is in them. Such a pool is `kept`: it stays
// without users. A `promised` one has an id and a state but no value yet, and loops pass it over.
//
// Every change allocates first and then cannot fail, which is why a write that throws leaves the
// use counts as they were.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <tarn/core/entity.hpp>
#include <tarn/core/flat_array.hpp>
#include <tarn/core/function_ref.hpp>
#include <tarn/core/memory.hpp>
#include <tarn/storage/intern_index.hpp>
#include <tarn/storage/narrow_array.hpp>
#include <tarn/storage/permutation.hpp>
#include <tarn/storage/pool_id.hpp>
#include <tarn/storage/pool_layout.hpp>
#include <tarn/storage/pool_members.hpp>
#include <tarn/storage/sparse_int_set.hpp>

namespace tarn::detail {

class PoolTable {
 public:
  /// Told the index of each pool that goes.
  using OnDrop = FunctionRef<void(std::uint32_t)>;

  /// `type` names the values in errors.
  PoolTable(std::string_view type, Memory memory) noexcept;
  PoolTable(const PoolTable&) = default;
  PoolTable(PoolTable&& other) noexcept;
  /// If it throws, only `reset` may follow.
  PoolTable& operator=(const PoolTable& other);
  PoolTable& operator=(PoolTable&& other) noexcept;
  ~PoolTable() = default;
  void make_room_for(const PoolTable& other);

  // Rows.

  [[nodiscard]] const SparseIntSet& indices() const noexcept { return indices_; }
  [[nodiscard]] const NarrowArray& pool_of() const noexcept { return pool_of_; }
  /// Grows whenever an entity changes pools.
  [[nodiscard]] std::uint64_t moves() const noexcept { return moves_; }

  /// Puts the entity in `pool`, and returns the pool that this drops, if any.
  [[nodiscard]] std::uint32_t join(std::uint32_t id, std::uint32_t pool) {
    if (members_.built()) [[unlikely]]
      members_.make_room(pool, 1, indices_.size() + 1);
    const std::size_t row = indices_.row_of(id);
    if (row != SparseIntSet::npos) return move(row, id, pool);
    const std::size_t last = indices_.size();
    pool_of_.make_room(last + 1);
    indices_.insert(id);
    enter(last, id, pool);
    return no_pool;
  }
  void join(std::span<const Entity> entities, std::uint32_t pool, OnDrop on_drop);

  /// Moves these rows, which may repeat, to `pool`, and overwrites them. `expect` must come first.
  void move_all(std::span<std::uint32_t> rows, std::uint32_t pool, OnDrop on_drop);

  /// After this, `joiners` rows can `move` to `pool`.
  void expect(std::uint32_t pool, std::size_t joiners) {
    if (members_.built()) members_.make_room(pool, joiners, indices_.size());
  }

  /// Moves a row to `pool`, and returns the pool that this drops, if any.
  [[nodiscard]] std::uint32_t move(std::size_t row, std::uint32_t id, std::uint32_t pool) noexcept {
    if (pool_of_[row] == pool) return no_pool;
    const std::uint32_t dropped = leave(row);
    enter(row, id, pool);
    ++moves_;
    if (reports_moves) indices_.report_moved(id, row);
    return dropped;
  }

  /// The last row fills the gap. Returns the pool that this drops, if any. `id` may be absent.
  [[nodiscard]] std::uint32_t erase(std::uint32_t id) {
    std::uint32_t dropped = no_pool;
    indices_.erase(id, [&](std::size_t row) {
      dropped = leave(row);
      const std::size_t last = indices_.size() - 1;
      if (members_.built()) [[unlikely]]
        members_.swap_rows(row, last);
      pool_of_.set(row, pool_of_[last]);
    });
    return dropped;
  }

  void swap_rows(std::size_t a, std::size_t b);
  void permute(const Permutation& order);
  void reserve(std::size_t rows);
  /// Removes every row. Pinned pools stay.
  void clear(OnDrop on_drop) noexcept;
  /// Removes every row and every pool.
  void reset() noexcept;
  /// After `reset`: issues the ids of a new table again, so those that it issued must be dropped.
  void rewind_ids() noexcept { last_serial_ = 0; }

  // Pools.

  [[nodiscard]] std::size_t count() const noexcept { return count_; }
  /// One more than the largest pool index that has been used.
  [[nodiscard]] std::uint32_t extent() const noexcept {
    return static_cast<std::uint32_t>(records_.size());
  }
  [[nodiscard]] bool exists(std::uint32_t pool) const noexcept {
    return !is_free(pool) && !records_[pool].promised;
  }
  /// A promised pool counts.
  [[nodiscard]] bool exists(PoolId id) const noexcept {
    return id.index() < extent() && !is_free(id.index()) && id == id_of(id.index());
  }
  [[nodiscard]] PoolId id_of(std::uint32_t pool) const noexcept {
    return PoolId(pool, records_[pool].serial);
  }
  /// Throws if the pool has gone.
  [[nodiscard]] std::uint32_t index_of(PoolId id) const {
    if (!exists(id)) raise_stale(id);
    return id.index();
  }
  [[nodiscard]] std::uint32_t size_of(std::uint32_t pool) const noexcept {
    return records_[pool].size;
  }
  [[nodiscard]] PoolState state_of(std::uint32_t pool) const noexcept {
    return records_[pool].state;
  }
  [[nodiscard]] bool pinned(std::uint32_t pool) const noexcept {
    return records_[pool].state == State::pinned;
  }
  [[nodiscard]] bool is_interned(std::uint32_t pool) const noexcept {
    return records_[pool].state == State::interned;
  }
  /// Whether an edit of `pool` would be seen by its one user alone.
  [[nodiscard]] bool is_private(std::uint32_t pool) const noexcept {
    return size_of(pool) == 1 && !pinned(pool);
  }

  /// The index that `open` will use.
  [[nodiscard]] std::uint32_t prepare_to_open() {
    if (first_free_ == no_pool) add_free_record();
    prepare_to_fulfil(first_free_);
    return first_free_;
  }
  /// Starts an empty pool. `drop_if_unused` must follow, once entities have had a chance to join.
  void open() noexcept {
    Record& record = records_[first_free_];
    first_free_ = record.size;
    record = {.size = 0, .serial = ++last_serial_, .state = State::loose};
    ++count_;
  }
  /// Makes these distinct indices, which no pool has, the next that `open` uses, in this order.
  void open_next(std::span<const std::uint32_t> pools);
  /// Gives a pool the serial number that it had in another state.
  void set_serial(std::uint32_t pool, std::uint32_t serial) noexcept {
    records_[pool].serial = serial;
    last_serial_ = (std::max)(last_serial_, serial);
  }
  /// Returns `pool` if this drops it.
  [[nodiscard]] std::uint32_t drop_if_unused(std::uint32_t pool) noexcept {
    return records_[pool].size == 0 ? drop_unless_pinned(pool) : no_pool;
  }

  /// Starts a kept pool that is yet to get its value. It moves nothing that a loop reads.
  [[nodiscard]] std::uint32_t promise();
  void prepare_to_fulfil(std::uint32_t pool) { pool_of_.widen(indices_.size(), pool); }
  void fulfil(std::uint32_t pool) noexcept {
    records_[pool].promised = false;
    ++count_;
  }
  /// After this, one `keep` cannot fail.
  void prepare_to_keep() { make_room(kept_, kept_.size() + 1); }
  /// The pool stays until `release_kept`, with or without users.
  void keep(std::uint32_t pool) noexcept {
    if (!std::exchange(records_[pool].kept, true)) kept_.push_back(pool);
  }
  void release_kept(OnDrop on_drop) noexcept;

  /// Counts a user that has no row, so that a pool outlasts a moment without any.
  void hold(std::uint32_t pool) noexcept { ++records_[pool].size; }
  void let_go(std::uint32_t pool) noexcept { --records_[pool].size; }

  void pin(std::uint32_t pool) noexcept;
  /// Returns `pool` if this drops it.
  [[nodiscard]] std::uint32_t unpin(std::uint32_t pool) noexcept;

  // Interning.

  [[nodiscard]] const InternIndex& interned() const noexcept { return interned_; }
  /// After this, `intern` takes any pool that exists and the next to be opened.
  void prepare_to_intern() { interned_.make_room(std::size_t{extent()} + 1); }
  void intern(std::uint32_t pool, std::uint32_t hash) noexcept {
    interned_.insert(pool, hash);
    records_[pool].state = State::interned;
  }
  /// Call this before the value of `pool` changes.
  void mark_edited(std::uint32_t pool) noexcept;

  /// Merges the unpinned pools that are `equal`, interns the rest, and returns how many went.
  std::size_t merge(FunctionRef<std::uint32_t(std::uint32_t)> hash,
                    FunctionRef<bool(std::uint32_t, std::uint32_t)> equal, OnDrop on_drop);

  // The entities of a pool.

  [[nodiscard]] const PoolMembers& members() const noexcept { return members_; }
  void build_members();
  /// Grows whenever `members()` is replaced as a whole.
  [[nodiscard]] std::uint64_t epoch() const noexcept { return epoch_; }

  // Saves.

  [[nodiscard]] PoolLayout layout() const;
  /// Fills a table that has been `reset`; if it throws, only `reset` may follow. `pool_of` gives
  /// the pool of each of `ids`. Interned pools come in loose, since that takes their values.
  void assign(const PoolLayout& layout, std::span<const std::uint32_t> ids,
              std::span<const std::uint32_t> pool_of);

  // Memory.

  /// For each pool index after compaction, the index before it, or `no_pool` for a gap.
  [[nodiscard]] std::vector<std::uint32_t> plan_compaction() const;
  /// It has no `indices()`, and is only for `take_pools`.
  [[nodiscard]] PoolTable compacted(std::span<const std::uint32_t> plan) const;
  void take_pools(PoolTable&& compacted) noexcept;
  void shrink_indices() { indices_.shrink_to_fit(); }
  [[nodiscard]] MemoryUsage memory_usage() const noexcept;
  void validate() const;

  [[noreturn]] void raise_changed(PoolId id) const;
  [[noreturn]] void raise_promised(PoolId id) const;

  /// Whether the watch of `indices()` hears when an entity changes pools. Copies leave it alone.
  bool reports_moves = false;

 private:
  using State = PoolState;

  struct Record {
    std::uint32_t size;  // of a free record: the next free one
    std::uint32_t serial;
    State state;
    bool kept = false;
    bool promised = false;
  };

  [[nodiscard]] bool is_free(std::uint32_t pool) const noexcept {
    return records_[pool].state == State::free;
  }

  void enter(std::size_t row, std::uint32_t id, std::uint32_t pool) noexcept {
    ++records_[pool].size;
    if (members_.built()) [[unlikely]]
      members_.join(pool, row, id);
    pool_of_.set(row, pool);
  }

  std::uint32_t leave(std::size_t row) noexcept {
    const std::uint32_t pool = pool_of_[row];
    if (members_.built()) [[unlikely]]
      members_.leave(pool, row, indices_);
    --records_[pool].size;
    return drop_if_unused(pool);
  }

  [[nodiscard]] Memory memory() const noexcept { return records_.memory(); }
  void add_free_record();
  std::uint32_t drop_unless_pinned(std::uint32_t pool) noexcept;
  void link_free_records() noexcept;
  void discard_members() noexcept;
  [[noreturn]] void raise_stale(PoolId id) const;

  SparseIntSet indices_;
  NarrowArray pool_of_;
  FlatArray<Record> records_;
  InternIndex interned_;
  PoolMembers members_;
  FlatArray<std::uint32_t> kept_;
  std::uint32_t first_free_ = no_pool;
  std::uint32_t last_serial_ = 0;
  std::size_t count_ = 0;
  std::uint64_t moves_ = 0;
  std::uint64_t epoch_ = 0;
  std::string_view type_;
};

}  // namespace tarn::detail
