// Every feature at once: random moves on a ledger and on a model, with observers that must follow.
//
// TARN_SEEDS=FIRST-LAST plays those seeds for 100,000 moves each, in place of a few short games.
#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <iterator>
#include <map>
#include <string>

#include <gtest/gtest.h>

#include "moves.hpp"
#include "replicas.hpp"

namespace tarn::test::faults {
namespace {

using Numbers = std::map<Entity, int>;

/// What follows the ledger through hooks, a tracker and kept queries, without looking at the model.
class Observers {
 public:
  /// Listeners send writes down another path, so some games have none.
  Observers(Ledger& ledger, bool listens) : ledger_(ledger), listens_(listens) {
    if (!listens) return;
    names_tracker_ = track<Name>(ledger);
    for (const Kind kind : indexed_kinds) keep_index(kind);
    listen_idly<Score>();
    listen_idly<Rank>();
  }

  void check(const Model& model) {
    check_queries(model);
    check_keys();
    check_links(model);
    if (!listens_) return;
    for (const Entity entity : names_tracker_.removed()) numbers_[name].erase(entity);
    for (const EntitySetView& set : {names_tracker_.added(), names_tracker_.changed()}) {
      for (const Entity entity : set) numbers_[name][entity] = ledger_.get<Name>(entity).x;
    }
    names_tracker_.clear();
    for (const Kind kind : kinds) {
      Numbers expected;
      for (const auto& [entity, thing] : model.things) {
        if (thing.cells[kind]) expected[entity] = thing.cells[kind]->x;
      }
      ASSERT_EQ(numbers_[kind], expected) << "kind " << int{kind};
    }
  }

 private:
  static constexpr std::array indexed_kinds{health, team, speed, mana};

  template <class T>
  void listen_idly() {
    connections_.emplace_back(ledger_.on_add<T>([](Entity) {}));
    connections_.emplace_back(ledger_.before_set<T>([](Entity, const T&, const T&) {}));
    connections_.emplace_back(ledger_.on_set<T>([](Entity) {}));
    connections_.emplace_back(ledger_.on_remove<T>([](Entity) {}));
    idle_trackers_.push_back(track<T>(ledger_));
  }

  void keep_index(Kind kind) {
    Numbers& index = numbers_[kind];
    const auto enter = [&index](const by_id::Event& event) {
      index[event.entity] = *static_cast<const int*>(event.value);
    };
    const auto leave = [&index](const by_id::Event& event) {
      EXPECT_EQ(index.erase(event.entity), 1U) << event.entity;
    };
    connections_.emplace_back(by_id::listen(ledger_, id_of(kind), by_id::Hook::on_add, enter));
    connections_.emplace_back(by_id::listen(ledger_, id_of(kind), by_id::Hook::on_set, enter));
    connections_.emplace_back(by_id::listen(ledger_, id_of(kind), by_id::Hook::on_remove, leave));
    connections_.emplace_back(ledger_.on_restore([&index, kind](const Ledger& restored) {
      index.clear();
      for (const Entity entity : by_id::holders(restored, id_of(kind))) {
        index[entity] = *static_cast<const int*>(by_id::get(restored, entity, id_of(kind)));
      }
    }));
  }

  void check_queries(const Model& model) {
    Numbers nameless;
    Numbers pooled;
    Numbers moving;
    for (const auto& [entity, thing] : model.things) {
      if (!thing.enabled || thing.prefab) continue;
      const auto shows = [&cells = thing.cells](Kind kind) {
        return cells[kind] && cells[kind]->enabled;
      };
      if (shows(health) && !shows(name)) {
        nameless[entity] = thing.cells[health]->x + (shows(team) ? 100 + thing.cells[team]->x : 0);
        if (shows(team)) pooled[entity] = thing.cells[team]->x;
      }
      const Cell* pace = model.speed_of(entity);
      if (pace != nullptr && pace->enabled && (shows(team) || !thing.links[likes].empty()))
        moving[entity] = pace->x;
    }
    // Twice, since a query remembers its matches the second time.
    for (int pass = 0; pass < 2; ++pass) {
      std::array<Numbers, 3> seen;
      nameless_.each([&](Entity entity, const Health& value, const Team* side) {
        seen[0][entity] += value.x + (side != nullptr ? 100 + side->x : 0);
      });
      nameless_.each_pool<Team>([&](const Team& side, auto members) {
        members.each([&](Entity entity, const Health&, const Team*) { seen[1][entity] += side.x; });
      });
      moving_.each([&](Entity entity, const Speed& pace) { seen[2][entity] += pace.x; });
      ASSERT_EQ(seen, (std::array{nameless, pooled, moving}));
    }
  }

