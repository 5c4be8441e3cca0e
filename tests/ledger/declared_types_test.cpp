// Types whose declarations mislead: a copy constructor that does not compile, an inherited storage.
#include <deque>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "support/components.hpp"
#include "support/errors.hpp"

namespace tarn::test::declared_types {

using Item = std::unique_ptr<int>;

struct Inventory {
  std::vector<Item> items;
};
/// Its move may throw, so a `std::vector` would copy it.
struct Backlog {
  std::deque<Item> items;
};
struct Hoard : Backlog {
  using tarn_storage = PooledComponent<Hoard>;
};

template <class T>
T holding(int number) {
  T value;
  value.items.push_back(std::make_unique<int>(number));
  return value;
}

template <class T>
class ListsOfOwners : public ::testing::Test {};

using Lists = ::testing::Types<Inventory, Backlog, Hoard>;
TYPED_TEST_SUITE(ListsOfOwners, Lists, );

TYPED_TEST(ListsOfOwners, AreComponentsThatCannotBeCopied) {
  using T = TypeParam;
  static_assert(!std::is_copy_constructible_v<storage_for_t<T>>);
  Ledger ledger;
  Entities made;
  for (int number = 0; number < 40; ++number) made.push_back(ledger.create(holding<T>(number)));
  ledger.defer([&] { ledger.set(made[1], holding<T>(101)); });
  ledger.destroy(made[0]);
  ledger.shrink_to_fit();
  for (std::size_t at = 1; at < made.size(); ++at) {
    EXPECT_EQ(*std::as_const(ledger).get<T>(made[at]).items.at(0), at == 1 ? 101 : int(at));
  }
  EXPECT_ERROR(ledger.checkpoint(), not_copyable, "declared_types");
}

TEST(AListOfOwners, IsAResourceOrALinkThatCannotBeCopied) {
  Ledger ledger;
  const Entities made = ledger.create_many(20);
  for (const Entity from : made) {
    ledger.relation<Backlog>().set(from, made[0], holding<Backlog>(static_cast<int>(from.index())));
  }
  EXPECT_EQ(*ledger.relation<Backlog>().get(made[3], made[0]).items.at(0), 3);
  EXPECT_ERROR(ledger.clone(), not_copyable, "Backlog");
  ledger.clear();
  ledger.resources().set(holding<Inventory>(7));
  EXPECT_EQ(*ledger.resources().get<Inventory>().items.at(0), 7);
  EXPECT_ERROR(ledger.clone(), not_copyable, "Inventory");
}

struct Glass : Material {};
struct Anchor {
  using tarn_storage = StableComponent<Anchor>;
};
struct Buoy : Anchor {};

static_assert(std::is_same_v<storage_for_t<Buoy>, StableComponent<Buoy>>);

TEST(ADerivedType, HasAStorageOfItsOwnOfTheKindOfItsBase) {
  Ledger ledger;
  const Entities made = ledger.create_many(3, Material{1}, Glass{{2}});
  EXPECT_EQ(ledger.storage<Glass>().pool_count(), 1U);
  ledger.set(made[0], Glass{{3}});
  EXPECT_EQ(ledger.storage<Glass>().pool_count(), 2U);
  EXPECT_EQ(x_of<Glass>(ledger, made[0]), 3);
  EXPECT_EQ(x_of<Glass>(ledger, made[1]), 2);
  EXPECT_EQ(x_of<Material>(ledger, made[0]), 1);
}

}  // namespace tarn::test::declared_types
