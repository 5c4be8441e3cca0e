// Making and breaking links, with their rules and hooks.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include <tarn/core/entity.hpp>
#include <tarn/core/flow.hpp>
#include <tarn/core/function_ref.hpp>
#include <tarn/ledger/reads.hpp>
#include <tarn/state/options.hpp>

namespace tarn::detail {

/// Applies or queues, moving `value` in; without one, an existing link stays as it is. It throws if
/// either entity is not alive.
void link(World& world, RelationColumn& relation, Entity from, Entity to, void* value);

/// Applies or queues. Returns whether this is the first request to remove such a link.
bool unlink(World& world, RelationColumn& relation, Entity from, Entity to);
/// The same, for every link from `from`.
bool unlink_all(World& world, RelationColumn& relation, Entity from);

// Look-ups. A null `relation`, or an entity that is not alive, has no links.

/// The stored link between two entities, or `no_link`.
[[nodiscard]] std::uint32_t find_link(const World& world, const RelationColumn* relation,
                                      Entity from, Entity to) noexcept;
/// Null if they are not linked.
[[nodiscard]] void* link_value(const World& world, const RelationColumn* relation, Entity from,
                               Entity to, View view = View::readable) noexcept;
/// Calls `visit` with the far end of each link of which the entity is that `end`, in order.
void for_each_linked(const World& world, const RelationColumn* relation, End end, Entity entity,
                     View view, FunctionRef<Flow(Entity)> visit);
/// The first of those, or null.
[[nodiscard]] Entity first_linked(const World& world, const RelationColumn* relation, End end,
                                  Entity entity, View view = View::readable) noexcept;
[[nodiscard]] std::size_t count_linked(const World& world, const RelationColumn& relation, End end,
                                       Entity entity) noexcept;
[[noreturn]] void raise_no_link(const World& world, std::string_view name, Entity from, Entity to);

/// Visits the descendants of `root`, or if that is null every tree, depth first and with no stack.
/// It throws unless the relation is exclusive and acyclic, and if `visit` changes it.
void walk(const World& world, const RelationColumn& relation, Entity root,
          LoopBody<Entity, Entity> visit);

template <class R>
std::unique_ptr<Column> make_relation(const Recipe& /*recipe*/, Memory memory) {
  return std::unique_ptr<Column>(new TypedRelation<R>(memory));
}

/// The fixed options of a built-in relation, and the defaults for any other type.
[[nodiscard]] Policy builtin_policy(const TypeKey& key) noexcept;

/// Registers a relation, or checks that it has these options. Without any, it takes its defaults.
RelationColumn& register_relation(World& world, const TypeKey& key, std::string_view default_name,
                                  decltype(Recipe::make) make, const RelationOptions* options);

/// Registers `R` on first use.
template <class R>
[[nodiscard]] RelationColumn& relation_for(World& world) {
  if (RelationColumn* relation = find_relation<R>(world)) [[likely]]
    return *world.meet(*relation).as_relation();
  return register_relation(world, relation_key<R>, type_name<R>, make_relation<R>, nullptr);
}

}  // namespace tarn::detail
