#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <iosfwd>
#include <memory>
#include <memory_resource>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <tarn/core/entity.hpp>
#include <tarn/fwd.hpp>
#include <tarn/ledger/checkpoint.hpp>
#include <tarn/ledger/copies.hpp>
#include <tarn/ledger/enabling.hpp>
#include <tarn/ledger/inheritance.hpp>
#include <tarn/ledger/key_look_ups.hpp>
#include <tarn/ledger/listeners.hpp>
#include <tarn/ledger/reads.hpp>
#include <tarn/ledger/registration.hpp>
#include <tarn/ledger/relation_ref.hpp>
#include <tarn/ledger/removal.hpp>
#include <tarn/ledger/storage_ref.hpp>
#include <tarn/ledger/type_checks.hpp>
#include <tarn/ledger/typed_writes.hpp>
#include <tarn/query/query.hpp>
#include <tarn/query/sorting.hpp>
#include <tarn/state/world.hpp>

namespace tarn {
namespace detail {

/// The way in for the features that are built on a Ledger.
struct LedgerAccess {
  static World& world(Ledger& ledger) noexcept;
  static const World& world(const Ledger& ledger) noexcept;
};

}  // namespace detail

/// Entities, and one storage for each type of component that they have.
///
/// A stale handle reads as absent, `remove` and `destroy` return false for it, and writes throw.
/// Inside `each`, a hook, a system or `defer`, structural changes wait until the outermost of these
/// ends, though look-ups of one entity see them; and calls on the whole ledger throw. Any number of
/// threads may make const calls at once.
class Ledger {
 public:
  Ledger();
  /// The storages allocate from `resource`, which must outlive the ledger.
  explicit Ledger(std::pmr::memory_resource* resource);
  /// Queries, `StorageRef`s and listeners go with the contents. `other` is left as new.
  Ledger(Ledger&& other);             // NOLINT(*-noexcept-move-*): it allocates for `other`
  Ledger& operator=(Ledger&& other);  // NOLINT(*-noexcept-move-*)
  /// Runs the remove hooks, as `clear` does, and swallows what they throw.
  ~Ledger();

  // Entities.

  template <class... Ts>
  Entity create(Ts... values) {
    if constexpr (detail::check_set<Ts...>()) return detail::create(*world_, values...);
    return {};
  }
  /// Each gets a copy of the values; a pooled value gets one pool.
  template <class... Ts>
  std::vector<Entity> create_many(std::size_t count, Ts... values) {
    if constexpr (detail::check_copies<Ts...>()) {
      return detail::create_many(*world_, count, values...);
    }
    return {};
  }

  /// A copy of the entity and its descendants, with `overrides` of its own values and without its
  /// name. What refers to one of them then refers to its copy.
  template <class... Ts>
  Entity duplicate(Entity original, Ts... overrides) {
    if constexpr (detail::check_set<Ts...>()) {
      return detail::duplicate(*world_, original, overrides...);
    }
    return {};
  }
  /// The same for several, in any ledger. Returns their copies, in order. From another ledger, a
  /// link to an entity that is not copied is left out, and an `Entity` field becomes null.
  std::vector<Entity> copy_from(const Ledger& source, std::span<const Entity> entities) {
    return detail::copy_entities(*world_, *source.world_, entities);
  }

  [[nodiscard]] bool alive(Entity entity) const noexcept { return world_->entities.alive(entity); }
  [[nodiscard]] std::size_t size() const noexcept { return world_->entities.size(); }
  [[nodiscard]] bool empty() const noexcept { return size() == 0; }
  [[nodiscard]] EntityRef operator[](Entity entity) noexcept;

  /// Returns whether it was alive, and not yet due to be destroyed.
  bool destroy(Entity entity) { return detail::destroy(*world_, entity); }
  /// Returns for how many of them that holds.
  std::size_t destroy(std::span<const Entity> entities) {
    return detail::destroy_all(*world_, entities);
  }
  /// The entity stays whole until `end_frame`. Twice is once, and a stale handle is ignored.
  void destroy_later(Entity entity);
  /// At the next `end_frame`, destroys all but prefabs and then runs the `on_reset` listeners.
  void request_reset();
  /// Does what has been requested. What is requested meanwhile waits for the next call.
  void end_frame();

  // Components. A reference lasts until its storage next gains, loses or reorders a row.

