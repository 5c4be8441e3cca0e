#include <cstddef>
#include <string>

#include <gtest/gtest.h>

#include "cast.hpp"
#include "support/failures.hpp"

namespace tarn::test::faults {
namespace {

/// Gives each entity a value in every kind of storage, a timer and links. No value owns memory.
void grow(Ledger& ledger, Entity root, int count) {
  for (int x = 0; x < count; ++x) {
    const Entity entity = ledger.create(Health{x}, Speed{x});
    ledger.set(entity, Name{.text = {}, .grudges = {}});
    ledger.storage<Team>().intern(entity, {static_cast<int>(entity.index())});
    by_id::set(ledger, entity, id_of(mana), &x);
    ledger.relation<Likes>().set(entity, root, {x});
    ledger.relation<ChildOf>().add(entity, root);
    enable_after<Health>(ledger, entity, Seconds(1));
    ledger.disable(entity);
    ledger.destroy_later(entity);
  }
}

TEST(MemoryResource, HoldsEveryStorageOfALedgerAndOfItsClone) {
  CountingResource memory;
  Ledger ledger(&memory);
  register_cast(ledger);
  const Entity root = ledger.create();
  grow(ledger, root, 1);  // registers the built-in types: that takes from the heap, once
  const std::size_t at_first = memory.bytes_in_use();

  EXPECT_EQ(allocations_in([&] { grow(ledger, root, 2000); }).count, 0U);
  const std::size_t full = memory.bytes_in_use();
  EXPECT_GT(full, at_first + (2000 * (sizeof(Name) + sizeof(Health) + sizeof(Speed))));
  EXPECT_NEAR(static_cast<double>(ledger.memory_usage()), static_cast<double>(full), full * 0.05);

  ledger.shrink_to_fit();
  const std::size_t shrunk = memory.bytes_in_use();
  Ledger clone = ledger.clone();
  EXPECT_GT(memory.bytes_in_use(), shrunk * 19 / 10);
  EXPECT_EQ(allocations_in([&] { grow(clone, root, 2000); }).count, 0U);
}

TEST(MemoryResource, StaysTheSourceAfterARestoreAndALoad) {
  Ledger other;
  register_cast(other);
  const Entity root = other.create();
  grow(other, root, 100);
  std::vector<std::byte> file;
  save(other, file);

  for (const bool loads : {false, true}) {
    CountingResource memory;
    Ledger ledger(&memory);
    register_cast(ledger);
    loads ? void(load(ledger, file)) : ledger.restore(other.checkpoint());
    EXPECT_EQ(allocations_in([&] { grow(ledger, root, 500); }).count, 0U) << loads;
  }
}

}  // namespace
}  // namespace tarn::test::faults
