// The steps of a load and of a merge, and their hooks.
//
// All values go in first, in bulk, and the hooks follow under one deferral. So a hook finds every
// entity whole, and none can disturb the row order or the pool ids that the file gives.
#include <algorithm>

#include <tarn/io/shapes.hpp>
#include <tarn/ledger/ledger.hpp>
#include <tarn/reflect/registry.hpp>
#include <tarn/reflect/resources.hpp>

#include "incoming.hpp"
#include "install.hpp"

namespace tarn::detail::io {
namespace {

struct Placement {
  IncomingSection* section;
  Column* column;  // null for a resource
};

void register_new_type(Ledger& ledger, const IncomingSection& section) {
  if (section.role == TypeRole::resource) {
    by_id::register_resource(ledger, {.name = section.name, .type = section.type});
  } else if (section.role == TypeRole::relation) {
    by_id::register_relation(ledger, {.name = section.name, .type = section.type});
  } else {
    by_id::register_component(
        ledger, {.name = section.name,
                 .type = section.type,
                 .pooled = section.pooled,
                 .dedup = section.interns_on_write ? Dedup::on_write : Dedup::on_request});
  }
}

/// Whether the ledger pools the type, or would once it was registered.
bool will_be_pooled(const World& world, const IncomingSection& section) {
  const KnownType& target = section.target;
  if (section.is_new) return section.pooled;
  if (target.builtin != nullptr) return false;
  if (target.column != nullptr) return target.column->as_component()->pools() != nullptr;
  const Declaration& declared = *world.types.declaration(target.name);
  return declared.make_component({}, Memory{})->as_component()->pools() != nullptr;
}

/// The last steps that can refuse a file, and then the first change: types are registered. They are
/// returned in the order of hooks.
std::vector<Placement> place(Ledger& ledger, Incoming& file, Reading& reading) {
  for (IncomingSection& section : file.sections) {
    if (section.role != TypeRole::component) continue;
    if (!will_be_pooled(LedgerAccess::world(ledger), section) && section.pooled) {
      unpool(section, reading);
    }
  }
  std::vector<Placement> placed;
  for (IncomingSection& section : file.sections) {
    if (section.is_new) register_new_type(ledger, section);
    const bool has_column = section.role != TypeRole::resource;
    placed.push_back({&section, has_column ? &column_of(ledger, section.target) : nullptr});
    if (has_column) LedgerAccess::world(ledger).meet(*placed.back().column);
    if (section.is_new && has_column) placed.back().column->options_chosen = false;
  }
  std::ranges::sort(placed, {}, [](const Placement& one) {
    return std::pair(one.column != nullptr ? one.column->rank() : 0, one.section);
  });
  return placed;
}

void install(World& world, Placement placed, Arrival arrival) {
  const auto [section, column] = placed;
  if (column->policy() != section->policy) column->set_policy(section->policy);
  column->open_to_options = false;
  if (RelationColumn* relation = column->as_relation()) return io::install(*relation, *section);
  io::install(world, *column->as_component(), *section, arrival);
}

/// A merge gives only those that the ledger lacks.
void install_resources(World& world, std::span<const Placement> placed, Arrival arrival) {
  std::vector<const ResourceSlot*> given;
  for (const auto [section, column] : placed) {
    if (column != nullptr) continue;
    const Declaration& declared = *world.types.declaration(section->target.name);
    ResourceSlot* slot = ResourceAccess::find(world.resources, *declared.key);
    if (arrival == Arrival::merge && slot != nullptr && slot->value() != nullptr) continue;
    declared.set_resource(declared, world.resources, section->values[0]);
    given.push_back(ResourceAccess::find(world.resources, *declared.key));
  }
  if (arrival == Arrival::merge) return;
  for (const auto& slot : ResourceAccess::slots(world.resources)) {
    const Declaration* declared = world.types.declaration(*slot->key);
    if (declared == nullptr || slot->transient || !why_unsavable(type_in(*declared)).empty())
      continue;
    if (std::ranges::count(given, slot.get()) == 0) slot->reset();
  }
}

/// A save is exact, so a requirement adds only a type that the file knows nothing of.
void add_required(World& world, std::span<const Placement> placed, FirstError& errors) {
  for (const auto [section, column] : placed) {
    if (section->role != TypeRole::component) continue;
    const std::span rules = column->as_component()->requirements();
    for (ComponentColumn* required : std::vector(rules.begin(), rules.end())) {
      if (std::ranges::count(placed, required, &Placement::column) != 0) continue;
      for (const std::uint32_t index : section->rows) {
        errors.attempt([&] { add(world, *required, world.entities.at(index), When::now); });
      }
    }
  }
}

/// `on_add` and `before_set`, which see a default value as the stored one. A value that can be
/// edited trades places with that meanwhile; any other stays where it is.
void run_add_hooks(ComponentColumn& column, Entity entity, FirstError& errors) {
  const ValueOps& ops = column.ops();
  void* stored = column.value_of(entity);
  ValueBox::Room room;
  ValueBox blank;
  // Listeners must hear of the value even if there is no memory for a second one.
  if (ops.construct == nullptr ||
      !errors.attempt([&] { blank = ValueBox(ops, nullptr, room.of(ops)); })) {
    return column.on_add.emit({entity, stored}, errors);
  }
  void* incoming = blank.get();
  const auto trade = [&] {
    column.writable ? ops.swap(ops, stored, incoming) : std::swap(stored, incoming);
  };
  trade();
  column.on_add.emit({entity, stored}, errors);
  column.before_set.emit({entity, stored, incoming}, errors);
  trade();
}

void run_link_hooks(const World& world, RelationColumn& relation, std::size_t count,
                    FirstError& errors) {
  if (!relation.watches_writes()) return;
  const auto end = static_cast<std::uint32_t>(relation.links().size());
  for (auto link = static_cast<std::uint32_t>(end - count); link < end; ++link) {
    relation.on_add.emit(relation.event(world.entities, link), errors);
    if (relation.has_data) relation.on_set.emit(relation.event(world.entities, link), errors);
  }
}

/// As in a batch, each step runs for all types before the next.
void run_hooks(World& world, std::span<const Placement> placed, FirstError& errors) {
  const auto for_each_value = [&](const auto& step) {
    for (const auto [section, column] : placed) {
      if (section->role != TypeRole::component || !column->watches_writes()) continue;
      for (const std::uint32_t index : section->rows) {
        errors.attempt([&] { step(*column->as_component(), world.entities.at(index)); });
      }
    }
  };
  Deferral deferral(world.queue);
  errors.attempt([&] { add_required(world, placed, errors); });
  for (const auto [section, column] : placed) {
    if (section->role != TypeRole::relation) continue;
    run_link_hooks(world, *column->as_relation(), section->rows.size(), errors);
  }
  for_each_value([&](ComponentColumn& column, Entity entity) {
    if (!column.on_add.empty() || !column.before_set.empty()) run_add_hooks(column, entity, errors);
  });
  for_each_value([](ComponentColumn& column, Entity entity) {
    if (column.on_create != nullptr) column.on_create(column, column.value_of(entity), entity);
  });
  for_each_value([&](ComponentColumn& column, Entity entity) {
    column.on_set.emit({entity, column.value_of(entity)}, errors);
  });
  errors.attempt([&] { deferral.close(); });
}

/// Gives a section the new handles. `handles` is by the file's index.
void remap(IncomingSection& section, const Population& population,
           std::span<const Entity> handles) {
  for (Indices* indices : {&section.rows, &section.targets, &section.disabled, &section.timed}) {
    std::vector<std::uint32_t> mapped(indices->size());
    std::ranges::transform(*indices, mapped.begin(),
                           [handles](std::uint32_t index) { return handles[index].index(); });
    *indices = std::move(mapped);
  }
  const Type& type = *section.target.type;
  for (std::size_t at = 0; type.holds_entities() && at < section.value_count(); ++at) {
    type.visit_entities(section.values[at], [&](Entity& entity) {
      entity = population.alive(entity) ? handles[entity.index()] : Entity{};
    });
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

/// A type keeps its own order unless the file has one for it.
void install_row_orders(World& world, std::span<const Placement> placed,
                        std::optional<std::uint64_t> wait) {
  std::vector<OrderState> states;
  for (const auto& column : world.types.all()) states.push_back({.order = column->row_order});
  for (const auto& [section, column] : placed) {
    if (column == nullptr || column->as_component() == nullptr) continue;
    if (!wait && section->order.order == RowOrder::aligned) continue;
    OrderState& state = states[static_cast<std::size_t>(column->id())] = section->order;
    const bool is_pooled = column->as_component()->pools() != nullptr;
    if (state.order == RowOrder::by_pool && !is_pooled) state.order = RowOrder::aligned;
  }
  const auto state_of = [&](const Column& column) {
    return states[static_cast<std::size_t>(column.id())];
  };
  resume_alignment(world, wait.value_or(0), state_of, nullptr);
}

}  // namespace

void replace_contents(Ledger& ledger, Incoming& file, Reading& reading) {
  World& world = LedgerAccess::world(ledger);
  const std::vector<Placement> placed = place(ledger, file, reading);
  std::vector<const Placement*> by_id(world.types.all().size());
  for (const Placement& one : placed) {
    if (one.column != nullptr) by_id[static_cast<std::size_t>(one.column->id())] = &one;
  }
  prepare_to_clear(world);
  FirstError errors;
  if (world.types.watching_removal() != 0) clear(world, errors);

  const Population& population = file.population;
  const auto fill = [&](Column& column) {
    // The pinned pools of a type that is not described stay.
    column.recipe.description ? column.reset() : column.clear();
    const auto id = static_cast<std::size_t>(column.id());
    if (id < by_id.size() && by_id[id] != nullptr) install(world, *by_id[id], Arrival::load);
  };
  detail::replace_contents(
      world,
      [&](EntityTable& entities) {
        entities.assign(population.slots, population.first_generation);
      },
      fill,
      [&] {
        world.requests.forget_doomed();
        for (const Entity entity : population.doomed) world.requests.destroy_later(entity);
        world.requests.reset = population.reset;
        install_row_orders(world, placed, population.alignment_wait);
        install_resources(world, placed, Arrival::load);
      });

  run_hooks(world, placed, errors);
  errors.rethrow();
}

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
  for (IncomingSection& section : file.sections) remap(section, population, handles);
  Undo undo([&] { withdraw(world, placed); });
  for (const Placement& one : placed) {
    if (one.column != nullptr) install(world, one, Arrival::merge);
  }
  for (const Entity entity : population.doomed) {
    if (population.alive(entity)) world.requests.destroy_later(handles[entity.index()]);
  }
  install_resources(world, placed, Arrival::merge);
  undo.dismiss();
  release.dismiss();

  FirstError errors;
  run_hooks(world, placed, errors);
  errors.rethrow();
  return added;
}

}  // namespace tarn::detail::io
