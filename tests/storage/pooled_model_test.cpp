// Every call of `PooledComponent` against a model, at random, and again with each step failing.
#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <tarn/storage/pooled_component.hpp>

#include "support/failures.hpp"
#include "support/values.hpp"

namespace tarn::test::pooled_model {

using Entities = std::vector<Entity>;
using Value = Throwing<>;

constexpr int value_limit = 6;

/// The table in docs/pooled-components.md, done the slow way. Pools are never reused.
struct Model {
  struct Pool {
    int value;
    bool interned = false;
    bool pinned = false;
    std::optional<PoolId> id = std::nullopt;  ///< once the storage has given one
  };
  struct Row {
    Entity entity;
    int pool;
  };

  bool interns_on_write;
  std::vector<Row> rows = {};
  std::map<int, Pool> pools = {};
  std::vector<PoolId> gone = {};
  int opened = 0;

  Row* row_of(Entity entity) {
    const auto row = std::ranges::find(rows, entity, &Row::entity);
    return row == rows.end() ? nullptr : &*row;
  }
  [[nodiscard]] Entities members(int pool) const {
    Entities result;
    for (const Row& row : rows) {
      if (row.pool == pool) result.push_back(row.entity);
    }
    return result;
  }
  [[nodiscard]] std::optional<int> find(int value) const {
    for (const auto& [key, pool] : pools) {
      if (pool.interned && pool.value == value) return key;
    }
    return std::nullopt;
  }

  int open(int value, bool intern) {
    if (const auto found = find(value); found && intern) return *found;
    pools.emplace(++opened, Pool{.value = value, .interned = intern});
    return opened;
  }
  void join(const Entities& entities, int pool) {
    for (const Entity entity : entities) {
      if (row_of(entity) == nullptr) rows.push_back({entity, pool});
      row_of(entity)->pool = pool;
    }
  }
  void edit(int pool, int value) {
    pools.at(pool).value = value;
    pools.at(pool).interned = false;
  }
  void set(Entity entity, int value) {
    const Row* row = row_of(entity);
    const bool alone =
        row != nullptr && members(row->pool).size() == 1 && !pools.at(row->pool).pinned;
    if (alone && !interns_on_write) {
      edit(row->pool, value);
    } else {
      join({entity}, open(value, interns_on_write));
    }
  }
  void modify(const Entities& entities, int (*fn)(int)) {
    std::map<int, int> targets;
    std::map<Entity, int> moves;
    for (const Entity entity : entities) {
      const int from = row_of(entity)->pool;
      if (!targets.contains(from)) targets[from] = open(fn(pools.at(from).value), interns_on_write);
      moves[entity] = targets[from];
    }
    for (const auto& [entity, pool] : moves) join({entity}, pool);
  }
  std::size_t make_unique() {
    std::map<int, int> first_with;
    std::size_t merged = 0;
    for (auto& [key, pool] : pools) {
      if (pool.pinned) continue;
      pool.interned = first_with.emplace(pool.value, key).second;
      merged += pool.interned ? 0 : 1;
      join(members(key), first_with[pool.value]);
    }
    forget_ids();
    return merged;
  }
  void forget_ids() {
    for (auto& [key, pool] : pools) {
      if (!pool.pinned) pool.id.reset();
    }
  }
  void drop_unused() {
    std::erase_if(pools, [this](const auto& entry) {
      const bool goes = !entry.second.pinned && members(entry.first).empty();
      if (goes && entry.second.id) gone.push_back(*entry.second.id);
      return goes;
    });
  }
};

int next(int value) { return (value + 1) % value_limit; }
void advance(Value& value) { value = Value(next(value.number())); }

/// A storage and its model.
template <Dedup dedup>
class Pair {
 public:
  /// With `failing`, each call first fails at its first step, then at its second, and so on.
  Pair(std::uint64_t seed, bool failing) : dice_(seed), failing_(failing) {}

  void step() {
    const std::uint32_t kind = model_.rows.empty() ? 0 : dice_.below(10);
    if (kind < 3) {
      write_value();
    } else if (kind < 6) {
      write_from_pool();
    } else if (kind < 9) {
      write_pool();
    } else {
      change_storage();
    }
    model_.drop_unused();
    check();
  }

  [[nodiscard]] std::size_t failures() const { return failures_; }

 private:
  using Storage = PooledComponent<Value, dedup>;

  Entity any_entity() { return Entity(dice_.below(24) * 200); }
  Entity present() { return model_.rows[dice_.below(model_.rows.size())].entity; }
  Entities some(Entity (Pair::*pick)()) {
    Entities entities(dice_.below(5));
    for (Entity& entity : entities) entity = (this->*pick)();
    return entities;
  }

