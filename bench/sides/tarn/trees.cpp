#include "sides/tarn/world.hpp"

namespace tarn::bench::with_tarn {
namespace {

struct Tree : World {
  RelationRef<ChildOf> parents = ledger.relation<ChildOf>();
  std::vector<Entity> nodes = std::vector<Entity>(input.size);

  using World::World;

  void grow() {
    nodes[0] = ledger.create();
    for (std::size_t i = 1; i < nodes.size(); ++i) {
      nodes[i] = ledger.create();
      parents.add(nodes[i], nodes[parent_in_tree(i)]);
    }
  }
  [[nodiscard]] std::uint64_t result() const {
    std::uint64_t sum = ledger.size();
    for (const Entity node : nodes) {
      std::uint64_t place = 0;
      for (const Entity child : parents.sources(node)) sum += ++place * child.index();
    }
    return sum;
  }
};

struct BuildTree : Tree {
  using Tree::Tree;
  void run() { grow(); }
};

struct DeleteTree : Tree {
  explicit DeleteTree(const Input& given) : Tree(given) { grow(); }
  void run() { ledger.destroy(nodes[0]); }
};

struct TreeBytes : Tree {
  using Tree::Tree;
  void run() {
    grow();
    ledger.shrink_to_fit();
  }
};

const Sides tree_sides{
    once<BuildTree>("tree_build", "tarn"),
    once<DeleteTree>("tree_delete", "tarn"),
    once<TreeBytes>("bytes_tree", "tarn"),
};

}  // namespace
}  // namespace tarn::bench::with_tarn
