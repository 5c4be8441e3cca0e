#include "state_view.hpp"

#include <algorithm>
#include <utility>

#include <tarn/ledger/snapshot.hpp>
#include <tarn/state/relation_column.hpp>

namespace tarn::detail::changes {
namespace {

using Declarations = std::span<const std::shared_ptr<const Declaration>>;

struct Nothing {
  PoolTable pools{{}, Memory{}};
  LinkTable links{Memory{}};
  HiddenRows hidden{Memory{}};
};

const Nothing& nothing() noexcept {
  static const Nothing empty;
  return empty;
}

std::shared_ptr<const Declaration> declaration_of(Declarations all, const TypeKey* key) {
  if (key == nullptr) return nullptr;
  const auto found = std::ranges::find_if(all, [key](const auto& one) { return one->is_of(*key); });
  return found != all.end() ? *found : nullptr;
}

Holders holders_of(const Column& column) noexcept {
  if (const RelationColumn* relation = column.as_relation()) return {.links = &relation->links()};
  const ComponentColumn& component = *column.as_component();
  return {.indices = &column.indices(),
          .pools = component.pools(),
          .value_array = component.value_array()};
}

bool is_empty(const Holders& holders) noexcept {
  if (holders.pools != nullptr) return holders.pools->count() == 0;
  if (holders.links != nullptr) return holders.links->size() == 0;
  return holders.indices != nullptr ? holders.indices->empty() : holders.entities.empty();
}

/// Null if it holds nothing.
TypeView* add_view(std::vector<TypeView>& views, const Recipe& recipe, const ValueOps* ops,
                   const Holders& holders, Declarations declarations) {
  if (is_empty(holders)) return nullptr;
  TypeView& view = views.emplace_back();
  view.type = std::make_shared<PatchType>(
      recipe, recipe.key != nullptr ? ops : nullptr, holders.pools != nullptr,
      recipe.description ? declaration_of(declarations, recipe.key) : nullptr);
  view.holders.value_array = holders.value_array;
  if (holders.indices != nullptr) view.holders.indices = holders.indices;
  if (holders.pools != nullptr) view.holders.pools = holders.pools;
  if (holders.links != nullptr) view.holders.links = holders.links;
  if (!holders.entities.empty()) {
    view.own_indices = std::make_unique<SparseIntSet>();
    view.own_indices->insert_indices(holders.entities);
    view.holders.indices = view.own_indices.get();
  }
  return &view;
}

void add_resources(std::vector<TypeView>& views, std::span<const std::unique_ptr<ResourceSlot>> all,
                   Declarations declarations, const Focus& focus) {
  for (const auto& slot : all) {
    if (slot->value() == nullptr) continue;
    auto declared = declaration_of(declarations, slot->key);
    if (!focus.takes(*slot, declared.get())) continue;
    TypeView& view = views.emplace_back();
    view.type = std::make_shared<PatchType>(*slot, std::move(declared));
    view.holders.value_array = slot->value();
  }
}

}  // namespace

TypeView::TypeView() noexcept
    : holders{&nothing().pools.indices(), &nothing().pools, &nothing().links},
      hidden(&nothing().hidden) {}

const void* TypeView::value(std::size_t place) const {
  if (holders.value_array != nullptr)
    return static_cast<const std::byte*>(holders.value_array) + (place * type->size);
  if (backup != nullptr) return backup->value_at(place);
  const auto narrow = static_cast<std::uint32_t>(place);
  if (const RelationColumn* relation = column->as_relation()) return relation->value_at(narrow);
  const ComponentColumn& component = *column->as_component();
  return type->pooled ? component.pool_editor().value(narrow) : component.value_at(place);
}

StateView::StateView(StateRef state, const Focus& focus)
    : entities(state.world != nullptr ? &state.world->entities : &state.snapshot->entities),
      modules(state.world != nullptr ? &state.world->modules : &state.snapshot->modules) {
  if (const World* world = state.world) {
    const Declarations declarations = world->types.declarations();
    for (const auto& column : world->types.all()) {
      if (!focus.takes(column->recipe, column->transient)) continue;
      TypeView* view =
          add_view(types, column->recipe, &ops_of(*column), holders_of(*column), declarations);
      if (view == nullptr) continue;
      view->column = column.get();
      view->can_copy = column->can_save();
      if (column->as_component() != nullptr) view->hidden = &column->as_component()->hidden();
    }
    add_resources(types, ResourceAccess::slots_of(world->resources), declarations, focus);
    return;
  }
  const Snapshot& snapshot = *state.snapshot;
  for (const Snapshot::Type& type : snapshot.types) {
    if (!type.contents || !focus.takes(type.recipe, type.transient)) continue;
    TypeView* view =
        add_view(types, type.recipe, type.ops, type.contents->holders(), snapshot.declarations);
    if (view == nullptr) continue;
    view->backup = type.contents.get();
    view->hidden = &type.hidden;
  }
  add_resources(types, snapshot.resources, snapshot.declarations, focus);
}

Hiding hiding_of(const HiddenRows& rows, std::uint32_t index) noexcept {
  return rows.rows().contains(index) ? rows.seconds_left(index).value_or(hidden_for_good) : shown;
}

}  // namespace tarn::detail::changes
