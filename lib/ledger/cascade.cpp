#include "cascade.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include <tarn/state/relation_column.hpp>

namespace tarn::detail {
namespace {

RelationColumn* if_cascading(Column& column) noexcept {
  return column.policy().on_delete_target == Cleanup::destroy ? column.as_relation() : nullptr;
}

using Relations = boost::container::small_vector<RelationColumn*, 4>;

using Order = std::vector<std::uint32_t>;

/// Calls `fn` with each entity that dies because the one at `index` does.
void for_each_dependent(const Relations& relations, std::uint32_t index, const SparseIntSet* spared,
                        const auto& fn) {
  for (const RelationColumn* relation : relations) {
    const LinkTable& links = relation->links();
    links.for_each(End::target, index, [&](std::uint32_t link) {
      if (spared == nullptr || !spared->contains(links.source(link))) fn(links.source(link));
    });
  }
}

/// The deepest level first. It is empty unless each entity `is_new` when it is met.
Order by_levels(const Relations& relations, std::uint32_t root, const SparseIntSet* spared,
                const auto& is_new) {
  Order order{root};
  bool is_tree = true;
  for (std::size_t level = 0, next = 1; level != next; level = std::exchange(next, order.size())) {
    for (std::size_t at = level; at != next; ++at) {
      for_each_dependent(relations, order[at], spared, [&](std::uint32_t source) {
        is_tree &= is_new(source);
        order.push_back(source);
      });
    }
    if (!is_tree) return {};
    std::ranges::reverse(std::span(order).subspan(level, next - level));  // and back again below
  }
  std::ranges::reverse(order);
  return order;
}

/// An entity comes once all that lead to it have.
Order depth_first(const Relations& relations, std::uint32_t root, const SparseIntSet* spared) {
  boost::unordered_flat_set<std::uint32_t> seen;

  struct Visit {
    std::uint32_t index;
    bool expanded;
  };
  Order order;
  std::vector<Visit> stack{{.index = root, .expanded = false}};
  while (!stack.empty()) {
    const auto [index, expanded] = stack.back();
    if (expanded || !seen.insert(index).second) {
      if (expanded) order.push_back(index);
      stack.pop_back();
      continue;
    }
    stack.back().expanded = true;
    const auto first_source = std::ssize(stack);
    for_each_dependent(relations, index, spared,
                       [&](std::uint32_t source) { stack.push_back({source, false}); });
    std::reverse(stack.begin() + first_source, stack.end());
  }
  return order;
}

}  // namespace

bool has_dependents(const World& world, std::uint32_t index) noexcept {
  bool found = false;
  const TypeMask watching = world.entities.masks().of(index) & world.types.watching_removal();
  world.types.for_each_in(watching, [&](Column& column) {
    const RelationColumn* relation = if_cascading(column);
    found |= relation != nullptr && relation->links().targets().contains(index);
  });
  return found;
}

Cascade plan_cascade(const World& world, std::uint32_t root, const SparseIntSet* spared) {
  Relations relations;
  world.types.for_each_in(world.types.watching_removal(), [&](Column& column) {
    RelationColumn* relation = if_cascading(column);
    if (relation != nullptr && relation->links().size() != 0) relations.push_back(relation);
  });
  if (relations.size() == 1 && relations[0]->policy().exclusive && relations[0]->policy().acyclic) {
    return {by_levels(relations, root, spared, [](std::uint32_t /*index*/) { return true; }),
            spared == nullptr ? relations[0] : nullptr};
  }
  boost::unordered_flat_set<std::uint32_t> seen{root};
  Order order = by_levels(relations, root, spared,
                          [&seen](std::uint32_t index) { return seen.insert(index).second; });
  return {order.empty() ? depth_first(relations, root, spared) : std::move(order)};
}

}  // namespace tarn::detail
