// Every kind of term against brute force, with the queries kept across every kind of change.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "support/components.hpp"
#include "support/values.hpp"

namespace tarn::test::query_model {

/// What an entity has, as queries see it.
struct Has {
  bool position, velocity, frozen, material, disabled, child;
};

using Rule = bool (*)(Has);

/// A match: the entity, and the address of each argument.
using Visit = std::pair<Entity, std::array<const void*, 3>>;
using Visits = std::vector<Visit>;

template <class T>
const void* address(T& argument) {
  return &argument;
}
template <class T>
const void* address(T* argument) {
  return argument;
}

template <class T>
const void* visible(const Ledger& ledger, Entity entity) {
  return ledger.enabled<T>(entity) ? ledger.try_get<T>(entity) : nullptr;
}

/// A kept query, with its type erased.
struct Kept {
  Rule rule;
  std::function<Visit(Entity)> expected;
  std::function<Visits()> each;
  std::function<Visits()> range_for;
  std::function<Entities()> entities;
  std::function<std::size_t()> count;
};

/// `Lanes` are the components that the query passes.
template <class... Lanes, class Query>
Kept keep(const Ledger& ledger, const Query& query, Rule rule) {
  const auto shared = std::make_shared<Query>(query);
  const auto visit = [](Entity entity, auto&&... arguments) {
    return Visit{entity, {address(arguments)...}};
  };
  return {.rule = rule,
          .expected =
              [&ledger](Entity entity) {
                static_cast<void>(ledger);
                return Visit{entity, {visible<Lanes>(ledger, entity)...}};
              },
          .each =
              [=] {
                Visits all;
                shared->each([&](Entity entity, auto&&... arguments)
                               requires(sizeof...(arguments) == sizeof...(Lanes))
                             { all.push_back(visit(entity, arguments...)); });
                return all;
              },
          .range_for =
              [=] {
                Visits all;
                for (const auto row : *shared) all.push_back(std::apply(visit, row));
                return all;
              },
          .entities = [=] { return shared->entities(); },
          .count = [=] { return shared->count(); }};
}

std::vector<Kept> keep_queries(Ledger& ledger) {
  using P = Position;
  using V = Velocity;
  using M = Material;
  const Ledger& view = ledger;
  return {
      keep<>(view, ledger.query<>(), [](Has has) { return !has.disabled; }),
      keep<P, V>(view, ledger.query<P, const V>(),
                 [](Has has) { return has.position && has.velocity && !has.disabled; }),
      keep<P, V, M>(
          view, view.query<const P, const V, const M>(),
          [](Has has) { return has.position && has.velocity && has.material && !has.disabled; }),
      keep<P, V, M>(view, ledger.query<P, Optional<V>, Optional<const M>, Without<Frozen>>(),
                    [](Has has) { return has.position && !has.frozen && !has.disabled; }),
      keep<V>(view, ledger.query<Optional<V>, Without<P, Frozen>>(),
              [](Has has) { return !has.position && !has.frozen && !has.disabled; }),
      keep<V>(view, ledger.query<AnyOf<P, M>, Optional<V>>(),
              [](Has has) { return (has.position || has.material) && !has.disabled; }),
      keep<>(view, ledger.query<With<P, With<V>>, Active>(),
             [](Has has) { return has.position && has.velocity && !has.disabled; }),
      keep<>(view, ledger.query<AnyOf<With<P, V>, With<Frozen, Without<M>>, Disabled>>(),
             [](Has has) {
               return (has.position && has.velocity) || (has.frozen && !has.material) ||
                      has.disabled;
             }),
      keep<>(view, ledger.query<Without<With<P, V>, AnyOf<Frozen, Without<M>>>>(),
             [](Has has) {
               return !(has.position && has.velocity) && !has.frozen && has.material &&
                      !has.disabled;
             }),
      keep<>(view, ledger.query<AnyOf<Frozen, Without<V>>, AnyOf<P, M>, With<>, Without<>>(),
             [](Has has) {
               return (has.frozen || !has.velocity) && (has.position || has.material) &&
                      !has.disabled;
             }),
      keep<P>(view, ledger.query<P, Without<ChildOf>>(),
              [](Has has) { return has.position && !has.child && !has.disabled; }),
      keep<>(view, ledger.query<AnyOf<Frozen, With<ChildOf, V>>>(),
             [](Has has) { return (has.frozen || (has.child && has.velocity)) && !has.disabled; }),
      keep<>(view, ledger.query<AnyOf<>>(), [](Has) { return false; }),
  };
}

enum class Layout : std::uint8_t { aligned, gappy, shuffled, striped };

class QueryModel : public ::testing::TestWithParam<Layout> {
 protected:
  static constexpr std::size_t population = 700;

  /// Gives a component to entities, in the order and with the gaps that the layout asks for.
  void deal(FunctionRef<void(Entity)> give) {
    const Layout layout = GetParam();
    const auto order = dice.shuffled(population);
    const std::size_t stripe = 10 + dice.below(300);
    for (std::size_t at = 0; at < population; ++at) {
      const bool scattered =
          layout == Layout::shuffled || (layout == Layout::striped && (at / stripe) % 2 == 1);
      if (layout == Layout::gappy && dice.below(30) == 0) continue;
      if (scattered && dice.below(3) == 0) continue;
      give(made[scattered ? order[at] : at]);
    }
  }

  Entity any() {
    const Entity entity = made[dice.below(made.size())];
    return ledger.alive(entity) && ledger.has<Position>(entity) ? entity : any();
  }

