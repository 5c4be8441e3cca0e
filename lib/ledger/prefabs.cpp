// What the tag `Prefab` and a link to a base imply.
#include "prefabs.hpp"

#include <algorithm>
#include <ranges>

#include <tarn/ledger/inheritance.hpp>
#include <tarn/ledger/links.hpp>

#include "creation.hpp"

namespace tarn::detail {
namespace {

void add_prefab_tag(World& world, Entity entity) {
  const Write add{.column = &column_for<Prefab>(world)};
  write_now(world, entity, {&add, 1});
}

void tag_descendants(World& world, Entity prefab) {
  const RelationColumn* children = find_relation<ChildOf>(world);
  if (children == nullptr) return;
  std::vector<Entity> untagged;
  walk_down(children->links(), prefab.index(), [&](std::uint32_t child, std::uint32_t /*parent*/) {
    if (world.has_tag<Prefab>(Entity(child))) return false;
    untagged.push_back(world.entities.at(child));
    return true;
  });
  // Children first: each tag brings us back here, to find nothing left to do.
  FirstError errors;
  for (const Entity entity : untagged | std::views::reverse) {
    errors.attempt([&] { add_prefab_tag(world, entity); });
  }
  errors.rethrow();
}

void follow_parent(World& world, Entity child, Entity parent) {
  if (world.has_tag<Prefab>(parent)) make_prefab(world, child);
}

void inherit(World& world, Entity entity, Entity base) {
  make_prefab(world, base);
  Bequest(world, base, entity, {}).give(world, {&entity, 1});
}

bool passes_on_copies(const World& world, const Column& column) noexcept {
  return column.as_component() != nullptr && column.policy().inheritance == Inherit::copy &&
         &column.indices() != world.tagged<Prefab>() &&
         &column.indices() != world.tagged<Disabled>();
}

}  // namespace

template <>
std::unique_ptr<Column> make_column<Prefab>(const Recipe& /*recipe*/, Memory memory) {
  auto column = std::make_unique<TypedColumn<Prefab>>(memory, memory);
  column->after_add = tag_descendants;
  return column;
}

template <>
std::unique_ptr<Column> make_relation<ChildOf>(const Recipe& /*recipe*/, Memory memory) {
  auto relation = std::make_unique<TypedRelation<ChildOf>>(memory);
  relation->after_add = follow_parent;
  relation->follows_prefabs = true;
  return relation;
}

template <>
std::unique_ptr<Column> make_relation<InstanceOf>(const Recipe& /*recipe*/, Memory memory) {
  auto relation = std::make_unique<TypedRelation<InstanceOf>>(memory);
  relation->after_add = inherit;
  return relation;
}

void make_prefab(World& world, Entity entity) {
  if (!world.has_tag<Prefab>(entity)) add_prefab_tag(world, entity);
}

void check_copyable(const Column& column, const ValueOps& ops, Entity base) {
  if (ops.copy != nullptr && ops.move != nullptr) return;
  raise(ErrorCode::not_copyable,
        {"the ", column.name(), " of entity ", to_string(base),
         " cannot be copied to an instance; see tarn::is_copyable and Inherit::shared"});
}

Bequest::Bequest(const World& world, Entity base, Entity heir, std::span<const Write> overrides)
    : base_(base), overrides_(overrides) {
  world.types.for_each_in(world.entities.masks().of(base.index()), [&](Column& column) {
    if (!passes_on_copies(world, column) || !column.contains(base) || column.contains(heir)) return;
    ComponentColumn* component = column.as_component();
    if (std::ranges::count(overrides, component, &Write::column) != 0) return;
    if (component->pools() == nullptr) check_copyable(column, component->ops(), base);
    columns_.push_back(component);
  });
}

void Bequest::give(World& world, std::span<const Entity> heirs) const {
  if (std::ranges::none_of(columns_, &Column::watches_writes)) {
    // No listener can tell that this is not one batch.
    for (ComponentColumn* column : columns_) {
      mark_all(world, *column, heirs);
      column->spread(heirs, column->indices().row_of(base_.index()));
    }
    return write_copies(world, heirs, overrides_);
  }

  std::vector<ValueBox> copies;
  std::vector<Write> writes;
  for (ComponentColumn* column : columns_) {
    if (column->pools() != nullptr) {
      writes.push_back(share_of(*column, base_));
    } else {
      writes.push_back({column, copies.emplace_back(column->ops(), column->value_of(base_)).get()});
    }
  }
  writes.insert(writes.end(), overrides_.begin(), overrides_.end());
  write_copies(world, heirs, writes);
}

void set_base(World& world, Entity entity, Entity base) {
  // So that a value which cannot be copied is refused before anything has changed.
  if (world.queue.empty() && world.entities.alive(entity) && world.entities.alive(base)) {
    static_cast<void>(Bequest(world, base, entity, {}));
  }
  link(world, relation_for<InstanceOf>(world), entity, base, nullptr);
}

}  // namespace tarn::detail
