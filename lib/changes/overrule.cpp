#include "overrule.hpp"

#include <tarn/ledger/links.hpp>
#include <tarn/ledger/pooled_writes.hpp>

namespace tarn::detail::changes {
namespace {

class Overruling {
 public:
  Overruling(World& world, const TypeChanges& changes, const Destination& destination,
             bool is_heard) noexcept
      : world_(world), changes_(changes), destination_(destination), is_heard_(is_heard) {}

  void run() const {
    for (std::size_t at = 0; at < changes_.pools.size(); ++at) put_pool(at);
    for (const Group* group : {&changes_.changed, &changes_.added}) {
      for (std::size_t at = 0; at < group->size(); ++at) {
        const void* wanted = changes_.value_after(*group, at);
        if (ResourceSlot* slot = destination_.slot) {
          put(slot->value(), wanted, [slot](void* copy) { slot->assign(copy); });
        } else if (RelationColumn* relation = destination_.column->as_relation()) {
          put_link(*relation, group->entities[at], group->targets[at], wanted);
        } else {
          put_value(*destination_.column->as_component(), group->entities[at], wanted);
        }
      }
    }
  }

 private:
  void put(const void* found, const void* wanted, FunctionRef<void(void*)> assign) const {
    if (found == nullptr || changes_.type->same(found, wanted)) return;
    assign(ValueBox(*changes_.type->ops, wanted).get());
  }

  void put_pool(std::size_t at) const {
    ComponentColumn& column = *destination_.column->as_component();
    const std::uint32_t pool = destination_.pools[at];
    const PoolChange& change = changes_.pools[at];
    if (!change.after.exists() || !column.pools()->exists(pool)) return;
    const PoolId id = column.pools()->id_of(pool);
    const Entity member = change.after.member;
    if (member ? column.pool_editor().pool_of(member) != pool : !column.pools()->pinned(pool))
      return;
    put(column.pool_editor().value(pool), changes_.value_after(change), [&](void* copy) {
      is_heard_ ? set_shared(world_, column, id, copy) : column.pool_editor().assign(pool, copy);
    });
  }

  void put_link(RelationColumn& relation, Entity from, Entity to, const void* wanted) const {
    void* found = link_value(world_, &relation, from, to);
    put(found, wanted, [&](void* copy) {
      is_heard_ ? link(world_, relation, from, to, copy)
                : relation.ops().swap(relation.ops(), found, copy);
    });
  }

  void put_value(ComponentColumn& column, Entity entity, const void* wanted) const {
    // What `on_create` has put into such a value is for `on_destroy` to give back.
    if (column.on_destroy != nullptr || !world_.entities.alive(entity)) return;
    put(own_value(world_, column, entity), wanted, [&](void* copy) {
      is_heard_ ? write(world_, column, entity, copy) : void(column.store(entity, copy));
    });
  }

  World& world_;
  const TypeChanges& changes_;
  const Destination& destination_;
  bool is_heard_;
};

}  // namespace

void overrule_hooks(const Fitting& fitting, FirstError& errors) noexcept {
  for (const bool is_heard : {true, false}) {
    for (std::size_t at = 0; at < fitting.destinations.size(); ++at) {
      errors.attempt([&] {
        Overruling(fitting.world, fitting.own->types[at], fitting.destinations[at], is_heard).run();
      });
    }
  }
}

}  // namespace tarn::detail::changes
