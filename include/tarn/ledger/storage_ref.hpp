#pragma once

#include <concepts>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include <tarn/align/alignment.hpp>
#include <tarn/core/entity.hpp>
#include <tarn/core/platform.h>
#include <tarn/fwd.hpp>
#include <tarn/ledger/pooled_writes.hpp>
#include <tarn/ledger/removal.hpp>
#include <tarn/ledger/storage_view.hpp>
#include <tarn/ledger/type_checks.hpp>
#include <tarn/ledger/typed_writes.hpp>

namespace tarn {

/// The storage of `T` in a Ledger: the storage's own verbs, with generations checked, hooks run and
/// changes deferred as for the Ledger's. Keep it to skip the look-up of the type; it is good for as
/// long as the ledger. Calls that reorder or empty the storage throw while changes are deferred.
template <class T>
class TARN_DETAIL_HANDLE StorageRef : public StorageRef<const T> {
  using Value = detail::Accessed<T>;
  using Entities = std::span<const Entity>;

 public:
  explicit StorageRef(detail::World& world)
      : StorageRef<const T>((static_cast<void>(detail::column_for<T>(world)), world)) {}

  [[nodiscard]] ComponentId id() const noexcept { return column().id(); }

  [[nodiscard]] Value& get(Entity entity) const {
    return detail::get<T, false>(world(), &column(), entity);
  }
  [[nodiscard]] Value* try_get(Entity entity) const {
    return detail::try_get<T, false>(world(), &column(), entity);
  }
  Value& operator[](Entity entity) const { return get(entity); }
  Value& operator[](std::size_t row) const { return value_at(row); }
  [[nodiscard]] Value& get_unchecked(Entity entity) const {
    return detail::checked_subscripts || column().waits() ? get(entity) : storage()[entity];
  }
  [[nodiscard]] Value& value_at(std::size_t row) const {
    return storage().value_at(this->existing(row));
  }
  [[nodiscard]] auto begin() const noexcept { return storage().begin(); }
  [[nodiscard]] auto end() const noexcept { return storage().end(); }
  [[nodiscard]] auto data() const noexcept
    requires requires(storage_for_t<T>& storage) { storage.data(); }
  {
    return storage().data();
  }

  [[TARN_ALWAYS_INLINE]] void set(Entity entity, T value) const {
    if constexpr (detail::check_set<T>()) {
      detail::set(world(), detail::Batch<T>{{&column()}}, this->living(entity), value);
    }
  }
  template <class... Args>
  void emplace(Entity entity, Args&&... args) const {
    if constexpr (detail::check_emplace<T, Args...>()) {
      detail::emplace(world(), column(), this->living(entity), std::forward<Args>(args)...);
    }
  }
  void add(Entity entity) const {
    if constexpr (detail::check_add<T>())
      detail::add(world(), detail::Batch<T>{{&column()}}, this->living(entity));
  }
  template <std::invocable<T&> Fn>
  void modify(Entity entity, Fn fn) const {
    detail::modify(world(), column(), this->living(entity), detail::editing<T>(fn));
  }
  void mark_changed(Entity entity) const {
    detail::mark_changed(world(), column(), this->living(entity));
  }
  bool remove(Entity entity) const { return detail::remove_typed(world(), entity, &column()); }

  /// Removes a value and returns it. That cannot wait, so it throws while changes are deferred.
  T pop(Entity entity) const {
    world().entities.check_alive(entity, column().name());
    auto& stored = idle("pop");
    std::optional<T> value;
    if constexpr (detail::Copyable<T> && (Pooled<T> || !std::is_nothrow_move_constructible_v<T>)) {
      // A copy may fail, so it comes before the hooks.
      if (column().watches_removal()) value.emplace(std::as_const(get(entity)));
    }
    detail::remove_through(world(), entity, column(),
                           [&] { value ? void() : void(value.emplace(stored.pop(entity))); });
    return std::move(*value);
  }
  std::pair<Entity, T> pop() const {
    const Entity last = this->entity_at(this->size() - 1);
    return {last, pop(last)};
  }

