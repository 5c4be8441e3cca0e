#pragma once

#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <tarn/tarn.hpp>

namespace tarn::test::relations {

struct Likes {
  int amount = 0;
};
struct Owes {};
struct Health {
  int points = 0;
};

using Entities = std::vector<Entity>;
using Log = std::vector<std::string>;

inline Entities listed(const LinkedEntities& range) { return {range.begin(), range.end()}; }

/// Four bare entities, in a ledger that must be valid at the end.
class FourEntities : public ::testing::Test {
 public:
  Ledger ledger;
  Entity a = ledger.create();
  Entity b = ledger.create();
  Entity c = ledger.create();
  Entity d = ledger.create();
  Log log;

  /// "a" for the first entity, and so on.
  static std::string name(Entity entity) { return {static_cast<char>('a' + entity.index())}; }

 private:
  void TearDown() override { ledger.validate(); }
};

}  // namespace tarn::test::relations
