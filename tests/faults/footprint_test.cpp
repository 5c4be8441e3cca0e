// What whole ledgers take, by the count of their memory resource.
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "cast.hpp"
#include "support/failures.hpp"
#include "support/values.hpp"

namespace tarn::test::faults::footprint {

constexpr std::size_t cells = 50'000;
/// Bytes a cell: the index of its pool, and what is left over for everything else.
constexpr double palette = 1;
constexpr double slack = 0.5;
/// What `end_frame` knows of the rows.
constexpr double blocks = 0.25;

struct Map {
  CountingResource memory;
  Ledger ledger{&memory};
  Entities entities;

  Map() { register_cast(ledger); }

  void paint(int colours) {
    auto teams = ledger.storage<Team>();
    for (std::size_t at = 0; at < entities.size(); ++at) {
      teams.intern(entities[at], {static_cast<int>(at) % colours});
    }
  }
  void make_in_bulk() {
    entities = ledger.create_many(cells, Team{});
    paint(200);
  }
  [[nodiscard]] double bytes_a_cell() const {
    return static_cast<double>(memory.bytes_in_use()) / cells;
  }
};

TEST(Footprint, OfCellsInOrderIsThatOfAPaletteHoweverTheyWereMade) {
  Map in_bulk;
  in_bulk.make_in_bulk();
  EXPECT_LT(in_bulk.bytes_a_cell(), palette + slack);

  Map one_by_one;
  for (std::size_t at = 0; at < cells; ++at) {
    one_by_one.ledger.storage<Team>().intern(one_by_one.ledger.create(), {int(at % 200)});
  }
  EXPECT_LT(one_by_one.bytes_a_cell(), (1.5 * palette) + slack);

  for (const Format format : {Format::binary, Format::json}) {
    std::vector<std::byte> file;
    save(in_bulk.ledger, file, {.format = format});
    Map loaded;
    load(loaded.ledger, file);
    EXPECT_LT(loaded.bytes_a_cell(), (1.5 * palette) + slack);
    EXPECT_EQ(loaded.ledger.get<Team>(in_bulk.entities.back()).x, (cells - 1) % 200);
    if (format == Format::binary) {
      EXPECT_LT(static_cast<double>(file.size()) / cells, palette + 0.2);
    }
  }

  Map restored;
  restored.ledger.restore(in_bulk.ledger.checkpoint());
  EXPECT_LT(restored.bytes_a_cell(), palette + slack);
}

TEST(Footprint, OfCellsInOrderSurvivesRepaintingAndNeighboursThatComeAndGo) {
  Map map;
  map.make_in_bulk();
  Dice dice(1);
  Entities walkers = map.ledger.create_many(100, Health{}, Team{});
  for (int frame = 0; frame < 300; ++frame) {
    Entity& walker = walkers[dice.below(walkers.size())];
    map.ledger.destroy(walker);
    walker = map.ledger.create(Health{frame});
    map.ledger.storage<Team>().intern(walker, {0});
    map.ledger.storage<Team>().intern(map.entities[dice.below(cells)], {dice.number(200)});
    map.ledger.end_frame();
  }
  // The page that they share with the last cells is loose, in the index and in the list.
  EXPECT_LT(map.bytes_a_cell(), (1.5 * palette) + slack + (64'000.0 / cells));
  map.ledger.validate();
}

TEST(Footprint, OfCellsInOrderSurvivesEndFrameWhenSomeHaveAnotherType) {
  Map map;
  map.make_in_bulk();
  for (std::size_t at = 0; at < cells; at += 50) map.ledger.set(map.entities[at], Health{});
  const std::size_t before = map.memory.bytes_in_use();
  map.ledger.end_frame();
  EXPECT_LT(map.memory.bytes_in_use(), before + 64'000);
}

TEST(Footprint, GrowsByAFewPagesForOneDeathAndShrinksWhenOrderReturns) {
  Map map;
  map.make_in_bulk();
  const std::size_t before = map.memory.bytes_in_use();
  map.ledger.destroy(map.entities[cells / 2]);
  map.ledger.end_frame();
  EXPECT_LT(map.memory.bytes_in_use(), before + 70'000);

  for (const std::uint32_t at : Dice(2).shuffled(cells)) map.ledger.destroy(map.entities[at]);
  map.make_in_bulk();
  map.ledger.shrink_to_fit();
  EXPECT_LT(map.bytes_a_cell(), palette + slack + blocks);
}

TEST(Footprint, OfARareTypeFollowsItsHolders) {
  CountingResource memory;
  Ledger ledger(&memory);
  std::array<ComponentId, 200> types{};
  for (std::size_t at = 0; at < types.size(); ++at) {
    types[at] = by_id::register_component(
        ledger, {.name = "Type" + std::to_string(at), .type = &type_of<std::uint32_t>()});
  }
  Dice dice(3);
  for (int made = 0; made < 20'000; ++made) {
    by_id::add(ledger, ledger.create(), types[dice.below(types.size())]);
  }
  EXPECT_LT(memory.bytes_in_use(), 20'000U * 50);
}

TEST(Footprint, FallsAtOnceWhenMakeUniqueMergesPools) {
  Map map;
  for (std::size_t at = 0; at < cells; ++at) map.ledger.create(Team{int(at % 200)});
  EXPECT_GT(map.bytes_a_cell(), 20);
  EXPECT_EQ(map.ledger.storage<Team>().make_unique(), cells - 200);
  EXPECT_LT(map.bytes_a_cell(), palette + slack);
}

TEST(Footprint, OfTheMemberIndexDoesNotKeepEachPoolsPeak) {
  Map map;
  map.entities = map.ledger.create_many(2000, Team{});
  auto teams = map.ledger.storage<Team>();
  EXPECT_EQ(teams.entity_pool(teams.pool(map.entities[0])).size(), 2000U);
  const std::size_t before = map.memory.bytes_in_use();
  for (int colour = 1; colour <= 50; ++colour) {
    teams.intern(map.ledger.create(), {colour});  // keeps the pool alive
    for (const Entity entity : map.entities) teams.intern(entity, {colour});
  }
  EXPECT_LT(map.memory.bytes_in_use(), before + 25'000);
}

TEST(Footprint, ComesBackAfterAMergeOfAPinnedPool) {
  Map source;
  const Entity member = source.ledger.create(Team{7});
  source.ledger.storage<Team>().pin(source.ledger.storage<Team>().pool(member));
  std::vector<std::byte> file;
  save(source.ledger, file);

  Map map;
  for (int round = 0; round < 3; ++round) {
    merge(map.ledger, file);
    EXPECT_EQ(map.ledger.storage<Team>().pool_count(), 1U);
    for (const Entity entity : by_id::all_entities(map.ledger)) map.ledger.destroy(entity);
    EXPECT_EQ(map.ledger.storage<Team>().pool_count(), 0U);
  }
}

TEST(MemoryUsage, AgreesWithTheAllocatorAndTellsWhatIsSpare) {
  Map map;
  // The columns themselves are not in the resource.
  const std::size_t fixed = map.ledger.memory_usage().total() - map.memory.bytes_in_use();
  const auto expect_agreement = [&](const char* when) {
    const auto counted = static_cast<double>(fixed + map.memory.bytes_in_use());
    const MemoryUsage usage = map.ledger.memory_usage();
    EXPECT_NEAR(static_cast<double>(usage.total()), counted, 0.02 * counted) << when;
    return usage;
  };
  Dice dice(4);
  for (int x = 0; x < 20'000; ++x) {
    const Entity entity = map.entities.emplace_back(map.ledger.create(Health{x}, Speed{x}));
    map.ledger.storage<Team>().intern(entity, {x % 500});
    by_id::set(map.ledger, entity, id_of(mana), &x);
    if (x != 0) map.ledger.relation<ChildOf>().add(entity, map.entities[dice.below(x / 2)]);
  }
  const MemoryUsage grown = expect_agreement("when grown");
  EXPECT_LT(grown.spare, grown.total() / 3);

  for (std::size_t at = 10'000; at < 20'000; ++at) map.ledger.destroy(map.entities[at]);
  map.ledger.end_frame();
  const MemoryUsage halved = expect_agreement("when half have died");
  EXPECT_GT(halved.spare, grown.spare + (10'000 * (sizeof(Health) + sizeof(Speed))));

  map.ledger.shrink_to_fit();
  const MemoryUsage shrunk = expect_agreement("when shrunk");
  EXPECT_LT(shrunk.spare, shrunk.total() / 10);
}

}  // namespace tarn::test::faults::footprint
