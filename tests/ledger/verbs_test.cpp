// The verbs on components, through the Ledger and through an EntityRef.
#include <concepts>
#include <cstddef>
#include <sstream>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "support/components.hpp"
#include "support/errors.hpp"

namespace tarn::test::verbs {

TEST(Verbs, SetAddsOrReplacesAndAddKeepsWhatIsThere) {
  Ledger ledger;
  const Entity entity = ledger.create(Position{1});
  ledger.set(entity, Position{2}, Material{3});
  ledger.add<Position, Velocity, Material>(entity);
  EXPECT_EQ(x_of<Position>(ledger, entity), 2);
  EXPECT_EQ(x_of<Material>(ledger, entity), 3);
  EXPECT_EQ(x_of<Velocity>(ledger, entity), 0);
  ledger.emplace<Position>(entity, 4);
  ledger.emplace<Mass>(entity, 5);
  EXPECT_EQ(x_of<Position>(ledger, entity), 4);
  EXPECT_EQ(x_of<Mass>(ledger, entity), 5);
}

TEST(Verbs, HasMeansAllAndRemoveMeansAny) {
  Ledger ledger;
  const Entity entity = ledger.create(Position{1}, Material{2});
  EXPECT_TRUE((ledger.has<Position, const Material>(entity)));
  EXPECT_FALSE((ledger.has<Position, Mass>(entity)));
  EXPECT_TRUE((ledger.remove<Mass, Position, Material>(entity)));
  EXPECT_FALSE((ledger.remove<Mass, Position, Material>(entity)));
  EXPECT_FALSE(ledger.has<Position>(entity) || ledger.has<Material>(entity));
  EXPECT_TRUE(ledger.alive(entity));
}

TEST(Verbs, GetIsConstForAPooledTypeAndModifyEditsOneEntity) {
  Ledger ledger;
  const Entities pair = ledger.create_many(2, Position{1}, Material{2});
  static_assert(std::same_as<decltype(ledger.get<Material>(pair[0])), const Material&>);
  static_assert(std::same_as<decltype(ledger.try_get<Material>(pair[0])), const Material*>);
  static_assert(std::same_as<decltype(ledger.get<const Position>(pair[0])), const Position&>);
  ledger.try_get<Position>(pair[0])->x += 10;
  ledger.modify<Position>(pair[0], [](Position& position) { position.x *= 2; });
  ledger.modify<Material>(pair[0], [](Material& material) { ++material.x; });
  EXPECT_EQ(ledger.get<const Position>(pair[0]).x, 22);
  EXPECT_EQ(ledger.get<Material>(pair[0]).x, 3);
  EXPECT_EQ(ledger.get<Material>(pair[1]).x, 2);
}

TEST(Verbs, AMissingComponentIsNamedWithItsEntity) {
  Ledger ledger;
  ledger.register_component<Position>({.name = "Place"});
  const Entity entity = ledger.create();
  EXPECT_ERROR(ledger.get<Position>(entity), missing, "0v0 has no Place");
  EXPECT_ERROR(ledger.get<Mass>(entity), missing, "0v0", "Mass");
  EXPECT_ERROR(ledger.modify<Material>(entity, [](Material&) {}), missing, "0v0", "Material");
  EXPECT_ERROR(ledger.mark_changed<Position>(entity), missing, "0v0", "Place");
}

TEST(Verbs, TheBodyOfModifyMayGrowTheStorageThatItEdits) {
  Ledger ledger;
  const Entity entity = ledger.create(Position{1});
  ledger.modify<Position>(entity, [&](Position& position) {
    for (int copy = 0; copy < 100; ++copy) ledger.create(position);
    position.x = 2;
  });
  EXPECT_EQ(x_of<Position>(ledger, entity), 2);
  EXPECT_EQ(ledger.storage<Position>().size(), 101U);
}

TEST(Registration, IdsCountUpInTheOrderOfFirstUseAndReadsRegisterNothing) {
  Ledger ledger;
  const Entity entity = ledger.create(Position{1}, Material{2});
  EXPECT_FALSE(ledger.has<Mass>(entity) || ledger.try_get<Mass>(entity));
  EXPECT_FALSE(ledger.remove<Mass>(entity));
  EXPECT_TRUE(std::as_const(ledger).storage<Mass>().empty());
  EXPECT_TRUE(ledger.query<Mass>().empty());
  EXPECT_EQ(ledger.register_component<Velocity>(), ComponentId{2});
  EXPECT_EQ(ledger.register_component<Position>(), ComponentId{0});
  EXPECT_EQ(ledger.storage<Material>().id(), ComponentId{1});
}

TEST(Registration, OtherOptionsAfterFirstUseAndTakenNamesAreRefused) {
  Ledger ledger;
  ledger.create(Position{1});
  ledger.register_component<Mass>({.name = "Weight"});
  EXPECT_ERROR(ledger.register_component<Position>({.name = "Place"}), registration, "Position");
  EXPECT_ERROR(ledger.register_component<Mass>({.on_delete = Cleanup::destroy}), registration,
               "Weight");
  EXPECT_ERROR(ledger.register_component<Velocity>({.name = "Weight"}), registration, "Velocity");
  EXPECT_EQ(ledger.register_component<Velocity>({.name = "Speed"}), ComponentId{2});
}

/// A storage that needs an argument, and whose values cannot be edited in place.
template <class T>
class Capped : public StorageBase<Capped<T>, T> {
 public:
  explicit Capped(int cap) : cap_(cap) {}

