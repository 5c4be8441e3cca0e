#pragma once

#include <concepts>
#include <cstddef>
#include <utility>

#include <tarn/core/entity.hpp>
#include <tarn/core/platform.h>
#include <tarn/fwd.hpp>
#include <tarn/ledger/linked_entities.hpp>
#include <tarn/ledger/links.hpp>
#include <tarn/ledger/listeners.hpp>

namespace tarn {

/// Reads the links of relation `R`. It is good for as long as the ledger, and a stale handle has no
/// links. Look-ups are O(1).
template <class R>
class TARN_DETAIL_HANDLE RelationRef<const R> {
 public:
  explicit RelationRef(const detail::World& world) noexcept
      : world_(&world), relation_(detail::find_relation<R>(world)) {}

  /// The number of links.
  [[nodiscard]] std::size_t size() const noexcept {
    return relation() != nullptr ? relation()->links().size() : 0;
  }

  [[nodiscard]] bool has(Entity from, Entity to) const noexcept {
    return try_get(from, to) != nullptr;
  }
  /// Whether it has any target.
  [[nodiscard]] bool has(Entity from) const noexcept { return !targets(from).empty(); }

  /// The value is good until a link of this relation comes or goes.
  [[nodiscard]] const R& get(Entity from, Entity to) const { return value(from, to); }
  [[nodiscard]] const R* try_get(Entity from, Entity to) const noexcept { return find(from, to); }

  /// The first target, such as the parent; null if there is none.
  [[nodiscard]] Entity target(Entity from) const noexcept { return targets(from).front(); }
  [[nodiscard]] LinkedEntities targets(Entity from) const noexcept {
    return {*world_, relation(), detail::End::source, from};
  }
  [[nodiscard]] LinkedEntities sources(Entity to) const noexcept {
    return {*world_, relation(), detail::End::target, to};
  }

  /// Calls `visit(child, parent)` for each descendant of `root`: a parent before its children, and
  /// those in order, until it returns `Flow::stop`. `Flow::skip` leaves out that child's subtree.
  /// The relation must be exclusive and acyclic. Any depth takes constant memory.
  template <std::invocable<Entity, Entity> Visit>
  void walk(Entity root, Visit&& visit) const {
    if (world_->entities.alive(root)) walk_from(root, visit);
  }
  /// The same for every tree.
  template <std::invocable<Entity, Entity> Visit>
  void walk(Visit&& visit) const {
    walk_from(Entity{}, visit);
  }

 protected:
  [[nodiscard]] detail::RelationColumn* relation() const noexcept {
    return relation_ != nullptr ? relation_ : detail::find_relation<R>(*world_);
  }
  [[nodiscard]] R* find(Entity from, Entity to) const noexcept {
    return static_cast<R*>(detail::link_value(*world_, relation(), from, to));
  }
  [[nodiscard]] R& value(Entity from, Entity to) const {
    R* found = find(from, to);
    if (found == nullptr) detail::raise_no_link(*world_, detail::type_name<R>, from, to);
    return *found;
  }

  const detail::World* world_;

 private:
  void walk_from(Entity root, auto& visit) const {
    if (relation() == nullptr) return;
    detail::walk(*world_, *relation(), root,
                 [&](Entity child, Entity to) { return visit(child, to); });
  }

  detail::RelationColumn* relation_;  // null if `R` was not registered when this was made
};

/// The links of relation `R` in a Ledger. Changes are O(1) amortised, plus the search for a cycle
/// in an acyclic relation, and are queued while changes are deferred.
template <class R>
class TARN_DETAIL_HANDLE RelationRef : public RelationRef<const R> {
  using View = RelationRef<const R>;

 public:
  explicit RelationRef(detail::World& world)
      : View((static_cast<void>(detail::relation_for<R>(world)), world)) {}

  [[nodiscard]] ComponentId id() const noexcept { return column().id(); }

  /// Links them with `R{}`, unless they are linked.
  void add(Entity from, Entity to) const
    requires std::default_initializable<R>
  {
    detail::link(world(), column(), from, to, nullptr);
  }
  /// Links them, or replaces the value of their link.
  void set(Entity from, Entity to, R value) const {  // NOLINT(*-value-param): `link` moves it
    detail::link(world(), column(), from, to, detail::untyped(value));
  }

  /// Returns whether there was such a link, and this is the first request to remove it.
  bool remove(Entity from, Entity to) const { return detail::unlink(world(), column(), from, to); }
  /// Removes every link from it.
  bool remove(Entity from) const { return detail::unlink_all(world(), column(), from); }

  [[nodiscard]] R& get(Entity from, Entity to) const { return this->value(from, to); }
  [[nodiscard]] R* try_get(Entity from, Entity to) const noexcept { return this->find(from, to); }

  /// As for a const ledger, but structural changes wait until the walk ends.
  template <class... Args>
  void walk(Args&&... args) const {
    detail::Deferral deferral(world().queue);
    View::walk(std::forward<Args>(args)...);
    deferral.close();
  }

  // A listener takes `(from, to)` or `(from, to, R&)`. `skip_disabled` looks at `from`.

  /// Runs once the new link has its value.
  template <class Fn>
  Connection on_add(Fn fn, ListenerOptions options = {}) const {
    return listen(column().on_add, options, std::move(fn));
  }
  /// Runs after each `set`.
  template <class Fn>
  Connection on_set(Fn fn, ListenerOptions options = {}) const {
    return listen(column().on_set, options, std::move(fn));
  }
  /// Runs before a link goes, for any reason, while both ends are still alive.
  template <class Fn>
  Connection on_remove(Fn fn, ListenerOptions options = {}) const {
    return listen(column().on_remove, options, std::move(fn));
  }

 private:
  /// The constructor was given it as mutable.
  [[nodiscard]] detail::World& world() const noexcept {
    return const_cast<detail::World&>(*this->world_);  // NOLINT(*-const-cast)
  }
  [[nodiscard]] detail::RelationColumn& column() const noexcept { return *this->relation(); }

  template <class Fn>
  Connection listen(detail::Signal& signal, ListenerOptions options, Fn fn) const {
    constexpr bool takes_value = std::invocable<Fn&, Entity, Entity, R&>;
    constexpr bool fits = takes_value || std::invocable<Fn&, Entity, Entity>;
    static_assert(fits,
                  "tarn: a link listener takes (Entity from, Entity to), then R& if it likes");
    return detail::listen(world(), signal, options,
                          [fn = std::move(fn)]([[maybe_unused]] const detail::Event& link) mutable {
                            if constexpr (takes_value) {
                              fn(link.entity, link.target, *static_cast<R*>(link.value));
                            } else if constexpr (fits) {
                              fn(link.entity, link.target);
                            }
                          });
  }
};

}  // namespace tarn
