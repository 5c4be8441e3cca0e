// Jobs that take a step for each entity of a world. Each runs against ten worlds of a tenth of the
// size, so one whose steps cost O(entities) has a tenth of their speed.
#include <deque>
#include <random>

#include <tarn/reflect.hpp>

#include "sides/tarn/world.hpp"

namespace tarn::bench::with_tarn {
namespace {

struct Job {
  explicit Job(std::size_t count) : all(ledger.create_many(count, Position{})) {}

  Ledger ledger;
  std::vector<Entity> all;
  std::uint64_t steps = 0;
};

struct Waiting {};
struct Follows {};

struct FirstMatch : Job {
  explicit FirstMatch(std::size_t count) : Job(count) {
    for (const Entity entity : all) ledger.add<Waiting>(entity);
    ledger.end_frame();
  }
  void drain(const auto& query, const auto& finish) {
    while (!query.empty()) {
      query.each([&](Entity entity, const Position& /*position*/) {
        finish(entity);
        return Flow::stop;
      });
      ++steps;
    }
  }
  void run() {
    drain(ledger.query<const Position, With<Waiting>>(),
          [this](Entity entity) { ledger.remove<Waiting>(entity); });
  }
};

struct FirstChild : FirstMatch {
  Entity parent = ledger.create();

  explicit FirstChild(std::size_t count) : FirstMatch(count) {
    for (const Entity entity : all) ledger.relation<ChildOf>().add(entity, parent);
  }
  void run() {
    drain(ledger.query<const Position>().related_to<ChildOf>(parent),
          [this](Entity entity) { ledger.destroy(entity); });
  }
};

/// Five entities inherit a Material, beside many instances that do not.
struct FewHeirs : Job {
  Entity base;

  explicit FewHeirs(std::size_t count) : Job(0), runs(count / 10) {
    ledger.register_component<Material>({.inheritance = Inherit::shared});
    ledger.instantiate_many(ledger.create(Prefab{}, Position{}), count);
    base = ledger.create(Prefab{}, Position{}, Material{});
    ledger.instantiate_many(base, 5);
  }
  void run() {
    const PoolId pool = ledger.storage<Material>().pool(base);
    for (std::size_t left = runs; left != 0; --left) {
      steps += ledger.query<const Position, const Material>().count();
      steps += ledger.query<const Position>().in_pool<Material>(pool).count();
    }
  }

  std::size_t runs;
};

struct BaseChain : Job {
  explicit BaseChain(std::size_t count) : Job(0) {
    ledger.register_component<Velocity>({.inheritance = Inherit::shared});
    Entity last = ledger.create(Velocity{1, 0, 0});
    for (std::size_t made = 1; made < count; ++made) last = ledger.instantiate(last);
  }
  void run() {
    ledger.query<const Velocity, AnyOf<Prefab, Without<Prefab>>>().each(
        [this](const Velocity& velocity) { steps += static_cast<std::uint64_t>(velocity.x); });
  }
};

struct Listeners : Job {
  using Job::Job;
  void run() {
    std::vector<Connection> connections;
    connections.reserve(all.size());
    while (connections.size() < all.size()) {
      connections.push_back(ledger.on_add<Velocity>([this](Entity /*entity*/) { ++steps; }));
    }
    ledger.set(all.front(), Velocity{});
    for (const Connection& connection : connections) connection.disconnect();
  }
};

/// One reload for each ten entities.
struct Reload : Job {
  using Job::Job;
  void run() {
    for (std::size_t round = 0; round < all.size() / 10; ++round, ++steps) {
      const tarn::Layout layout{.fields = {{round % 2 == 0 ? "even" : "odd", &type_of<int>()}}};
      const ComponentId id = by_id::register_component(ledger, {.name = "Mod", .layout = layout});
      by_id::add(ledger, all[round], id);
      by_id::drop(ledger, id);
    }
  }
};

/// Each node links to three earlier ones, and the links come in random order.
struct RandomDag : Job {
  std::vector<std::pair<Entity, Entity>> links;

  explicit RandomDag(std::size_t count) : Job(count) {
    ledger.register_relation<Follows>({.acyclic = true});
    std::mt19937 random(1);
    for (std::size_t at = 3; at < 3 * count; ++at) {
      links.emplace_back(all[at / 3], all[random() % (at / 3)]);
    }
    std::ranges::shuffle(links, random);
  }
  void run() {
    for (const auto& [source, target] : links) ledger.relation<Follows>().add(source, target);
    for (const Entity entity : all)
      steps += ledger.relation<Follows>().targets(entity).empty() ? 0 : 1;
    ++steps;  // the first node
  }
};

struct ChainMiddle : Job {
  explicit ChainMiddle(std::size_t count) : Job(count) {
    ledger.register_relation<Follows>({.exclusive = true, .acyclic = true});
  }
  void run() {
    const auto follows = ledger.relation<Follows>();
    Entity before = all[0];
    Entity after = all[1];
    follows.add(after, before);
    for (steps = 2; steps < all.size(); ++steps) {
      follows.add(all[steps], before);
      follows.add(after, all[steps]);
      (steps % 2 == 0 ? before : after) = all[steps];
    }
  }
};

template <class Work, std::size_t worlds>
class Divided {
 public:
  explicit Divided(const Input& input) {
    const std::size_t size = std::max<std::size_t>(input.size / 100, 1) * 100;
    while (parts_.size() < worlds) parts_.emplace_back(size / worlds);
  }
  void run() { std::ranges::for_each(parts_, &Work::run); }
  [[nodiscard]] std::uint64_t result() const {
    std::uint64_t sum = 0;
    for (const Work& part : parts_) sum += part.steps;
    return sum;
  }

 private:
  std::deque<Work> parts_;
};

template <class Work>
Sides scaling(std::string_view workload) {
  return {once<Divided<Work, 1>>(workload, "tarn"), once<Divided<Work, 10>>(workload, "tenths")};
}

[[maybe_unused]] const std::array scaling_sides{
    scaling<FirstMatch>("scale_first"),    scaling<FirstChild>("scale_related"),
    scaling<FewHeirs>("scale_heirs"),      scaling<BaseChain>("scale_bases"),
    scaling<Listeners>("scale_listeners"), scaling<Reload>("scale_reload"),
    scaling<RandomDag>("scale_dag"),       scaling<ChainMiddle>("scale_chain"),
};

}  // namespace
}  // namespace tarn::bench::with_tarn
