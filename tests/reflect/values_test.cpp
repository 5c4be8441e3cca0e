// Awkward values through the verbs by id.
#include "support/values.hpp"

#include <array>
#include <cmath>
#include <cstring>
#include <memory>
#include <vector>

#include "fixture.hpp"
#include "support/failures.hpp"

namespace tarn::test::values {

using by_id::Source;
using by_id::Term;

bool is_aligned(const void* address, std::size_t alignment) {
  return address != nullptr && reinterpret_cast<std::uintptr_t>(address) % alignment == 0;
}

/// Writes a value by every path, plain, pooled and on links, and calls `check` with each copy.
void store_everywhere(const Layout& layout, const void* value,
                      FunctionRef<void(const void*)> check) {
  CountingResource memory;
  Ledger ledger(&memory);
  const ComponentId plain = by_id::register_component(ledger, {.name = "Plain", .layout = layout});
  const ComponentId pooled =
      by_id::register_component(ledger, {.name = "Pooled", .layout = layout, .pooled = true});
  const ComponentId link =
      by_id::register_relation(ledger, {.name = "Link", .layout = layout, .exclusive = true});
  const auto write = [&] {
    const Entity entity = ledger.create();
    by_id::set(ledger, entity, plain, value);
    by_id::set(ledger, entity, pooled, value);
    by_id::add_link(ledger, entity, link, Entity(0));
    by_id::set_link(ledger, entity, link, entity, value);
  };
  for (int round = 0; round < 9; ++round) write();
  ledger.defer(write);
  ledger.instantiate_many(Entity(1), 3);
  by_id::listen(ledger, plain, by_id::Hook::before_set,
                [&](const by_id::Event& event) { check(event.incoming); });
  write();
  ledger.instantiate_many(Entity(1), 3);
  by_id::set(ledger, Entity(2), plain, by_id::get(ledger, Entity(2), plain));
  ledger.destroy(Entity(3));
  ledger.shrink_to_fit();
  ledger.restore(ledger.checkpoint());

  const Ledger clone = ledger.clone();
  clone.validate();
  std::size_t seen = 0;
  by_id::Query(clone, {Term::read(plain), Term::read(pooled)})
      .each([&](Entity entity, auto copies) {
        for (const void* copy : copies) check(copy);
        check(by_id::get_link(clone, entity, link, entity));
        ++seen;
      });
  EXPECT_EQ(seen, 15);
}

TEST(AwkwardValues, AlignedTo256) {
  const OverAligned<> value{7};
  store_everywhere({.size = 256, .alignment = 256}, &value, [](const void* copy) {
    ASSERT_TRUE(is_aligned(copy, 256));
    EXPECT_EQ(static_cast<const OverAligned<>*>(copy)->value, 7);
  });
}

TEST(AwkwardValues, OfNoSize) {
  store_everywhere({.alignment = 64}, nullptr,
                   [](const void* copy) { EXPECT_TRUE(is_aligned(copy, 64)); });
}

TEST(AwkwardValues, WithAStringThatPointsIntoItself) {
  const Label value{"short"};
  store_everywhere(label_layout(), &value, [](const void* copy) {
    EXPECT_EQ(*static_cast<const std::string*>(copy), "short");
  });
}

TEST(AwkwardValues, WithCopyAndDestroyFunctionsThatBalance) {
  using Owner = std::shared_ptr<int>;
  const Owner value = std::make_shared<int>(7);
  const ValueFunctions functions{
      .construct = [](void* at) { ::new (at) Owner(); },
      .copy = [](void* at,
                 const void* from) { ::new (at) Owner(*static_cast<const Owner*>(from)); },
      .destroy = [](void* at) { static_cast<Owner*>(at)->~Owner(); }};
  store_everywhere({.size = sizeof(Owner), .alignment = alignof(Owner), .functions = functions},
                   &value,
                   [&](const void* copy) { EXPECT_EQ(*static_cast<const Owner*>(copy), value); });
  EXPECT_EQ(value.use_count(), 1);
}

TEST(AwkwardValues, WithOnlyADestroyFunctionAreMovedAndNeverCopied) {
  int sum = 0;
  Ledger ledger;
  const ComponentId id = by_id::register_component(
      ledger, {.name = "Handle",
               .layout = {.size = 4, .alignment = 4, .functions = {.destroy = [&](void* at) {
                                                       sum += *static_cast<int*>(at);
                                                     }}}});
  for (int handle : {1, 2, 4}) by_id::set(ledger, ledger.create(), id, Source::moved(&handle));
  EXPECT_EQ(sum, 0);
  EXPECT_ERROR(by_id::set(ledger, Entity(0), id, &sum), not_copyable, "Handle");
  EXPECT_ERROR(ledger.checkpoint(), not_copyable, "Handle");
  EXPECT_ERROR(ledger.instantiate(Entity(0)), not_copyable, "Handle");
  ledger.destroy(Entity(0));
  EXPECT_EQ(sum, 1);
  ledger.clear();
  EXPECT_EQ(sum, 7);
}

TEST(AwkwardValues, CppTypesThatLackAnOperationSaySo) {
  Ledger ledger;
  const Entity entity = ledger.create();
  const ComponentId move_only = ledger.register_component<MoveOnly<InPools>>();
  const ComponentId no_default = ledger.register_component<NoDefault<>>();
  const ComponentId immovable = ledger.register_component<Immovable<InStable>>();
  MoveOnly<InPools> value(3);
  EXPECT_ERROR(by_id::set(ledger, entity, move_only, &value), not_copyable, "Source::moved");
  EXPECT_ERROR(by_id::add(ledger, entity, no_default), invalid_argument, "no default");
  EXPECT_ERROR(by_id::require(ledger, move_only, no_default), invalid_argument, "no default");
  EXPECT_ERROR(by_id::set(ledger, entity, immovable, nullptr), not_copyable, "only add");

  by_id::intern(ledger, entity, move_only, Source::moved(&value));
  by_id::add(ledger, entity, immovable);
  EXPECT_EQ(ledger.get<MoveOnly<InPools>>(entity).number(), 3);
  EXPECT_EQ(by_id::components_of(ledger, entity), (std::vector{move_only, immovable}));
}

struct Either {
  using tarn_storage = PooledComponent<Either>;
  int sizes[3];
  union {
    int whole;
    float real;
  };
};

TEST(AwkwardValues, APooledTypeWithAnAnonymousUnionIsStoredButNotCompared) {
  Ledger ledger;
  const Entity entity = ledger.create(Either{.sizes = {}, .whole = 4});
  EXPECT_EQ(ledger.get<Either>(entity).whole, 4);
  EXPECT_ERROR(by_id::make_unique(ledger, ledger.storage<Either>().id()), invalid_argument,
               "equality");
}

TEST(AwkwardValues, MemberHooksRunOnceForEachOwnerAndStopCopies) {
  std::vector<int> calls;
  Ledger ledger;
  const ComponentId id = by_id::register_component(
      ledger, {.name = "Body",
               .type = &type_of<int>(),
               .on_create = [&](void* at, Entity) { calls.push_back(++*static_cast<int*>(at)); },
               .on_destroy = [&](void* at) { calls.push_back(-*static_cast<int*>(at)); }});
  const int value = 1;
  const Entity base = by_id::create(ledger, {{{id, &value}}});
  ledger.destroy(by_id::instantiate(ledger, base, {}));
  EXPECT_EQ(calls, (std::vector{2, 3, -3}));
  EXPECT_ERROR(ledger.clone(), not_copyable, "Body");
  EXPECT_ERROR(
      by_id::register_component(ledger, {.name = "B", .pooled = true, .on_destroy = [](void*) {}}),
      invalid_argument, "pooled");
}

/// How many pools are left once each of the values has been interned.
template <class T, std::size_t count>
std::size_t pools_for(const Layout& layout, const std::array<T, count>& values) {
  Ledger ledger;
  const ComponentId id =
      by_id::register_component(ledger, {.name = "T", .layout = layout, .pooled = true});
  for (const T& value : values) by_id::intern(ledger, ledger.create(), id, &value);
  return by_id::pool_count(ledger, id);
}

TEST(RuntimePools, MergeOnlyWhatNoEntityCouldTellApart) {
  const Type* number = &type_of<float>();
  EXPECT_EQ(pools_for({.fields = {{"x", number}}}, std::array{0.0F, -0.0F, NAN, NAN}), 3);

  // The second float is padding to the first layout, and an undescribed member to the second.
  const std::array<std::array<float, 2>, 3> pairs{{{1, 2}, {1, 3}, {1, 3}}};
  EXPECT_EQ(pools_for({.size = 8, .fields = {{"x", number}}, .complete = true}, pairs), 1);
  EXPECT_EQ(pools_for({.size = 8, .fields = {{"x", number}}}, pairs), 2);

  const ValueFunctions all_alike{.equal = [](const void*, const void*) { return true; },
                                 .hash = [](const void*) { return 0U; }};
  EXPECT_EQ(pools_for({.size = 8, .functions = all_alike}, pairs), 1);
  EXPECT_ERROR(pools_for({.size = 8, .functions = {.destroy = [](void*) {}}}, pairs),
               invalid_argument, "equality");
}

TEST(RuntimePools, OnWriteEveryWriteInterns) {
  Ledger ledger;
  const ComponentId id = by_id::register_component(
      ledger, {.name = "T", .type = &type_of<int>(), .pooled = true, .dedup = Dedup::on_write});
  const int one = 1;
  by_id::create(ledger, {{{id, &one}}});
  const Entity other = by_id::create(ledger, {{{id}}});
  by_id::modify(ledger, other, id, [](void* value) { ++*static_cast<int*>(value); });
  ASSERT_EQ(by_id::pools(ledger, id).size(), 1);
  EXPECT_TRUE(by_id::pools(ledger, id)[0].interned);
  EXPECT_EQ(by_id::find_pool(ledger, id, &one), by_id::pool(ledger, other, id).id);
}

TEST(AwkwardValues, AWriteThatFailsAtAnyAllocationChangesNothing) {
  const Label before{long_text(1)};
  const Label after{long_text(2)};
  for (const bool pooled : {false, true}) {
    for (const Entity entity : {Entity(0), Entity(2)}) {
      const auto make = [&] {
        Ledger ledger;
        const ComponentId id = by_id::register_component(
            ledger, {.name = "L", .layout = label_layout(), .pooled = pooled});
        by_id::create_many(ledger, 2, {{{id, &before}}});
        ledger.create();
        return ledger;
      };
      Ledger untouched = make();
      fail_each_step(
          make, [&](Ledger& ledger) { by_id::set(ledger, entity, ComponentId{0}, &after); },
          [&](Ledger& ledger) {
            ledger.validate();
            EXPECT_EQ(printed(ledger, entity), printed(untouched, entity));
          });
    }
  }
}

TEST(VerbsById, MisuseNamesItsCause) {
  Ledger ledger;
  const ComponentId label = ledger.register_component<Label>({.name = "Label"});
  const ComponentId tint = ledger.register_component<Tint>({.name = "Tint"});
  const ComponentId parents = by_id::relation(ledger, "ChildOf");
  const Entity entity = ledger.create(Label{});
  EXPECT_ERROR(by_id::has(ledger, entity, ComponentId{3}), registration, "3");
  EXPECT_ERROR(by_id::add(ledger, entity, parents), invalid_argument, "is a relation");
  EXPECT_ERROR(by_id::set(ledger, entity, {{{label}, {label}}}), invalid_argument, "twice");
  EXPECT_ERROR(by_id::get(ledger, Entity(0, 1), label), dead_entity, "0v1", "Label");
  EXPECT_ERROR(by_id::get_link(ledger, entity, parents, entity), missing, "ChildOf");
  EXPECT_ERROR(by_id::modify(ledger, entity, label, {}), invalid_argument, "empty");
  EXPECT_ERROR(by_id::listen(ledger, parents, by_id::Hook::before_set, [](auto&) {}),
               invalid_argument, "hook");
  EXPECT_ERROR(by_id::Query(ledger, {Term::write(tint)}), read_only, "Tint");
  EXPECT_ERROR(by_id::Query(std::as_const(ledger), {Term::write(label)}), read_only, "const");
  EXPECT_ERROR(Term::any_of({Term::read(label)}), invalid_argument, "inside");
  EXPECT_ERROR(by_id::Query(std::as_const(ledger), {label}).each([&](Entity, auto) {
    ledger.create(Label{});
  }),
               invalidated, "changed");
}

}  // namespace tarn::test::values