  /// Adds or replaces, as one batch.
  template <class... Ts>
  void set(Entity entity, Ts... values) {
    (check_alive<Ts>(entity), ...);
    if constexpr (detail::check_set<Ts...>()) {
      detail::set(*world_, detail::batch_for<Ts...>(*world_), entity, values...);
    }
  }
  template <class T, class... Args>
  void emplace(Entity entity, Args&&... args) {
    if constexpr (detail::check_emplace<T, Args...>()) {
      detail::emplace(*world_, column_to_write<T>(entity), entity, std::forward<Args>(args)...);
    }
  }
  /// Adds `T{}` where the entity has no `T`.
  template <class... Ts>
  void add(Entity entity) {
    (check_alive<Ts>(entity), ...);
    if constexpr (detail::check_add<Ts...>())
      detail::add(*world_, detail::batch_for<Ts...>(*world_), entity);
  }
  /// Returns whether this is the first request to remove any that the entity has.
  template <class... Ts>
  bool remove(Entity entity) {
    return detail::remove_typed(*world_, entity, detail::find_component<Ts>(*world_)...);
  }
  /// Edits the value at once, and runs `on_set`.
  template <class T, std::invocable<T&> Fn>
  void modify(Entity entity, Fn fn) {
    detail::modify(*world_, column_to_write<T>(entity), entity, detail::editing<T>(fn));
  }
  /// Runs `on_set` for a value that was written through a reference.
  template <class T>
  void mark_changed(Entity entity) {
    detail::mark_changed(*world_, column_to_write<T>(entity), entity);
  }

  /// Whether it has all of them.
  template <class... Ts>
  [[nodiscard]] bool has(Entity entity) const {
    return alive(entity) && (detail::has<std::remove_const_t<Ts>>(*world_, entity) && ...);
  }
  /// Const if `T` is const or pooled; only then does it see an inherited value. Throws if there is
  /// none.
  template <class T>
  [[nodiscard]] detail::Accessed<T>& get(Entity entity) {
    return detail::get<T>(*world_, detail::find_component<T>(*world_), entity);
  }
  template <class T>
  [[nodiscard]] const T& get(Entity entity) const {
    return detail::get<const T>(*world_, detail::find_component<T>(*world_), entity);
  }
  template <class T>
  [[nodiscard]] detail::Accessed<T>* try_get(Entity entity) {
    return detail::try_get<T>(*world_, detail::find_component<T>(*world_), entity);
  }
  template <class T>
  [[nodiscard]] const T* try_get(Entity entity) const {
    return detail::try_get<const T>(*world_, detail::find_component<T>(*world_), entity);
  }

  /// The entity whose `T` has this `UniqueKey`, or null.
  template <class T>
  [[nodiscard]] Entity find(const key_of_t<T>& key) const {
    return detail::find_by_key<std::remove_const_t<T>>(*world_, detail::find_column<T>(*world_),
                                                       key);
  }

  template <class T>
  [[nodiscard]] StorageRef<T> storage() {
    return StorageRef<T>(*world_);
  }
  template <class T>
  [[nodiscard]] StorageRef<const T> storage() const {
    return StorageRef<const T>(*world_);
  }

  [[nodiscard]] Resources& resources() noexcept { return world_->resources; }
  [[nodiscard]] const Resources& resources() const noexcept { return world_->resources; }

  // Enabling. With no type these mean the entity, through the tag `Disabled`; with types, those
  // components, which it must have. Only queries tell the difference.

  template <class... Ts>
  void disable(Entity entity) {
    if constexpr (sizeof...(Ts) == 0) disable_entity(entity);
    (detail::set_visibility(*world_, column_to_write<Ts>(entity), entity, {.enabled = false}), ...);
  }
  template <class... Ts>
  void enable(Entity entity) {
    if constexpr (sizeof...(Ts) == 0) enable_entity(entity);
    (detail::set_visibility(*world_, column_to_write<Ts>(entity), entity, {.enabled = true}), ...);
  }
  template <class... Ts>
  [[nodiscard]] bool enabled(Entity entity) const {
    if constexpr (sizeof...(Ts) == 0) return entity_enabled(entity);
    return (detail::is_enabled(*world_, detail::find_component<Ts>(*world_), entity) && ...);
  }

  /// Disables the entity and its descendants. `enable_tree` enables it and those that this call
  /// disabled: not one that was, or has since been, disabled itself.
  void disable_tree(Entity root);
  void enable_tree(Entity root);

  // Names. An empty one is none.

