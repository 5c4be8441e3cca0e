// The columns of a ledger, or the terms of a query, as the sources of a table.
#include <algorithm>
#include <utility>

#include <tarn/export/to_arrow.hpp>
#include <tarn/ledger/ledger.hpp>
#include <tarn/reflect/builtins.hpp>
#include <tarn/reflect/descriptions.hpp>

#include "batches.hpp"

namespace tarn {
namespace detail::table {
namespace {

/// All but how to read it. `column` is null for a type that the ledger has not used yet.
Source source_for(const World& world, const Column* column, const TypeKey* key) {
  Source source{.name = {}, .type = nullptr, .role = Source::Role::plain, .read = {}};
  if (const Builtin* builtin = builtin_of(key)) {
    source.name = builtin->name;
    source.type = &builtin->type();
  } else if (column != nullptr) {
    source.name = column->name();
    source.type = type_in(column->recipe);
  } else if (const Declaration* declared = world.types.declaration(*key)) {
    source.name = declared->name;
    source.type = &type_in(*declared);
  } else {
    source.name = key->name;
  }
  const ComponentColumn* values = column != nullptr ? column->as_component() : nullptr;
  if (values != nullptr && values->pools() != nullptr) source.role = Source::Role::pooled;
  return source;
}

Source source_for_type(const World& world, ComponentId id) {
  const Column& column = world.types.at(id);
  Source source = source_for(world, &column, column.recipe.key);
  if (const RelationColumn* relation = column.as_relation()) {
    source.role = column.policy().exclusive ? Source::Role::link : Source::Role::links;
    source.read = [&world, relation](std::size_t /*row*/, Entity entity, Source::Visit visit) {
      for (const Entity target : LinkedEntities(world, relation, End::source, entity)) {
        visit(link_value(world, relation, entity, target), target);
      }
    };
  } else {
    source.read = [&world, &column](std::size_t /*row*/, Entity entity, Source::Visit visit) {
      if (const void* value = visible_value(world, *column.as_component(), entity)) {
        visit(value, {});
      }
    };
  }
  return source;
}

Source source_for_term(const World& world, const Term& term) {
  Source source = source_for(world, world.types.find(*term.key), term.key);
  if (term.reach == Term::Reach::link) source.role = Source::Role::link;
  if (term.reach == Term::Reach::parent) source.name = "parent_" + source.name;
  if (term.reach == Term::Reach::ancestor) source.name = "ancestor_" + source.name;
  return source;
}

}  // namespace

ArrowStream matches_to_arrow(const World& world, std::span<const Term> terms,
                             std::vector<Entity> entities, std::vector<Cell> cells,
                             const ExportOptions& options) {
  const auto lanes = static_cast<std::size_t>(std::ranges::count_if(terms, &Term::is_lane));
  const auto shared = std::make_shared<std::vector<Cell>>(std::move(cells));
  std::vector<Source> sources;
  for (const Term& term : terms) {
    if (!term.is_lane()) continue;
    const std::size_t lane = sources.size();
    sources.push_back(source_for_term(world, term));
    sources.back().read = [shared, lanes, lane](std::size_t row, Entity, Source::Visit visit) {
      const Cell& cell = (*shared)[(row * lanes) + lane];
      if (cell.value != nullptr) visit(cell.value, cell.target);
    };
  }
  return ArrowStream(std::make_shared<Batches>(std::move(entities), std::move(sources), options));
}

}  // namespace detail::table

ArrowStream to_arrow(const Ledger& ledger, std::vector<Entity> entities,
                     std::span<const ComponentId> types, const ExportOptions& options) {
  const detail::World& world = detail::LedgerAccess::world(ledger);
  for (const Entity entity : entities) world.entities.check_alive(entity, {});
  std::vector<detail::table::Source> sources;
  sources.reserve(types.size());
  for (const ComponentId id : types) sources.push_back(detail::table::source_for_type(world, id));
  return ArrowStream(
      std::make_shared<detail::table::Batches>(std::move(entities), std::move(sources), options));
}

ArrowStream to_arrow(const Ledger& ledger, std::vector<Entity> entities,
                     const ExportOptions& options) {
  std::vector<ComponentId> types;
  for (const auto& column : detail::LedgerAccess::world(ledger).types.all()) {
    types.push_back(column->id());
  }
  return to_arrow(ledger, std::move(entities), types, options);
}

}  // namespace tarn
