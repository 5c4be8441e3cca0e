#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include <tarn/core/entity.hpp>
#include <tarn/core/equality.hpp>
#include <tarn/core/error.hpp>
#include <tarn/core/memory.hpp>
#include <tarn/core/undo.hpp>
#include <tarn/core/value_traits.hpp>
#include <tarn/fwd.hpp>
#include <tarn/storage/pool_id.hpp>
#include <tarn/storage/pool_ranges.hpp>
#include <tarn/storage/pool_split.hpp>
#include <tarn/storage/pool_store.hpp>
#include <tarn/storage/storage_base.hpp>

namespace tarn {
namespace detail {

/// The Ledger's way in, for joins and sorts that work on pool indices.
struct PoolAccess {
  static auto& store(auto& storage) noexcept { return storage.store_; }
};

}  // namespace detail

/// A storage that keeps a value once, however many entities have it.
///
/// Each entity is in a pool: one value and a use count. Reads are const, and each write says whom
/// it affects. Calls are O(1) amortised unless they say otherwise. Any write may invalidate
/// references to the values.
template <class T, Dedup dedup>
class PooledComponent : public StorageBase<PooledComponent<T, dedup>, T> {
  static_assert(!detail::HasOnCreate<T> && !detail::HasOnDestroy<T>,
                "tarn: a pooled value belongs to no one entity, so it cannot have on_create or "
                "on_destroy; use its constructor and destructor");

  using Entities = std::span<const Entity>;

 public:
  /// Whether `set` and `modify` intern.
  static constexpr bool interns_on_write = dedup == Dedup::on_write;

  PooledComponent() noexcept : store_(Memory{}) {}
  explicit PooledComponent(Memory memory) noexcept : store_(memory) {}

  PooledComponent(const PooledComponent& other)
    requires detail::Copyable<T>
  = default;
  PooledComponent(PooledComponent&&) noexcept = default;

  /// Keeps pool ids and pins, and reuses this storage's memory. If a copy throws, it is left empty.
  PooledComponent& operator=(const PooledComponent& other)
    requires detail::Copyable<T>
  {
    if (this != &other) store_.copy_from(other.store_);
    return *this;
  }
  PooledComponent& operator=(PooledComponent&& other) noexcept {
    if (this != &other) store_ = std::move(other.store_);
    return *this;
  }
  ~PooledComponent() = default;

  [[nodiscard]] const SparseIntSet& indices() const noexcept { return table().indices(); }
  [[nodiscard]] const T& value_at(std::size_t row) const noexcept {
    return store_[table().pool_of()[row]];
  }

  // Writes that affect the entities named, and no others.

  /// The entity leaves a shared pool for one of its own.
  void set(Entity entity, T value)
    requires detail::Movable<T>
  {
    if constexpr (interns_on_write) {
      intern(entity, std::move(value));
    } else if (const std::size_t row = this->find(entity); is_private(row)) {
      detail::move_over(edit(table().pool_of()[row]), value);
    } else {
      store_.join(entity, store_.open(std::move(value)));
    }
  }

  /// The entities share one new pool.
  void set(Entities entities, T value)
    requires detail::Movable<T>
  {
    store_.join(entities, pool_for(std::move(value)));
  }

  /// Edits the entity's own copy of its value. Throws if that needs a copy and `T` has none.
  template <std::invocable<T&> Fn>
  void modify(Entity entity, Fn&& fn) {
    const std::size_t row = this->checked_row(entity);
    const std::uint32_t pool = table().pool_of()[row];
    if (is_private(row) && !(interns_on_write && detail::Copyable<T>)) {
      std::forward<Fn>(fn)(edit(pool));
      if constexpr (interns_on_write) {
        if constexpr (detail::check_comparable<T>()) store_.join(entity, store_.reintern(pool));
      }
    } else {
      T value = copy_of(pool, entity);
      std::forward<Fn>(fn)(value);
      store_.join(entity, pool_for(std::move(value)));
    }
  }

  /// Calls `fn` once for each pool that the entities are in: those of one pool go on sharing.
  template <std::invocable<T&> Fn>
    requires detail::Copyable<T>
  void modify(Entities entities, Fn&& fn) {
    detail::PoolSplit split(table(), entities, detail::type_name<T>);
    const detail::Undo settle([&] {
      for (const auto& group : split.groups()) {
        if (group.to != detail::no_pool) store_.drop_if_unused(group.to);
      }
    });
    for (auto& group : split.groups()) {
      T value(std::as_const(store_[group.from]));
      fn(value);
      group.to = pool_for(std::move(value));
    }
    split.commit(store_.table, store_.dropper());
  }

  /// The entity joins the interned pool with an equal value, or starts it.
  void intern(Entity entity, const T& value) { intern_into(entity, value); }
  void intern(Entity entity, T&& value) { intern_into(entity, std::move(value)); }
  void intern(Entities entities, const T& value) { intern_into(entities, value); }
  void intern(Entities entities, T&& value) { intern_into(entities, std::move(value)); }

  /// The entity joins the pool of `from`.
  void share(Entity entity, Entity from) { store_.join(entity, index_of(from)); }
  void share(Entity entity, PoolId from) { store_.join(entity, index_of(from)); }
  void share(Entities entities, Entity from) { store_.join(entities, index_of(from)); }
  void share(Entities entities, PoolId from) { store_.join(entities, index_of(from)); }

  /// The last row fills the gap.
  bool remove(Entity entity) {
    const std::size_t before = this->size();
    store_.drop(store_.table.erase(entity.index()));
    return this->size() != before;
  }

  // Writes that affect every entity in a pool, named by its id or by one of them.

