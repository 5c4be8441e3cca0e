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

/// No entity can be met twice, so none need be remembered. The deepest level comes first.
std::vector<std::uint32_t> plan_in_tree(const LinkTable& links, std::uint32_t root,
                                        const SparseIntSet* spared) {
  std::vector order{root};
  for (std::size_t level = 0, next = 1; level != next; level = std::exchange(next, order.size())) {
    for (std::size_t at = level; at != next; ++at) {
      links.for_each(End::target, order[at], [&](std::uint32_t link) {
        const std::uint32_t source = links.source(link);
        if (spared == nullptr || !spared->contains(source)) order.push_back(source);
      });
    }
    std::ranges::reverse(std::span(order).subspan(level, next - level));  // and back again below
  }
  std::ranges::reverse(order);
  return order;
}

/// Depth first: an entity comes once all that lead to it have.
std::vector<std::uint32_t> plan_in_graph(const Relations& relations, std::uint32_t root,
                                         const SparseIntSet* spared) {
  boost::unordered_flat_set<std::uint32_t> seen;

  struct Visit {
    std::uint32_t index;
    bool expanded;
  };
  std::vector<std::uint32_t> order;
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
    for (const RelationColumn* relation : relations) {
      relation->links().for_each(End::target, index, [&](std::uint32_t link) {
        const std::uint32_t source = relation->links().source(link);
        if (spared == nullptr || !spared->contains(source)) stack.push_back({source, false});
      });
    }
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
  const bool is_tree =
      relations.size() == 1 && relations[0]->policy().exclusive && relations[0]->policy().acyclic;
  if (!is_tree) return {plan_in_graph(relations, root, spared)};
  return {plan_in_tree(relations[0]->links(), root, spared),
          spared == nullptr ? relations[0] : nullptr};
}

}  // namespace tarn::detail
