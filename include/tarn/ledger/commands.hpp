#pragma once

#include <concepts>
#include <string>
#include <utility>

#include <tarn/core/entity.hpp>
#include <tarn/ledger/entity_ref.hpp>
#include <tarn/ledger/ledger.hpp>
#include <tarn/ledger/pooled_writes.hpp>
#include <tarn/state/command_list.hpp>

namespace tarn {

/// Records calls on a Ledger, for code that may not write to it: the body of `par_each`, a system,
/// or a thread of your own. Each has the effect of the Ledger's call of that name, in the order of
/// recording, and is skipped if an entity or pool that it names has gone by its turn.
///
/// Values and functions are kept until then: mind what a function captures by reference. One thread
/// at a time may use a `Commands`. It allocates nothing until the first call.
class Commands {
 public:
  class NewEntity;

  /// One of your own, for `apply`. What has not been applied when it ends is dropped.
  Commands() noexcept = default;
  explicit Commands(detail::CommandList& list) noexcept : list_(&list) {}
  Commands(const Commands&) = delete;
  Commands& operator=(const Commands&) = delete;
  ~Commands() = default;

  /// Makes the calls and forgets them. If some throw the rest are still made, and then the first
  /// exception is rethrown. Not for the `Commands` that a body or a system is given.
  void apply(Ledger& ledger);

  /// Calls `fn(ledger)`, which sees what the commands before it have done.
  template <std::invocable<Ledger&> Fn>
  void run(Fn fn) {
    list_->push([fn = std::move(fn)](detail::World& world) mutable { fn(*world.owner); });
  }
  /// Calls `fn(ledger[entity])`, if the entity is alive.
  template <std::invocable<EntityRef> Fn>
  void run(Entity entity, Fn fn) {
    run([entity, fn = std::move(fn)](Ledger& ledger) mutable {
      if (ledger.alive(entity)) fn(ledger[entity]);
    });
  }

  // Entities. A new one has no handle until its turn, so that ids never depend on thread timing.

  template <class... Ts>
  NewEntity create(Ts... values);
  template <class... Ts>
  NewEntity instantiate(Entity base, Ts... overrides);
  template <class... Ts>
  NewEntity duplicate(Entity original, Ts... overrides);
  void destroy(Entity entity);
  void destroy_later(Entity entity);
  void request_reset();

  // Components.

  template <class... Ts>
  void set(Entity entity, Ts... values) {
    run(entity, [... kept = std::move(values)](EntityRef target) mutable {
      target.set<Ts...>(std::move(kept)...);
    });
  }
  /// Keeps copies of the arguments; pass `std::ref` for a reference.
  template <class T, class... Args>
  void emplace(Entity entity, Args... args) {
    run(entity, [... kept = std::move(args)](EntityRef target) mutable {
      target.emplace<T>(std::move(kept)...);
    });
  }
  template <class... Ts>
  void add(Entity entity) {
    run(entity, [](EntityRef target) { target.add<Ts...>(); });
  }
  template <class... Ts>
  void remove(Entity entity) {
    run(entity, [](EntityRef target) { target.remove<Ts...>(); });
  }
  /// Runs on the value as it is by then, so that many can add to one.
  template <class T, std::invocable<T&> Fn>
  void modify(Entity entity, Fn fn) {
    run(entity,
        [fn = std::move(fn)](EntityRef target) mutable { target.modify<T>(std::move(fn)); });
  }
  template <class T>
  void mark_changed(Entity entity) {
    run(entity, [](EntityRef target) { target.mark_changed<T>(); });
  }
  template <class... Ts>
  void enable(Entity entity) {
    run(entity, [](EntityRef target) { target.enable<Ts...>(); });
  }
  template <class... Ts>
  void disable(Entity entity) {
    run(entity, [](EntityRef target) { target.disable<Ts...>(); });
  }
  void disable_tree(Entity root);
  void enable_tree(Entity root);
  void set_name(Entity entity, std::string name);

  // Links: `add`, `set` and `remove` of `relation<R>()`.

  template <std::default_initializable R>
  void add_link(Entity from, Entity to) {
    run([from, to](Ledger& ledger) {
      if (ledger.alive(from) && ledger.alive(to)) ledger.relation<R>().add(from, to);
    });
  }
  template <class R>
  void set_link(Entity from, Entity to, R value) {
    run([from, to, kept = std::move(value)](Ledger& ledger) mutable {
      if (ledger.alive(from) && ledger.alive(to)) {
        ledger.relation<R>().set(from, to, std::move(kept));
      }
    });
  }
  template <class R>
  void remove_link(Entity from, Entity to) {
    run([from, to](Ledger& ledger) { ledger.relation<R>().remove(from, to); });
  }
  template <class R>
  void remove_links(Entity from) {
    run([from](Ledger& ledger) { ledger.relation<R>().remove(from); });
  }
  void set_base(Entity entity, Entity base);

