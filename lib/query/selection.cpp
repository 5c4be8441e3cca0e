#include <algorithm>
#include <utility>

#include <tarn/core/error.hpp>
#include <tarn/query/ordering.hpp>
#include <tarn/query/selection.hpp>
#include <tarn/state/relation_column.hpp>

#include "value_readers.hpp"

namespace tarn::detail {
namespace {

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

/// Null if the target can have no sources.
const LinkTable* links_to(const World& world, const Subset& subset) noexcept {
  const Column* column = subset_column(world, subset);
  if (column == nullptr || !world.entities.alive(subset.target)) return nullptr;
  return &column->as_relation()->links();
}

Ids members(const Selection& selection, const Subset& subset) {
  const World& world = *selection.world;
  if (subset.kind == Subset::Kind::order) return subset.ordering->members();
  Ids ids;
  if (subset.kind == Subset::Kind::pool) {
    const ComponentColumn& column = pooled_column(world, subset);
    ids = readers_of(selection, column, column.pools()->index_of(subset.pool));
  } else if (subset.kind == Subset::Kind::values) {
    const Column* column = subset_column(world, subset);
    if (column != nullptr) ids = readers_of(selection, *column->as_component(), *subset.filter);
  } else if (subset.kind == Subset::Kind::set) {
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
  } else if (subset.kind == Subset::Kind::values) {
    const Column* column = subset_column(world, subset);
    column != nullptr ? keep_readers(ids, world, *column->as_component(), *subset.filter)
                      : ids.clear();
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

std::shared_ptr<const Ordering> Selection::structural_order() const noexcept {
  if (&unordered() == this || !unordered().subsets.empty()) return nullptr;
  const std::shared_ptr<const Ordering>& ordering = subsets.front().ordering;
  return ordering->rule->lanes.empty() ? ordering : nullptr;
}

std::vector<std::uint32_t> Selection::subset_members() const {
  Ids ids = members(*this, subsets.front());
  for (const Subset& subset : std::span(subsets).subspan(1)) keep_members(ids, *world, subset);
  return ids;
}

}  // namespace tarn::detail
