// Random histories: a copy must read as the original did, and then go on as the original went on.
#include <array>
#include <string>

#include "fixture.hpp"

namespace tarn::test::replay {

using namespace rollback;

constexpr std::uint32_t slots = 48;

/// Every live entity, by index.
std::vector<Entity> everyone(const Ledger& ledger) {
  return detail::LedgerAccess::world(ledger).entities.all();
}

template <class T>
void describe_rows(std::string& text, const Ledger& ledger) {
  const auto storage = ledger.storage<T>();
  for (std::size_t row = 0; row < storage.size(); ++row) {
    const Entity entity = storage.entity_at(row);
    text += to_string(entity) + '=' + std::to_string(storage.value_at(row).value);
    if constexpr (Pooled<T>) {
      text += '@' + to_string(storage.pool(row)) + (storage.pinned(storage.pool(row)) ? "!" : "");
    }
    if (!ledger.enabled<T>(entity)) {
      text += '~' + std::to_string(time_left<T>(ledger, entity).value_or(Seconds(-1)).count());
    }
    text += ' ';
  }
  text += '\n';
}

/// All that can be read, in the order in which it is read.
std::string describe(const Ledger& ledger) {
  ledger.validate();
  std::string text;
  describe_rows<Number>(text, ledger);
  describe_rows<Paint>(text, ledger);
  describe_rows<Fixed>(text, ledger);
  describe_rows<Custom>(text, ledger);
  const auto likes = ledger.relation<Likes>();
  for (const Entity entity : everyone(ledger)) {
    text += to_string(entity) + (ledger.enabled(entity) ? "" : " off");
    text += " base " + to_string(ledger.base_of(entity));
    for (const Entity child : ledger.relation<ChildOf>().sources(entity)) {
      text += " child " + to_string(child);
    }
    for (const Entity liked : likes.targets(entity)) {
      text += " likes " + to_string(liked) + std::to_string(likes.get(entity, liked).value);
    }
    text += '\n';
  }
  const auto* resource = ledger.resources().try_get<Number>();
  return text + (resource != nullptr ? std::to_string(resource->value) : "none");
}

void random_call(Ledger& ledger, Dice& dice) {
  const std::vector<Entity> all = everyone(ledger);
  const int value = dice.number(5);
  if (all.size() < 2 || (all.size() < slots && dice.below(4) == 0)) {
    ledger.create(Number{value}, Paint{value});
    return;
  }
  const Entity a = all[dice.below(all.size())];
  const Entity b = all[dice.below(all.size())];
  const auto paints = ledger.storage<Paint>();
  switch (dice.below(20)) {
    case 0:
      ledger.destroy(a);
      break;
    case 1:
      ledger.destroy_later(a);
      break;
    case 2:
      ledger.set(a, Fixed{value}, Custom{value});
      break;
    case 3:
      ledger.remove<Number, Fixed>(a);
      break;
    case 4:
      ledger.remove<Paint, Custom>(a);
      break;
    case 5:
      paints.intern(a, Paint{value});
      break;
    case 6:
      if (paints.contains(b)) paints.share(a, b);
      break;
    case 7:
      if (paints.contains(a) && value == 0) paints.pin(paints.pool(a));
      break;
    case 8:
      paints.make_unique();
      break;
    case 9:
      ledger.relation<Likes>().set(a, b, {value});
      break;
    case 10:
      if (b < a) ledger.relation<ChildOf>().add(a, b);
      break;
    case 11:
      value < 2 ? ledger.disable(a) : ledger.enable(a);
      break;
    case 12:
      if (ledger.has<Number>(a)) enable_after<Number>(ledger, a, Seconds(value));
      break;
    case 13:
      advance_timers(ledger, Seconds(0.5));
      break;
    case 14:
      ledger.end_frame();
      break;
    case 15:
      ledger.resources().set(Number{value});
      break;
    case 16:
      ledger.resources().remove<Number>();
      break;
    case 17:
      ledger.sort_by_pool<Paint, Number>();
      break;
    case 18:
      if (value == 0) ledger.shrink_to_fit();
      break;
    default:
      if (dice.below(8) == 0) ledger.request_reset();
  }
}

std::string play(Ledger& ledger, std::uint64_t seed) {
  Dice dice(seed);
  std::string history;
  for (int call = 1; call <= 120; ++call) {
    random_call(ledger, dice);
    if (call % 30 == 0) history += describe(ledger);
  }
  return history;
}

TEST(Replay, ARestoredLedgerACloneAndAStrangerAllGoOnAsTheOriginalDid) {
  Ledger ledger;
  Ledger stranger;  // it meets the types in another order, and has more of them
  stranger.relation<Likes>().set(stranger.create(Custom{1}), stranger.create(Empty<>{}), {1});
  Checkpoint checkpoint;
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    SCOPED_TRACE(seed);
    ledger.checkpoint(checkpoint);
    const std::string before = describe(ledger);
    Ledger clone = ledger.clone();
    const std::string future = play(ledger, seed);
    play(ledger, seed + 100);

    ledger.restore(checkpoint);
    stranger.restore(checkpoint);
    for (Ledger* copy : {&ledger, &clone, &stranger}) {
      ASSERT_EQ(describe(*copy), before);
      ASSERT_EQ(play(*copy, seed), future);
    }
  }
}

