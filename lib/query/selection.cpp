#include <algorithm>
#include <utility>

#include <tarn/core/error.hpp>
#include <tarn/query/selection.hpp>
#include <tarn/state/relation_column.hpp>

namespace tarn::detail {
namespace {

using Ids = std::vector<std::uint32_t>;

PoolTable& pools_of(const World& world, const Subset& subset) {
  const Column* column = world.types.find(*subset.key);
  if (column == nullptr) {
    raise(ErrorCode::stale_pool, {subset.key->name, " has no pool ", to_string(subset.pool)});
  }
  return *column->as_component()->pools();
}

/// In row order, with or without the member index, so that building it changes no result.
Ids pool_members(const Selection& selection, const Subset& subset) {
  PoolTable& table = pools_of(*selection.world, subset);
  const std::uint32_t pool = table.index_of(subset.pool);
  if (selection.writes && !selection.world->queue.frozen()) table.build_members();

  Ids rows;
  rows.reserve(table.size_of(pool));
  if (table.members().built()) {
    rows.resize(table.size_of(pool));
    table.indices().rows_of(table.members().of(pool), rows.data());
    if (!std::ranges::is_sorted(rows)) std::ranges::sort(rows);
  } else {
    for (std::uint32_t row = 0; row < table.indices().size(); ++row) {
      if (table.pool_of()[row] == pool) rows.push_back(row);
    }
  }
  for (std::uint32_t& row : rows) row = table.indices().data()[row];
  return rows;
}

/// Null if the target can have no sources.
const LinkTable* links_to(const World& world, const Subset& subset) noexcept {
  const Column* column = world.types.find(*subset.key);
  if (column == nullptr || !world.entities.alive(subset.target)) return nullptr;
  return &column->as_relation()->links();
}

Ids members(const Selection& selection, const Subset& subset) {
  const World& world = *selection.world;
  if (subset.kind == Subset::Kind::pool) return pool_members(selection, subset);
  Ids ids;
  if (subset.kind == Subset::Kind::set) {
    std::ranges::copy_if(*subset.set, std::back_inserter(ids), [&](std::uint32_t id) {
      return id < world.entities.extent() && world.entities.occupied(id);
    });
  } else if (const LinkTable* links = links_to(world, subset)) {
    links->for_each(End::target, subset.target.index(),
                    [&](std::uint32_t link) { ids.push_back(links->source(link)); });
  }
  return ids;
}

void keep_members(Ids& ids, const World& world, const Subset& subset) {
  if (subset.kind == Subset::Kind::pool) {
    const PoolTable& table = pools_of(world, subset);
    std::erase_if(ids, [&, pool = table.index_of(subset.pool)](std::uint32_t id) {
      return !table.indices().contains(id) || table.pool_of()[table.indices().row_of(id)] != pool;
    });
  } else if (subset.kind == Subset::Kind::set) {
    std::erase_if(ids, [&](std::uint32_t id) { return !subset.set->contains(id); });
  } else {
    std::erase_if(ids, [&, links = links_to(world, subset)](std::uint32_t id) {
      return links == nullptr || links->find(id, subset.target.index()) == no_link;
    });
  }
}

}  // namespace

Selection::Selection(const World& source, bool may_write) noexcept
    : world(&source), writes(may_write) {}
Selection::Selection(const Selection& other) = default;
Selection& Selection::operator=(const Selection& other) = default;
Selection::~Selection() = default;

void Selection::narrow(Subset subset) {
  if (subset.kind == Subset::Kind::set && !subset.set) {
    raise(ErrorCode::invalid_argument, {"among takes a set, not a null pointer"});
  }
  subsets.push_back(std::move(subset));
}

std::vector<std::uint32_t> Selection::subset_members() const {
  Ids ids = members(*this, subsets.front());
  for (const Subset& subset : std::span(subsets).subspan(1)) keep_members(ids, *world, subset);
  return ids;
}

}  // namespace tarn::detail
