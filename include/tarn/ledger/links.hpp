// Making and breaking links, with their rules and hooks.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include <tarn/core/entity.hpp>
#include <tarn/core/flow.hpp>
#include <tarn/core/function_ref.hpp>
#include <tarn/state/options.hpp>
#include <tarn/state/relation_column.hpp>
#include <tarn/state/world.hpp>

namespace tarn::detail {

/// Links two live entities, moving `value` in; without one, an existing link stays as it is. The
/// caller holds a `Deferral`. It does not run `after_add`.
void link_now(World& world, RelationColumn& relation, Entity from, Entity to, void* value);

/// The same from each of some distinct entities, in bulk if they have nothing yet.
void link_new(World& world, RelationColumn& relation, std::span<const Entity> sources, Entity to);

/// Applies or queues. It throws if either entity is not alive.
void link(World& world, RelationColumn& relation, Entity from, Entity to, void* value);

/// Applies or queues. Returns whether there is such a link now.
bool unlink(World& world, RelationColumn& relation, Entity from, Entity to);
/// The same, for every link from `from`.
bool unlink_all(World& world, RelationColumn& relation, Entity from);

/// The link between two entities, or `no_link`. `relation` may be null.
[[nodiscard]] std::uint32_t find_link(const World& world, const RelationColumn* relation,
                                      Entity from, Entity to) noexcept;
[[noreturn]] void raise_no_link(const World& world, std::string_view name, Entity from, Entity to);

/// Told a child's index and its parent's; returns whether to go on to its own children.
using TreeVisitor = FunctionRef<bool(std::uint32_t, std::uint32_t)>;

/// Visits the descendants of `root` depth first, with no stack. Nothing may be linked meanwhile.
void walk_down(const LinkTable& links, std::uint32_t root, TreeVisitor visit);

/// The same on handles, or with a null `root` for every tree. It throws unless the relation is
/// exclusive and acyclic, and if `visit` changes it.
void walk(const World& world, const RelationColumn& relation, Entity root,
          LoopBody<Entity, Entity> visit);

template <class R>
std::unique_ptr<Column> make_relation(const Recipe& /*recipe*/, Memory memory) {
  return std::unique_ptr<Column>(new TypedRelation<R>(memory));
}
template <>
std::unique_ptr<Column> make_relation<ChildOf>(const Recipe& recipe, Memory memory);
template <>
std::unique_ptr<Column> make_relation<InstanceOf>(const Recipe& recipe, Memory memory);

/// The fixed options of a built-in relation, and the defaults for any other type.
[[nodiscard]] Policy builtin_policy(const TypeKey& key) noexcept;

/// Registers a relation, or checks that it has these options. Without any, it takes its defaults.
RelationColumn& register_relation(World& world, const TypeKey& key, std::string_view default_name,
                                  decltype(Recipe::make) make, const RelationOptions* options);

/// Registers `R` on first use.
template <class R>
[[nodiscard]] RelationColumn& relation_for(World& world) {
  if (RelationColumn* relation = find_relation<R>(world)) [[likely]]
    return *relation;
  return register_relation(world, relation_key<R>, type_name<R>, make_relation<R>, nullptr);
}

}  // namespace tarn::detail
