// Random links, deaths and instances, with recycled ids, against a list of pairs.
#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "relations/fixture.hpp"
#include "support/errors.hpp"
#include "support/values.hpp"

namespace tarn::test::relations::model {

struct Edge {
  Entity from;
  Entity to;
  int amount;
};

/// One relation, as its links in the order in which they were made.
struct Graph {
  RelationOptions options;
  std::vector<Edge> edges{};

  [[nodiscard]] Entities neighbours(Entity entity, Entity Edge::* near, Entity Edge::* far) const {
    Entities found;
    for (const Edge& edge : edges) {
      if (edge.*near == entity) found.push_back(edge.*far);
    }
    return found;
  }
  [[nodiscard]] Entities targets(Entity from) const {
    return neighbours(from, &Edge::from, &Edge::to);
  }
  [[nodiscard]] Entities sources(Entity to) const { return neighbours(to, &Edge::to, &Edge::from); }

  [[nodiscard]] bool reaches(Entity start, Entity goal) const {
    return start == goal ||
           std::ranges::any_of(targets(start), [&](Entity next) { return reaches(next, goal); });
  }

  /// False if the link is refused.
  bool set(Entity from, Entity to, int amount) {
    for (Edge& edge : edges) {
      if (edge.from != from || edge.to != to) continue;
      edge.amount = amount;
      return true;
    }
    if (options.acyclic && reaches(to, from)) return false;
    if (options.exclusive)
      std::erase_if(edges, [=](const Edge& edge) { return edge.from == from; });
    edges.push_back({from, to, amount});
    return true;
  }
};

struct Shared {
  int value;
};

class Trial {
 public:
  explicit Trial(std::uint64_t seed) : dice_(seed) {
    likes_.options = {.on_delete_target = (seed & 1U) != 0 ? Cleanup::destroy : Cleanup::remove,
                      .exclusive = (seed & 2U) != 0,
                      .acyclic = (seed & 4U) != 0};
    ledger_.register_relation<Likes>(likes_.options);
    ledger_.register_component<Shared>({.inheritance = Inherit::shared});
    if ((seed & 8U) == 0) return;
    ledger_.relation<Likes>().on_add([this](Entity, Entity) { ++heard_.value(); });
    ledger_.relation<Likes>().on_remove([this](Entity, Entity) { --heard_.value(); });
    heard_ = 0;
  }

  void step() {
    if (alive_.size() < 12) return void(alive_.insert(ledger_.create()));
    const Entity from = pick();
    const Entity to = pick();
    const int amount = dice_.number(100);
    switch (dice_.below(10)) {
      case 0:
        return destroy(from);
      case 1:
        return link(parents_, from, to, 0, [&] { ledger_.relation<ChildOf>().add(from, to); });
      case 2:
        return link(bases_, from, to, 0, [&] { ledger_.set_base(from, to); });
      case 3:
        shared_[from] = amount;
        return ledger_.set(from, Shared{amount});
      case 4:
        EXPECT_EQ(ledger_.remove<Shared>(from), shared_.erase(from) == 1);
        return;
      case 5:
        return unlink(from);
      default:
        return link(likes_, from, to, amount,
                    [&] { ledger_.relation<Likes>().set(from, to, {amount}); });
    }
  }

  void check() const {
    ledger_.validate();
    ASSERT_EQ(ledger_.size(), alive_.size());
    check_graph(likes_, ledger_.relation<Likes>());
    check_graph(parents_, ledger_.relation<ChildOf>());
    check_graph(bases_, ledger_.relation<InstanceOf>());
    for (const Edge& edge : likes_.edges) {
      EXPECT_EQ(ledger_.relation<Likes>().get(edge.from, edge.to).amount, edge.amount);
    }
    EXPECT_EQ(heard_.value_or(likes_.edges.size()), likes_.edges.size());

    std::map<Entity, int> seen;
    readers_.each(
        [&](Entity entity, const Shared& shared, const Prefab*) { seen[entity] = shared.value; });
    EXPECT_EQ(seen, values_read());
  }

 private:
  Entity pick() { return *std::next(alive_.begin(), dice_.below(alive_.size())); }

  void link(Graph& graph, Entity from, Entity to, int amount, FunctionRef<void()> call) {
    const auto maybe_deferred = [&] { dice_.below(2) == 0 ? call() : ledger_.defer(call); };
    if (graph.set(from, to, amount)) return maybe_deferred();
    EXPECT_ERROR(maybe_deferred(), cycle);
  }

  void unlink(Entity from) {
    const Entities targets = likes_.targets(from);
    if (targets.empty()) return;
    const Entity to = targets[dice_.below(targets.size())];
    EXPECT_TRUE(ledger_.relation<Likes>().remove(from, to));
    std::erase_if(likes_.edges,
                  [=](const Edge& edge) { return edge.from == from && edge.to == to; });
  }

  void destroy(Entity entity) {
    EXPECT_TRUE(ledger_.destroy(entity));
    forget(entity);
    if (dice_.below(8) == 0) ledger_.shrink_to_fit();
  }

  void forget(Entity entity) {
    if (alive_.erase(entity) == 0) return;
    shared_.erase(entity);
    for (Graph* graph : {&likes_, &parents_, &bases_}) {
      const bool cascades = graph->options.on_delete_target == Cleanup::destroy;
      for (const Entity source : cascades ? graph->sources(entity) : Entities{}) forget(source);
      std::erase_if(graph->edges,
                    [=](const Edge& edge) { return edge.from == entity || edge.to == entity; });
    }
  }

  void check_graph(const Graph& graph, const auto& relation) const {
    EXPECT_EQ(relation.size(), graph.edges.size());
    for (const Entity entity : alive_) {
      EXPECT_EQ(listed(relation.targets(entity)), graph.targets(entity));
      EXPECT_EQ(listed(relation.sources(entity)), graph.sources(entity));
    }
  }

  [[nodiscard]] std::map<Entity, int> values_read() const {
    std::map<Entity, int> values;
    for (const Entity entity : alive_) {
      Entities holder{entity};
      while (!holder.empty() && !shared_.contains(holder[0])) holder = bases_.targets(holder[0]);
      if (!holder.empty()) values[entity] = shared_.at(holder[0]);
    }
    return values;
  }

  Dice dice_;
  std::optional<std::size_t> heard_;
  Ledger ledger_;
  Query<const Shared, Optional<const Prefab>> readers_ =
      ledger_.query<const Shared, Optional<const Prefab>>();
  std::set<Entity> alive_;
  std::map<Entity, int> shared_;
  Graph likes_;
  Graph parents_{{.on_delete_target = Cleanup::destroy, .exclusive = true, .acyclic = true}};
  Graph bases_{{.exclusive = true, .acyclic = true}};
};

TEST(RelationModel, EveryMixOfOptionsAgreesWithAListOfPairs) {
  for (std::uint64_t seed = 0; seed < 16; ++seed) {
    Trial trial(seed);
    for (int step = 0; step < 400; ++step) {
      trial.step();
      trial.check();
      ASSERT_FALSE(HasFailure()) << "seed " << seed << ", step " << step;
    }
  }
}

}  // namespace tarn::test::relations::model