  [[nodiscard]] std::vector<std::pair<Entity, Has>> survey() const {
    std::vector<std::pair<Entity, Has>> all;
    for (const Entity entity : sorted(made)) {
      if (!ledger.alive(entity)) continue;
      all.emplace_back(entity, Has{ledger.enabled<Position>(entity),
                                   ledger.enabled<Velocity>(entity), ledger.enabled<Frozen>(entity),
                                   ledger.enabled<Material>(entity), ledger.has<Disabled>(entity),
                                   !ledger.relation<ChildOf>().targets(entity).empty()});
    }
    return all;
  }

  void check_queries() const {
    const auto all = survey();
    for (std::size_t at = 0; at < queries.size(); ++at) {
      SCOPED_TRACE("query " + std::to_string(at));
      const Kept& query = queries[at];
      Visits expected;
      for (const auto& [entity, has] : all) {
        if (query.rule(has)) expected.push_back(query.expected(entity));
      }
      // The first use joins, the second fills the cache, and the third reads it.
      Visits found = query.each();
      ASSERT_TRUE(query.each() == found && query.each() == found && query.range_for() == found);
      ASSERT_TRUE(std::ranges::equal(query.entities(), found, {}, {}, &Visit::first));
      ASSERT_EQ(query.count(), expected.size());
      std::ranges::sort(found, {}, &Visit::first);
      ASSERT_TRUE(found == expected);
    }
  }

  void check_pools() const {
    std::map<PoolId, Visits> expected;
    const auto materials = ledger.storage<Material>();
    const Kept& query = queries[1];
    for (const auto& [entity, has] : survey()) {
      if (has.material && query.rule(has)) {
        expected[materials.pool(entity)].push_back(query.expected(entity));
      }
    }
    Visits found;
    const auto record = [&found](Entity entity, Position& position, const Velocity& velocity) {
      found.push_back({entity, {&position, &velocity}});
    };
    const auto take_found = [&found] {
      std::ranges::sort(found, {}, &Visit::first);
      return std::exchange(found, {});
    };
    for (int use = 0; use < 2; ++use) {
      auto next = expected.begin();
      moving.each_pool<Material>([&](const Material& value, auto members) {
        ASSERT_TRUE(next != expected.end());
        const auto& [id, visits] = *next++;
        ASSERT_EQ(members.pool(), id);
        ASSERT_EQ(&value, &materials.pool_value(id));
        ASSERT_EQ(members.count(), visits.size());
        members.each(record);
        ASSERT_TRUE(take_found() == visits);
        moving.in_pool<Material>(id).each(record);
        ASSERT_TRUE(take_found() == visits);
      });
      ASSERT_TRUE(next == expected.end());
    }
  }

  Ledger ledger;
  Dice dice{static_cast<std::uint64_t>(GetParam())};
  std::vector<Kept> queries = keep_queries(ledger);
  Query<Position, const Velocity> moving = ledger.query<Position, const Velocity>();
  Entities made;
};

INSTANTIATE_TEST_SUITE_P(Layouts, QueryModel,
                         ::testing::Values(Layout::aligned, Layout::gappy, Layout::shuffled,
                                           Layout::striped));

TEST_P(QueryModel, KeptQueriesAgreeWithBruteForceAfterEveryKindOfChange) {
  const auto step = [this](const char* change, FunctionRef<void()> make) {
    if (HasFailure()) return;
    SCOPED_TRACE(change);
    make();
    check_queries();
    check_pools();
  };
  const auto materials = [this] { return ledger.storage<Material>(); };
  Entity chosen;

  step("none", [] {});
  step("bare entities", [&] { made = ledger.create_many(population); });
  step("first types", [&] {
    deal([&](Entity entity) { ledger.add<Position>(entity); });
    deal([&](Entity entity) { ledger.add<Velocity>(entity); });
  });
  step("more types", [&] {
    deal([&](Entity entity) {
      materials().intern(entity, Material{static_cast<int>(entity.index() / 300)});
    });
    for (int count = 0; count < 20; ++count) ledger.add<Frozen>(any());
  });
  step("first children", [&] {
    const Entity parent = made.emplace_back(ledger.create());
    for (int count = 0; count < 30; ++count) ledger.relation<ChildOf>().add(any(), parent);
  });
  step("remove and add, to the same size", [&] {
    ledger.remove<Position>(chosen = any());
    ledger.add<Position>(chosen);
  });
  step("a new entity in an old slot", [&] {
    ledger.destroy(any());
    made.push_back(ledger.create());
  });
  step("change of pool", [&] { ledger.set(materials().entity_at(40), Material{1}); });
  step("make_unique", [&] { materials().make_unique(); });
  step("first disabled entity", [&] { ledger.disable(chosen = any()); });
  step("another in its place", [&] {
    ledger.disable(any());
    ledger.enable(chosen);
  });
  step("first disabled components", [&] {
    ledger.disable<Position>(chosen = any());
    ledger.disable<Velocity>(ledger.storage<Velocity>().entity_at(50));
    ledger.disable<Material>(materials().entity_at(60));
  });
  step("another in its place", [&] {
    ledger.disable<Position>(any());
    ledger.enable<Position>(chosen);
  });
  step("swap", [&] { ledger.storage<Velocity>().swap_rows(3, 200); });
  step("sort_together", [&] { ledger.sort_together<Position, Velocity>(); });
  step("sort_by_pool", [&] { ledger.sort_by_pool<Material, Position, Velocity>(); });
  step("queued changes", [&] {
    moving.each([&](Entity entity, Position&, const Velocity&) {
      if (dice.below(20) == 0) ledger.destroy(entity);
    });
  });
  step("shrink_to_fit", [&] { ledger.shrink_to_fit(); });
  step("a cleared storage", [&] { ledger.storage<Frozen>().clear(); });
  step("clear", [&] { ledger.clear(); });
  step("a new start", [&] { made = ledger.create_many(20, Position{}, Velocity{}, Material{}); });
}

}  // namespace tarn::test::query_model
