// A merge adds a file's entities under new handles, and takes them back if it fails.
#include <algorithm>

#include <tarn/io/text.hpp>
#include <tarn/ledger/ledger.hpp>

#include "arrival.hpp"
#include "install.hpp"

namespace tarn::detail::io {
namespace {

/// Gives a section the new handles. `handles` is by the file's index.
void remap(IncomingSection& section, const Population& population, std::span<const Entity> handles,
           Reading& reading) {
  for (Indices* indices : {&section.rows, &section.targets, &section.disabled, &section.timed}) {
    std::vector<std::uint32_t> mapped(indices->size());
    std::ranges::transform(*indices, mapped.begin(),
                           [handles](std::uint32_t index) { return handles[index].index(); });
    *indices = std::move(mapped);
  }
  const Type& type = *section.target.type;
  for (std::size_t at = 0; type.holds_entities() && at < section.value_count(); ++at) {
    const std::size_t dropped = type.visit_entities(section.values[at], [&](Entity& entity) {
      entity = population.alive(entity) ? handles[entity.index()] : Entity{};
    });
    if (dropped == 0) continue;
    reading.warn([&section] { return section.name; },
                 "several keys in " + in_quotes(section.name) +
                     " name entities that had died; they become null, and the last counts");
  }
}

/// Takes back values of which no listener has heard. The last row goes first, which takes no
/// memory.
void withdraw(const World& world, std::span<const Placement> placed) {
  FirstError later_errors;
  for (const Placement& one : placed) {
    for (std::size_t row = one.column != nullptr ? one.section->rows.size() : 0; row-- != 0;) {
      later_errors.attempt([&] { one.column->erase(world.entities.at(one.section->rows[row])); });
    }
  }
}

void add_section(World& world, Column& column, IncomingSection& section) {
  if (column.policy() != section.policy) column.set_policy(section.policy);
  column.open_to_options = false;
  if (RelationColumn* relation = column.as_relation()) return install(*relation, section);
  column.note_arrival<std::uint32_t>(section.rows);
  install(world.entities, *column.as_component(), section, Arrival::merge);
  column.as_component()->edit_hidden([&section](HiddenRows& rows) { add_hidden(rows, section); });
}

/// Only those that the ledger lacks.
void add_resources(World& world, std::span<const Placement> placed) {
  std::vector<ResourceSlot*> added;
  added.reserve(placed.size());
  Undo undo([&added] { std::ranges::for_each(added, &ResourceSlot::reset); });
  for (const auto [section, column] : placed) {
    if (column != nullptr) continue;
    const Declaration& declared = *world.types.declaration(section->target.name);
    ResourceSlot* slot = ResourceAccess::find(world.resources, *declared.key);
    if (slot != nullptr && slot->value() != nullptr) continue;
    declared.set_resource(declared, world.resources, section->values[0]);
    added.push_back(ResourceAccess::find(world.resources, *declared.key));
  }
  undo.dismiss();
}

}  // namespace

std::vector<Entity> add_contents(Ledger& ledger, Incoming& file, Reading& reading) {
  World& world = LedgerAccess::world(ledger);
  const Population& population = file.population;
  const std::vector<Placement> placed = place(ledger, file, reading);
  std::vector<Entity> handles(population.slots.size());
  std::vector<Entity> added = world.entities.create_many(static_cast<std::size_t>(
      std::ranges::count_if(population.slots, [](std::int32_t slot) { return slot >= 0; })));

  Undo release([&] {
    for (const Entity entity : added) world.entities.release(entity.index());
  });
  for (std::uint32_t index = 0, next = 0; index < handles.size(); ++index) {
    if (population.occupied(index)) handles[index] = added[next++];
  }
  for (IncomingSection& section : file.sections) remap(section, population, handles, reading);
  Undo undo([&] { withdraw(world, placed); });
  for (const Placement& one : placed) {
    if (one.column != nullptr) add_section(world, *one.column, *one.section);
  }
  for (const Entity entity : population.doomed) {
    if (population.alive(entity)) world.requests.destroy_later(handles[entity.index()]);
  }
  add_resources(world, placed);
  undo.dismiss();
  release.dismiss();

  FirstError errors;
  run_hooks(world, placed, errors);
  errors.rethrow();
  return added;
}

}  // namespace tarn::detail::io
