#include "arrival.hpp"

#include <algorithm>

#include <tarn/ledger/ledger.hpp>
#include <tarn/reflect/registry.hpp>
#include <tarn/reflect/resources.hpp>

#include "install.hpp"

namespace tarn::detail::io {
namespace {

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

/// A save is exact, so a requirement adds only a type that the file knows nothing of.
void add_required(World& world, std::span<const Placement> placed, FirstError& errors) {
  for (const auto [section, column] : placed) {
    if (section->role != TypeRole::component) continue;
    // By place, since a hook may add a rule.
    for (std::size_t rule = 0; rule < column->as_component()->requirements().size(); ++rule) {
      ComponentColumn* required = column->as_component()->requirements()[rule];
      if (std::ranges::count(placed, required, &Placement::column) != 0) continue;
      for (const std::uint32_t index : section->rows) {
        errors.attempt([&] { add(world, *required, world.entities.at(index), When::now); });
      }
    }
  }
}

/// Listeners see a default value as the stored one. A value that can be edited trades places with
/// that meanwhile, unless this could throw and lose it; any other stays where it is.
void run_add_hooks(ComponentColumn& column, Entity entity, FirstError& errors) {
  const ValueOps& ops = column.ops();
  void* stored = column.value_of(entity);
  column.on_add.tell(Role::observer, {entity, stored}, errors);
  if (!column.on_add.has(Role::listener) && column.before_set.empty()) return;
  ValueBox::Room room;
  ValueBox blank;
  // Listeners must hear of the value even if there is no memory for a second one.
  if (ops.construct == nullptr ||
      !errors.attempt([&] { blank = ValueBox(ops, nullptr, room.of(ops)); })) {
    return void(column.on_add.tell(Role::listener, {entity, stored}, errors));
  }
  void* incoming = blank.get();
  const auto trade = [&] {
    column.writable&& ops.swaps_safely ? ops.swap(ops, stored, incoming)
                                       : std::swap(stored, incoming);
  };
  trade();
  column.on_add.tell(Role::listener, {entity, stored}, errors);
  column.before_set.tell_all({entity, stored, incoming}, errors);
  trade();
}

void run_link_hooks(const World& world, RelationColumn& relation, std::size_t count,
                    FirstError& errors) {
  if (!relation.watches_writes()) return;
  const auto end = static_cast<std::uint32_t>(relation.links().size());
  for (auto link = static_cast<std::uint32_t>(end - count); link < end; ++link) {
    relation.on_add.tell_all(relation.event(world.entities, link), errors);
    if (relation.has_data) relation.on_set.tell_all(relation.event(world.entities, link), errors);
  }
}

}  // namespace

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
  {
    const UnderWay arrival(world.queue, {Change::Kind::arrival});
    errors.attempt([&] { add_required(world, placed, errors); });
    for (const auto [section, column] : placed) {
      if (section->role != TypeRole::relation) continue;
      run_link_hooks(world, *column->as_relation(), section->rows.size(), errors);
    }
    for_each_value(
        [&](ComponentColumn& column, Entity entity) { run_add_hooks(column, entity, errors); });
    for_each_value([](ComponentColumn& column, Entity entity) {
      if (column.on_create != nullptr) column.on_create(column, column.value_of(entity), entity);
    });
  }
  for_each_value([&](ComponentColumn& column, Entity entity) {
    column.on_set.tell_all({entity, column.value_of(entity)}, errors);
  });
  errors.attempt([&] { deferral.close(); });
}

}  // namespace tarn::detail::io
