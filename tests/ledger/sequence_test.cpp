// One seeded sequence of valid writes: on a model, directly, and inside `defer`.
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include <gtest/gtest.h>

#include "support/components.hpp"
#include "support/values.hpp"

namespace tarn::test::sequence {

/// A ledger, and its entities in the order of their creation.
struct Replica {
  Ledger ledger;
  Entities made;
};

using Write = std::function<void(Replica&)>;

class Model {
 public:
  explicit Model(std::uint64_t seed) : dice_(seed) {}

  /// Applies a random write to the model, and returns the same for a ledger.
  Write next() {
    const int x = dice_.number(1000);
    if (living_.size() < 4 || dice_.below(10) == 0) return create(x);
    const std::size_t at = living_[dice_.below(living_.size())];
    if (dice_.below(6) == 0) {
      std::erase(living_, at);
      records_[at] = {};
      return [at](Replica& run) { run.ledger.destroy(run.made[at]); };
    }
    return dice_.below(2) == 0 ? plain_write(at, x) : pooled_write(at, x);
  }

  void expect_matches(const Replica& run) const {
    const auto materials = run.ledger.storage<Material>();
    std::map<const int*, PoolId> pools;
    for (const std::size_t at : living_) {
      const auto& [position, material] = records_[at];
      const Entity entity = run.made[at];
      ASSERT_TRUE(run.ledger.alive(entity));
      ASSERT_EQ(x_of<Position>(run.ledger, entity), position.value_or(absent));
      ASSERT_EQ(x_of<Material>(run.ledger, entity), material ? *material : absent);
      if (!material) continue;
      const PoolId pool = materials.pool(entity);
      ASSERT_EQ(pools.emplace(material.get(), pool).first->second, pool);
    }
    ASSERT_EQ(materials.pool_count(), pools.size());
    ASSERT_EQ(run.ledger.size(), living_.size());
    run.ledger.validate();
  }

 private:
  struct Record {
    std::optional<int> position;
    std::shared_ptr<int> material;
  };

  static int stirred(int value, int x) { return ((value * 31) + x) % 1000; }

  Write create(int x) {
    const std::size_t count = 1 + dice_.below(2);
    const auto material = std::make_shared<int>(x);
    for (std::size_t made = 0; made < count; ++made) {
      living_.push_back(records_.size());
      records_.push_back({x, material});
    }
    return [count, x](Replica& run) {
      if (count == 1) return run.made.push_back(run.ledger.create(Position{x}, Material{x}));
      for (const Entity entity : run.ledger.create_many(count, Position{x}, Material{x})) {
        run.made.push_back(entity);
      }
    };
  }

  Write plain_write(std::size_t at, int x) {
    auto& [position, material] = records_[at];
    const int action = dice_.number(position ? 6 : 4);
    if (action == 0) {
      position = x;
      return [=](Replica& run) { run.ledger.emplace<Position>(run.made[at], x); };
    }
    if (action == 1) {
      records_[at] = {x, std::make_shared<int>(x)};
      return [=](Replica& run) { run.ledger.set(run.made[at], Position{x}, Material{x}); };
    }
    if (action == 2) {
      position = position.value_or(0);
      return [=](Replica& run) { run.ledger.add<Position>(run.made[at]); };
    }
    if (action == 3) {
      position.reset();
      return [=](Replica& run) { run.ledger.remove<Position>(run.made[at]); };
    }
    position = stirred(*position, x);
    return [=](Replica& run) {
      run.ledger.modify<Position>(run.made[at], [x](auto& now) { now.x = stirred(now.x, x); });
    };
  }

  Write pooled_write(std::size_t at, int x) {
    std::shared_ptr<int>& material = records_[at].material;
    const auto stir = [x](Material& now) { now.x = stirred(now.x, x); };
    const int action = dice_.number(material ? 6 : 1);
    if (action == 0) {
      material.reset();
      return [=](Replica& run) { run.ledger.remove<Material>(run.made[at]); };
    }
    if (action == 1) {
      material = std::make_shared<int>(stirred(*material, x));
      return [=](Replica& run) { run.ledger.modify<Material>(run.made[at], stir); };
    }
    if (action == 2) {
      *material = stirred(*material, x);
      return
          [=](Replica& run) { run.ledger.storage<Material>().modify_shared(run.made[at], stir); };
    }
    if (action == 3) {
      *material = x;
      return [=](Replica& run) { run.ledger.storage<Material>().set_shared(run.made[at], {x}); };
    }
    const std::size_t to = living_[dice_.below(living_.size())];
    records_[to].material = material;
    return [=](Replica& run) { run.ledger.storage<Material>().share(run.made[to], run.made[at]); };
  }

  Dice dice_;
  std::vector<Record> records_;
  std::vector<std::size_t> living_;
};

TEST(Sequences, EndInTheSameStateDirectlyDeferredAndWithListeners) {
  for (std::uint64_t seed = 0; seed < 12 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Model model(seed);
    Replica direct;
    Replica deferred;
    if (seed % 2 == 1) {
      for (Replica* run : {&direct, &deferred}) {
        run->ledger.on_add<Position>([](Entity) {});
        run->ledger.on_add<Material>([](Entity) {});
        run->ledger.on_set<Material>([](Entity) {});
        run->ledger.on_remove<Position>([](Entity) {});
      }
    }
    for (int frame = 0; frame < 30; ++frame) {
      deferred.ledger.defer([&] {
        for (int step = 0; step < 40; ++step) {
          const Write write = model.next();
          write(direct);
          write(deferred);
        }
      });
      model.expect_matches(direct);
      model.expect_matches(deferred);
    }
  }
}

}  // namespace tarn::test::sequence
