// Destroying entities: one, many, and now or later.
#include <algorithm>
#include <array>

#include <boost/container/small_vector.hpp>
#include <boost/container/static_vector.hpp>

#include "batches.hpp"
#include "cascade.hpp"
#include "remove_hooks.hpp"

namespace tarn::detail {
namespace {

constexpr std::size_t destroy_block = 256;

/// Where no hook can tell, it goes column by column, so that the entities' cache misses overlap.
void destroy_together(World& world, std::span<const Entity> entities, FirstError& errors) {
  struct Dying {
    Entity entity;  // null if a storage has thrown: it stays alive with what is left
    TypeMask mask;
  };
  boost::container::static_vector<Dying, destroy_block> dying;
  boost::container::static_vector<std::uint32_t, destroy_block> indices;
  TypeMask types = 0;
  for (const Entity entity : entities) {
    if (!world.entities.alive(entity)) continue;
    indices.push_back(entity.index());
    dying.push_back({entity, world.entities.masks().of(entity.index())});
    types |= dying.back().mask;
  }
  if ((types & world.types.watching_removal()) != 0) {
    for (const Entity entity : entities) destroy_now(world, entity, errors);
    return;
  }

  if (!errors.attempt([&] { prepare_to_destroy(world, {indices.data(), indices.size()}); })) return;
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

/// Notes that they are to die, and returns how many were alive and not due to. There is room.
std::size_t doom(World& world, std::span<const Entity> entities) noexcept {
  return static_cast<std::size_t>(std::ranges::count_if(entities, [&](Entity entity) {
    return world.entities.alive(entity) && !world.queue.note_for_good(death_of(entity)) &&
           world.queue.under_way(Change::Kind::removal, entity, nullptr) == nullptr;
  }));
}

}  // namespace

void prepare_to_destroy(World& world, std::span<const std::uint32_t> indices) {
  TypeMask types = 0;
  for (const std::uint32_t index : indices) types |= world.entities.masks().of(index);
  world.types.for_each_in(
      types, [indices](Column& column) { SetAccess::prepare_to_erase(column.indices(), indices); });
}

void destroy_one(World& world, Entity entity, FirstError& errors) noexcept {
  errors.attempt([&] {
    prepare_to_destroy(world, std::array{entity.index()});
    const TypeMasks& masks = world.entities.masks();
    world.types.for_each_in(masks.of(entity.index()) & world.types.watching_removal(),
                            [entity](Column& column) {
                              if (column.contains(entity)) column.on_remove.prepare(entity);
                            });
    const UnderWay removal(world.queue, {Change::Kind::removal, entity});
    for_each_watcher(world, entity, [&](Column& column) {
      run_on_remove(world, column, entity, errors);
      if (column.as_relation() == nullptr || column.on_remove.empty()) return;
      run_on_remove(world, *column.as_relation(), End::target, entity, errors);
    });
    for_each_watcher(world, entity,
                     [&](Column& column) { run_on_destroy(world, column, entity, errors); });
    destroy_plain(world, entity, masks.of(entity.index()));
  });
}

void destroy_now(World& world, Entity entity, FirstError& errors,
                 const SparseIntSet* spared) noexcept {
  if (!world.entities.alive(entity)) return;
  errors.attempt([&] {
    const TypeMask mask = world.entities.masks().of(entity.index());
    if ((mask & world.types.watching_removal()) == 0) return destroy_plain(world, entity, mask);
    if (!has_dependents(world, entity.index())) return destroy_one(world, entity, errors);
    destroy_cascade(world, entity.index(), spared, errors);
  });
}

std::size_t destroy_all(World& world, std::span<const Entity> entities) {
  std::size_t count = 0;
  now_or_later(world.queue, "destroy", [&](When when) {
    if (when == When::later) {
      const std::vector<Entity> dependents = due_to_die_with(world, entities);
      world.queue.push(
          Entity{}, entities.size() + dependents.size(),
          [kept = keep_copy(world, entities)](World& later) { destroy_each(later, kept); });
      count = doom(world, entities);
      doom(world, dependents);
      return;
    }
    // The span may be part of a component that this destroys.
    const boost::container::small_vector<Entity, 1> own(entities.begin(), entities.end());
    const std::size_t before = world.entities.size();
    const bool watched = world.types.watching_removal() != 0;
    if (watched && own.size() > 1) world.queue.make_room(own.size());
    if (watched)
      count = own.size() == 1 ? std::size_t{world.entities.alive(own[0])} : doom(world, entities);
    destroy_each(world, {own.data(), own.size()});
    if (!watched) count = before - world.entities.size();
  });
  return count;
}

}  // namespace tarn::detail
