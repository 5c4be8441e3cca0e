// The cycle check on relations deep enough for it to keep an order, against a plain search.
#include <algorithm>
#include <cstdint>
#include <list>
#include <set>
#include <vector>

#include <tarn/graph/ordered_list.hpp>

#include "relations/fixture.hpp"
#include "support/errors.hpp"
#include "support/failures.hpp"
#include "support/values.hpp"

namespace tarn::test::cycles {

using namespace relations;
using detail::OrderedList;

TEST(OrderedLists, KeepPositionsInOrderHoweverOftenOneGapIsSplit) {
  Dice dice(1);
  OrderedList list{Memory{}};
  std::list<std::uint32_t> model;
  const auto past = [&](OrderedList::Node node) {
    return node == OrderedList::head ? model.begin() : ++std::ranges::find(model, list.id(node));
  };
  OrderedList::Node anchor = OrderedList::head;
  for (std::uint32_t id = 0; id < 1500; ++id) {
    if (dice.below(200) == 0) anchor = dice.below(2) == 0 ? list.last() : list.find(dice.below(id));
    model.insert(past(anchor), id);
    list.insert_after(anchor, id);
    if (const OrderedList::Node moved = list.find(dice.below(id)); moved != anchor) {
      model.splice(past(anchor), model, std::ranges::find(model, list.id(moved)));
      list.move_after(anchor, moved);
    }
    OrderedList::Node node = OrderedList::head;
    ASSERT_TRUE(std::ranges::all_of(model, [&](std::uint32_t expected) {
      node = list.after(node);
      return list.id(node) == expected && list.position(list.before(node)) < list.position(node);
    }));
  }
  EXPECT_EQ(list.find(1500), OrderedList::head);
}

class DeepRelation : public ::testing::TestWithParam<bool> {
 protected:
  static constexpr std::size_t population = 300;

  DeepRelation() {
    ledger.register_relation<Owes>({.exclusive = GetParam(), .acyclic = true});
    for (std::size_t at = 1; at < population; ++at) debts().add(made[at], made[at - 1]);
  }

  RelationRef<Owes> debts() { return ledger.relation<Owes>(); }
  const detail::LinkTable& table() {
    return detail::find_relation<Owes>(detail::LedgerAccess::world(ledger))->links();
  }

  bool leads(Entity start, Entity goal) {
    std::set seen{start};
    for (Entities open{start}; !open.empty();) {
      const Entities next = listed(debts().targets(open.back()));
      open.pop_back();
      for (const Entity target : next) {
        if (seen.insert(target).second) open.push_back(target);
      }
    }
    return seen.contains(goal);
  }

  /// Asks what only a long search can answer, until the table has grown by an order.
  void make_it_keep_an_order() {
    const std::size_t before = table().memory_usage();
    for (int round = 0; round < 10; ++round) {
      EXPECT_FALSE(
          table().reaches(made[population / 2].index(), made[(population / 2) + 1].index()));
    }
    EXPECT_GT(table().memory_usage(), before);
  }

  Ledger ledger;
  Entities made = ledger.create_many(population);
};

INSTANTIATE_TEST_SUITE_P(Exclusive, DeepRelation, ::testing::Bool());

TEST_P(DeepRelation, RefusesExactlyTheLinksThatCloseACycle) {
  make_it_keep_an_order();
  Dice dice(GetParam() ? 1 : 2);
  const Checkpoint start = ledger.checkpoint();
  const Entities original = made;
  int refused = 0;
  int accepted = 0;
  for (int step = 1; step <= 4000; ++step) {
    Entity& from = made[dice.below(population)];
    const Entity to = made[dice.below(population)];
    const std::uint32_t roll = dice.below(20);
    if (roll == 0) {
      ledger.destroy(from);
      from = ledger.create();
    } else if (roll < 4) {
      for (const Entity target : listed(debts().targets(from))) debts().remove(from, target);
    } else if (leads(to, from)) {
      ASSERT_TRUE(table().reaches(to.index(), from.index())) << "step " << step;
      if (++refused % 50 == 0) {
        EXPECT_ERROR(debts().add(from, to), cycle);
      }
    } else {
      debts().add(from, to);
      ++accepted;
    }
    if (step % 1000 == 0) {
      ledger.restore(start);
      made = original;
      if (step != 2000) make_it_keep_an_order();
    }
  }
  EXPECT_GE(refused, 50);
  EXPECT_GT(accepted, 200);
  ledger.validate();
}

TEST_P(DeepRelation, GivesUpItsOrderWhenItShrinks) {
  ledger.shrink_to_fit();
  const std::size_t bytes = ledger.memory_usage();
  make_it_keep_an_order();
  ledger.shrink_to_fit();
  EXPECT_EQ(ledger.memory_usage(), bytes);
}

TEST(DeepBases, InstancesMadeInBulkJoinTheOrder) {
  Ledger ledger;
  Entities chain = ledger.create_many(200);
  for (std::size_t at = 1; at < chain.size(); ++at) ledger.set_base(chain[at], chain[at - 1]);
  for (int round = 0; round < 10; ++round) {
    const Entity middle = ledger.instantiate(chain[99]);
    ledger.set_base(chain[100], middle);
  }
  const Entities leaves = ledger.instantiate_many(chain.back(), 3);
  const Entity last = ledger.instantiate_many(leaves[1], 2)[0];
  EXPECT_ERROR(ledger.set_base(chain[0], last), cycle);
  ledger.set_base(leaves[0], last);
  EXPECT_ERROR(ledger.set_base(leaves[1], leaves[0]), cycle);
}

#ifdef __cpp_exceptions
TEST_P(DeepRelation, StaysRightWhenAnAllocationFails) {
  const Checkpoint start = ledger.checkpoint();
  Outcome outcome = Outcome::threw;
  for (std::size_t step = 1; outcome != Outcome::completed; ++step) {
    ledger.restore(start);
    Entity below = made[149];
    outcome = fail_step(step, [&] {
      for (int round = 0; round < 8; ++round) {
        const Entity middle = ledger.create();
        debts().add(middle, below);
        debts().add(made[150], middle);
        below = middle;
      }
    });
    EXPECT_ERROR(debts().add(below, made.back()), cycle);
    EXPECT_ERROR(debts().add(made[0], below), cycle);
    debts().add(made.back(), below);
    ledger.validate();
  }
}
#endif

}  // namespace tarn::test::cycles
