// A world in which entities of four kinds come and go. Each value is its entity's index, so one
// that has been separated from its entity shows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <boost/describe/class.hpp>

#include <tarn/tarn.hpp>

#include "support/values.hpp"

#ifdef TARN_TEST_SAVES
#include <gtest/gtest.h>

#include <tarn/io.hpp>
#endif

namespace tarn::test::align {

struct Place {
  std::uint32_t x = 0;
};
struct Speed {
  std::uint32_t x = 0;
};
struct Anchor {
  using tarn_storage = StableComponent<Anchor>;
  std::uint32_t x = 0;
};
struct Paint {
  using tarn_storage = PooledComponent<Paint>;
  std::uint32_t x = 0;
};
struct Stunned {};
BOOST_DESCRIBE_STRUCT(Place, (), (x))
BOOST_DESCRIBE_STRUCT(Speed, (), (x))
BOOST_DESCRIBE_STRUCT(Anchor, (), (x))
BOOST_DESCRIBE_STRUCT(Paint, (), (x))
BOOST_DESCRIBE_STRUCT(Stunned, (), ())

inline Entity spawn(Ledger& ledger, Dice& dice) {
  const Entity entity = ledger.create();
  const std::uint32_t kind = dice.below(4);
  ledger.set(entity, Place{entity.index()});
  if (kind % 2 == 1) ledger.set(entity, Speed{entity.index()});
  if (kind == 2) ledger.set(entity, Anchor{entity.index()});
  if (kind >= 2) ledger.storage<Paint>().intern(entity, Paint{dice.below(3)});
  return entity;
}

inline std::vector<Entity> populate(Ledger& ledger, Dice& dice, std::size_t count) {
  std::vector<Entity> all(count);
  for (Entity& entity : all) entity = spawn(ledger, dice);
  return all;
}

inline void replace_some(Ledger& ledger, Dice& dice, std::vector<Entity>& all, std::size_t count) {
  for (; count != 0; --count) {
    Entity& entity = all[dice.below(all.size())];
    ledger.destroy(entity);
    entity = spawn(ledger, dice);
  }
}

#ifdef TARN_TEST_SAVES
/// Such a copy has no table of blocks, and must find them from the rows.
inline void copy_by_saving(Ledger& copy, Ledger& original, Format format) {
  for (Ledger* ledger : {&copy, &original}) {
    reflect<Place>(*ledger, "Place");
    reflect<Speed>(*ledger, "Speed");
    reflect<Anchor>(*ledger, "Anchor");
    reflect<Paint>(*ledger, "Paint");
    reflect<Stunned>(*ledger, "Stunned");
  }
  std::vector<std::byte> bytes;
  save(original, bytes, {.format = format});
  ASSERT_TRUE(load(copy, bytes).warnings.empty());
}
#endif

using Order = std::vector<std::uint32_t>;

template <class T>
Order order_of(const Ledger& ledger) {
  const SparseIntSet& ids = ledger.storage<T>().indices();
  return {ids.begin(), ids.end()};
}

inline std::vector<Order> all_orders(const Ledger& ledger) {
  return {order_of<Place>(ledger), order_of<Speed>(ledger), order_of<Anchor>(ledger),
          order_of<Paint>(ledger)};
}

/// How many entities that have both types do not directly follow the one before in both storages.
template <class A, class B>
std::size_t breaks_between(const Ledger& ledger) {
  const SparseIntSet& others = ledger.storage<B>().indices();
  std::size_t breaks = 0;
  std::size_t expected = 0;
  for (const std::uint32_t id : ledger.storage<A>().indices()) {
    const std::size_t row = others.row_of(id);
    if (row != SparseIntSet::npos && row != expected) ++breaks;
    expected = row + 1;
  }
  return breaks;
}

}  // namespace tarn::test::align