  void check_keys() {
    const auto check = [this]<class T>(const T& wanted) {
      const auto all = ledger_.query<const T>();
      Entities expected;
      all.each([&](Entity entity, const T& value) {
        if (value.x == wanted.x) expected.push_back(entity);
      });
      std::ranges::sort(expected, {}, &Entity::index);
      ASSERT_EQ(all.template with_key<T>(wanted.x).entities(), expected);
    };
    for (int x = 0; x < 5; ++x) check(Team{x}), check(Badge{x});
  }

  void check_links(const Model& model) {
    Numbers expected;
    for (const auto& [entity, thing] : model.things) {
      if (!thing.enabled || thing.prefab) continue;
      Entity above = model.target(entity, child_of);
      const auto pace = [&] { return model.speed_of(above); };
      while (above && (pace() == nullptr || !pace()->enabled))
        above = model.target(above, child_of);
      expected[entity] = above ? pace()->x : -1;
    }
    for (int pass = 0; pass < 3; ++pass) {
      Numbers seen;
      downward_.each([&](Entity entity, const Speed* pace, LinkTo<ChildOf> parent) {
        EXPECT_EQ(parent.target, model.target(entity, child_of));
        EXPECT_EQ(seen.contains(parent.target), expected.contains(parent.target)) << entity;
        seen[entity] = pace != nullptr ? pace->x : -1;
      });
      ASSERT_EQ(seen, expected);
    }
  }

  Ledger& ledger_;
  bool listens_;
  std::array<Numbers, kinds.size()> numbers_;
  Tracker names_tracker_;
  std::vector<Tracker> idle_trackers_;
  std::vector<ScopedConnection> connections_;
  Query<const Health, Optional<const Team>, Without<Name>> nameless_ =
      ledger_.query<const Health, Optional<const Team>, Without<Name>>();
  Query<const Speed, AnyOf<Team, Related<Likes>>> moving_ =
      ledger_.query<const Speed, AnyOf<Team, Related<Likes>>>();
  Query<Optional<FromAncestor<Speed>>, Optional<LinkTo<ChildOf>>> downward_ =
      ledger_.query<Optional<FromAncestor<Speed>>, Optional<LinkTo<ChildOf>>>().parents_first();
};

class Game {
 public:
  /// A larger crowd is checked less often, so that all games cost about the same.
  Game(std::uint64_t seed, bool listens)
      : board_(seed, std::array{6U, 40U, 300U}[seed % 3]), observers_(board_.ledger, listens) {
    for (const Move& move : deferrable_moves()) deck_.insert(deck_.end(), move.weight, &move);
    deferrable_ = deck_.size();
    for (const Move& move : direct_moves()) deck_.insert(deck_.end(), move.weight, &move);
  }

  /// Connects a hook that edits what may arrive in the same batch as its own type.
  void keep_score() {
    board_.ledger.on_add<Health>([&ledger = board_.ledger](Entity entity) {
      if (is_applying(ledger)) return;
      if (auto* score = ledger.try_get<Score>(entity)) score->x += 10;
      if (ledger.has<Rank>(entity)) ledger.modify<Rank>(entity, [](Rank& rank) { rank.x += 10; });
    });
  }

