#include "value_readers.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include <boost/unordered/unordered_flat_map.hpp>

#include <tarn/query/inherited_values.hpp>
#include <tarn/query/value_filters.hpp>

namespace tarn::detail {
namespace {

using RowTest = FunctionRef<bool(std::size_t row)>;

void keep_by_row(Ids& ids, const World& world, const ComponentColumn& column, RowTest wanted) {
  const InheritedValues inherited(world);
  const bool inherits =
      inherited.bases() != nullptr && column.policy().inheritance == Inherit::shared;
  std::erase_if(ids, [&](std::uint32_t id) {
    std::size_t row = column.indices().row_of(id);
    if (row == SparseIntSet::npos && inherits) row = inherited.row_of(column, id);
    return row == SparseIntSet::npos ||
           column.hidden().rows().contains(column.indices().id_at(row)) || !wanted(row);
  });
}

/// The enabled `holders`, then their heirs in the order of their links.
Ids with_heirs(Ids holders, const World& world, const ComponentColumn& column) {
  if (const SparseIntSet& hidden = column.hidden().rows(); !hidden.empty()) {
    std::erase_if(holders, [&hidden](std::uint32_t id) { return hidden.contains(id); });
  }
  const InheritedValues inherited(world);
  if (inherited.bases() == nullptr || column.policy().inheritance != Inherit::shared)
    return holders;
  const SparseIntSet& instances = inherited.bases()->sources();
  std::optional<Ids> heirs = inherited.few_heirs(column, holders, instances.size());
  if (heirs) {
    inherited.sort(*heirs);
  } else {
    std::ranges::copy_if(instances, std::back_inserter(heirs.emplace()),
                         [&](std::uint32_t id) { return !column.indices().contains(id); });
    const SparseIntSet wanted(holders);
    keep_by_row(*heirs, world, column,
                [&](std::size_t row) { return wanted.contains(column.indices().id_at(row)); });
  }
  holders.insert(holders.end(), heirs->begin(), heirs->end());
  return holders;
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

Ids own_members(const PoolTable& table, const Ids& pools) {
  Ids ids;
  if (table.members().built()) {
    for (const std::uint32_t pool : pools)
      std::ranges::copy(table.members().of(pool), std::back_inserter(ids));
  } else if (!pools.empty()) {
    std::vector<std::uint8_t> wanted(table.extent());
    for (const std::uint32_t pool : pools) wanted[pool] = 1;
    const NarrowArray::View pool_of = table.pool_of().view();
    for (std::size_t row = 0, rows = table.indices().size(); row < rows; ++row) {
      if (wanted[pool_of[row]] != 0) ids.push_back(table.indices().id_at(row));
    }
  }
  return ids;
}

void build_members_if_allowed(const Selection& selection, PoolTable& table) {
  if (selection.writes && !selection.world->queue.frozen()) table.build_members();
}

}  // namespace

ValueFilter::~ValueFilter() = default;

Ids readers_of(const Selection& selection, const ComponentColumn& column, std::uint32_t pool) {
  build_members_if_allowed(selection, *column.pools());
  return with_heirs(own_members(*column.pools(), pool), *selection.world, column);
}

Ids readers_of(const Selection& selection, const ComponentColumn& column,
               const ValueFilter& filter) {
  Ids ids;
  const bool is_indexed = filter.look_up(column, ids);
  if (PoolTable* table = column.pools()) {
    if (is_indexed) build_members_if_allowed(selection, *table);
    for (std::uint32_t pool = 0; !is_indexed && pool < table->extent(); ++pool) {
      if (table->exists(pool) && filter.accepts(column.pool_editor().value(pool)))
        ids.push_back(pool);
    }
    ids = own_members(*table, ids);
  } else if (!is_indexed) {
    for (std::size_t row = 0; row < column.indices().size(); ++row) {
      if (filter.accepts(column.value_at(row))) ids.push_back(column.indices().id_at(row));
    }
  }
  ids = with_heirs(std::move(ids), *selection.world, column);
  if (!std::ranges::is_sorted(ids)) std::ranges::sort(ids);
  return ids;
}

void keep_readers(Ids& ids, const World& world, const ComponentColumn& column, std::uint32_t pool) {
  keep_by_row(ids, world, column,
              [&](std::size_t row) { return column.pools()->pool_of()[row] == pool; });
}

void keep_readers(Ids& ids, const World& world, const ComponentColumn& column,
                  const ValueFilter& filter) {
  boost::unordered_flat_map<std::uint32_t, bool> by_pool;
  keep_by_row(ids, world, column, [&](std::size_t row) {
    if (column.pools() == nullptr) return filter.accepts(column.value_at(row));
    const auto [verdict, is_new] = by_pool.try_emplace(column.pools()->pool_of()[row]);
    if (is_new) verdict->second = filter.accepts(column.value_at(row));
    return verdict->second;
  });
}

}  // namespace tarn::detail
