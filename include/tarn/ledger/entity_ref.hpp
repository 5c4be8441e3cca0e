#pragma once

#include <concepts>
#include <iosfwd>
#include <string>
#include <utility>

#include <tarn/core/entity.hpp>
#include <tarn/core/platform.h>
#include <tarn/ledger/ledger.hpp>

namespace tarn {

/// A ledger and an entity: the Ledger's verbs without the handle, chainable. Like a reference to
/// the Ledger, it does not follow a move.
class TARN_DETAIL_HANDLE EntityRef {
 public:
  EntityRef(Ledger& ledger, Entity entity) noexcept : ledger_(&ledger), entity_(entity) {}

  [[nodiscard]] Entity entity() const noexcept { return entity_; }
  operator Entity() const noexcept { return entity_; }
  [[nodiscard]] Ledger& ledger() const noexcept { return *ledger_; }

  [[nodiscard]] bool alive() const noexcept { return ledger_->alive(entity_); }
  template <class... Ts>
  [[nodiscard]] bool has() const {
    return ledger_->has<Ts...>(entity_);
  }
  template <class T>
  [[nodiscard]] auto& get() const {
    return ledger_->get<T>(entity_);
  }
  template <class T>
  [[nodiscard]] auto* try_get() const {
    return ledger_->try_get<T>(entity_);
  }
  /// Of the entity, or with a type of that component.
  template <class... T>
  [[nodiscard]] bool enabled() const {
    return ledger_->enabled<T...>(entity_);
  }

  template <class... Ts>
  EntityRef set(Ts... values) const {
    return ledger_->set<Ts...>(entity_, std::move(values)...), *this;
  }
  template <class T, class... Args>
  EntityRef emplace(Args&&... args) const {
    return ledger_->emplace<T>(entity_, std::forward<Args>(args)...), *this;
  }
  template <class... Ts>
  EntityRef add() const {
    return ledger_->add<Ts...>(entity_), *this;
  }
  template <class... Ts>
  EntityRef remove() const {
    return ledger_->remove<Ts...>(entity_), *this;
  }
  template <class T, std::invocable<T&> Fn>
  EntityRef modify(Fn fn) const {
    return ledger_->modify<T>(entity_, std::move(fn)), *this;
  }
  template <class T>
  EntityRef mark_changed() const {
    return ledger_->mark_changed<T>(entity_), *this;
  }
  template <class... Ts>
  EntityRef enable() const {
    return ledger_->enable<Ts...>(entity_), *this;
  }
  template <class... Ts>
  EntityRef disable() const {
    return ledger_->disable<Ts...>(entity_), *this;
  }
  EntityRef enable_tree() const { return ledger_->enable_tree(entity_), *this; }
  EntityRef disable_tree() const { return ledger_->disable_tree(entity_), *this; }

  // These two return the new entity.
  template <class... Ts>
  EntityRef duplicate(Ts... overrides) const {
    return {*ledger_, ledger_->duplicate<Ts...>(entity_, std::move(overrides)...)};
  }
  template <class... Ts>
  EntityRef instantiate(Ts... overrides) const {
    return {*ledger_, ledger_->instantiate<Ts...>(entity_, std::move(overrides)...)};
  }

  EntityRef set_name(std::string name) const {
    return ledger_->set_name(entity_, std::move(name)), *this;
  }
  [[nodiscard]] std::string name() const { return ledger_->name(entity_); }
  [[nodiscard]] std::string path() const { return ledger_->path(entity_); }

  // Links from this entity: the verbs of `relation<R>()`.

  template <std::default_initializable R>
  EntityRef add_link(Entity to) const {
    return ledger_->relation<R>().add(entity_, to), *this;
  }
  template <class R>
  EntityRef set_link(Entity to, R value) const {
    return ledger_->relation<R>().set(entity_, to, std::move(value)), *this;
  }
  template <class R>
  EntityRef remove_link(Entity to) const {
    return ledger_->relation<R>().remove(entity_, to), *this;
  }
  template <class R>
  EntityRef remove_links() const {
    return ledger_->relation<R>().remove(entity_), *this;
  }
  EntityRef set_base(Entity base) const { return ledger_->set_base(entity_, base), *this; }
  [[nodiscard]] Entity base_of() const noexcept { return ledger_->base_of(entity_); }
  template <class R>
  [[nodiscard]] bool has_link(Entity to) const noexcept {
    return ledger_->relation<const R>().has(entity_, to);
  }
  template <class R>
  [[nodiscard]] R& get_link(Entity to) const {
    return ledger_->relation<R>().get(entity_, to);
  }
  template <class R>
  [[nodiscard]] Entity target() const noexcept {
    return targets<R>().front();
  }
  template <class R>
  [[nodiscard]] LinkedEntities targets() const noexcept {
    return ledger_->relation<const R>().targets(entity_);
  }
  template <class R>
  [[nodiscard]] LinkedEntities sources() const noexcept {
    return ledger_->relation<const R>().sources(entity_);
  }

  // Its pool: the verbs of `storage<T>()`.

  template <Pooled T>
  EntityRef intern(T value) const {
    return ledger_->storage<T>().intern(entity_, std::move(value)), *this;
  }
  template <Pooled T>
  EntityRef share(PoolName from) const {
    return ledger_->storage<T>().share(entity_, from), *this;
  }
  template <Pooled T>
  EntityRef set_shared(T value) const {
    return ledger_->storage<T>().set_shared(entity_, std::move(value)), *this;
  }
  template <Pooled T, std::invocable<T&> Fn>
  EntityRef modify_shared(Fn fn) const {
    return ledger_->storage<T>().modify_shared(entity_, std::move(fn)), *this;
  }
  template <Pooled T>
  [[nodiscard]] PoolId pool() const {
    return ledger_->storage<const T>().pool(entity_);
  }

  bool destroy() const { return ledger_->destroy(entity_); }
  void destroy_later() const { ledger_->destroy_later(entity_); }

  /// Prints the handle and all that the entity has.
  friend std::ostream& operator<<(std::ostream& out, const EntityRef& entity);

 private:
  Ledger* ledger_;
  Entity entity_;
};

inline EntityRef Ledger::operator[](Entity entity) noexcept { return {*this, entity}; }

}  // namespace tarn
