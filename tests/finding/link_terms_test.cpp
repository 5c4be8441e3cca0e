#include <map>
#include <span>

#include "fixture.hpp"

namespace tarn::test::finding {
namespace {

struct Aims {
  int x = 0;
};
using Seen = std::map<Entity, int>;

template <class Term>
Seen seen_by(Ledger& ledger) {
  Seen seen;
  ledger.query<Term>().each([&](Entity entity, const Position& far) { seen[entity] = far.x; });
  return seen;
}

class Tree : public Finding {
 public:
  Entity root = ledger.create(Position{1});
  Entity bare = child_of(root);
  Entity leaf = child_of(bare, Position{3});
  Entity twig = child_of(leaf);
};

TEST_F(Tree, TermsReadTheParentOrTheNearestAncestor) {
  EXPECT_EQ(seen_by<FromParent<Position>>(ledger), (Seen{{bare, 1}, {twig, 3}}));
  EXPECT_EQ(seen_by<FromAncestor<Position>>(ledger), (Seen{{bare, 1}, {leaf, 1}, {twig, 3}}));
  EXPECT_EQ(ledger.query<Without<FromParent<Position>>>().entities(), (Entities{root, leaf}));
  ledger.disable<Position>(leaf);
  ledger.disable(root);
  EXPECT_EQ(seen_by<FromParent<Position>>(ledger), (Seen{{bare, 1}}));
  EXPECT_EQ(seen_by<FromAncestor<Position>>(ledger), (Seen{{bare, 1}, {leaf, 1}, {twig, 1}}));
  ledger.disable(bare);
  EXPECT_TRUE(ledger.query<With<FromParent<Disabled>>>().entities() == Entities{leaf});
}

TEST_F(Tree, AKeptQueryPropagatesTransformsAsLinksChange) {
  const Entities chain = ledger.create_many(300, Position{}, Velocity{1});
  for (std::size_t at = 1; at < chain.size(); ++at)
    ledger.relation<ChildOf>().add(chain[at - 1], chain[at]);
  const auto query =
      ledger.query<Position, const Velocity, Optional<FromAncestor<Position>>>().parents_first();
  const auto propagated = [&] {
    for (const Entity entity : chain) ledger.get<Position>(entity).x = -1000;
    query.each([](Position& world, Velocity local, const Position* above) {
      world.x = local.x + (above != nullptr ? above->x : 0);
    });
    return x_of<Position>(ledger, chain[0]);
  };
  for (int again = 0; again < 3; ++again) EXPECT_EQ(propagated(), 300);
  ledger.relation<ChildOf>().add(chain.back(), twig);
  for (int again = 0; again < 3; ++again) EXPECT_EQ(propagated(), 303);
  ledger.relation<ChildOf>().add(chain[10], bare);
  ledger.relation<ChildOf>().add(chain.back(), chain[0]);
  ledger.end_frame();
  EXPECT_EQ(propagated(), 12);
  EXPECT_EQ(x_of<Position>(ledger, chain[11]), 301);
  EXPECT_EQ(std::get<0>(*query.begin()), chain[10]);
}

TEST_F(Tree, ALinkTermGivesTheTargetAndTheValue) {
  EXPECT_TRUE(ledger.query<LinkTo<Aims>>().empty());
  ledger.register_relation<Aims>({.exclusive = true});
  ledger.relation<Aims>().set(leaf, root, {7});
  ledger.query<LinkTo<Aims>>().each([&](LinkTo<Aims> link) { link->x += link.target == root; });
  Seen seen;
  for (const auto [entity, position, link] :
       std::as_const(ledger).query<const Position, Optional<LinkTo<const Aims>>>()) {
    seen[entity] = link ? link->x : absent;
  }
  EXPECT_EQ(seen, (Seen{{root, absent}, {leaf, 8}}));
  Entities parents;
  ledger.query<LinkTo<ChildOf>, FromAncestor<Position>>().each_chunk(
      [&](LinkTo<ChildOf> link, std::span<const Position>) { parents.push_back(link.target); });
  EXPECT_EQ(parents, (Entities{root, bare, leaf}));
}

TEST_F(Tree, ARingOfLinksEndsAndALongChainIsClimbedOnce) {
  ledger.register_relation<Aims>({.exclusive = true});
  const Entities ring = ledger.create_many(20'000);
  for (std::size_t at = 0; at < ring.size(); ++at)
    ledger.relation<Aims>().add(ring[at], ring[(at + 1) % ring.size()]);
  using Term = FromAncestor<Position, Aims>;
  EXPECT_TRUE(seen_by<Term>(ledger).empty());
  ledger.set(ring[5], Position{4});
  EXPECT_EQ(seen_by<Term>(ledger).size(), ring.size());
  EXPECT_ERROR(ledger.query<>().parents_first<Aims>().entities(), invalid_argument, "acyclic");
}

TEST_F(Tree, ARelationWithSeveralTargetsIsRefused) {
  ledger.relation<Aims>().add(leaf, root);
  EXPECT_ERROR(ledger.query<LinkTo<Aims>>().count(), invalid_argument, "Aims", "exclusive");
  EXPECT_ERROR((ledger.query<FromParent<Position, Aims>>().count()), invalid_argument, "exclusive");
  EXPECT_ERROR(ledger.query<const Mass>().parents_first<Aims>().entities(), invalid_argument,
               "Aims");
}

TEST_F(Finding, ARangeForMayMakeTheFirstLinkOfARelationThatItFollows) {
  const Entity root = ledger.create(Position{1});
  const Entities children = ledger.create_many(2, Mass{});
  for (auto [entity, mass, above] : ledger.query<const Mass, Optional<FromParent<Position>>>()) {
    if (above == nullptr) ledger.relation<ChildOf>().add(entity, root);
  }
  EXPECT_EQ(ledger.query<FromParent<Position>>().entities(), children);
}

TEST_F(Tree, AWalkCanSkipASubtree) {
  const Entity other = child_of(root);
  Entities visited;
  ledger.relation<ChildOf>().walk([&](Entity child, Entity) {
    visited.push_back(child);
    return child == leaf ? Flow::skip : Flow::next;
  });
  EXPECT_EQ(visited, (Entities{bare, leaf, other}));
}

TEST_F(Tree, EnablingATreeLeavesThoseThatWereDisabledThemselves) {
  const auto enabled = [&] { return ledger.query<>().entities(); };
  ledger.disable(bare);
  ledger.disable_tree(root);
  ledger.disable_tree(root);
  EXPECT_TRUE(enabled().empty());
  ledger.disable(twig);
  ledger.enable_tree(root);
  EXPECT_EQ(enabled(), (Entities{root, leaf}));
}

TEST_F(Tree, CommandsNameCopyAndDisableItInTheirTurn) {
  const std::size_t size = ledger.size();
  Entity copy;
  Commands commands;
  commands.set_name(bare, "bare");
  commands.duplicate(root).then([&copy](EntityRef made) { copy = made; });
  commands.disable_tree(root);
  EXPECT_EQ(ledger.query<>().count(), size);
  commands.apply(ledger);
  EXPECT_EQ(ledger.size(), 2 * size);
  EXPECT_FALSE(ledger.enabled(bare));
  EXPECT_TRUE(ledger.enabled(ledger.find_path(copy, "bare")));
  commands.enable_tree(root);
  commands.apply(ledger);
  EXPECT_EQ(ledger.query<>().count(), 2 * size);
}

TEST_F(Tree, APartThatLeavesADisabledTreeCanBeEnabled) {
  ledger.disable_tree(root);
  ledger.relation<ChildOf>().remove(leaf);
  ledger.destroy(root);
  ledger.enable_tree(leaf);
  EXPECT_EQ(ledger.query<>().entities(), (Entities{leaf, twig}));
}

TEST_F(Tree, TheRootOfADisabledTreeIsNoneOnceItIsEnabled) {
  for (const bool by_tag : {false, true}) {
    ledger.disable_tree(twig);
    by_tag ? void(ledger.remove<Disabled>(twig)) : ledger.enable(twig);
    ledger.disable_tree(root);
    ledger.enable_tree(root);
    EXPECT_EQ(ledger.query<>().count(), 4U);
  }
  ledger.disable_tree(twig);
  EXPECT_FALSE(ledger.has<DisabledTreeRoot>(ledger.instantiate(twig)));
}

TEST_F(Tree, ASmallerTreeStaysDisabledWhicheverCameFirst) {
  for (const auto& [first, second] : {std::pair(root, leaf), std::pair(leaf, root)}) {
    ledger.disable_tree(first);
    ledger.disable_tree(second);
    ledger.enable_tree(root);
    EXPECT_EQ(ledger.query<>().entities(), (Entities{root, bare}));
    ledger.enable_tree(leaf);
    EXPECT_EQ(ledger.query<>().count(), 4U);
  }
}

}  // namespace
}  // namespace tarn::test::finding
