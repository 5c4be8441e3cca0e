#include <algorithm>

#include <tarn/ledger/enabling.hpp>
#include <tarn/ledger/reads.hpp>

#include "waiting_timers.hpp"

namespace tarn::detail {
namespace {

/// An `advance_timers` that waits.
struct Tick {
  double seconds;
  std::uint64_t command;
  const Tick* previous;
};

void apply(ComponentColumn& column, Entity entity, Visibility wanted) {
  if (!column.contains(entity)) return;
  column.edit_hidden([&](HiddenRows& rows) {
    wanted.enabled ? rows.show(entity.index()) : rows.hide(entity.index(), wanted.seconds);
  });
}

void advance(World& world, double seconds) noexcept {
  const SparseIntSet* paused = world.tagged<Disabled>();
  for (const auto& column : world.types.all()) {
    ComponentColumn* component = column->as_component();
    if (component == nullptr || component->hidden().timed().empty()) continue;
    component->edit_hidden([&](HiddenRows& rows) { rows.advance(seconds, paused); });
  }
}

const Tick* last_tick(const World& world) noexcept {
  return static_cast<const Tick*>(world.queue.find({Topic::timers}).data);
}

}  // namespace

void set_visibility(World& world, ComponentColumn& column, Entity entity, Visibility wanted) {
  now_or_later(world.queue, column.name(),
               [&](When when) { set_visibility(world, column, entity, wanted, when); });
}

void set_visibility(World& world, ComponentColumn& column, Entity entity, Visibility wanted,
                    When when) {
  if (!wanted.if_present) owned_value(world, column, entity);
  if (when == When::now) return apply(column, entity, wanted);
  if (own_value(world, column, entity, View::final) == nullptr) return;
  Visibility& kept = world.queue.buffer().keep(wanted);
  world.queue.push(entity, 1, [&column, entity, &kept](World&) { apply(column, entity, kept); });
  world.queue.note(about(Topic::visibility, column, entity), &kept);
}

void advance_timers(World& world, double seconds) {
  now_or_later(world.queue, "advance_timers", [&](When when) {
    if (when == When::now) return advance(world, seconds);
    CommandBuffer& buffer = world.queue.buffer();
    Tick& tick = buffer.keep(Tick{seconds, buffer.pushed() + 1, last_tick(world)});
    world.queue.push(Entity{}, 1, [seconds](World& later) { advance(later, seconds); });
    world.queue.note({Topic::timers}, &tick);
  });
}

Visibility visibility_of(const World& world, const ComponentColumn& column,
                         Entity entity) noexcept {
  const HiddenRows& hidden = column.hidden();
  Visibility state{!hidden.rows().contains(entity.index()), hidden.seconds_left(entity.index())};
  const Note note = world.queue.find(about(Topic::visibility, column, entity));
  if (note)
    state = note.data != nullptr ? *static_cast<const Visibility*>(note.data) : Visibility{};
  if (!state.seconds || has_tag<Disabled>(world, entity, View::final)) return state;

  const std::uint64_t since = std::max(note.command, world.queue.buffer().taken());
  for (const Tick* tick = last_tick(world); tick != nullptr && tick->command > since;
       tick = tick->previous) {
    *state.seconds -= tick->seconds;
    if (*state.seconds <= HiddenRows::tolerance) return {};
  }
  return state;
}

void keep_timers(World& world, const Column& changed, Entity entity) {
  if (&changed.indices() != world.tagged<Disabled>() || last_tick(world) == nullptr) return;
  for (const auto& column : world.types.all()) {
    const ComponentColumn* component = column->as_component();
    if (component == nullptr) continue;
    const NoteKey key = about(Topic::visibility, *column, entity);
    if (!component->hidden().seconds_left(entity.index()) && !world.queue.find(key)) continue;
    world.queue.make_room(1);
    world.queue.note(key, &world.queue.buffer().keep(visibility_of(world, *component, entity)));
  }
}

bool is_enabled(const World& world, const Column* column, Entity entity) noexcept {
  if (column == nullptr || !world.entities.alive(entity)) return false;
  const Entity holder = find_holder(world, *column->as_component(), entity).first;
  return holder && visibility_of(world, *column->as_component(), holder).enabled;
}

}  // namespace tarn::detail