  void set_name(Entity entity, std::string name);
  [[nodiscard]] std::string name(Entity entity) const;
  /// The names from its root down, as "tank/turret", with `#` and the handle for one that has none.
  [[nodiscard]] std::string path(Entity entity) const;
  /// The entity at that path from the roots, or null. Throws for an empty part, or a name that two
  /// siblings have.
  [[nodiscard]] Entity find_path(std::string_view path) const;
  /// The same below `from`. A stale handle has nothing below it.
  [[nodiscard]] Entity find_path(Entity from, std::string_view path) const;

  // Relations and inheritance.

  template <class R>
  [[nodiscard]] RelationRef<R> relation() {
    return RelationRef<R>(*world_);
  }
  template <class R>
  [[nodiscard]] RelationRef<const R> relation() const noexcept {
    return RelationRef<const R>(*world_);
  }

  /// Links the entity to its one base, tags that as a `Prefab`, and copies what the entity lacks.
  void set_base(Entity entity, Entity base);
  /// Null if it has none.
  [[nodiscard]] Entity base_of(Entity entity) const noexcept;

  /// A new entity with that base, copies of its children and links, and `overrides` of its values.
  template <class... Ts>
  Entity instantiate(Entity base, Ts... overrides) {
    static_assert(!(std::integral<Ts> || ...), "tarn: for a count, call instantiate_many");
    if constexpr (detail::check_set<Ts...>()) {
      return detail::instantiate(*world_, base, 1, overrides...).front();
    }
    return {};
  }
  template <class... Ts>
  std::vector<Entity> instantiate_many(Entity base, std::size_t count, Ts... overrides) {
    if constexpr (detail::check_copies<Ts...>()) {
      return detail::instantiate(*world_, base, count, overrides...);
    }
    return {};
  }

  // Queries.

  template <class... Terms>
  [[nodiscard]] Query<Terms...> query() {
    return Query<Terms...>(*world_);
  }
  template <class... Terms>
  [[nodiscard]] ConstQuery<Terms...> query() const {
    return ConstQuery<Terms...>(*world_);
  }

  /// Runs `fn` as a loop body is run: structural changes are applied when it returns.
  template <std::invocable Fn>
  void defer(Fn&& fn) {
    detail::Deferral deferral(world_->queue);
    std::forward<Fn>(fn)();
    deferral.close();
  }

  /// The threads of `par_each` and of schedules: at first `default_executor()`. It must outlive its
  /// use here and in clones.
  void set_executor(Executor& executor);
  [[nodiscard]] Executor& executor() const noexcept;

  /// Puts the entities that have all these types first in each storage, in one order. O(rows).
  template <class First, class... Others>
  void sort_together() {
    sort<std::remove_const_t<First>, std::remove_const_t<Others>...>("sort_together", false);
  }
  /// The same, pool by pool of `First`.
  template <class First, class... Others>
  void sort_by_pool() {
    using Leader = std::remove_const_t<First>;
    static_assert(Pooled<Leader>, "tarn: the first type of sort_by_pool is the pooled one");
    sort<Leader, std::remove_const_t<Others>...>("sort_by_pool", true);
  }

  // Hooks. A listener takes `(Entity, T&)` or `(Entity)`, and may call the ledger freely.

  template <class T, class Fn>
  Connection on_add(Fn fn, ListenerOptions options = {}) {
    return detail::listen_to_value<T, &detail::Column::on_add>(*world_, options, std::move(fn));
  }
  /// Takes `(Entity, T& incoming, T& stored)`. If it throws, the write does not happen.
  template <class T, class Fn>
  Connection before_set(Fn fn, ListenerOptions options = {}) {
    return detail::listen_before_set<T>(*world_, options, std::move(fn));
  }
  template <class T, class Fn>
  Connection on_set(Fn fn, ListenerOptions options = {}) {
    return detail::listen_to_value<T, &detail::Column::on_set>(*world_, options, std::move(fn));
  }
  template <class T, class Fn>
  Connection on_remove(Fn fn, ListenerOptions options = {}) {
    return detail::listen_to_value<T, &detail::Column::on_remove>(*world_, options, std::move(fn));
  }
  /// Takes `()` or `(Ledger&)`. Its changes act at once.
  template <class Fn>
  Connection on_reset(Fn fn) {
    return detail::listen_to_ledger(*world_, world_->on_reset, std::move(fn));
  }
  /// The same, after each `restore`.
  template <class Fn>
  Connection on_restore(Fn fn) {
    return detail::listen_to_ledger(*world_, world_->on_restore, std::move(fn));
  }

