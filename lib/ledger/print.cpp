// Entities and ledgers as text, for debugging.
#include <algorithm>
#include <iomanip>
#include <ostream>
#include <sstream>
#include <utility>

#include <tarn/ledger/entity_name.hpp>
#include <tarn/ledger/entity_ref.hpp>
#include <tarn/ledger/ledger.hpp>
#include <tarn/state/declaration.hpp>
#include <tarn/state/relation_column.hpp>

namespace tarn {
namespace {

void print_value(std::ostream& out, const detail::Column& column, const void* value) {
  if (!column.recipe.description) return;
  const std::string text = column.recipe.description->to_text(value);
  if (!text.empty()) out << " = " << text;
}

void print_component(std::ostream& out, const detail::World& world,
                     const detail::ComponentColumn& column, Entity entity, const void* value) {
  print_value(out << column.name(), column, value);
  const Entity owner = detail::find_holder(world, column, entity).first;
  if (column.pools() != nullptr) {
    const PoolId pool = detail::resolve(world, column, owner);
    out << " (pool " << pool << " of " << detail::pool_size(world, column, pool.index()) << ')';
  }
  if (owner != entity) out << " (inherited)";
  const detail::Visibility state = detail::visibility_of(world, column, entity);
  if (state.seconds) {
    out << " (disabled for " << *state.seconds << " s)";
  } else if (!state.enabled) {
    out << " (disabled)";
  }
}

void print_entity(std::ostream& out, const detail::World& world, Entity entity) {
  const char* separator = "";
  out << detail::label_of(world, entity) << " {";
  const detail::Column* names = world.types.find(detail::type_key<EntityName>);
  for (const auto& column : world.types.all()) {
    if (column.get() == names) continue;
    if (const detail::RelationColumn* relation = column->as_relation()) {
      for (const Entity target : LinkedEntities(world, relation, detail::End::source, entity)) {
        out << std::exchange(separator, ", ") << column->name() << " -> "
            << detail::label_of(world, target);
        print_value(out, *column, detail::link_value(world, relation, entity, target));
      }
    } else if (const void* value = detail::visible_value(world, *column->as_component(), entity)) {
      print_component(out << std::exchange(separator, ", "), world, *column->as_component(), entity,
                      value);
    }
  }
  out << '}';
}

}  // namespace

// Both go through a string, so that the flags of `out` neither affect them nor change.

std::ostream& operator<<(std::ostream& out, const EntityRef& entity) {
  if (!entity.alive()) return out << to_string(entity.entity()) + " (not alive)";
  std::ostringstream text;
  print_entity(text, detail::LedgerAccess::world(entity.ledger()), entity.entity());
  return out << text.view();
}

std::ostream& operator<<(std::ostream& out, const Ledger& ledger) {
  const auto columns = ledger.world_->types.all();
  std::size_t width = 4;
  for (const auto& column : columns) width = std::max(width, column->name().size());

  std::ostringstream text;
  const auto line = [&](std::string_view type, auto count, const std::string& pools, auto bytes) {
    text << "  " << std::left << std::setw(static_cast<int>(width)) << type << std::right
         << std::setw(12) << count << std::setw(12) << pools << std::setw(14) << bytes << '\n';
  };
  text << "Ledger: " << ledger.size() << (ledger.size() == 1 ? " entity, " : " entities, ")
       << ledger.memory_usage() << " bytes\n";
  if (!columns.empty()) line("type", "count", "pools", "bytes");
  for (const auto& column : columns) {
    const detail::RelationColumn* relation = column->as_relation();
    const detail::PoolTable* pools =
        relation != nullptr ? nullptr : column->as_component()->pools();
    line(column->name(), relation != nullptr ? relation->links().size() : column->indices().size(),
         pools != nullptr ? std::to_string(pools->count()) : "-", column->memory_usage());
  }
  return out << text.view();
}

}  // namespace tarn
