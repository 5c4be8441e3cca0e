// A load or a restore that fails leaves the ledger as it was.
#include <tarn/lifecycle.hpp>

#include "io/scratch.hpp"
#include "support/choosy.hpp"
#include "support/failures.hpp"
#include "support/values.hpp"

namespace tarn::test::saved::replacing {
namespace {

/// Its copies and moves are steps that can fail, unless they are assignments.
template <class Home>
struct Brittle {  // NOLINT(bugprone-exception-escape)
  Throwing<> value{};
  using tarn_storage = typename Home::template storage<Brittle>;
  friend void tarn_describe(Describe<Brittle>& type) {
    type.saved_as([](const Brittle& one) { return one.value.number(); },
                  [](int number) { return Brittle{Throwing<>(number)}; });
  }
};
struct PlainFamily {
  template <class T>
  using storage = Component<T>;
};

struct Chosen {
  using tarn_storage = Choosy<Chosen>;
  int number = 0;
};
BOOST_DESCRIBE_STRUCT(Chosen, (), (number))
struct Owned {
  using tarn_storage = Choosy<Owned>;
  int number = 0;
  std::unique_ptr<int> owned{};
};
BOOST_DESCRIBE_STRUCT(Owned, (), (number, owned))
struct Anchored {
  using tarn_storage = StableComponent<Anchored>;
  std::string text;
};
BOOST_DESCRIBE_STRUCT(Anchored, (), (text))

Ledger world_of(int number) {
  using Pooled = Brittle<PooledFamily<Dedup::on_request>>;
  Ledger ledger = empty_ledger();
  reflect<Brittle<PlainFamily>>(ledger, "Plain");
  reflect<Pooled>(ledger, "Pooled");
  reflect<Brittle<StableFamily>>(ledger, "Stable");
  reflect<Chosen>(ledger, "Chosen");
  reflect<Owned>(ledger, "Owned");
  reflect<Anchored>(ledger, "Anchored");
  const Throwing<> value(number);
  const std::string text(20 + static_cast<std::size_t>(number), 'x');
  const auto all = ledger.create_many(
      2 + static_cast<std::size_t>(number), Brittle<PlainFamily>{value}, Pooled{value},
      Brittle<StableFamily>{value}, Chosen{number}, Anchored{text}, Health{});
  ledger.relation<Likes>().set(all[0], all[1], {number});
  ledger.disable<Chosen>(all[1]);
  ledger.destroy(ledger.create());
  ledger.resources().set(Identity{text});
  ledger.resources().set(Brittle<PlainFamily>{value});
  return ledger;
}

void expect_all_or_nothing(FunctionRef<void(Ledger&)> replace) {
  const std::string before = saved_as(Format::json, world_of(1));
  fail_each_step([] { return world_of(1); }, replace,
                 [&](const Ledger& ledger) {
                   ledger.validate();
                   EXPECT_EQ(saved_as(Format::json, ledger), before);
                 });
  Ledger ledger = world_of(1);
  const Identity* resource = &ledger.resources().get<Identity>();
  replace(ledger);
  EXPECT_EQ(saved_as(Format::json, ledger), saved_as(Format::json, world_of(2)));
  EXPECT_EQ(&ledger.resources().get<Identity>(), resource);
}

TEST(Replacing, ByALoadIsAllOrNothingWhicheverStepFails) {
  const std::string bytes = saved_as(Format::binary, world_of(2));
  expect_all_or_nothing([&](Ledger& ledger) {
    try {
      load(ledger, bytes_of(bytes));
    } catch (const Error&) {  // what a function of saved_as throws gets its place in the file
      throw std::bad_alloc();
    }
  });
}

TEST(Replacing, ByARestoreIsAllOrNothingAndKeepsStableAddresses) {
  const Checkpoint checkpoint = world_of(2).checkpoint();
  expect_all_or_nothing([&](Ledger& ledger) { ledger.restore(checkpoint); });
  Ledger ledger = world_of(1);
  const Anchored* anchored = &ledger.get<Anchored>(Entity(1));
  ledger.restore(checkpoint);
  EXPECT_EQ(&ledger.get<Anchored>(Entity(1)), anchored);
}

TEST(Replacing, ThatAStorageRefusesRunsNoHookOrElseEvensThemOut) {
  Ledger ledger = world_of(1);
  ledger.set(Entity(0), Owned{1, std::make_unique<int>(5)});
  const std::string before = saved_as(Format::json, ledger);
  int removed = 0;
  int added = 0;
  const ScopedConnection leaving = ledger.on_remove<Health>([&](Entity) { ++removed; });
  const ScopedConnection coming = ledger.on_add<Health>([&](Entity) { ++added; });

  EXPECT_THROW(load(ledger, bytes_of(edited(before, R"({"number": 1})", R"({"number": -1})"))),
               std::range_error);
  EXPECT_EQ(saved_as(Format::json, ledger), before);
  EXPECT_EQ(removed + added, 0);

  // Values that cannot be copied cannot be tried first.
  EXPECT_THROW(load(ledger, bytes_of(edited(before, R"(1, "owned")", R"(-1, "owned")"))),
               std::range_error);
  EXPECT_EQ(saved_as(Format::json, ledger), before);
  EXPECT_EQ(removed, 3);
  EXPECT_EQ(added, 3);
}

TEST(Replacing, WithATrackerOrAListenerOnLosesNoValue) {
  const std::string bytes = saved_as(Format::binary, world_of(2));
  const std::array outcomes{saved_as(Format::json, world_of(1)),
                            saved_as(Format::json, world_of(2))};
  const auto make = [] {
    Ledger ledger = world_of(1);
    ledger.on_add<Brittle<PlainFamily>>([](Entity) {});
    Tracker tracker = track<Brittle<StableFamily>>(ledger);
    return std::pair(std::move(ledger), std::move(tracker));
  };
  const auto load_it = [&](auto& state) {
    try {
      load(state.first, bytes_of(bytes));
    } catch (const Error&) {
      throw std::bad_alloc();
    }
  };
  fail_each_step(make, load_it, [&](const auto& state) {
    EXPECT_EQ(std::ranges::count(outcomes, saved_as(Format::json, state.first)), 1);
  });
}

}  // namespace
}  // namespace tarn::test::saved::replacing
