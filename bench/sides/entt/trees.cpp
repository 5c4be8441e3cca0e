#include <ranges>

#include "sides/entt/world.hpp"

namespace tarn::bench::with_entt {
namespace {

/// Children form a circular list, so that they keep their order and any can leave in O(1).
struct Links {
  entt::entity parent = entt::null;
  entt::entity first = entt::null;
  entt::entity previous = entt::null;
  entt::entity next = entt::null;
};

struct Tree {
  static constexpr std::size_t max_size = World::max_size;

  entt::registry registry;
  Storage<Links>& links = registry.storage<Links>();
  std::vector<entt::entity> nodes;

  explicit Tree(const Input& input) : nodes(input.size) {}

  void attach(entt::entity child, entt::entity parent) {
    Links& above = links.get(parent);
    if (above.first == entt::null) {
      above.first = child;
      links.emplace(child, parent, entt::null, child, child);
      return;
    }
    const entt::entity last = std::exchange(links.get(above.first).previous, child);
    links.get(last).next = child;
    links.emplace(child, parent, entt::null, last, above.first);
  }

  void grow() {
    links.emplace(nodes[0] = registry.create());
    for (std::size_t i = 1; i < nodes.size(); ++i) {
      attach(nodes[i] = registry.create(), nodes[parent_in_tree(i)]);
    }
  }

  template <class Fn>
  void for_each_child(entt::entity parent, const Fn& fn) const {
    const entt::entity first = links.get(parent).first;
    if (first == entt::null) return;
    entt::entity child = first;
    do {
      fn(child);
      child = links.get(child).next;
    } while (child != first);
  }

  [[nodiscard]] std::uint64_t result() {
    std::uint64_t sum = registry.storage<entt::entity>().free_list();
    for (const entt::entity node : nodes) {
      if (!registry.valid(node)) continue;
      std::uint64_t place = 0;
      for_each_child(node, [&](entt::entity child) { sum += ++place * entt::to_entity(child); });
    }
    return sum;
  }
};

struct BuildTree : Tree {
  using Tree::Tree;
  void run() { grow(); }
};

/// Lists the whole subtree, then destroys it children first. No link inside it is mended.
template <bool in_bulk>
struct DeleteTree : Tree {
  explicit DeleteTree(const Input& input) : Tree(input) { grow(); }
  void run() {
    std::vector doomed{nodes[0]};
    for (std::size_t at = 0; at < doomed.size(); ++at) {
      for_each_child(doomed[at], [&doomed](entt::entity child) { doomed.push_back(child); });
    }
    if (in_bulk) return registry.destroy(doomed.rbegin(), doomed.rend());
    for (const entt::entity node : doomed | std::views::reverse) registry.destroy(node);
  }
};

struct TreeBytes : Tree {
  using Tree::Tree;
  void run() {
    grow();
    registry.storage<entt::entity>().shrink_to_fit();
    links.shrink_to_fit();
  }
};

const Sides tree_sides{
    once<BuildTree>("tree_build", "EnTT"),
    once<DeleteTree<true>>("tree_delete", "in bulk"),
    once<DeleteTree<false>>("tree_delete", "one by one"),
    once<TreeBytes>("bytes_tree", "EnTT"),
};

}  // namespace
}  // namespace tarn::bench::with_entt
