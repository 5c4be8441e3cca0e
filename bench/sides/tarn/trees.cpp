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

/// Each link is checked for a cycle, which must not cost the length of the chain.
template <bool from_the_root>
struct Chain : Tree {
  explicit Chain(const Input& given) : Tree(given) { nodes = ledger.create_many(given.size); }
  void run() {
    for (std::size_t step = 1; step < nodes.size(); ++step) {
      const std::size_t child = from_the_root ? step : nodes.size() - step;
      parents.add(nodes[child], nodes[child - 1]);
    }
  }
};

const Sides tree_sides{
    once<BuildTree>("tree_build", "tarn"),        once<DeleteTree>("tree_delete", "tarn"),
    once<TreeBytes>("bytes_tree", "tarn"),        once<Chain<true>>("chain", "tarn"),
    once<Chain<false>>("chain", "from the leaf"),
};

}  // namespace
}  // namespace tarn::bench::with_tarn
