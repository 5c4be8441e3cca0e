// Entities and ledgers as text, for debugging.
#include <algorithm>
#include <iomanip>
#include <ostream>
#include <sstream>
#include <utility>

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

void print_component(std::ostream& out, const detail::ComponentColumn& column, Entity entity,
                     std::size_t row) {
  print_value(out << column.name(), column, column.value_at(row));
  if (const detail::PoolTable* pools = column.pools()) {
    const std::uint32_t pool = pools->pool_of()[row];
    out << " (pool " << pools->id_of(pool) << " of " << pools->size_of(pool) << ')';
  }
  if (!column.contains(entity)) out << " (inherited)";
  if (const auto seconds = column.hidden().seconds_left(entity.index())) {
    out << " (disabled for " << *seconds << " s)";
  } else if (column.hidden().rows().contains(entity.index())) {
    out << " (disabled)";
  }
}

void print_entity(std::ostream& out, const detail::World& world, Entity entity) {
  const char* separator = "";
  out << entity << " {";
  for (const auto& column : world.types.all()) {
    if (const detail::RelationColumn* relation = column->as_relation()) {
      relation->links().for_each(detail::End::source, entity.index(), [&](std::uint32_t link) {
        out << std::exchange(separator, ", ") << column->name() << " -> "
            << world.entities.at(relation->links().target(link));
        print_value(out, *column, relation->value_at(link));
      });
      continue;
    }
    const std::size_t row = detail::visible_row(world, *column->as_component(), entity.index());
    if (row == SparseIntSet::npos) continue;
    print_component(out << std::exchange(separator, ", "), *column->as_component(), entity, row);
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
