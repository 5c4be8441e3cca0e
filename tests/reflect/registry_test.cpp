#include <stdexcept>
#include <string>
#include <vector>

#include <tarn/lifecycle/tracker.hpp>

#include "fixture.hpp"

namespace tarn::test::registry {

TEST(Reflecting, NamesEveryRoleBeforeOrAfterItsFirstUse) {
  Ledger ledger;
  const Entity entity = ledger.create(Label{"own"}, 5, Mark{});
  reflect<Label>(ledger, "Label");
  reflect<Label>(ledger, "Label");
  reflect<int>(ledger, "Score");
  reflect<Mark>(ledger, "Mark");
  ledger.register_relation<Label>({.name = "Label", .exclusive = true});
  ledger.relation<Label>().set(entity, entity, {"link", entity});
  by_id::set_resource(ledger, "Label", &ledger.get<Label>(entity));

  EXPECT_EQ(printed(ledger, entity), R"(0v0 {Label = {text: "own", owner: null}, Score = 5, Mark, )"
                                     R"(Label -> 0v0 = {text: "link", owner: 0v0}})");
  EXPECT_EQ(by_id::find_component(ledger, "Label"), ledger.storage<Label>().id());
  EXPECT_EQ(by_id::find_relation(ledger, "Label"), ledger.relation<Label>().id());
  EXPECT_EQ(ledger.resources().get<Label>().text, "own");
  EXPECT_EQ(by_id::reflected_names(ledger), (std::vector<std::string>{"Label", "Score", "Mark"}));
}

TEST(Reflecting, RegistersNothingUntilTheTypeIsUsed) {
  Ledger ledger;
  reflect<Tint>(ledger, "Tint");
  reflect<Label>(ledger, "Label");
  EXPECT_TRUE(by_id::types(ledger).empty());
  EXPECT_FALSE(by_id::find_component(ledger, "Tint"));
  ledger.register_component<Label>({.inheritance = Inherit::shared});

  const TypeInfo tint = by_id::info(ledger, by_id::component(ledger, "Tint"));
  EXPECT_EQ(tint.id, ledger.storage<Tint>().id());
  EXPECT_TRUE(tint.pooled && tint.comparable && !tint.is_runtime);
  EXPECT_EQ(by_id::types(ledger).at(0).name, "Label");
  EXPECT_EQ(by_id::types(ledger).at(0).inheritance, Inherit::shared);
  EXPECT_ERROR(by_id::relation(ledger, "Paint"), registration, "no relation", "Paint");
}

TEST(Reflecting, ANameBelongsToOneTypeAndATypeHasOneName) {
  Ledger ledger;
  reflect<Label>(ledger, "Label");
  ledger.register_component<Mark>({.name = "Mark"});
  EXPECT_ERROR(reflect<Label>(ledger, "Other"), registration, "Label");
  EXPECT_ERROR(reflect<Tint>(ledger, "Label"), registration, "another type");
  EXPECT_ERROR(reflect<Tint>(ledger, "Mark"), registration, "another type");
  EXPECT_ERROR(reflect<Mark>(ledger, "Other"), registration, "both");
  EXPECT_ERROR(reflect<Tint>(ledger, ""), invalid_argument, "name");
  EXPECT_ERROR(reflect<Tint>(ledger, "tarn::Prefab"), registration, "built in");
  EXPECT_ERROR(ledger.register_component<Tint>({.name = "Label"}), registration, "another type");
  EXPECT_ERROR(ledger.register_component<Label>({.name = "Other"}), registration, "reflected");
  EXPECT_ERROR(by_id::register_component(ledger, {.name = "Label"}), registration, "another type");
  EXPECT_ERROR(by_id::register_component(ledger, {.name = "Mark"}), registration, "another type");
  EXPECT_ERROR(by_id::register_resource(ledger, {.name = "Label"}), registration, "another type");
}

TEST(Reflecting, BuiltInTypesAreAlwaysKnown) {
  Ledger ledger;
  const TypeInfo parents = by_id::info(ledger, by_id::relation(ledger, "ChildOf"));
  EXPECT_EQ(parents.name, "tarn::ChildOf");
  EXPECT_TRUE(parents.is_builtin && parents.exclusive && parents.type != nullptr);
  const Entity entity = ledger.create();
  by_id::add(ledger, entity, by_id::component(ledger, "tarn::Disabled"));
  EXPECT_FALSE(ledger.enabled(entity));

  reflect<Prefab>(ledger, "Prefab");
  EXPECT_TRUE(by_id::reflected_names(ledger).empty());

  const ComponentId own = by_id::register_component(ledger, {.name = "Disabled"});
  EXPECT_EQ(by_id::find_component(ledger, "Disabled"), own);
}

TEST(Reflecting, DescriptionsAndRuntimeTypesFollowClonesAndCheckpoints) {
  Checkpoint checkpoint;
  std::string expected;
  const Entity entity(0);
  {
    Ledger ledger;
    reflect<int>(ledger, "Score");
    reflect<Mark>(ledger, "Unused");
    const Label label{long_text(1)};
    ledger.create(5);
    by_id::set(ledger, entity,
               by_id::register_component(ledger, {.name = "Plain", .layout = label_layout()}),
               &label);
    by_id::intern(ledger, entity,
                  by_id::register_component(
                      ledger, {.name = "Pooled", .layout = label_layout(), .pooled = true}),
                  &label);
    by_id::set_link(ledger, entity,
                    by_id::register_relation(ledger, {.name = "Plain", .layout = label_layout()}),
                    entity, &label);
    by_id::register_resource(ledger, {.name = "Plain", .layout = label_layout()});
    by_id::set_resource(ledger, "Plain", &label);
    expected = printed(ledger, entity);
    checkpoint = ledger.clone().checkpoint();
  }

  Ledger alike;
  by_id::register_component(alike, {.name = "Pooled", .layout = label_layout(), .pooled = true});
  by_id::register_resource(alike, {.name = "Plain", .layout = label_layout()});
  const void* resource = by_id::set_resource(alike, "Plain", nullptr);
  alike.restore(checkpoint);
  alike.validate();
  EXPECT_EQ(by_id::types(alike).size(), 4);
  ASSERT_EQ(by_id::resources(alike).size(), 1);
  EXPECT_EQ(ConstValueRef(*by_id::resource_type(alike, "Plain"), resource)["text"].read(),
            Scalar(long_text(1)));

  Ledger fresh;
  fresh.restore(checkpoint);
  EXPECT_EQ(printed(fresh, entity), expected);
  EXPECT_EQ(by_id::find_reflected(fresh, "Unused"), &type_of<Mark>());

  Ledger unlike;
  const Entity kept = unlike.create();
  by_id::add(unlike, kept,
             by_id::register_component(
                 unlike, {.name = "Pooled", .layout = tint_layout(), .pooled = true}));
  EXPECT_ERROR(unlike.restore(checkpoint), registration, "Pooled");
  EXPECT_TRUE(by_id::has(unlike, kept, ComponentId{0}));
}

TEST(RuntimeTypes, TheSameDescriptorGivesTheSameIdAndAnotherNeedsADrop) {
  Ledger ledger;
  const ComponentDescriptor first{
      .name = "A", .layout = label_layout(), .on_delete = Cleanup::destroy};
  const ComponentDescriptor second{.name = "A", .layout = tint_layout()};
  const ComponentId id = by_id::register_component(ledger, first);
  const Entity holder = by_id::create(ledger, {{{id}}});
  EXPECT_EQ(by_id::register_component(ledger, first), id);
  EXPECT_ERROR(by_id::register_component(ledger, second), registration, "A");

  by_id::drop(ledger, id);
  EXPECT_FALSE(ledger.alive(holder));
  const ComponentId next = by_id::register_component(ledger, second);
  EXPECT_NE(next, id);
  EXPECT_EQ(by_id::find_component(ledger, "A"), next);
  ledger.clone().validate();
}

TEST(RuntimeTypes, OneThatIsDroppedAndRegisteredAgainCallsItsNewFunctions) {
  std::string calls;
  Ledger ledger;
  for (const char mod : {'a', 'b'}) {
    const auto note = [&calls, mod](void* /*value*/, auto... /*owner*/) { calls += mod; };
    Schema schema;
    const Type& inner = schema.structure("Inner", {.size = 1, .functions = {.construct = note}});
    for (const ComponentDescriptor& descriptor :
         {ComponentDescriptor{.name = "Hooked", .on_create = note},
          ComponentDescriptor{.name = "Built", .layout = {.fields = {{"inner", &inner}}}}}) {
      const ComponentId id = by_id::register_component(ledger, descriptor);
      calls.clear();
      by_id::add(ledger, ledger.create(), id);
      EXPECT_TRUE(!calls.empty() && calls == std::string(calls.size(), mod)) << descriptor.name;
      by_id::drop(ledger, id);
    }
  }
}

TEST(RuntimeTypes, OneThatIsDroppedAndRegisteredAgainIsInUseAndHasItsNewPast) {
  Ledger ledger;
  ComponentDescriptor health{.name = "Health", .layout = {.fields = {{"points", &type_of<int>()}}}};
  const ComponentId first = by_id::register_component(ledger, health);
  by_id::drop(ledger, first);
  EXPECT_EQ(by_id::register_component(ledger, health), first);
  EXPECT_ERROR(by_id::register_component(ledger, {.name = "Health", .layout = tint_layout()}),
               registration, "Health");

  by_id::drop(ledger, first);
  health.layout.evolution.renames = {{"hp", "points"}};
  const ComponentId second = by_id::register_component(ledger, health);
  EXPECT_EQ(by_id::type(ledger, second)->evolution().renames.size(), 1U);
}

#ifdef __cpp_exceptions
TEST(RuntimeTypes, OneWhoseMoveMayThrowLosesNoValueToGrowthOrToEndFrame) {
  int copies_left = -1;
  const auto copy = [&copies_left](void* /*at*/, const void* /*from*/) {
    if (copies_left-- == 0) throw std::runtime_error("no copy");
  };
  Schema schema;
  const Type& handle = schema.structure("Handle", {.size = 1, .functions = {.copy = copy}});
  Ledger ledger;
  const ComponentId id = by_id::register_component(
      ledger, {.name = "Named",
               .layout = {.fields = {{"name", &type_of<std::string>()}, {"handle", &handle}}}});
  const auto name = [&](Entity entity) -> std::string& {
    return *static_cast<std::string*>(by_id::get_mut(ledger, entity, id));
  };
  const std::vector<Entity> all = ledger.create_many(600, 0);
  for (std::size_t at = 0; at < all.size(); ++at) {
    const Entity entity = all[at * 7 % all.size()];
    if (at == 2) {
      copies_left = 1;
      EXPECT_THROW(by_id::add(ledger, entity, id), std::runtime_error);
    }
    by_id::add(ledger, entity, id);
    name(entity) = to_string(entity);
  }
  copies_left = 1;
  ledger.end_frame();
  for (const Entity entity : all) ASSERT_EQ(name(entity), to_string(entity));
}
#endif

TEST(RuntimeTypes, OneWithAConstructorTakesTheValuesOfOneWithout) {
  Layout layout{.fields = {{"points", &type_of<int>()}}};
  Ledger tool;
  const ComponentId id = by_id::register_component(tool, {.name = "Health", .layout = layout});
  const Entity entity = by_id::create(tool, {{{id}}});
  layout.functions.construct = [](void* at) { ::new (at) int(10); };
  Ledger game;
  const ComponentId own = by_id::register_component(game, {.name = "Health", .layout = layout});
  EXPECT_TRUE(by_id::has(game, game.copy_from(tool, {&entity, 1}).front(), own));
}

TEST(RuntimeTypes, AResourceCannotTurnTransient) {
  Ledger ledger;
  by_id::register_resource(ledger, {.name = "Input"});
  EXPECT_ERROR(by_id::register_resource(ledger, {.name = "Input", .transient = true}), registration,
               "Input", "not transient");
}

TEST(RuntimeTypes, KeepTheirNameAndLoseTheirRequirementsOverManyReloads) {
  Ledger ledger;
  const ComponentId needed = by_id::register_component(ledger, {.name = "Needed"});
  const Entity holder = ledger.create();
  for (int round = 0; round < 150; ++round) {
    const Layout layout{.fields = {{round % 2 == 0 ? "even" : "odd", &type_of<int>()}}};
    const ComponentId id = by_id::register_component(ledger, {.name = "Mod", .layout = layout});
    ASSERT_EQ(by_id::find_component(ledger, "Mod"), id);
    if (round % 3 == 0) by_id::require(ledger, id, needed);
    by_id::add(ledger, holder, id);
    ASSERT_EQ(by_id::has(ledger, holder, needed), round % 3 == 0);
    by_id::drop(ledger, id);
    by_id::remove(ledger, holder, needed);
  }
  ledger.validate();
}

TEST(RuntimeTypes, AreTrackedAndStaggered) {
  Ledger ledger;
  const ComponentId id = by_id::register_component(ledger, {.name = "A", .layout = tint_layout()});
  const std::vector<Entity> all = by_id::create_many(ledger, 3, {{{id}}});
  const Tracker tracker = track(ledger, id);
  const auto changed = by_id::Query(ledger, {id}).among(tracker.changed());
  by_id::mark_changed(ledger, all[1], id);
  EXPECT_EQ(changed.entities(), std::vector{all[1]});

  by_id::stagger(ledger, all, {&id, 1}, Seconds(2), 2);
  EXPECT_TRUE(by_id::time_left(ledger, all[1], id) == Seconds(4));
  EXPECT_TRUE(by_id::time_left(ledger, all[2], id) == Seconds(2));
}

TEST(RuntimeTypes, ResourcesAreListedReplacedInPlaceAndRemoved) {
  Ledger ledger;
  ledger.resources().set(Mark{});
  by_id::register_resource(ledger,
                           {.name = "Title", .type = &type_of<std::string>(), .transient = true});
  EXPECT_EQ(by_id::try_get_resource(ledger, "Title"), nullptr);
  const std::string title = long_text(1);
  void* stored = by_id::set_resource(ledger, "Title", &title);
  EXPECT_EQ(by_id::set_resource(ledger, "Title", stored), stored);
  EXPECT_EQ(*static_cast<std::string*>(stored), title);

  const std::vector<ResourceInfo> all = by_id::resources(ledger);
  ASSERT_EQ(all.size(), 2);
  EXPECT_EQ(all[0].type, nullptr);
  EXPECT_EQ(all[1].name, "Title");
  EXPECT_EQ(by_id::try_get_resource(ledger.clone(), "Title"), nullptr);
  EXPECT_TRUE(by_id::remove_resource(ledger, "Title"));
  EXPECT_FALSE(by_id::remove_resource(ledger, "Title"));
  EXPECT_ERROR(by_id::set_resource(ledger, "Subtitle", &title), registration, "Subtitle");
}

}  // namespace tarn::test::registry