  // Types.

  /// Optional: a type is otherwise registered on first use, after which other options throw.
  template <class T>
  ComponentId register_component(ComponentOptions options = {}) {
    auto recipe = detail::recipe_for(key<T>(), detail::make_column<T>, std::move(options));
    return detail::register_type(*world_, std::move(recipe), detail::type_name<T>).id();
  }
  template <class R>
  ComponentId register_relation(const RelationOptions& options = {}) {
    return detail::register_relation(*world_, detail::relation_key<R>, detail::type_name<R>,
                                     detail::make_relation<R>, &options)
        .id();
  }
  /// Deletes a component or relation type with its options and requirements. By its `on_delete`,
  /// holders lose it or are destroyed. Its listeners stay, and it may be used or registered again.
  template <class T>
  void drop() {
    detail::drop(*world_, key<T>(), detail::relation_key<T>);
  }
  /// Builds the storage of `T` from `args`, before the type's first use. `clone` copies the `args`.
  template <class T, class... Args>
  void register_storage(Args&&... args) {
    detail::register_storage<T>(*world_, std::forward<Args>(args)...);
  }
  /// From now on, adding a `Dependent` first adds each `Required` that the entity lacks.
  template <class Dependent, std::default_initializable... Required>
  void require() {
    detail::ComponentColumn& dependent = detail::column_for<Dependent>(*world_);
    (detail::require(*world_, dependent, detail::column_for<Required>(*world_)), ...);
  }

  // The whole ledger.

  /// Destroys every entity. Registrations, listeners, resources and pinned pools stay.
  void clear();
  void shrink_to_fit();
  /// The heap bytes of the entities and storages, without resources or what values own.
  [[nodiscard]] MemoryUsage memory_usage() const noexcept;
  /// Checks every invariant, in O(size), and throws `ErrorCode::corrupt` naming one that is broken.
  void validate() const;

  /// These copy all but listeners and transient resources, and throw, naming the type, if they meet
  /// a value that `is_copyable` refuses.
  [[nodiscard]] Ledger clone() const;
  [[nodiscard]] Checkpoint checkpoint() const;
  /// Overwrites a checkpoint, reusing its memory.
  void checkpoint(Checkpoint& into) const;
  /// Runs only the `on_restore` listeners. Ids are rewound: drop the handles made since. If it
  /// fails, the ledger is as it was.
  void restore(const Checkpoint& checkpoint);

  /// Prints each type with its count, pools and bytes.
  friend std::ostream& operator<<(std::ostream& out, const Ledger& ledger);

 private:
  friend detail::LedgerAccess;

  template <class T>
  static constexpr const detail::TypeKey& key() noexcept {
    return detail::type_key<std::remove_const_t<T>>;
  }
  template <class T>
  void check_alive(Entity entity) const {
    world_->entities.check_alive(entity, detail::type_name<T>);
  }
  template <class T>
  detail::TypedColumn<T>& column_to_write(Entity entity) {
    check_alive<T>(entity);
    return detail::column_for<T>(*world_);
  }

  explicit Ledger(Memory memory);

  void disable_entity(Entity entity);
  void enable_entity(Entity entity);
  [[nodiscard]] bool entity_enabled(Entity entity) const noexcept;

  template <class First, class... Others>
  void sort(std::string_view call, bool by_pool) {
    world_->queue.check_idle(call);
    if constexpr (detail::check_batch<First, Others...>()) {
      const auto batch = detail::batch_for<First, Others...>(*world_);
      auto& leader = batch.template of<First>();
      const std::array<const SparseIntSet*, sizeof...(Others)> others{
          &batch.template of<Others>().indices()...};
      const auto [order, shared] =
          detail::align(leader.indices(), by_pool ? leader.pools() : nullptr, others);
      detail::set_row_order(*world_, leader, RowOrder::kept);
      (detail::set_row_order(*world_, batch.template of<Others>(), RowOrder::kept), ...);
      leader.storage.permute(order);
      (detail::follow(batch.template of<Others>().storage, leader.indices(), shared), ...);
    }
  }

  std::unique_ptr<detail::World> world_;
};

inline detail::World& detail::LedgerAccess::world(Ledger& ledger) noexcept {
  return *ledger.world_;
}

inline const detail::World& detail::LedgerAccess::world(const Ledger& ledger) noexcept {
  return *ledger.world_;
}

}  // namespace tarn
