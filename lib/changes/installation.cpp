#include "installation.hpp"

#include <optional>
#include <ranges>

#include <tarn/ledger/removal.hpp>

#include "state_view.hpp"

namespace tarn::detail::changes {
namespace {

void set_hiding(ComponentColumn& column, Entity entity, Hiding hiding) {
  if (!column.contains(entity)) return;
  column.edit_hidden([&](HiddenRows& rows) {
    if (hiding == shown) return rows.show(entity.index());
    rows.hide(entity.index(), hiding != hidden_for_good ? std::optional(hiding) : std::nullopt);
  });
}

void install_resource(const TypeChanges& changes, ResourceSlot& slot, const Direction& direction) {
  if ((changes.*direction.going).size() != 0) return slot.reset();
  const Group& group = changes.changed.size() != 0 ? changes.changed : changes.*direction.coming;
  hand_over(*changes.type, (*(group.*direction.side).values)[0], direction,
            [&slot](void* value) { slot.assign(value); });
}

}  // namespace

void Installation::run(FirstError& errors) {
  const std::vector<TypeChanges>& types = fitting_.own->types;
  pools_.resize(types.size());
  std::size_t begun = 0;
  Undo go_back([&] {
    FirstError later_errors;
    while (begun-- != 0) {
      later_errors.attempt([&] { install(begun, backwards); });
      if (pools_[begun]) pools_[begun]->settle(backwards, later_errors);
    }
  });
  while (begun < types.size()) {
    if (types[begun].type->pooled)
      pools_[begun] =
          std::make_unique<PoolInstallation>(types[begun], fitting_.destinations[begun]);
    install(begun++, forwards);
  }
  prepare_to_finish();
  go_back.dismiss();
  finish(errors);
}

void Installation::install(std::size_t type, const Direction& direction) {
  const TypeChanges& changes = fitting_.own->types[type];
  const Destination& destination = fitting_.destinations[type];
  if (destination.slot != nullptr) return install_resource(changes, *destination.slot, direction);
  RelationColumn* relation = destination.column->as_relation();
  relation != nullptr ? install_links(fitting_, changes, *relation, direction)
                      : install_component(type, direction);
}

void Installation::install_component(std::size_t type, const Direction& direction) {
  const TypeChanges& changes = fitting_.own->types[type];
  const Destination& destination = fitting_.destinations[type];
  ComponentColumn& column = *destination.column->as_component();
  if (pools_[type]) pools_[type]->set_values(direction);
  // The last first, since the newest rows go without allocating.
  for (const Entity entity : (changes.*direction.going).entities | std::views::reverse) {
    if (column.contains(entity)) column.erase(entity);
  }
  for (const Group* group : {&changes.changed, &(changes.*direction.coming)}) {
    const Side& side = group->*direction.side;
    for (std::size_t at = 0; at < group->size(); ++at) {
      const Entity entity = group->entities[at];
      if (column.has_unique_key()) free_key(column, entity, (*side.values)[at]);
      column.note_arrival(entity.index());
      if (pools_[type]) {
        column.pool_editor().join(entity, destination.pools[side.pools[at]]);
      } else {
        hand_over(*changes.type, (*side.values)[at], direction,
                  [&](void* value) { column.store(entity, value); });
      }
    }
  }
  for (const Displaced& one : displaced_) {
    if (one.column == &column) set_hiding(column, one.entity, one.hiding);
  }
  // A slot that changes hands can be listed twice.
  for (const bool hides : {false, true}) {
    for (const Enabling& one : changes.enabling) {
      if ((one.*direction.hiding != shown) == hides)
        set_hiding(column, one.entity, one.*direction.hiding);
    }
  }
}

void Installation::free_key(ComponentColumn& column, Entity entity, const void* value) {
  const Entity holder = column.keys->holder(column, value);
  if (!holder || holder == entity) return;
  if (const Hiding hiding = hiding_of(column.hidden(), holder.index()); hiding != shown)
    displaced_.push_back({&column, holder, hiding});
  column.erase(holder);
}

void Installation::prepare_to_finish() {
  World& world = fitting_.world;
  std::vector<std::uint32_t> with_leftovers;
  with_leftovers.reserve(fitting_.leftovers.size());
  for (const Item& item : fitting_.leftovers) with_leftovers.push_back(item.entity.index());
  prepare_to_destroy(world, with_leftovers);
  std::size_t replaced = 0;
  for (const Entity entity : fitting_.own->created) {
    if (fitting_.is_dying(entity.index()))
      world.entities.prepare_to_replace(entity.index(), ++replaced);
  }
}

void Installation::finish(FirstError& errors) noexcept {
  EntityTable& entities = fitting_.world.entities;
  for (const auto& [column, entity, target] : fitting_.leftovers) {
    errors.attempt([column = column, entity = entity, target = target] {
      RelationColumn* relation = column->as_relation();
      relation != nullptr
          ? relation->erase_link(relation->links().find(entity.index(), target.index()))
          : column->erase(entity);
    });
  }
  for (const auto& pools : pools_) {
    if (pools) pools->settle(forwards, errors);
  }
  for (const Entity entity : fitting_.own->destroyed) {
    if (!fitting_.is_born(entity.index())) entities.release(entity.index());
  }
  for (const Entity entity : fitting_.own->created) {
    if (fitting_.is_dying(entity.index())) entities.replace(entity);
    fitting_.world.requests.withdraw(entity);  // it was for an earlier life
  }
  for (const Entity entity : fitting_.given.destroyed) {
    if (fitting_.handles != nullptr) fitting_.handles->forget(entity);
  }
  fitting_.keep();
}

}  // namespace tarn::detail::changes