  [[nodiscard]] const SparseIntSet& indices() const { return rows_.indices(); }
  [[nodiscard]] const T& value_at(std::size_t row) const { return rows_.value_at(row); }
  void set(Entity entity, T value) { rows_.set(entity, {std::min(value.x, cap_)}); }
  bool remove(Entity entity) { return rows_.remove(entity); }
  void swap_rows(std::size_t a, std::size_t b) { rows_.swap_rows(a, b); }
  void clear() { rows_.clear(); }

 private:
  Component<T> rows_;
  int cap_;
};

struct Health {
  using tarn_storage = Capped<Health>;
  int x;
};

TEST(Registration, AStorageThatNeedsArgumentsGetsThemOnceAndSeesEveryWrite) {
  Ledger ledger;
  EXPECT_ERROR(ledger.create(Health{1}), registration, "Health", "register_storage");
  EXPECT_TRUE(ledger.empty());
  ledger.register_storage<Health>(10);
  ledger.register_component<Health>({.name = "Life"});
  EXPECT_ERROR(ledger.register_storage<Health>(20), registration, "Health");

  const Entity entity = ledger.create(Health{4});
  ledger.modify<Health>(entity, [](Health& health) { health.x *= 100; });
  static_assert(std::same_as<decltype(ledger.get<Health>(entity)), const Health&>);
  EXPECT_EQ(ledger.get<Health>(entity).x, 10);
}

TEST(EntityRefs, ChainTheVerbs) {
  Ledger ledger;
  const EntityRef ref = ledger[ledger.create()];
  int sets = 0;
  ledger.on_set<Mass>([&sets](Entity) { ++sets; });
  const Entity same = ref.set(Position{1}, Material{2})
                          .emplace<Mass>(3)
                          .add<Velocity>()
                          .modify<Position>([](Position& position) { ++position.x; })
                          .mark_changed<Mass>()
                          .remove<Material>()
                          .disable<Mass>()
                          .disable();
  EXPECT_EQ(same, ref.entity());
  EXPECT_EQ(&ref.ledger(), &ledger);
  EXPECT_TRUE((ref.has<Position, Mass, Velocity>()));
  EXPECT_EQ(ref.get<Position>().x, 2);
  EXPECT_EQ(ref.try_get<Material>(), nullptr);
  EXPECT_EQ(sets, 2);
  EXPECT_FALSE(ref.enabled() || ref.enabled<Mass>());
  ref.enable().enable<Mass>();
  EXPECT_TRUE(ref.enabled() && ref.enabled<Mass>());
  EXPECT_TRUE(ref.destroy());
  EXPECT_FALSE(ref.alive() || ref.destroy());
}

TEST(EntityRefs, PrintAllThatTheEntityHas) {
  Ledger ledger;
  ledger.register_component<Position>({.name = "Place"});
  ledger.register_component<Material>({.name = "Paint"});
  const Entities pair = ledger.create_many(2, Position{1}, Material{2});
  std::ostringstream text;
  text << ledger[pair[1]] << '|' << ledger[ledger.create()] << '|' << ledger[Entity{}];
  const std::string pool = to_string(ledger.storage<Material>().pool(pair[1]));
  EXPECT_EQ(text.str(), "1v0 {Place, Paint (pool " + pool + " of 2)}|2v0 {}|null (not alive)");
}

}  // namespace tarn::test::verbs
