#pragma once

#include <concepts>
#include <iosfwd>
#include <utility>

#include <tarn/core/entity.hpp>
#include <tarn/core/handle.hpp>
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
  [[nodiscard]] bool has() const noexcept {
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
  [[nodiscard]] bool enabled() const noexcept {
    return ledger_->enabled<T...>(entity_);
  }

  template <class... Ts>
  EntityRef set(Ts... values) const {
    ledger_->set<Ts...>(entity_, std::move(values)...);
    return *this;
  }
  template <class T, class... Args>
  EntityRef emplace(Args&&... args) const {
    ledger_->emplace<T>(entity_, std::forward<Args>(args)...);
    return *this;
  }
  template <class... Ts>
  EntityRef add() const {
    ledger_->add<Ts...>(entity_);
    return *this;
  }
  template <class... Ts>
  EntityRef remove() const {
    ledger_->remove<Ts...>(entity_);
    return *this;
  }
  template <class T, std::invocable<T&> Fn>
  EntityRef modify(Fn fn) const {
    ledger_->modify<T>(entity_, std::move(fn));
    return *this;
  }
  template <class T>
  EntityRef mark_changed() const {
    ledger_->mark_changed<T>(entity_);
    return *this;
  }
  template <class... Ts>
  EntityRef enable() const {
    ledger_->enable<Ts...>(entity_);
    return *this;
  }
  template <class... Ts>
  EntityRef disable() const {
    ledger_->disable<Ts...>(entity_);
    return *this;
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
