// The hooks of what is about to go. Each `on_remove` runs before any `on_destroy`.
#pragma once

#include <tarn/ledger/removal.hpp>
#include <tarn/state/relation_column.hpp>

namespace tarn::detail {

/// For the entity's links at one end.
inline void run_on_remove(const World& world, RelationColumn& relation, End end, Entity entity,
                          FirstError& errors) {
  const LinkTable& links = relation.links();
  links.for_each(end, entity.index(), [&](std::uint32_t link) {
    if (end == End::target && links.source(link) == entity.index()) return;  // told as a source
    relation.on_remove.tell_all(relation.event(world.entities, link), errors);
  });
}

/// For its value, or the links from it.
inline void run_on_remove(const World& world, Column& column, Entity entity, FirstError& errors) {
  const std::size_t row = column.indices().row_of(entity.index());
  if (column.on_remove.empty() || row == SparseIntSet::npos) return;
  if (RelationColumn* relation = column.as_relation()) {
    return run_on_remove(world, *relation, End::source, entity, errors);
  }
  column.on_remove.tell_all({entity, column.as_component()->value_at(row)}, errors);
}

inline void run_on_destroy(const World& /*world*/, Column& column, Entity entity,
                           FirstError& errors) {
  const ComponentColumn* component = column.as_component();
  if (component == nullptr || component->on_destroy == nullptr || !column.contains(entity)) return;
  errors.attempt([&] { component->on_destroy(*component, component->value_of(entity)); });
}

/// Calls `fn` with each column that watches removal and may hold the entity, in the order of hooks.
inline void for_each_watcher(const World& world, Entity entity, FunctionRef<void(Column&)> fn) {
  const TypeMask types = world.entities.masks().of(entity.index());
  world.types.for_each_by_rank(types & world.types.watching_removal(), fn);
}

}  // namespace tarn::detail
