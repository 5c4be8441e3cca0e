// A ledger lives through random frames beside copies of itself. Its queries must agree with brute
// force at any moment, and each copy must keep the same order of rows from then on.
#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "fixture.hpp"

namespace tarn::test::align {
namespace {

/// A match: the entity, and the address of each argument.
using Visit = std::pair<Entity, std::array<const void*, 3>>;
using Visits = std::vector<Visit>;

template <class T>
const void* address_of(const T& argument) {
  return &argument;
}
template <class T>
const void* address_of(T* argument) {
  return argument;
}

/// `Lanes` are the types that the query passes, and `Walked` the one whose order it must have.
template <class Walked, class... Lanes>
void expect_matches(const Ledger& ledger, const auto& query, FunctionRef<bool(Entity)> rule) {
  Visits expected;
  for (std::size_t row = 0; row < ledger.storage<Walked>().size(); ++row) {
    const Entity entity = ledger.storage<Walked>().entity_at(row);
    if (!ledger.enabled<Walked>(entity) || ledger.has<Disabled>(entity) || !rule(entity)) continue;
    expected.push_back(
        {entity, {(ledger.enabled<Lanes>(entity) ? ledger.try_get<Lanes>(entity) : nullptr)...}});
  }
  Visits found;
  const auto record = [&found](Entity entity, const auto&... arguments)
    requires(sizeof...(arguments) == sizeof...(Lanes))
  { found.push_back({entity, {address_of(arguments)...}}); };
  // The first use joins, the second fills the cache, and the third reads it.
  for (int use = 0; use < 3; ++use) {
    query.each(record);
    ASSERT_TRUE(std::exchange(found, {}) == expected);
  }
  for (const auto row : query) std::apply(record, row);
  ASSERT_TRUE(found == expected);
  ASSERT_EQ(query.count(), expected.size());
  ASSERT_EQ(query.empty(), expected.empty());
}

void expect_right_queries(Ledger& ledger) {
  const auto placed = [&](Entity entity) { return ledger.enabled<Place>(entity); };
  const auto moves = [&](Entity entity) { return ledger.enabled<Speed>(entity); };
  const auto painted = [&](Entity entity) { return ledger.enabled<Paint>(entity); };
  const auto stunned = [&](Entity entity) { return ledger.has<Stunned>(entity); };
  expect_matches<Speed, Speed, Place>(ledger, ledger.query<Speed, const Place, Without<Stunned>>(),
                                      [&](Entity e) { return placed(e) && !stunned(e); });
  expect_matches<Place, Place, Speed, Paint>(
      ledger, ledger.query<Place, Optional<Speed>, Optional<const Paint>>(),
      [](Entity) { return true; });
  expect_matches<Place, Place>(ledger, ledger.query<Place, Without<Speed, Anchor>>(),
                               [&](Entity e) { return !moves(e) && !ledger.has<Anchor>(e); });
  expect_matches<Anchor, Anchor, Paint>(
      ledger, ledger.query<Anchor, const Paint, Without<With<Speed, Stunned>>>(),
      [&](Entity e) { return painted(e) && !(moves(e) && stunned(e)); });
  expect_matches<Speed, Speed>(ledger, ledger.query<Speed, AnyOf<Anchor, Without<Paint>>>(),
                               [&](Entity e) { return ledger.has<Anchor>(e) || !painted(e); });
  std::size_t dazed = 0;
  ledger.query<const Place, const Speed, With<Stunned>>().each_chunk(
      [&](std::span<const Entity> entities, auto places, auto speeds) {
        for (std::size_t at = 0; at < entities.size(); ++at, ++dazed) {
          EXPECT_TRUE(places[at].x == entities[at].index() && speeds[at].x == places[at].x);
        }
      });
  EXPECT_EQ(dazed, std::ranges::count_if(ledger.query<With<Stunned>>().entities(),
                                         [&](Entity e) { return placed(e) && moves(e); }));
  ledger.query<const Place, Optional<const Speed>, Optional<const Anchor>>().each(
      [](Entity entity, const Place& place, const Speed* speed, const Anchor* anchor) {
        EXPECT_TRUE(place.x == entity.index() && (speed == nullptr || speed->x == place.x) &&
                    (anchor == nullptr || anchor->x == place.x));
      });
}

/// A ledger with all that decides what happens to it next.
struct Life {
  Ledger ledger;
  Dice dice{0};
  std::vector<Entity> all;