  void clear() const { detail::remove_from_all(world(), column()); }
  void swap_rows(std::size_t a, std::size_t b) const {
    reordered("swap_rows").swap_rows(this->existing(a), this->existing(b));
  }
  void swap_order(Entity a, Entity b) const {
    reordered("swap_order").swap_order(this->living(a), this->living(b));
  }
  void permute(const Permutation& order) const { reordered("permute").permute(order); }
  template <std::predicate<const T&, const T&> Less = std::less<>>
  void sort(Less less = {}) const {
    auto& sorted = reordered("sort");
    detail::Deferral deferral(world().queue);
    sorted.sort(std::move(less));
    deferral.close();
  }
  /// Those four set it to `RowOrder::kept`.
  void set_row_order(RowOrder order) const {
    world().queue.check_idle("set_row_order");
    detail::set_row_order(world(), column(), order);
  }
  void reserve(std::size_t rows) const { idle("reserve").reserve(rows); }
  void shrink_to_fit() const { idle("shrink_to_fit").shrink_to_fit(); }

  // The writes of a `PooledComponent`.

  void intern(Entity entity, const T& value) const
    requires Pooled<T>
  {
    if (!is_plain()) [[unlikely]]
      return intern(Entities(&entity, 1), value);
    detail::change_row(column(), entity, [&] { storage().intern(this->living(entity), value); });
  }
  void intern(Entity entity, T&& value) const
    requires Pooled<T>
  {
    if (!is_plain()) [[unlikely]]
      return intern(Entities(&entity, 1), std::move(value));
    detail::change_row(column(), entity,
                       [&] { storage().intern(this->living(entity), std::move(value)); });
  }
  // NOLINTNEXTLINE(*-value-param): it is moved from
  void intern(Entities entities, T value) const
    requires Pooled<T>
  {
    if constexpr (detail::check_comparable<T>()) {
      detail::intern(world(), column(), entities, detail::untyped(value), detail::comparer_of<T>);
    }
  }

  void share(Entity entity, PoolName from) const
    requires Pooled<T>
  {
    if (!is_plain()) [[unlikely]]
      return share(Entities(&entity, 1), from);
    detail::change_row(column(), this->living(entity),
                       [&] { storage().share(entity, detail::resolve(world(), column(), from)); });
  }
  void share(Entities entities, PoolName from) const
    requires Pooled<T>
  {
    detail::share(world(), column(), entities, from);
  }

  template <std::invocable<T&> Fn>
    requires Pooled<T> && detail::Copyable<T>
  void modify(Entities entities, Fn fn) const {
    detail::modify(world(), column(), entities, detail::editing<T>(fn));
  }

  /// `pool` is a `PoolId` or a member. Hooks run for each member.
  void set_shared(PoolName pool, T value) const  // NOLINT(*-value-param): it is moved from
    requires Pooled<T>
  {
    detail::set_shared(world(), column(), pool, detail::untyped(value));
  }
  template <std::invocable<T&> Fn>
    requires Pooled<T>
  void modify_shared(PoolName pool, Fn fn) const {
    detail::modify_shared(world(), column(), pool, detail::editing<T>(fn));
  }

  void pin(PoolId id) const
    requires Pooled<T>
  {
    detail::set_pinned(world(), column(), id, true);
  }
  void unpin(PoolId id) const
    requires Pooled<T>
  {
    detail::set_pinned(world(), column(), id, false);
  }

  /// Runs no hooks.
  std::size_t make_unique() const
    requires Pooled<T>
  {
    return idle("make_unique").make_unique();
  }

  [[nodiscard]] PoolEntities<detail::CurrentGeneration> entity_pool(PoolId id) const
    requires Pooled<T>
  {
    const detail::PoolTable& table = *column().pools();
    if (!table.members().built()) world().queue.check_not_frozen("the first entity_pool");
    static_cast<void>(storage().entity_pool(id));
    return {table, id, {&world().entities}};
  }

 private:
  /// The constructor was given it as mutable.
  [[nodiscard]] detail::World& world() const noexcept {
    return const_cast<detail::World&>(*this->world_);  // NOLINT(*-const-cast)
  }
  [[nodiscard]] detail::TypedColumn<T>& column() const noexcept { return *this->column_; }
  [[nodiscard]] storage_for_t<T>& storage() const noexcept { return column().storage; }
  [[nodiscard]] bool is_plain() const noexcept {
    return detail::Batch<T>{{&column()}}.is_plain(world());
  }

  [[nodiscard]] storage_for_t<T>& idle(std::string_view call) const {
    world().queue.check_idle(call);
    return storage();
  }
  [[nodiscard]] storage_for_t<T>& reordered(std::string_view call) const {
    world().queue.check_idle(call);
    detail::set_row_order(world(), column(), RowOrder::kept);
    return storage();
  }
};

}  // namespace tarn
