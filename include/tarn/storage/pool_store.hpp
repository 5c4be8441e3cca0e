#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>

#include <tarn/core/equality.hpp>
#include <tarn/core/first_error.hpp>
#include <tarn/core/memory.hpp>
#include <tarn/core/platform.h>
#include <tarn/core/type_key.hpp>
#include <tarn/core/undo.hpp>
#include <tarn/core/value_traits.hpp>
#include <tarn/storage/index_for.hpp>
#include <tarn/storage/pool_table.hpp>

namespace tarn::detail {

/// A `PoolTable` and the value of each of its pools, kept in step. It speaks in pool indices and
/// checks nothing; `PooledComponent` is the front that does.
template <class T>
struct PoolStore {
  PoolTable table;
  Vector<std::optional<T>> values;
  /// Whoever edits a value touches its pool here.
  [[no_unique_address]] typename KeysOf<T>::OfPools keys;

  explicit PoolStore(Memory memory) noexcept
      : table(type_name<T>, memory), values(memory), keys(memory) {}

  T& operator[](std::uint32_t pool) noexcept { return *values[pool]; }
  const T& operator[](std::uint32_t pool) const noexcept { return *values[pool]; }

  /// Destroys the value of a pool that the table has dropped.
  void drop(std::uint32_t pool) noexcept {
    if (pool == no_pool) return;
    values[pool].reset();
    keys.touch(pool);
  }
  [[nodiscard]] auto dropper() noexcept {
    return [this](std::uint32_t pool) { drop(pool); };
  }
  void drop_if_unused(std::uint32_t pool) noexcept { drop(table.drop_if_unused(pool)); }

  /// Starts a pool with no users. `value` may be that of another pool.
  template <class Value>
  std::uint32_t open(Value&& value) {
    const std::uint32_t pool = table.prepare_to_open();
    fill(pool, std::forward<Value>(value));
    table.open();
    return pool;
  }

  /// Gives a value to a pool that has none.
  template <class Value>
  void fill(std::uint32_t pool, Value&& value) {
    keys.touch(pool);
    if (pool < values.size()) return void(values[pool].emplace(std::forward<Value>(value)));
    const std::size_t next = values.size();
    if (next == values.capacity() && next != 0) [[unlikely]] {
      T own(std::forward<Value>(value));  // it may be one of those that move
      make_room_gently(values, next + 1);
      values.emplace_back(std::in_place, std::move(own));
    } else {
      values.emplace_back(std::in_place, std::forward<Value>(value));
    }
    if (pool != next) [[unlikely]]
      move_last(pool);
  }

  /// The interned pool equal to `value`, or `no_pool`.
  [[nodiscard]] std::uint32_t find(const T& value, std::uint32_t hash) const {
    return table.interned().find(hash, [&](std::uint32_t pool) {
      return table.exists(pool) && detail::same_value((*this)[pool], value);
    });
  }

  /// The interned pool equal to `value`: if need be a new one, with no users.
  template <class Value>
  std::uint32_t find_or_open(Value&& value) {
    const std::uint32_t hash = detail::hash_of(value);
    const std::uint32_t found = find(value, hash);
    if (found != no_pool) [[likely]]
      return found;
    return open_interned(std::forward<Value>(value), hash);
  }

  /// The interned pool equal to the edited `pool`: if need be `pool` itself. No value moves.
  std::uint32_t reintern(std::uint32_t pool) {
    const std::uint32_t hash = detail::hash_of((*this)[pool]);
    const std::uint32_t found = find((*this)[pool], hash);
    if (found != no_pool) return found;
    table.prepare_to_intern();
    table.intern(pool, hash);
    return pool;
  }

  /// Puts one entity or a span of them in `pool`, which goes if it is still unused after that.
  void join(Entity entity, std::uint32_t pool) {
    Undo undo([&] { drop_if_unused(pool); });
    drop(table.join(entity.index(), pool));
    undo.dismiss();
  }
  void join(std::span<const Entity> entities, std::uint32_t pool) {
    const Undo settle([&] { drop_if_unused(pool); });
    table.join(entities, pool, dropper());
  }

  std::size_t merge() {
    const std::size_t merged = table.merge(
        [this](std::uint32_t pool) { return detail::hash_of((*this)[pool]); },
        [this](std::uint32_t a, std::uint32_t b) { return same_value((*this)[a], (*this)[b]); },
        dropper());
    if (merged != 0) try_to_compact();
    return merged;
  }

  void make_room_for(const PoolStore& other) {
    table.make_room_for(other.table);
    if constexpr (copies_safely<T> || !Copyable<T>) values.reserve(other.values.size());
  }

  /// If a `T` cannot be copied, `other` must have no pool.
  void copy_from(const PoolStore& other) {
    Undo undo([this] { reset(); });
    keys.touch_all();
    table = other.table;
    if constexpr (Copyable<T>) {
      copy_elements(values, other.values);
    } else {
      values.clear();
      values.resize(other.values.size());
    }
    undo.dismiss();
  }

  void reset() noexcept {
    table.reset();
    values.clear();
    keys.touch_all();
  }

  void compact() {
    const std::vector<std::uint32_t> plan = table.plan_compaction();
    PoolTable packed_table = table.compacted(plan);
    Vector<std::optional<T>> packed(plan.size(), values.get_allocator());
    for (std::size_t pool = 0; pool < plan.size(); ++pool) {
      if (plan[pool] != no_pool) packed[pool].emplace(move_if_safe((*this)[plan[pool]]));
    }
    table.take_pools(std::move(packed_table));
    values = std::move(packed);
    keys.touch_all();
  }

  /// A merge stands even if the room that it has freed cannot be given back.
  void try_to_compact() noexcept {
    if constexpr (std::is_nothrow_move_constructible_v<T> || Copyable<T>) {
      FirstError().attempt([this] { compact(); });
    }
  }

  void shrink_to_fit() {
    table.shrink_indices();
    compact();
  }

  [[nodiscard]] MemoryUsage memory_usage() const noexcept {
    return table.memory_usage() + keys.memory_usage() +
           usage_of(table.count(), values.capacity(), sizeof(values[0]));
  }

  void validate() const {
    table.validate();
    for (std::uint32_t pool = 0; pool < table.extent(); ++pool) {
      const bool has_value = pool < values.size() && values[pool].has_value();
      ensure(has_value == table.exists(pool), type_name<T>, "each pool has one value");
    }
  }

 private:
  /// Past the indices of pools that were promised and never got a value.
  [[TARN_NOINLINE]] void move_last(std::uint32_t pool) {
    const std::size_t last = values.size() - 1;
    const Undo clear([&] { values[last].reset(); });
    values.resize(std::size_t{pool} + 1);
    values[pool].emplace(move_if_safe(*values[last]));
  }

  template <class Value>
  [[TARN_NOINLINE]] std::uint32_t open_interned(Value&& value, std::uint32_t hash) {
    table.prepare_to_intern();
    const std::uint32_t pool = open(std::forward<Value>(value));
    table.intern(pool, hash);
    return pool;
  }
};

}  // namespace tarn::detail