  void call(FunctionRef<void()> action) {
    if (!failing_) return action();
#ifdef __cpp_exceptions
    // A copy has no spare capacity, so each try meets the same allocations.
    const Storage before = storage_;
    for (std::size_t step = 1; !::testing::Test::HasFailure(); ++step) {
      storage_ = Storage(before);
      if (fail_step(step, action) != Outcome::threw) return;
      ++failures_;
      check_rows();
      check_pools();
    }
#endif
  }

  void write_value() {
    const Entity entity = any_entity();
    const Entities entities = some(&Pair::any_entity);
    const int number = dice_.number(value_limit);
    switch (dice_.below(4)) {
      case 0:
        call([&] { storage_.set(entity, Value(number)); });
        return model_.set(entity, number);
      case 1:
        call([&] { storage_.set(entities, Value(number)); });
        return model_.join(entities, model_.open(number, model_.interns_on_write));
      case 2:
        call([&] { storage_.intern(entity, Value(number)); });
        return model_.join({entity}, model_.open(number, true));
      default:
        call([&] {
          const Value value(number);
          storage_.intern(entities, value);
        });
        return model_.join(entities, model_.open(number, true));
    }
  }

  void write_from_pool() {
    const Entity from = present();
    const int pool = model_.row_of(from)->pool;
    const Entity entity = any_entity();
    const Entities entities = some(&Pair::any_entity);
    const Entities holders = some(&Pair::present);
    const Value edited(next(model_.pools.at(pool).value));
    switch (dice_.below(6)) {
      case 0:
        call([&] { storage_.share(entity, from); });
        return model_.join({entity}, pool);
      case 1:
        call([&] { storage_.share(entities, from); });
        return model_.join(entities, pool);
      case 2:
        call([&] { storage_.modify(from, [&](Value& value) { value = edited; }); });
        return model_.set(from, edited.number());
      case 3:
        call([&] { storage_.modify(holders, advance); });
        return model_.modify(holders, next);
      case 4:
        call([&] { storage_.set_shared(from, edited); });
        return model_.edit(pool, edited.number());
      default:
        storage_.modify_shared(from, advance);
        return model_.edit(pool, edited.number());
    }
  }

  void write_pool() {
    auto& [key, pool] = *std::next(model_.pools.begin(), dice_.below(model_.pools.size()));
    const PoolId id = pool.id.value();
    const Entity entity = any_entity();
    const Entities entities = some(&Pair::any_entity);
    switch (dice_.below(9)) {
      case 0:
        call([&] { storage_.share(entity, id); });
        return model_.join({entity}, key);
      case 1:
        call([&] { storage_.share(entities, id); });
        return model_.join(entities, key);
      case 2:
        call([&] { storage_.set_shared(id, Value(0)); });
        return model_.edit(key, 0);
      case 3:
        storage_.modify_shared(id, advance);
        return model_.edit(key, next(pool.value));
      case 4:
        storage_.pin(id);
        pool.pinned = true;
        pool.interned = false;
        return;
      case 5:
      case 6:
        storage_.unpin(id);
        pool.pinned = false;
        return;
      default:
        Model::Row* row = model_.row_of(entity);
        EXPECT_EQ(storage_.remove(entity), row != nullptr);
        if (row == nullptr) return;
        *row = model_.rows.back();
        return model_.rows.pop_back();
    }
  }

  void change_storage() {
    const std::uint32_t kind = dice_.below(20);
    if (kind < 4) {
      std::size_t merged = 0;
      call([&] { merged = storage_.make_unique(); });
      EXPECT_EQ(merged, model_.make_unique());
    } else if (kind < 7) {
      call([&] { storage_.shrink_to_fit(); });
      model_.forget_ids();
    } else if (kind < 10) {
      const auto order = dice_.shuffled(model_.rows.size());
      call([&] { storage_.permute(order); });
      const auto before = model_.rows;
      for (std::size_t row = 0; row < order.size(); ++row) model_.rows[row] = before[order[row]];
    } else if (kind < 12) {
      storage_.swap_rows(0, storage_.size() - 1);
      std::swap(model_.rows.front(), model_.rows.back());
    } else if (kind < 14) {
      spare_ = storage_;
      std::swap(spare_, storage_);
    } else if (kind < 19) {
      call([&] { static_cast<void>(storage_.entity_pool(storage_.pool(0))); });
      check_members();
    } else {
      storage_.clear();
      model_.rows.clear();
    }
  }

  void check() {
    check_rows();
    check_pools();
    if (dice_.below(30) == 0) check_members();
    if (model_.gone.size() > 20) model_.gone.erase(model_.gone.begin(), model_.gone.end() - 20);
    for (const PoolId id : model_.gone) ASSERT_FALSE(storage_.has_pool(id));
  }