  Entity any() { return all[dice.below(all.size())]; }

  template <class T>
  void toggle(Entity entity) {
    if (!ledger.remove<T>(entity)) ledger.set(entity, T{entity.index()});
  }

  void make_in_bulk() {
    for (const Entity entity : ledger.create_many(100 + dice.below(400), Place{}, Speed{})) {
      ledger.get<Place>(entity).x = ledger.get<Speed>(entity).x = entity.index();
      all.push_back(entity);
    }
  }

  void change_one() {
    const Entity entity = any();
    switch (dice.below(7)) {
      case 0:
        return toggle<Speed>(entity);
      case 1:
        return ledger.storage<Paint>().intern(entity, Paint{dice.below(3)});
      case 2:
        return ledger.remove<Stunned>(entity) ? void() : ledger.add<Stunned>(entity);
      case 3:
        return dice.below(4) == 0 ? ledger.disable(entity) : ledger.enable(entity);
      default:
        return replace_some(ledger, dice, all, 1);
    }
  }

  void change() {
    const std::size_t count = dice.below(std::size_t{4} << dice.below(8));
    switch (dice.below(24)) {
      case 0:
        return make_in_bulk();
      case 1:
        return replace_some(ledger, dice, all, all.size() / 2);
      case 2:
        return ledger.shrink_to_fit();
      case 3:
        return ledger.storage<Anchor>().clear();
      case 4:
        return ledger.storage<Paint>().set_row_order(RowOrder(dice.below(3)));
      case 5:
        return dice.below(3) == 0 ? ledger.disable<Place>(any()) : void();
      case 6:
        for (std::size_t left = count; left != 0 && all.size() > 1000; --left) {
          std::swap(all[dice.below(all.size())], all.back());
          ledger.destroy(all.back());
          all.pop_back();
        }
        return;
      default:
        for (std::size_t left = count; left != 0; --left) change_one();
    }
  }
};

/// Its types get other ids than in the original.
void register_backwards(Ledger& ledger) {
  ledger.register_component<Stunned>();
  ledger.register_component<Paint>();
  ledger.register_component<Anchor>();
  ledger.register_component<Speed>();
  ledger.register_component<Place>();
}

void copy_into(Life& copy, Life& original, std::uint32_t way) {
  copy.dice = original.dice;
  copy.all = original.all;
  if (way == 0) return void(copy.ledger = original.ledger.clone());
  if (way != 1) {
    copy.ledger = Ledger();
    register_backwards(copy.ledger);
  }
#ifdef TARN_TEST_SAVES
  if (way >= 3) {
    return copy_by_saving(copy.ledger, original.ledger, way == 3 ? Format::binary : Format::json);
  }
#endif
  copy.ledger.restore(original.ledger.checkpoint());
}

class AlignmentModel : public ::testing::TestWithParam<int> {};

INSTANTIATE_TEST_SUITE_P(Seeds, AlignmentModel, ::testing::Range(0, 4));

TEST_P(AlignmentModel, QueriesAreRightAndCopiesKeepTheSameOrder) {
  Life life;
  life.dice = Dice(static_cast<std::uint64_t>(GetParam()));
  life.all = populate(life.ledger, life.dice, GetParam() % 2 == 0 ? 3000 : 37);
  while (life.all.size() < 3000) life.make_in_bulk();
  life.ledger.register_component<Stunned>();
  Life copy;
  Dice chance(99 + static_cast<std::uint64_t>(GetParam()));
  copy_into(copy, life, 0);

  for (int step = 0; step < 150 && !HasFailure(); ++step) {
    SCOPED_TRACE("step " + std::to_string(step));
    const bool ends_frame = chance.below(5) < 2;
    for (Life* one : {&life, &copy}) ends_frame ? one->ledger.end_frame() : one->change();
    ASSERT_TRUE(all_orders(life.ledger) == all_orders(copy.ledger));
    if (chance.below(8) == 0) copy_into(copy, life, chance.below(5));
    if (chance.below(5) != 0) continue;
    Ledger& checked = chance.below(4) == 0 ? copy.ledger : life.ledger;
    checked.validate();
    expect_right_queries(checked);
  }
}

}  // namespace
}  // namespace tarn::test::align
