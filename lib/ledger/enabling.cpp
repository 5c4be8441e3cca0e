#include <tarn/ledger/enabling.hpp>
#include <tarn/ledger/writes.hpp>
#include <tarn/state/relation_column.hpp>

namespace tarn::detail {
namespace {

void apply(World& world, ComponentColumn& column, Entity entity, Visibility wanted) {
  if (wanted.if_present && !column.contains(entity)) return;
  check_owns(world, column, entity);
  column.edit_hidden([&](HiddenRows& rows) {
    wanted.enabled ? rows.show(entity.index()) : rows.hide(entity.index(), wanted.seconds);
  });
}

}  // namespace

void set_visibility(World& world, ComponentColumn& column, Entity entity, Visibility wanted) {
  if (!world.queue.deferring()) return apply(world, column, entity, wanted);
  if (!wanted.if_present) check_may_own(world, column, entity);
  queue_edit(world, column, entity,
             [&column, entity, wanted](World& later) { apply(later, column, entity, wanted); });
}

void advance_timers(World& world, double seconds) noexcept {
  const SparseIntSet* paused = world.tagged<Disabled>();
  for (const auto& column : world.types.all()) {
    ComponentColumn* component = column->as_component();
    if (component == nullptr || component->hidden().timed().empty()) continue;
    component->edit_hidden([&](HiddenRows& rows) { rows.advance(seconds, paused); });
  }
}

bool is_enabled(const World& world, const Column* column, Entity entity) noexcept {
  if (column == nullptr || !world.entities.alive(entity)) return false;
  const ComponentColumn& component = *column->as_component();
  return visible_row(world, component, entity.index()) != SparseIntSet::npos &&
         !component.hidden().rows().contains(entity.index());
}

}  // namespace tarn::detail
