#include "cascade.hpp"

#include <algorithm>

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include <tarn/state/relation_column.hpp>

namespace tarn::detail {
namespace {

const RelationColumn* if_cascading(const Column& column) noexcept {
  return column.policy().on_delete_target == Cleanup::destroy ? column.as_relation() : nullptr;
}

}  // namespace

bool has_dependents(const World& world, std::uint32_t index) noexcept {
  bool found = false;
  const TypeMask watching = world.entities.masks().of(index) & world.types.watching_removal();
  world.types.for_each_in(watching, [&](const Column& column) {
    const RelationColumn* relation = if_cascading(column);
    found |= relation != nullptr && relation->links().targets().contains(index);
  });
  return found;
}

std::vector<std::uint32_t> plan_cascade(const World& world, std::uint32_t root,
                                        const SparseIntSet* spared) {
  boost::container::small_vector<const RelationColumn*, 4> relations;
  world.types.for_each_in(world.types.watching_removal(), [&](const Column& column) {
    const RelationColumn* relation = if_cascading(column);
    if (relation != nullptr && relation->links().size() != 0) relations.push_back(relation);
  });
  // In a tree no entity can be met twice, so none need be remembered.
  const bool is_tree =
      relations.size() == 1 && relations[0]->policy().exclusive && relations[0]->policy().acyclic;
  boost::unordered_flat_set<std::uint32_t> seen;

  struct Visit {
    std::uint32_t index;
    bool expanded;
  };
  std::vector<std::uint32_t> order;
  std::vector<Visit> stack{{.index = root, .expanded = false}};
  while (!stack.empty()) {
    const auto [index, expanded] = stack.back();
    if (expanded || !(is_tree || seen.insert(index).second)) {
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

}  // namespace tarn::detail
