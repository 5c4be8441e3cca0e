// Handles, bulk calls, and the calls on a whole ledger.
#include <array>
#include <cstddef>
#include <iterator>
#include <span>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "support/components.hpp"
#include "support/errors.hpp"
#include "support/failures.hpp"
#include "support/values.hpp"

namespace tarn::test::entities {

TEST(Handles, DestroyingTwiceFreesTheSlotOnce) {
  Ledger ledger;
  const Entity first = ledger.create(Position{1}, Material{2});
  EXPECT_TRUE(ledger.destroy(first));
  EXPECT_FALSE(ledger.destroy(first));
  EXPECT_TRUE(ledger.empty());

  const Entities next{ledger.create(), ledger.create()};
  EXPECT_EQ(next, (Entities{Entity(0, 1), Entity(1, 0)}));
  for (const Entity entity : next) {
    EXPECT_FALSE(ledger.has<Position>(entity) || ledger.has<Material>(entity));
  }
  EXPECT_EQ(ledger.size(), 2U);
}

TEST(Handles, TheLowestFreeSlotIsUsedFirst) {
  Ledger ledger;
  const Entities made = ledger.create_many(5);
  ledger.destroy(Entities{made[3], made[1], made[4]});
  EXPECT_EQ(ledger.create(), Entity(1, 1));
  EXPECT_EQ(ledger.create_many(3), (Entities{Entity(3, 1), Entity(4, 1), Entity(5, 0)}));
}

void expect_dead(Ledger& ledger, Entity bad) {
  const std::string name = to_string(bad);
  SCOPED_TRACE(name);
  const auto positions = ledger.storage<Position>();
  const auto view = std::as_const(ledger).storage<Position>();
  const auto materials = ledger.storage<Material>();
  const Entity good = materials.entity_at(0);
  const auto edit = [](auto& value) { value.x = 99; };

  EXPECT_FALSE(ledger.alive(bad) || ledger[bad].alive() || ledger.has<Position>(bad));
  EXPECT_FALSE(positions.contains(bad));
  EXPECT_FALSE(ledger.try_get<Position>(bad) || positions.try_get(bad) || view.try_get(bad));
  EXPECT_FALSE(ledger.remove<Position>(bad) || positions.remove(bad) || ledger.destroy(bad));
  EXPECT_EQ(ledger.destroy(Entities{bad, bad}), 0U);
  ledger.destroy_later(bad);

  EXPECT_ERROR(ledger.get<Position>(bad), dead_entity, name, "Position");
  EXPECT_ERROR(std::as_const(ledger).get<Position>(bad), dead_entity, name, "Position");
  EXPECT_ERROR(ledger.set(bad, Position{99}), dead_entity, name, "Position");
  EXPECT_ERROR(ledger.emplace<Position>(bad, 99), dead_entity, name, "Position");
  EXPECT_ERROR(ledger.add<Position>(bad), dead_entity, name, "Position");
  EXPECT_ERROR(ledger.modify<Position>(bad, edit), dead_entity, name, "Position");
  EXPECT_ERROR(ledger.mark_changed<Position>(bad), dead_entity, name, "Position");
  EXPECT_ERROR(view.get(bad), dead_entity, name, "Position");
  EXPECT_ERROR(positions.get(bad), dead_entity);
  EXPECT_ERROR(positions.set(bad, {99}), dead_entity);
  EXPECT_ERROR(positions.emplace(bad, 99), dead_entity);
  EXPECT_ERROR(positions.modify(bad, edit), dead_entity);
  EXPECT_ERROR(positions.pop(bad), dead_entity);
  EXPECT_ERROR(materials.pool(bad), dead_entity, name, "Material");
  EXPECT_ERROR(materials.intern(bad, Material{99}), dead_entity);
  EXPECT_ERROR(materials.intern(Entities{good, bad}, {99}), dead_entity);
  EXPECT_ERROR(materials.share(bad, good), dead_entity);
  EXPECT_ERROR(materials.share(good, bad), dead_entity);
  EXPECT_ERROR(materials.share(Entities{good, bad}, good), dead_entity);
  EXPECT_ERROR(materials.modify(Entities{good, bad}, edit), dead_entity);
  EXPECT_ERROR(materials.set_shared(bad, {99}), dead_entity);
  EXPECT_ERROR(materials.modify_shared(bad, edit), dead_entity);
}

TEST(Handles, AStaleNullOrForgedOneReachesNothing) {
  Ledger ledger;
  const Entities old = ledger.create_many(2, Position{1}, Material{1});
  ledger.destroy(old);
  const Entity heir = ledger.create(Position{2}, Material{3});
  // Slot 1 is vacant: the last three are the generation that it will issue, and complements.
  for (const Entity bad : {old[0], old[1], Entity{}, Entity(Entity::null_index, 1), Entity(0, 2),
                           Entity(0, 0x8000'0001), Entity(2), Entity(4'000'000'000), Entity(1, 1),
                           Entity(1, ~1U), Entity(1, ~0U)}) {
    expect_dead(ledger, bad);
    ledger.defer([&] { expect_dead(ledger, bad); });
    EXPECT_ERROR(ledger.storage<Position>().swap_order(heir, bad), dead_entity);
  }
  ledger.end_frame();
  EXPECT_EQ(x_of<Position>(ledger, heir), 2);
  EXPECT_EQ(x_of<Material>(ledger, heir), 3);
  ledger.validate();
}

TEST(BulkCalls, CreateManyCopiesPlainValuesAndMakesOnePool) {
  for (const bool queued : {false, true}) {
    Ledger ledger;
    Entities made;
    const auto create = [&] {
      EXPECT_TRUE(ledger.create_many(0, Position{1}, Material{1}).empty());
      made = ledger.create_many(5000, Position{1}, Material{2});
    };
    queued ? ledger.defer(create) : create();
    ledger.get<Position>(made.front()).x = 7;
    EXPECT_EQ(x_of<Position>(ledger, made.back()), 1);
    const auto materials = ledger.storage<Material>();
    EXPECT_EQ(materials.pool_count(), 1U);
    EXPECT_EQ(materials.pool_size(materials.pool(made.back())), 5000U);
    ledger.validate();
  }
}

TEST(BulkCalls, DestroyCountsEachLiveEntityOnce) {
  for (const bool queued : {false, true}) {
    Ledger ledger;
    const Entities made = ledger.create_many(4, Position{1}, Material{2});
    ledger.destroy(made[0]);
    const auto destroy = [&] {
      EXPECT_EQ(ledger.destroy(Entities{}), 0U);
      EXPECT_EQ(ledger.destroy(Entities{made[0], made[2], Entity{}, made[2], made[1]}), 2U);
    };
    queued ? ledger.defer(destroy) : destroy();
    EXPECT_EQ(ledger.query<>().entities(), Entities{made[3]});
    ledger.validate();
  }
}

TEST(BulkCalls, DestroyTakesAListThatOneOfItsEntitiesOwns) {
  Ledger ledger;
  const Entities squad = ledger.create_many(50);
  ledger.set(squad.front(), squad);
  EXPECT_EQ(ledger.destroy(ledger.get<Entities>(squad.front())), 50U);
  EXPECT_TRUE(ledger.empty());
}

TEST(DestroyLater, LeavesTheEntityWholeUntilTheFrameEnds) {
  Ledger ledger;
  const Entity entity = ledger.create(Position{1});
  ledger.destroy_later(entity);
  ledger[entity].destroy_later();
  EXPECT_EQ(x_of<Position>(ledger, entity), 1);
  ledger.end_frame();
  EXPECT_TRUE(ledger.empty());

  const Entity heir = ledger.create();
  ledger.end_frame();
  EXPECT_TRUE(ledger.alive(heir));
}

TEST(DestroyLater, SparesTheNextEntityInTheSlotUnlessThatIsRequestedToo) {
  Ledger ledger;
  const Entities first = ledger.create_many(2);
  for (const Entity entity : first) ledger.destroy_later(entity);
  ledger.destroy(first);
  const Entities heirs = ledger.create_many(2);
  ledger.destroy_later(heirs[1]);
  ledger.end_frame();
  EXPECT_EQ(ledger.query<>().entities(), Entities{heirs[0]});
}

/// Without a C++ type of its own each, which would take long to compile.
void register_numbered(Ledger& ledger, std::size_t number) {
  detail::LedgerAccess::world(ledger).add_column(
      {.name = std::to_string(number), .make = detail::make_column<Velocity>});
}

TEST(ManyTypes, DestroyFindsEachTypeOnEitherSideOfEveryWidthOfTheMask) {
  for (const std::size_t before : std::array{6U, 7U, 14U, 15U, 30U, 31U, 62U, 63U, 127U, 200U}) {
    SCOPED_TRACE(before);
    Ledger ledger;
    const Entities made = ledger.create_many(3, Position{1});
    for (std::size_t number = 0; number < before; ++number) register_numbered(ledger, number);
    EXPECT_EQ(ledger.register_component<Mass>(), static_cast<ComponentId>(before + 1));
    ledger.set(made[1], Mass{2}, Material{3});
    ledger.set(made[2], Mass{4});
    ledger.validate();

    ledger.destroy(made[1]);
    ledger.defer([&] { ledger.destroy(made[0]); });
    EXPECT_EQ(ledger.storage<Position>().size(), 1U);
    EXPECT_EQ(ledger.storage<Mass>().size(), 1U);
    EXPECT_EQ(ledger.storage<Material>().pool_count(), 0U);
    EXPECT_EQ(x_of<Mass>(ledger, made[2]), 4);
    ledger.validate();
  }
}

TEST(WholeLedger, ClearKeepsTypesHandlesToStoragesAndPinnedPools) {
  Ledger ledger;
  const ComponentId id = ledger.register_component<Position>({.name = "Place"});
  const Entity old = ledger.create(Position{1}, Material{2});
  const auto materials = ledger.storage<Material>();
  const PoolId pinned = materials.pool(old);
  materials.pin(pinned);
  ledger.destroy_later(old);
  ledger.clear();

  EXPECT_TRUE(ledger.empty() && materials.empty());
  const Entity heir = ledger.create();
  materials.share(heir, pinned);
  ledger.end_frame();
  EXPECT_FALSE(ledger.alive(old));
  EXPECT_EQ(x_of<Material>(ledger, heir), 2);
  EXPECT_EQ(ledger.register_component<Position>({.name = "Place"}), id);
  ledger.validate();
}

TEST(WholeLedger, MemoryComesBackAndOldHandlesStayDead) {
  CountingResource resource;
  Ledger ledger(&resource);
  const Entities made = ledger.create_many(100'000, Position{1}, Material{2});
  const std::size_t full = resource.bytes_in_use();
  EXPECT_NEAR(static_cast<double>(ledger.memory_usage()), static_cast<double>(full), 10'000);
  EXPECT_GE(ledger.storage<Position>().memory_usage(), 100'000U * sizeof(Position));

  ledger.defer([&] {
    for (const Entity entity : std::span(made).subspan(10)) {
      ledger.remove<Position>(entity);
      ledger.destroy(entity);
    }
  });
  ledger.shrink_to_fit();
  EXPECT_LT(resource.bytes_in_use(), full / 50);
  EXPECT_LT(ledger.memory_usage(), full / 50);

  ledger.create_many(100'000);
  EXPECT_EQ(std::ranges::count_if(made, [&](Entity entity) { return ledger.alive(entity); }), 10);
  ledger.validate();
}

TEST(WholeLedger, SteadyChurnTakesNoMoreMemory) {
  CountingResource resource;
  Ledger ledger(&resource);
  Dice dice(3);
  Entities living = ledger.create_many(300, Position{}, Material{});
  const auto churn = [&] {
    for (int frame = 0; frame < 100; ++frame) {
      ledger.defer([&] {
        for (int change = 0; change < 30; ++change) {
          Entity& entity = living[dice.below(living.size())];
          change % 2 == 0 ? ledger.destroy_later(entity) : void(ledger.destroy(entity));
          entity = ledger.create(Position{frame}, Material{change});
        }
      });
      ledger.end_frame();
    }
    return resource.bytes_in_use();
  };
  const std::size_t settled = churn();
  churn();
  EXPECT_EQ(churn(), settled);
  EXPECT_EQ(ledger.size(), 300U);
}

TEST(WholeLedger, AMoveTakesQueriesStoragesHooksAndQueuedWorkAlong) {
  Ledger source;
  int sets = 0;
  source.on_set<Position>([&sets](Entity) { ++sets; });
  const Entities made = source.create_many(3, Position{1});
  const auto query = source.query<const Position>();
  const auto positions = source.storage<Position>();
  EXPECT_EQ(query.count() + query.count(), 6U);
  source.destroy_later(made[0]);

  Ledger middle(std::move(source));
  Ledger target;
  target.create(Mass{1});
  middle.defer([&] {
    middle.destroy(made[1]);
    target = std::move(middle);
  });
  target.end_frame();
  positions.set(made[2], {5});
  EXPECT_EQ(query.entities(), Entities{made[2]});
  EXPECT_EQ(x_of<Position>(target, made[2]), 5);
  EXPECT_TRUE(target.storage<Mass>().empty());

  for (Ledger* left : {&source, &middle}) {
    EXPECT_TRUE(left->empty());
    EXPECT_EQ(x_of<Position>(*left, left->create(Position{6})), 6);
    left->validate();
  }
  EXPECT_EQ(sets, 4);
  EXPECT_EQ(query.count(), 1U);
}

TEST(WholeLedger, ValidateNoticesAValueOnADeadEntity) {
  Ledger ledger;
  const Entity entity = ledger.create(Position{1});
  detail::LedgerAccess::world(ledger).entities.release(entity.index());
  EXPECT_ERROR(ledger.validate(), corrupt, "Position", "nothing is left on a dead entity");
}

TEST(WholeLedger, PrintsEachTypeWithItsCountAndPools) {
  Ledger ledger;
  ledger.register_component<Material>({.name = "Paint"});
  ledger.create_many(3, Material{1});
  std::stringstream text;
  text << std::hex << ledger;
  const std::vector<std::string> words(std::istream_iterator<std::string>(text), {});
  const std::vector<std::string> expected{
      "Ledger:",
      "3",
      "entities,",
      std::to_string(ledger.memory_usage()),
      "bytes",
      "type",
      "count",
      "pools",
      "bytes",
      "Paint",
      "3",
      "1",
      std::to_string(ledger.storage<Material>().memory_usage())};
  EXPECT_EQ(words, expected);
}

}  // namespace tarn::test::entities