  // The pooled writes of `storage<T>()`. A pool is named by its `PoolId` or by a member.

  template <Pooled T>
  void intern(Entity entity, T value) {
    run(entity,
        [kept = std::move(value)](EntityRef target) mutable { target.intern(std::move(kept)); });
  }
  template <Pooled T>
  void share(Entity entity, PoolName from) {
    on_pool<T>(from, [entity, from](Ledger& ledger) {
      if (ledger.alive(entity)) ledger.storage<T>().share(entity, from);
    });
  }
  template <Pooled T>
  void set_shared(PoolName pool, T value) {
    on_pool<T>(pool, [pool, kept = std::move(value)](Ledger& ledger) mutable {
      ledger.storage<T>().set_shared(pool, std::move(kept));
    });
  }
  template <Pooled T, std::invocable<T&> Fn>
  void modify_shared(PoolName pool, Fn fn) {
    on_pool<T>(pool, [pool, fn = std::move(fn)](Ledger& ledger) mutable {
      ledger.storage<T>().modify_shared(pool, std::move(fn));
    });
  }
  template <Pooled T>
  void pin(PoolId pool) {
    on_pool<T>(pool, [pool](Ledger& ledger) { ledger.storage<T>().pin(pool); });
  }
  template <Pooled T>
  void unpin(PoolId pool) {
    on_pool<T>(pool, [pool](Ledger& ledger) { ledger.storage<T>().unpin(pool); });
  }

 private:
  template <class T, class Fn>
  void on_pool(PoolName pool, Fn fn) {
    list_->push([pool, fn = std::move(fn)](detail::World& world) mutable {
      if (!detail::has_gone(world, detail::column_for<T>(world), pool)) fn(*world.owner);
    });
  }

  detail::CommandList own_;
  detail::CommandList* list_ = &own_;
};

/// An entity that is yet to be made. It lasts for the expression that asked for it.
class Commands::NewEntity {
 public:
  NewEntity(const NewEntity&) = delete;
  NewEntity& operator=(const NewEntity&) = delete;
  ~NewEntity() = default;

  /// Calls `fn(ledger[entity])` once it has been made, unless that was skipped or failed.
  template <std::invocable<EntityRef> Fn>
  NewEntity&& then(Fn fn) && {
    commands_->run([made = made_, fn = std::move(fn)](Ledger& ledger) mutable {
      if (ledger.alive(*made)) fn(ledger[*made]);
    });
    return std::move(*this);
  }
  /// Links it to `target`, if that is alive: `add_link<ChildOf>(parent)`.
  template <std::default_initializable R>
  NewEntity&& add_link(Entity target) && {
    return std::move(*this).then([target](EntityRef made) {
      if (made.ledger().alive(target)) made.add_link<R>(target);
    });
  }

 private:
  friend Commands;

  template <class Make>
  NewEntity(Commands& commands, Make make)
      : commands_(&commands), made_(&commands.list_->new_slot()) {
    commands.run(
        [made = made_, make = std::move(make)](Ledger& ledger) mutable { *made = make(ledger); });
  }

  Commands* commands_;
  Entity* made_;
};

template <class... Ts>
Commands::NewEntity Commands::create(Ts... values) {
  return {*this, [... kept = std::move(values)](Ledger& ledger) mutable {
            return ledger.create<Ts...>(std::move(kept)...);
          }};
}

template <class... Ts>
Commands::NewEntity Commands::instantiate(Entity base, Ts... overrides) {
  return {*this, [base, ... kept = std::move(overrides)](Ledger& ledger) mutable {
            if (!ledger.alive(base)) return Entity{};
            return ledger.instantiate<Ts...>(base, std::move(kept)...);
          }};
}

template <class... Ts>
Commands::NewEntity Commands::duplicate(Entity original, Ts... overrides) {
  return {*this, [original, ... kept = std::move(overrides)](Ledger& ledger) mutable {
            if (!ledger.alive(original)) return Entity{};
            return ledger.duplicate<Ts...>(original, std::move(kept)...);
          }};
}

}  // namespace tarn
