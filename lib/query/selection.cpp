#include <algorithm>
#include <optional>
#include <utility>

#include <tarn/core/error.hpp>
#include <tarn/query/inherited_values.hpp>
#include <tarn/query/ordering.hpp>
#include <tarn/query/selection.hpp>
#include <tarn/state/relation_column.hpp>

namespace tarn::detail {
namespace {

using Ids = std::vector<std::uint32_t>;

/// Null if the type is not registered.
const Column* subset_column(const World& world, const Subset& subset) noexcept {
  if (subset.key != nullptr) return world.types.find(*subset.key);
  return world.types.all()[static_cast<std::size_t>(subset.id)].get();
}

const ComponentColumn& pooled_column(const World& world, const Subset& subset) {
  const Column* column = subset_column(world, subset);
  if (column == nullptr) {
    raise(ErrorCode::stale_pool, {subset.key->name, " has no pool ", to_string(subset.pool)});
  }
  return *column->as_component();
}

/// Keeps the entities that a query sees read their value from this pool.
void keep_readers(Ids& ids, const World& world, const ComponentColumn& column, std::uint32_t pool) {
  const InheritedValues inherited(world);
  const bool inherits =
      inherited.bases() != nullptr && column.policy().inheritance == Inherit::shared;
  std::erase_if(ids, [&](std::uint32_t id) {
    std::size_t row = column.indices().row_of(id);
    if (row == SparseIntSet::npos && inherits) row = inherited.row_of(column, id);
    return row == SparseIntSet::npos || column.pools()->pool_of()[row] != pool ||
           column.hidden().rows().contains(id);
  });
}

/// The entities that read the value of a pool through a base, in the order of their links.
Ids pool_heirs(const World& world, const ComponentColumn& column, std::uint32_t pool,
               const Ids& members) {
  const InheritedValues inherited(world);
  if (inherited.bases() == nullptr || column.policy().inheritance != Inherit::shared) return {};
  const SparseIntSet& instances = inherited.bases()->sources();
  std::optional<Ids> heirs = inherited.few_heirs(column, members, instances.size());
  if (heirs) {
    inherited.sort(*heirs);
  } else {
    std::ranges::copy_if(instances, std::back_inserter(heirs.emplace()),
                         [&](std::uint32_t id) { return !column.indices().contains(id); });
  }
  keep_readers(*heirs, world, column, pool);
  return std::move(*heirs);
}

/// In row order, with or without the member index, so that building it changes no result.
Ids own_members(const PoolTable& table, std::uint32_t pool) {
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
  for (std::uint32_t& row : rows) row = table.indices().id_at(row);
  return rows;
}

/// Those that `each_pool` gives: the pool's enabled members, then those that inherit its value.
Ids pool_members(const Selection& selection, const Subset& subset) {
  const World& world = *selection.world;
  const ComponentColumn& column = pooled_column(world, subset);
  PoolTable& table = *column.pools();
  const std::uint32_t pool = table.index_of(subset.pool);
  if (selection.writes && !world.queue.frozen()) table.build_members();

  Ids ids = own_members(table, pool);
  const Ids heirs = pool_heirs(world, column, pool, ids);
  if (const SparseIntSet& hidden = column.hidden().rows(); !hidden.empty()) {
    std::erase_if(ids, [&hidden](std::uint32_t id) { return hidden.contains(id); });
  }
  ids.insert(ids.end(), heirs.begin(), heirs.end());
  return ids;
}

/// Null if the target can have no sources.
const LinkTable* links_to(const World& world, const Subset& subset) noexcept {
  const Column* column = subset_column(world, subset);
  if (column == nullptr || !world.entities.alive(subset.target)) return nullptr;
  return &column->as_relation()->links();
}

Ids members(const Selection& selection, const Subset& subset) {
  const World& world = *selection.world;
  if (subset.kind == Subset::Kind::order) return subset.ordering->members();
  if (subset.kind == Subset::Kind::pool) return pool_members(selection, subset);
  Ids ids;
  if (subset.kind == Subset::Kind::set) {
    std::ranges::copy_if(*subset.set, std::back_inserter(ids), [&](std::uint32_t id) {
      return id < world.entities.extent() && world.entities.occupied(id);
    });
  } else if (subset.kind == Subset::Kind::handles) {
    for (const Entity entity : subset.handles) {
      if (world.entities.alive(entity)) ids.push_back(entity.index());
    }
  } else if (const LinkTable* links = links_to(world, subset)) {
    links->for_each(End::target, subset.target.index(),
                    [&](std::uint32_t link) { ids.push_back(links->source(link)); });
  }
  return ids;
}

void keep_members(Ids& ids, const World& world, const Subset& subset) {
  if (subset.kind == Subset::Kind::pool) {
    const ComponentColumn& column = pooled_column(world, subset);
    keep_readers(ids, world, column, column.pools()->index_of(subset.pool));
  } else if (subset.kind == Subset::Kind::set) {
    std::erase_if(ids, [&](std::uint32_t id) { return !subset.set->contains(id); });
  } else if (subset.kind == Subset::Kind::handles) {
    std::erase_if(
        ids, [&](std::uint32_t id) { return !subset.handles.contains(world.entities.at(id)); });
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
  if (&unordered() == this) return subsets.push_back(std::move(subset));
  Selection source = unordered();
  source.narrow(std::move(subset));
  *this = ordered(source, subsets.front().ordering->rule, nullptr);
}

const Selection& Selection::unordered() const noexcept {
  return !subsets.empty() && subsets.front().ordering ? subsets.front().ordering->source : *this;
}

const LinkTable* Selection::sole_links() const noexcept {
  const bool is_sole = subsets.size() == 1 && subsets.front().kind == Subset::Kind::sources;
  return is_sole ? links_to(*world, subsets.front()) : nullptr;
}

std::vector<std::uint32_t> Selection::subset_members() const {
  Ids ids = members(*this, subsets.front());
  for (const Subset& subset : std::span(subsets).subspan(1)) keep_members(ids, *world, subset);
  return ids;
}

}  // namespace tarn::detail
