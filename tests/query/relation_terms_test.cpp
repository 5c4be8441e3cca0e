// A relation's type, written where a query expects a component.
#include <gtest/gtest.h>

#include <tarn/reflect/query.hpp>

#include "support/components.hpp"
#include "support/errors.hpp"

namespace tarn::test::relation_terms {

struct Likes {
  int amount = 0;
};

class RelationTerms : public ::testing::Test {
 protected:
  RelationTerms() { ledger.relation<Likes>().set(fan, star, {1}); }

  Ledger ledger;
  Entity fan = ledger.create(Position{});
  Entity star = ledger.create(Position{});
};

TEST_F(RelationTerms, FilterByWhetherAnEntityHasALink) {
  EXPECT_EQ(ledger.query<With<Likes>>().entities(), Entities{fan});
  EXPECT_EQ((ledger.query<Position, Without<const Likes>>().entities()), Entities{star});
  const ComponentId likes = ledger.relation<Likes>().id();
  EXPECT_EQ(by_id::Query(ledger, {likes}).entities(), Entities{fan});
  EXPECT_EQ(by_id::Query(ledger, {by_id::Term::without({likes})}).entities(), Entities{star});
}

TEST_F(RelationTerms, PassNoValue) {
  EXPECT_ERROR(ledger.query<Likes>().each([](Likes&) {}), invalid_argument, "relation<", "Likes");
  EXPECT_ERROR((ledger.query<Position, Optional<const Likes>>().count()), invalid_argument,
               "relation<");
  EXPECT_ERROR(ledger.query<const Likes>().empty(), invalid_argument, "relation<");
  EXPECT_ERROR(by_id::Query(ledger, {by_id::Term::read(ledger.relation<Likes>().id())}),
               invalid_argument, "relation<");
}

TEST_F(RelationTerms, MeanTheComponentOnceThereIsOne) {
  const auto query = ledger.query<With<Likes>>();
  for (int use = 0; use < 3; ++use) EXPECT_EQ(query.count(), 1U);
  ledger.register_component<Likes>();
  EXPECT_EQ(query.count(), 0U);
  ledger.set(star, Likes{2});
  EXPECT_EQ(query.entities(), Entities{star});
  EXPECT_EQ(ledger.query<Related<Likes>>().entities(), Entities{fan});
}

}  // namespace tarn::test::relation_terms