  /// With the order of the rows and the ids of the pools.
  [[nodiscard]] std::string state() const {
    std::vector<std::byte> bytes;
    save(board_.ledger, bytes, {.format = Format::json});
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
  }

  /// Until that many have been played in all.
  void play(std::size_t moves) {
    while (played_ < moves) {
      const std::size_t start = played_;
      recent_.clear();
      try {
        while (played_ < start + (board_.crowd / 2)) step();
        board_.model.check(board_.ledger);
        observers_.check(board_.model);
        if (board_.dice.below(std::max<std::size_t>(2, 48 / board_.crowd)) == 0)
          replicas_.follow(board_.ledger, board_.model, board_.dice.below(2) == 0);
      } catch (const std::exception& error) {
        ADD_FAILURE() << error.what();
      }
      ASSERT_FALSE(::testing::Test::HasFailure()) << "from move " << start << ':' << recent_;
    }
  }

 private:
  void step() {
    if (board_.dice.below(10) != 0) return play_one(deck_.size());
    recent_ += " {";
    board_.deferring = true;
    board_.lingers = false;
    board_.ledger.defer([this] {
      for (int left = board_.dice.number(16); left != 0; --left) play_one(deferrable_);
    });
    board_.deferring = false;
    recent_ += " }";
  }

  Entity pick() {
    std::map<Entity, Thing>& things = board_.model.things;
    if (things.empty()) board_.model.create(board_.ledger.create());
    const auto found =
        things.lower_bound(Entity(board_.dice.below(things.rbegin()->first.index() + 1)));
    return found->first;
  }

  void play_one(std::size_t among) {
    Dice& dice = board_.dice;
    const Move& move = *deck_[dice.below(among)];
    const Turn turn{board_,         board_.ledger,
                    board_.model,   pick(),
                    pick(),         kinds[dice.below(kinds.size())],
                    dice.number(5), dice.below(2) == 0};
    recent_.append(" ").append(move.name).append(" ").append(to_string(turn.a));
    ++played_;
    board_.lingers &= board_.deferring;
    move.play(turn);
    if (!board_.deferring) return;
    for (const Entity entity : {turn.a, turn.b})
      board_.model.check_look_ups(board_.ledger, entity, board_.lingers);
  }

  Board board_;
  Observers observers_;
  Replicas replicas_;
  std::vector<const Move*> deck_;  // each move by its weight, the deferrable ones first
  std::size_t deferrable_ = 0;
  std::size_t played_ = 0;
  std::string recent_;  // the moves since the last check
};

/// Calls `play` with each seed and a number of moves.
void for_each_game(unsigned last, std::size_t moves,
                   FunctionRef<void(unsigned, std::size_t)> play) {
  unsigned first = 0;
  if (const char* seeds = std::getenv("TARN_SEEDS")) {
    // NOLINTNEXTLINE(*-string-to-number-conversion): the count is checked
    ASSERT_EQ(std::sscanf(seeds, "%u-%u", &first, &last), 2) << "TARN_SEEDS is not FIRST-LAST";
    moves = 100'000;
  }
  for (unsigned seed = first; seed <= last && !::testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    play(seed, moves);
  }
}

TEST(WholeModel, AgreesWithTheLedgerUnderEveryKindOfCall) {
  for_each_game(5, 2'000,
                [](unsigned seed, std::size_t moves) { Game(seed, seed % 2 == 0).play(moves); });
}

TEST(WholeModel, IsTheSameWithPassiveListenersAndTrackers) {
  for_each_game(1, 1'500, [](unsigned seed, std::size_t moves) {
    Game plain(seed, false);
    Game listened_to(seed, true);
    plain.keep_score();
    listened_to.keep_score();
    for (std::size_t played = 100; played <= moves && !HasFailure(); played += 100) {
      plain.play(played);
      listened_to.play(played);
      ASSERT_EQ(plain.state(), listened_to.state()) << "by move " << played;
    }
  });
}

}  // namespace
}  // namespace tarn::test::faults
