// Faults that users of other libraries met, where the case spans several features.
#include <map>
#include <vector>

#include <gtest/gtest.h>

#include "cast.hpp"

namespace tarn::test::faults::cases {

class KnownFaults : public ::testing::Test {
 public:
  KnownFaults() { register_cast(ledger); }

  std::map<Entity, int> index;
  Ledger ledger;
  std::vector<std::byte> file;
};

TEST_F(KnownFaults, ASlotAtTheRealGenerationLimitIsRetiredAndStaysSoThroughASave) {
  load(ledger, bytes_of(R"({"format": "tarn", "version": 1, "entities": ["0v2147483645"]})"));
  Entities issued{Entity(0, 0x7FFF'FFFD)};
  for (int life = 0; life < 3; ++life) {
    EXPECT_TRUE(ledger.destroy(issued.back()));
    ledger.shrink_to_fit();
    save(ledger, file);
    load(ledger, file);
    issued.push_back(ledger.create());
  }
  EXPECT_EQ(issued[1], Entity(0, 0x7FFF'FFFE));
  EXPECT_EQ(issued[2], Entity(1, 0));
  EXPECT_EQ(by_id::all_entities(ledger), Entities{Entity(1, 1)});
  EXPECT_FALSE(ledger.alive(issued[1]) || ledger.alive(Entity(0, 0x7FFF'FFFF)));
}

TEST_F(KnownFaults, ADisabledChildIsSavedClonedAndDestroyedWithItsParent) {
  const Entity parent = ledger.create();
  const Entity child = ledger.create(Health{1}, Team{2});
  ledger.relation<ChildOf>().add(child, parent);
  ledger.disable(child);
  const Thing expected = read_thing(ledger, child);

  Ledger clone = ledger.clone();
  Ledger loaded;
  register_cast(loaded);
  save(ledger, file);
  load(loaded, file);
  for (Ledger* each : {&clone, &loaded, &ledger}) {
    EXPECT_EQ(describe(read_thing(*each, child)), describe(expected));
    each->destroy(parent);
    EXPECT_TRUE(each->empty());
  }
}

TEST_F(KnownFaults, AnIndexKeptByHooksFollowsEachKindOfFile) {
  ledger.on_set<Health>([&](Entity entity, const Health& value) { index[entity] = value.x; });
  ledger.on_remove<Health>([&](Entity entity) { index.erase(entity); });
  using Index = decltype(index);

  load_prefab(ledger, bytes_of(R"({"components": {"Health": {"x": 7}}})"));
  EXPECT_EQ(index, (Index{{Entity(0), 7}}));
  save(ledger, file);
  merge(ledger, file);
  EXPECT_EQ(index, (Index{{Entity(0), 7}, {Entity(1), 7}}));
  ledger.set(Entity(0), Health{8});
  load(ledger, file);
  EXPECT_EQ(index, (Index{{Entity(0), 7}}));
}

}  // namespace tarn::test::faults::cases
