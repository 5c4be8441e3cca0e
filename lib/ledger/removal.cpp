#include <algorithm>
#include <memory>
#include <vector>

#include <boost/container/small_vector.hpp>
#include <boost/container/static_vector.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include <tarn/ledger/removal.hpp>
#include <tarn/ledger/writes.hpp>
#include <tarn/state/relation_column.hpp>

#include "cascade.hpp"

namespace tarn::detail {
namespace {

/// Runs `on_remove` for the entity's links at one end.
void announce_links(const World& world, RelationColumn& relation, End end, Entity entity,
                    FirstError& errors) {
  const LinkTable& links = relation.links();
  links.for_each(end, entity.index(), [&](std::uint32_t link) {
    if (end == End::target && links.source(link) == entity.index()) return;  // told as a source
    relation.on_remove.emit(relation.event(world.entities, link), errors);
  });
}

void announce_value(ComponentColumn& column, Entity entity, FirstError& errors) {
  if (column.on_remove.empty() || !column.contains(entity)) return;
  column.on_remove.emit({.entity = entity, .value = column.value_of(entity)}, errors);
}

void finalise(ComponentColumn& column, Entity entity, FirstError& errors) {
  if (column.on_destroy == nullptr || !column.contains(entity)) return;
  errors.attempt([&] { column.on_destroy(column, column.value_of(entity)); });
}

/// Runs `on_remove` for an entity that is about to die. When all die, links are told by their
/// source.
void announce_death(World& world, Entity entity, bool all_die, FirstError& errors) noexcept {
  const TypeMask mask = world.entities.masks().of(entity.index()) & world.types.watching_removal();
  world.types.for_each_in(mask, [&](Column& column) {
    if (column.on_remove.empty()) return;
    errors.attempt([&] {
      RelationColumn* relation = column.as_relation();
      if (relation == nullptr) return announce_value(*column.as_component(), entity, errors);
      announce_links(world, *relation, End::source, entity, errors);
      if (!all_die) announce_links(world, *relation, End::target, entity, errors);
    });
  });
}

/// Runs the `on_destroy` members of an entity that is about to die.
void finalise_all(World& world, Entity entity, FirstError& errors) noexcept {
  const TypeMask mask = world.entities.masks().of(entity.index()) & world.types.watching_removal();
  world.types.for_each_in(mask, [&](Column& column) {
    if (ComponentColumn* component = column.as_component()) finalise(*component, entity, errors);
  });
}

/// If a storage throws, the entity stays alive with what is left.
void destroy_one(World& world, Entity entity, FirstError& errors) noexcept {
  const Departure departure(world.queue, {.entity = entity});
  announce_death(world, entity, false, errors);
  finalise_all(world, entity, errors);
  errors.attempt([&] {
    world.types.for_each_in(world.entities.masks().of(entity.index()),
                            [entity](Column& column) { column.erase(entity); });
    world.entities.release(entity.index());
  });
}

/// The mask bits of the columns that must do more for a dying entity than erase it.
TypeMask attending_deaths(const World& world) noexcept {
  TypeMask mask = 0;
  world.types.for_each_in(world.types.watching_removal(), [&mask](const Column& column) {
    const bool only_cascades = column.as_relation() != nullptr && column.on_remove.empty();
    if (column.watches_removal() && !only_cascades) mask |= mask_of(column.id());
  });
  return mask;
}

/// Destroys all of a subtree but its root, if no hook can tell that its links go first.
bool destroy_descendants(World& world, const Cascade& cascade, TypeMask attending,
                         FirstError& errors) {
  if (cascade.tree == nullptr || cascade.tree->has_data) return false;
  const std::span descendants = std::span(cascade.doomed).first(cascade.doomed.size() - 1);
  const TypeMasks& masks = world.entities.masks();
  const auto is_attended = [&](std::uint32_t index) { return (masks.of(index) & attending) != 0; };
  if (attending != 0 && std::ranges::any_of(descendants, is_attended)) return false;

  cascade.tree->erase_families(descendants);
  const bool has_own_bit = world.types.all().size() <= mask_bits;
  const TypeMask others = has_own_bit ? ~mask_of(cascade.tree->id()) : ~TypeMask{0};
  for (const std::uint32_t index : descendants) {
    errors.attempt(
        [&] { destroy_plain(world, world.entities.at(index), masks.of(index) & others); });
  }
  return true;
}

void destroy_cascade(World& world, const Cascade& cascade, FirstError& errors) {
  TypeMask attending = attending_deaths(world);
  std::span doomed(cascade.doomed);
  if (destroy_descendants(world, cascade, attending, errors)) doomed = doomed.last(1);
  for (const std::uint32_t index : doomed) {
    const Entity entity = world.entities.at(index);
    const TypeMask mask = world.entities.masks().of(index);
    if ((mask & attending) == 0) {
      errors.attempt([&] { destroy_plain(world, entity, mask); });
      continue;
    }
    const std::uint64_t epoch = world.types.epoch();
    destroy_one(world, entity, errors);
    if (world.types.epoch() != epoch) attending = attending_deaths(world);
  }
}

/// The columns are not null.
template <class Columns>
void announce_removal(World& world, Entity entity, const Columns& columns, FirstError& errors) {
  const Departure departure(world.queue, {entity, {columns.data(), columns.size()}});
  for (ComponentColumn* column : columns) announce_value(*column, entity, errors);
  for (ComponentColumn* column : columns) finalise(*column, entity, errors);
}

template <class Columns>
void remove_now(World& world, Entity entity, const Columns& columns) {
  FirstError errors;
  announce_removal(world, entity, columns, errors);
  for (ComponentColumn* column : columns) errors.attempt([&] { column->erase(entity); });
  errors.rethrow();
}

template <class Columns>
bool remove_from(World& world, Entity entity, Columns columns) {
  const bool had =
      std::ranges::any_of(columns, [=](auto* column) { return column->contains(entity); });
  if (world.queue.deferring()) {
    for (ComponentColumn* column : columns) world.queue.announce(entity, *column);
    world.queue.push(entity, "remove",
                     [entity, columns](World& later) { remove_now(later, entity, columns); });
  } else if (had) {
    Deferral deferral(world.queue);
    remove_now(world, entity, columns);
    deferral.close();
  }
  return had;
}

/// Runs the remove hooks of all that a column holds. No listener meets a finalised value.
void announce_all(World& world, Column& column, FirstError& errors) {
  ComponentColumn* component = column.as_component();
  if (component == nullptr) {
    for (const std::uint32_t index : column.indices()) {
      announce_links(world, *column.as_relation(), End::source, world.entities.at(index), errors);
    }
    return;
  }
  const Departure departure(world.queue, {.columns = {&component, 1}});
  for (const auto step : {announce_value, finalise}) {
    for (const std::uint32_t index : column.indices())
      step(*component, world.entities.at(index), errors);
  }
}

constexpr std::size_t destroy_block = 256;

/// Where no hook can tell, it goes column by column, so that the entities' cache misses overlap.
void destroy_together(World& world, std::span<const Entity> entities, FirstError& errors) {
  struct Dying {
    Entity entity;  // null if a storage has thrown: it stays alive with what is left
    TypeMask mask;
  };
  boost::container::static_vector<Dying, destroy_block> dying;
  TypeMask types = 0;
  for (const Entity entity : entities) {
    if (!world.entities.alive(entity)) continue;
    dying.push_back({entity, world.entities.masks().of(entity.index())});
    types |= dying.back().mask;
  }
  if ((types & world.types.watching_removal()) != 0) {
    for (const Entity entity : entities) destroy_now(world, entity, errors);
    return;
  }

  world.types.for_each_in(types, [&](Column& column) {
    const TypeMask bit = mask_of(column.id());
    for (const Dying& one : dying) {
      if ((one.mask & bit) != 0) column.indices().prefetch(one.entity.index());
    }
    for (Dying& one : dying) {
      if ((one.mask & bit) != 0 && !errors.attempt([&] { column.erase(one.entity); })) one = {};
    }
  });
  for (const Dying& one : dying) {
    if (world.entities.alive(one.entity)) world.entities.release(one.entity.index());
  }
}

void destroy_each(World& world, std::span<const Entity> entities) {
  FirstError errors;
  for (std::size_t at = 0; at < entities.size(); at += destroy_block) {
    destroy_together(world, entities.subspan(at, std::min(destroy_block, entities.size() - at)),
                     errors);
  }
  errors.rethrow();
}

std::size_t count_alive(const World& world, std::span<const Entity> entities) {
  if (entities.size() == 1) return world.entities.alive(entities[0]) ? 1 : 0;
  boost::unordered_flat_set<std::uint32_t> alive(entities.size());
  for (const Entity entity : entities) {
    if (world.entities.alive(entity)) alive.insert(entity.index());
  }
  return alive.size();
}

}  // namespace

bool remove(World& world, Entity entity, std::span<ComponentColumn* const> columns) {
  if (columns.size() == 1 && columns[0] != nullptr) {
    return remove_from(world, entity, std::array{columns[0]});
  }
  boost::container::small_vector<ComponentColumn*, 4> known;
  for (ComponentColumn* column : columns) {
    if (column != nullptr && std::ranges::count(known, column) == 0) known.push_back(column);
  }
  return remove_from(world, entity, std::move(known));
}

void remove_through(World& world, Entity entity, ComponentColumn& column,
                    FunctionRef<void()> take) {
  world.queue.check_idle("pop");
  check_owns(world, column, entity);
  Deferral deferral(world.queue);
  FirstError errors;
  announce_removal(world, entity, std::array{&column}, errors);
  if (errors.attempt(take)) column.note_departure(entity.index());
  errors.rethrow();
  deferral.close();
}

void remove_from_all(World& world, Column& column) {
  world.queue.check_idle("clear");
  Deferral deferral(world.queue);
  FirstError errors;
  if (column.watches_removal()) announce_all(world, column, errors);
  errors.attempt([&] { column.clear(); });
  errors.rethrow();
  deferral.close();
}

std::size_t destroy_all(World& world, std::span<const Entity> entities) {
  if (world.queue.deferring()) {
    const std::size_t alive = count_alive(world, entities);
    world.queue.check_writable("destroy");
    CommandBuffer& buffer = world.queue.buffer();
    auto* first = static_cast<Entity*>(buffer.allocate(entities.size_bytes() + 1, alignof(Entity)));
    const std::span kept(first, entities.size());
    std::ranges::uninitialized_copy(entities, kept);
    buffer.push(Entity{}, [kept](World& later) { destroy_each(later, kept); });
    return alive;
  }

  // The span is copied, since it may be part of a component that this destroys.
  const std::size_t before = world.entities.size();
  const bool plain = world.types.watching_removal() == 0;
  const std::size_t alive = plain ? 0 : count_alive(world, entities);
  Deferral deferral(world.queue);
  if (entities.size() == 1) {
    destroy_each(world, std::array{entities[0]});
  } else {
    destroy_each(world, std::vector(entities.begin(), entities.end()));
  }
  deferral.close();
  return plain ? before - world.entities.size() : alive;
}

void destroy_now(World& world, Entity entity, FirstError& errors,
                 const SparseIntSet* spared) noexcept {
  if (!world.entities.alive(entity)) return;
  errors.attempt([&] {
    const TypeMask mask = world.entities.masks().of(entity.index());
    if ((mask & world.types.watching_removal()) == 0) return destroy_plain(world, entity, mask);
    if (!has_dependents(world, entity.index())) return destroy_one(world, entity, errors);
    destroy_cascade(world, plan_cascade(world, entity.index(), spared), errors);
  });
}

void clear(World& world, FirstError& errors) noexcept {
  const Deferral deferral(world.queue);
  if (world.types.watching_removal() != 0) {
    const Departure departure(world.queue, {});
    const auto for_each_entity = [&entities = world.entities](const auto& step) {
      for (std::uint32_t index = 0, end = entities.extent(); index < end; ++index) {
        if (entities.occupied(index)) step(entities.at(index));
      }
    };
    for_each_entity([&](Entity entity) { announce_death(world, entity, true, errors); });
    for_each_entity([&](Entity entity) { finalise_all(world, entity, errors); });
  }
  for (const auto& column : world.types.all()) errors.attempt([&] { column->clear(); });
  world.queue.discard();
  world.entities.release_all();
  world.requests.forget_doomed();
}

}  // namespace tarn::detail
