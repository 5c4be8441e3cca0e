#include "patch_hooks.hpp"

#include <algorithm>

#include "sort_stably.hpp"

namespace tarn::detail::changes {
namespace {

bool hears_removals(const Column& column) noexcept {
  const ComponentColumn* component = column.as_component();
  return !column.on_remove.empty() || (component != nullptr && component->on_destroy != nullptr);
}

bool hears_writes(const Column& column) noexcept {
  const ComponentColumn* component = column.as_component();
  return !column.on_add.empty() || !column.before_set.empty() || !column.on_set.empty() ||
         (component != nullptr && component->on_create != nullptr);
}

void sort_by_rank(auto& items) {
  sort_stably(items, [](const Item& item) { return item.column->rank(); });
}

/// What a hook does to the copy is lost, so the ledger gets the patch's own value.
void run_before_set(Column& column, Event event, const void* incoming, FirstError& errors) {
  const ValueOps& ops = column.as_component()->ops();
  ValueBox::Room room;
  const ValueBox copy(ops, incoming, room.of(ops));
  event.incoming = copy.get();
  column.before_set.tell_all(event, errors);
}

/// As for a `set`, listeners first see a default value.
void run_on_add(ComponentColumn& column, Event event, FirstError& errors) {
  column.on_add.tell(Role::observer, event, errors);
  if (!column.on_add.has(Role::listener) && column.before_set.empty()) return;
  const void* stored = event.value;
  ValueBox::Room room;
  ValueBox blank;
  if (column.ops().construct != nullptr &&
      errors.attempt([&] { blank = ValueBox(column.ops(), nullptr, room.of(column.ops())); })) {
    event.value = blank.get();
  }
  column.on_add.tell(Role::listener, event, errors);
  if (blank.get() != nullptr && !column.before_set.empty())
    run_before_set(column, event, stored, errors);
}

}  // namespace

PatchHooks::PatchHooks(const Fitting& fitting) : fitting_(fitting) {
  for (std::size_t at = 0; at < fitting.destinations.size(); ++at) {
    if (fitting.destinations[at].column != nullptr)
      list(fitting.own->types[at], fitting.destinations[at]);
  }
  for (const Item& item : fitting.leftovers) {
    if (hears_removals(*item.column)) leaving_.push_back(item);
  }
  sort_by_rank(leaving_);
  sort_by_rank(arriving_);
  sort_by_rank(written_);
}

void PatchHooks::list(const TypeChanges& changes, const Destination& destination) {
  Column* column = destination.column;
  const auto item = [column](const Group& group, std::size_t at) {
    return Item{column, group.entities[at], group.target(at)};
  };
  for (std::size_t at = 0; hears_removals(*column) && at < changes.removed.size(); ++at)
    leaving_.push_back(item(changes.removed, at));
  if (!hears_writes(*column)) return;
  for (std::size_t at = 0; at < changes.added.size(); ++at)
    arriving_.push_back(item(changes.added, at));
  for (std::size_t at = 0; at < changes.changed.size(); ++at) {
    const void* incoming = changes.value_after(changes.changed, at);
    if (!changes.type->same(changes.value_before(changes.changed, at), incoming))
      written_.push_back({item(changes.changed, at), incoming});
  }
  list_members(changes, destination);
}

/// Those that stay in a pool that is edited.
void PatchHooks::list_members(const TypeChanges& changes, const Destination& destination) {
  for (std::size_t at = 0; at < changes.pools.size(); ++at) {
    const PoolChange& pool = changes.pools[at];
    if (!pool.edited || changes.type->same(changes.value_before(pool), changes.value_after(pool)))
      continue;
    PoolTable& table = *destination.column->as_component()->pools();
    table.build_members();
    for (const std::uint32_t index : table.members().of(destination.pools[at])) {
      if (destination.listed.contains(index) || fitting_.is_dying(index)) continue;
      written_.push_back(
          {{destination.column, fitting_.world.entities.at(index)}, changes.value_after(pool)});
    }
  }
}

Event PatchHooks::event_of(const Item& item) const {
  const RelationColumn* relation = item.column->as_relation();
  if (relation == nullptr) return {item.entity, item.column->as_component()->value_of(item.entity)};
  return relation->event(fitting_.world.entities,
                         relation->links().find(item.entity.index(), item.target.index()));
}

void PatchHooks::ask() const {
  FirstError errors;
  for (const Written& item : written_) {
    if (item.column->before_set.empty() || item.column->as_relation() != nullptr) continue;
    run_before_set(*item.column, event_of(item), item.incoming, errors);
    errors.rethrow();
  }
  for (const Item& item : written_) item.column->on_set.prepare(item.entity);
  for (const Item& item : leaving_) item.column->on_remove.prepare(item.entity);
}

void PatchHooks::tell_removals(FirstError& errors) const noexcept {
  for (const Item& item : leaving_) {
    errors.attempt([&] { item.column->on_remove.tell_all(event_of(item), errors); });
  }
  for (const Item& item : leaving_) {
    const ComponentColumn* column = item.column->as_component();
    if (column == nullptr || column->on_destroy == nullptr) continue;
    errors.attempt([&] { column->on_destroy(*column, column->value_of(item.entity)); });
  }
}

void PatchHooks::tell_adds(const std::vector<Item>& items, FirstError& errors) const noexcept {
  for (const Item& item : items) {
    errors.attempt([&] {
      ComponentColumn* column = item.column->as_component();
      column != nullptr ? run_on_add(*column, event_of(item), errors)
                        : item.column->on_add.tell_all(event_of(item), errors);
    });
  }
  for (const Item& item : items) {
    const ComponentColumn* column = item.column->as_component();
    if (column == nullptr || column->on_create == nullptr) continue;
    errors.attempt([&] { column->on_create(*column, column->value_of(item.entity), item.entity); });
  }
}

void PatchHooks::tell_set(const Item& item, FirstError& errors) const noexcept {
  const RelationColumn* relation = item.column->as_relation();
  if (item.column->on_set.empty() || (relation != nullptr && !relation->has_data)) return;
  errors.attempt([&] { item.column->on_set.tell_all(event_of(item), errors); });
}

void PatchHooks::tell_sets(FirstError& errors) const noexcept {
  for (const Item& item : arriving_) tell_set(item, errors);
  for (const Item& item : written_) tell_set(item, errors);
}

void PatchHooks::take_back_removals() noexcept {
  // A storage that has refused its old values too is left without them.
  std::erase_if(leaving_, [](const Item& item) {
    const RelationColumn* relation = item.column->as_relation();
    return relation != nullptr
               ? relation->links().find(item.entity.index(), item.target.index()) == no_link
               : !item.column->contains(item.entity);
  });
  FirstError later_errors;
  tell_adds(leaving_, later_errors);
  for (const Item& item : leaving_) tell_set(item, later_errors);
}

}  // namespace tarn::detail::changes
