#include "prefabs.hpp"

#include <algorithm>
#include <ranges>

#include <tarn/core/undo.hpp>
#include <tarn/ledger/enabling.hpp>
#include <tarn/ledger/entity_name.hpp>
#include <tarn/ledger/removal.hpp>

#include "batches.hpp"
#include "linking.hpp"

namespace tarn::detail {
namespace {

bool stays_with_base(const World& world, const Column& column) noexcept {
  return &column == find_column<Disabled>(world) || &column == find_column<EntityName>(world) ||
         &column == find_column<DisabledTreeRoot>(world) ||
         &column == find_column<DisabledWithTree>(world);
}

}  // namespace

std::vector<Entity> descendants(const World& world, Entity root, When when, bool untagged) {
  std::vector<Entity> found;
  std::vector<Entity> stack;
  for (Entity parent = root;; stack.pop_back()) {
    const auto first_child = std::ssize(stack);
    for_each_linked(
        world, find_relation<ChildOf>(world), End::target, parent, view_of(when),
        [&](Entity child) {
          if (child != root && !(untagged && has_tag<Prefab>(world, child, view_of(when))))
            stack.push_back(child);
          return Flow::next;
        });
    if (stack.empty()) return found;
    std::reverse(stack.begin() + first_child, stack.end());
    parent = found.emplace_back(stack.back());
  }
}

void tag_descendants(World& world, Entity prefab, When when) {
  // Children first: each tag brings us back here, to find nothing left to do.
  const std::vector<Entity> untagged = descendants(world, prefab, when, true);
  FirstError errors;
  for (const Entity entity : untagged | std::views::reverse) {
    errors.attempt([&] { add(world, column_for<Prefab>(world), entity, when); });
  }
  errors.rethrow();
}

void join_prefab(World& world, Entity entity, When when, FunctionRef<void()> link) {
  if (has_tag<Prefab>(world, entity, view_of(when))) return link();
  ComponentColumn& tag = column_for<Prefab>(world);
  std::vector<Entity> tagged = descendants(world, entity, when, true);
  tagged.push_back(entity);
  Undo undo([&] {
    FirstError later_errors;
    for (const Entity one : tagged) later_errors.attempt([&] { remove(world, tag, one, when); });
  });
  add(world, tag, entity, when);
  link();
  undo.dismiss();
}

void inherit(World& world, RelationColumn& bases, Entity entity, Entity base, When when,
             FunctionRef<void()> link, FirstError& errors) {
  const BaseCopies from_base(world, base, entity, {}, when);
  const Entity old = first_linked(world, &bases, End::source, entity, view_of(when));
  join_prefab(world, base, when, [&] {
    std::vector<ValueBox> copies;
    std::vector<Write> writes = from_base.writes(copies);
    link();
    if (write(world, entity, writes, when, errors)) {
      return hide_like(world, base, from_base.columns(), {&entity, 1}, when);
    }
    errors.attempt([&] {
      old ? put_link(world, bases, entity, old, {}, when, errors)
          : void(unlink(world, bases, entity, base, when, errors));
    });
    errors.rethrow();
  });
}

void hide_like(World& world, Entity base, std::span<ComponentColumn* const> columns,
               std::span<const Entity> instances, When when) {
  for (ComponentColumn* column : columns) {
    const Visibility state = visibility_of(world, *column, base);
    if (state.enabled) continue;
    for (const Entity instance : instances) {
      set_visibility(world, *column, instance, {false, state.seconds, true}, when);
    }
  }
}

void check_copyable(const Column& column, const ValueOps& ops, Entity base) {
  if (ops.copy != nullptr && ops.move != nullptr) return;
  raise(ErrorCode::not_copyable,
        {"the ", column.name(), " of entity ", to_string(base),
         " cannot be copied to an instance; see tarn::is_copyable and Inherit::shared"});
}

BaseCopies::BaseCopies(World& world, Entity base, Entity instance, std::span<Write> overrides,
                       When when, bool is_child)
    : world_(&world), base_(base), when_(when), overrides_(overrides) {
  world.types.for_each_by_rank(world.entities.masks().of(base.index()), [&](Column& column) {
    ComponentColumn* component = column.as_component();
    if (component == nullptr || column.policy().inheritance != Inherit::copy ||
        component->marks_prefabs || (!is_child && stays_with_base(world, column)) ||
        own_value(world, *component, base, view_of(when)) == nullptr ||
        (instance && own_value(world, *component, instance, view_of(when)) != nullptr) ||
        std::ranges::count(overrides, component, &Write::column) != 0) {
      return;
    }
    if (component->pools() == nullptr) check_copyable(column, component->ops(), base);
    columns_.push_back(component);
  });
}

std::vector<Write> BaseCopies::writes(std::vector<ValueBox>& copies) const {
  std::vector<Write> writes;
  writes.reserve(columns_.size() + overrides_.size());
  for (ComponentColumn* column : columns_) {
    if (column->pools() != nullptr) {
      writes.push_back(share_of(*world_, *column, base_, when_));
    } else {
      const void* original = own_value(*world_, *column, base_, view_of(when_));
      writes.push_back({column, copies.emplace_back(column->ops(), original).get()});
    }
  }
  writes.insert(writes.end(), overrides_.begin(), overrides_.end());
  return writes;
}

void BaseCopies::give(std::span<const Entity> instances) const {
  if (when_ == When::now && std::ranges::none_of(columns_, &Column::watches_writes)) {
    // No listener can tell that this is not one batch.
    for (ComponentColumn* column : columns_) {
      column->note_arrival(instances);
      column->spread(instances, column->indices().row_of(base_.index()));
    }
    return write_copies(*world_, instances, overrides_, when_);
  }
  std::vector<ValueBox> copies;
  std::vector<Write> batch = writes(copies);
  write_copies(*world_, instances, batch, when_);
}

}  // namespace tarn::detail