  void check_rows() {
    storage_.validate();
    ASSERT_EQ(storage_.size(), model_.rows.size());
    for (std::size_t row = 0; row < model_.rows.size(); ++row) {
      const auto [entity, key] = model_.rows[row];
      Model::Pool& pool = model_.pools.at(key);
      if (!pool.id) pool.id = storage_.pool(row);
      ASSERT_EQ(storage_.indices()[row], entity.index());
      ASSERT_EQ(storage_.get(entity).number(), pool.value);
      ASSERT_EQ(storage_.pool(entity), pool.id);
    }
  }

  void check_pools() {
    ASSERT_EQ(storage_.pool_count(), model_.pools.size());
    std::map<PoolId, std::pair<int, std::size_t>> listed;
    for (const auto& [id, value, size] : storage_.pools()) listed[id] = {value.number(), size};
    ASSERT_EQ(listed.size(), model_.pools.size());
    for (const auto& [key, pool] : model_.pools) {
      const PoolId id = pool.id.value();
      ASSERT_EQ(storage_.pool_value(id).number(), pool.value);
      ASSERT_EQ(storage_.pool_size(id), model_.members(key).size());
      ASSERT_EQ(storage_.pinned(id), pool.pinned);
      ASSERT_EQ(listed[id], std::pair(pool.value, storage_.pool_size(id)));
    }
    for (int number = 0; number < value_limit; ++number) {
      const auto key = model_.find(number);
      ASSERT_EQ(storage_.find_pool(Value(number)), key ? model_.pools.at(*key).id : std::nullopt);
    }
  }

  void check_members() {
    for (const auto& [key, pool] : model_.pools) {
      const auto range = storage_.entity_pool(pool.id.value());
      const Entities expected = model_.members(key);
      ASSERT_TRUE(
          std::is_permutation(range.begin(), range.end(), expected.begin(), expected.end()));
    }
  }

  Storage storage_;
  Storage spare_;
  Model model_{.interns_on_write = dedup == Dedup::on_write};
  Dice dice_;
  bool failing_;
  std::size_t failures_ = 0;
};

/// Returns how many calls were made to fail.
template <Dedup dedup>
std::size_t play(std::uint64_t seed, int steps, bool failing) {
  Pair<dedup> pair(seed, failing);
  for (int step = 0; step < steps && !::testing::Test::HasFailure(); ++step) {
    SCOPED_TRACE("seed " + std::to_string(seed) + ", step " + std::to_string(step));
    pair.step();
  }
  return pair.failures();
}

TEST(PooledModel, AgreesUnderRandomCalls) {
  for (const std::uint64_t seed : {1, 2}) {
    play<Dedup::on_request>(seed, 1500, false);
    play<Dedup::on_write>(seed, 1500, false);
  }
  EXPECT_TRUE(census == Census{});
}

#ifdef __cpp_exceptions
TEST(PooledModel, NothingChangesWhenAConstructionAllocationHashOrComparisonFails) {
  EXPECT_GT(play<Dedup::on_request>(3, 400, true), 400U);
  EXPECT_GT(play<Dedup::on_write>(4, 400, true), 400U);
  EXPECT_TRUE(census == Census{});
}
#endif

TEST(PooledModel, AMoveOnlyValueSurvivesAFailureWhileItIsInternedAgain) {
  using Storage = PooledComponent<MoveOnly<>, Dedup::on_write>;
  fail_each_step(
      [] {
        Storage storage;
        storage.set(Entity(0), MoveOnly<>(7));
        EXPECT_EQ(storage.entity_pool(storage.pool(0)).size(), 1U);
        return storage;
      },
      [](Storage& storage) {
        storage.modify(Entity(0), [](MoveOnly<>& value) { value = MoveOnly<>(7); });
      },
      [](const Storage& storage) {
        storage.validate();
        EXPECT_EQ(storage.get(Entity(0)).number(), 7);
      });
}

TEST(PooledModel, AModifiedMoveOnlyValueIsInternedOnWrite) {
  PooledComponent<MoveOnly<>, Dedup::on_write> storage;
  for (const int n : {0, 1}) storage.set(Entity(n), MoveOnly<>(n));
  for (const int n : {0, 1}) {
    storage.modify(Entity(n), [](MoveOnly<>& value) { value = MoveOnly<>(5); });
  }
  storage.validate();
  EXPECT_EQ(storage.pool_count(), 1U);
  EXPECT_EQ(storage.find_pool(MoveOnly<>(5)), storage.pool(0));
}

}  // namespace tarn::test::pooled_model