  void set_shared(Entity member, T value) { detail::move_over(edit(index_of(member)), value); }
  void set_shared(PoolId id, T value) { detail::move_over(edit(index_of(id)), value); }

  template <std::invocable<T&> Fn>
  void modify_shared(Entity member, Fn&& fn) {
    std::forward<Fn>(fn)(edit(index_of(member)));
  }
  template <std::invocable<T&> Fn>
  void modify_shared(PoolId id, Fn&& fn) {
    std::forward<Fn>(fn)(edit(index_of(id)));
  }

  /// Merges the unpinned pools that have equal values, frees the memory of those that go, and
  /// returns their number. O(rows + pools).
  std::size_t make_unique() {
    if constexpr (detail::check_comparable<T>()) return store_.merge();
    return 0;
  }

  /// A pinned pool is never merged, interned into or dropped, not even by `clear`, and keeps its
  /// id.
  void pin(PoolId id) { store_.table.pin(index_of(id)); }
  /// The pool goes now if it has no users.
  void unpin(PoolId id) { store_.drop(store_.table.unpin(index_of(id))); }

  // Look-ups.

  [[nodiscard]] PoolId pool(Entity entity) const { return table().id_of(index_of(entity)); }
  [[nodiscard]] PoolId pool(std::size_t row) const {
    return table().id_of(table().pool_of()[this->checked_row(row)]);
  }
  [[nodiscard]] bool has_pool(PoolId id) const noexcept { return table().exists(id); }
  [[nodiscard]] bool pinned(PoolId id) const { return table().pinned(index_of(id)); }
  [[nodiscard]] std::size_t pool_count() const noexcept { return table().count(); }
  [[nodiscard]] std::size_t pool_size(PoolId id) const { return table().size_of(index_of(id)); }
  [[nodiscard]] const T& pool_value(PoolId id) const {
    if (!table().exists(index_of(id))) table().raise_promised(id);
    return store_[id.index()];
  }

  /// Sees only interned pools: those that `intern` or `make_unique` made and nothing has edited.
  [[nodiscard]] std::optional<PoolId> find_pool(const T& value) const {
    if constexpr (detail::check_comparable<T>()) {
      const std::uint32_t found = store_.find(value, detail::hash_of(value));
      if (found != detail::no_pool) return table().id_of(found);
    }
    return std::nullopt;
  }

  /// A range of `{id, value, size}`.
  [[nodiscard]] PoolRange<T> pools() const noexcept { return {table(), store_.values}; }

  /// The entities of a pool. The first call builds an index in O(rows), at 8 bytes a row, which
  /// later writes keep up.
  [[nodiscard]] PoolEntities<> entity_pool(PoolId id) {
    static_cast<void>(index_of(id));
    store_.table.build_members();
    return {table(), id};
  }

  // The storage as a whole.

  void swap_rows(std::size_t a, std::size_t b) {
    store_.table.swap_rows(this->checked_row(a), this->checked_row(b));
  }
  /// Row `i` gets what was in row `order[i]`. O(rows); no value moves.
  void permute(const Permutation& order) { store_.table.permute(order); }
  void clear() noexcept { store_.table.clear(store_.dropper()); }
  void reserve(std::size_t rows) { store_.table.reserve(rows); }
  /// Renumbers the unpinned pools to close the gaps, and frees the index of `entity_pool`.
  void shrink_to_fit() { store_.shrink_to_fit(); }

  /// Heap bytes, without what the values own.
  [[nodiscard]] MemoryUsage memory_usage() const noexcept { return store_.memory_usage(); }
  void validate() const { store_.validate(); }

 private:
  friend StorageBase<PooledComponent, T>;
  friend detail::PoolAccess;

  [[nodiscard]] const detail::PoolTable& table() const noexcept { return store_.table; }
  [[nodiscard]] std::uint32_t index_of(PoolId id) const { return table().index_of(id); }
  [[nodiscard]] std::uint32_t index_of(Entity entity) const {
    return table().pool_of()[this->checked_row(entity)];
  }
  [[nodiscard]] bool is_private(std::size_t row) const noexcept {
    return row != SparseIntSet::npos && table().is_private(table().pool_of()[row]);
  }

  T& edit(std::uint32_t pool) noexcept {
    store_.table.mark_edited(pool);
    store_.keys.touch(pool);
    return store_[pool];
  }

  [[nodiscard]] T copy_of(std::uint32_t pool, Entity entity) const {
    if constexpr (detail::Copyable<T>) {
      return store_[pool];
    } else {
      detail::raise(ErrorCode::not_copyable, {"entity ", to_string(entity), " shares its ",
                                              detail::type_name<T>, ", which cannot be copied"});
    }
  }

  /// For `pop`.
  T extract(std::size_t row) {
    const std::uint32_t pool = table().pool_of()[row];
    if (!is_private(row)) return copy_of(pool, Entity(indices()[row]));
    return T(detail::move_if_safe(store_[pool]));
  }

  /// Where a write of `value` goes; it may have no users yet.
  std::uint32_t pool_for(T&& value) {
    if constexpr (!interns_on_write) {
      return store_.open(std::move(value));
    } else if constexpr (detail::check_comparable<T>()) {
      return store_.find_or_open(std::move(value));
    }
    return detail::no_pool;
  }

  template <class Target, class Value>
  void intern_into(Target target, Value&& value) {
    if constexpr (detail::check_comparable<T>()) {
      store_.join(target, store_.find_or_open(std::forward<Value>(value)));
    }
  }

  detail::PoolStore<T> store_;
};

}  // namespace tarn