TEST(Replay, KeptQueriesAndRefsFollowEachRestore) {
  Ledger ledger;
  const auto query = ledger.query<const Number, const Paint>();
  const auto numbers = ledger.storage<Number>();
  const auto likes = ledger.relation<Likes>();
  const auto read = [&] {
    std::vector<std::size_t> seen{numbers.size(), likes.size()};
    const auto note = [&](Entity entity, const Number& number, const Paint& paint) {
      seen.push_back(entity.index());
      seen.push_back(static_cast<std::size_t>((number.value * 10) + paint.value));
    };
    for (int pass = 0; pass < 3; ++pass) {  // enough to fill the caches
      query.each(note);
      query.each_pool<Paint>([&](const Paint&, auto members) { members.each(note); });
    }
    return seen;
  };

  std::array<Checkpoint, 6> ring;
  std::array<std::vector<std::size_t>, 6> expected;
  for (std::size_t at = 0; at < ring.size(); ++at) {
    play(ledger, at);
    ledger.checkpoint(ring[at]);
    expected[at] = read();
  }
  for (const std::size_t at : {0, 5, 2, 2, 3, 1, 4}) {
    ledger.restore(ring[at]);
    EXPECT_EQ(read(), expected[at]) << at;
  }
}

TEST(Replay, ARingAllocatesNothingOnceItHasSeenTheLedgerAtItsLargest) {
  Ledger ledger;
  const Checkpoint start = ledger.checkpoint();
  std::array<Checkpoint, 3> ring;
  const auto lap = [&] {
    std::size_t allocations = 0;
    ledger.restore(start);
    Dice dice(7);
    for (std::size_t frame = 0; frame < 30; ++frame) {
      for (int call = 0; call < 10; ++call) random_call(ledger, dice);
      const auto paints = ledger.storage<Paint>();
      if (!paints.empty()) static_cast<void>(paints.entity_pool(paints.pool(std::size_t{0})));
      allocations += allocations_in([&] { ledger.checkpoint(ring[frame % ring.size()]); }).count;
    }
    return allocations;
  };
  EXPECT_GT(lap(), 0U);
  lap();  // the first did not have every type from its start
  EXPECT_EQ(lap(), 0U);

  const auto rewind = [&] {
    for (const Checkpoint& checkpoint : ring) ledger.restore(checkpoint);
  };
  rewind();
  EXPECT_EQ(allocations_in(rewind).count, 0U);
}

}  // namespace tarn::test::replay
