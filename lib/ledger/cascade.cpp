#include "cascade.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include <tarn/ledger/links.hpp>
#include <tarn/ledger/removal.hpp>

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

struct Cascade {
  /// The indices of all that die, the root last: each once, and but for cycles, sources before
  /// their targets.
  Order doomed;
  /// Set if they are a whole subtree of this relation. Siblings are then side by side.
  RelationColumn* tree = nullptr;
};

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

/// The mask bits of the columns that must do more for a dying entity than erase it.
TypeMask with_remove_hooks(const World& world) noexcept {
  TypeMask mask = 0;
  world.types.for_each_in(world.types.watching_removal(), [&mask](const Column& column) {
    const bool only_cascades = column.as_relation() != nullptr && column.on_remove.empty();
    if (column.watches_removal() && !only_cascades) mask |= mask_of(column.id());
  });
  return mask;
}

/// Destroys all of a subtree but its root, if no hook can tell that its links go first.
bool destroy_descendants(World& world, const Cascade& cascade, TypeMask hooked,
                         FirstError& errors) {
  if (cascade.tree == nullptr || cascade.tree->has_data) return false;
  const std::span descendants = std::span(cascade.doomed).first(cascade.doomed.size() - 1);
  const TypeMasks& masks = world.entities.masks();
  const auto has_hooks = [&](std::uint32_t index) { return (masks.of(index) & hooked) != 0; };
  if (hooked != 0 && std::ranges::any_of(descendants, has_hooks)) return false;

  cascade.tree->erase_families(descendants);
  const bool has_own_bit = world.types.all().size() <= mask_bits;
  const TypeMask others = has_own_bit ? ~mask_of(cascade.tree->id()) : ~TypeMask{0};
  for (const std::uint32_t index : descendants) {
    errors.attempt(
        [&] { destroy_plain(world, world.entities.at(index), masks.of(index) & others); });
  }
  return true;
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

std::vector<Entity> due_to_die_with(const World& world, std::span<const Entity> roots) {
  std::vector<Entity> found;
  boost::unordered_flat_set<std::uint32_t> seen;
  const auto list_sources = [&](Entity target) {
    if (!world.entities.alive(target) || is_doomed(world, target)) return;
    const TypeMask types = world.entities.masks().of(target.index());
    world.types.for_each_in(types & world.types.watching_removal(), [&](Column& column) {
      for_each_linked(world, if_cascading(column), End::target, target, View::final,
                      [&](Entity source) {
                        if (seen.insert(source.index()).second) found.push_back(source);
                        return Flow::next;
                      });
    });
  };
  for (const Entity root : roots) list_sources(root);
  // NOLINTNEXTLINE(*-loop-convert): the list grows meanwhile
  for (std::size_t at = 0; at < found.size(); ++at) list_sources(found[at]);
  return found;
}

void destroy_cascade(World& world, std::uint32_t root, const SparseIntSet* spared,
                     FirstError& errors) {
  const Cascade cascade = plan_cascade(world, root, spared);
  prepare_to_destroy(world, cascade.doomed);
  TypeMask hooked = with_remove_hooks(world);
  std::span doomed(cascade.doomed);
  if (destroy_descendants(world, cascade, hooked, errors)) doomed = doomed.last(1);
  if (hooked != 0) {
    world.queue.make_room(doomed.size());
    for (const auto index : doomed) world.queue.note_for_good(death_of(world.entities.at(index)));
  }
  for (const std::uint32_t index : doomed) {
    const Entity entity = world.entities.at(index);
    const TypeMask mask = world.entities.masks().of(index);
    if ((mask & hooked) == 0) {
      errors.attempt([&] { destroy_plain(world, entity, mask); });
      continue;
    }
    const std::uint64_t epoch = world.types.epoch();
    destroy_one(world, entity, errors);
    if (world.types.epoch() != epoch) hooked = with_remove_hooks(world);
  }
}

}  // namespace tarn::detail
