// Random calls, from the top and from inside hooks, which sometimes throw. The model is what the
// hooks have been told: after each call it must equal the ledger, and explain the trackers.
#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "components.hpp"
#include "support/values.hpp"

namespace tarn::test::lifecycle_model {

using namespace lifecycle;

using Set = std::set<Entity>;

Set set_of(const EntitySetView& view) { return {view.begin(), view.end()}; }

/// What has been heard of one type.
struct Model {
  std::function<Values()> actual;
  Values values;
  Set announced;
  Values at_clear;
  Set touched;
  Tracker tracker;

  void clear_tracker() {
    tracker.clear();
    at_clear = values;
    touched.clear();
  }

  void restored() {
    values = actual();
    announced.clear();
    for (const auto& [entity, value] : values) announced.insert(entity);
    touched.insert(announced.begin(), announced.end());
  }

  void check() const {
    ASSERT_EQ(values, actual());
    ASSERT_EQ(announced.size(), values.size());
    std::array<Set, 3> expected;
    auto& [added, changed, removed] = expected;
    for (const auto& [entity, value] : values) {
      if (!at_clear.contains(entity)) added.insert(entity);
    }
    for (const auto& [entity, value] : at_clear) {
      if (!values.contains(entity)) {
        removed.insert(entity);
      } else if (touched.contains(entity)) {
        changed.insert(entity);
      }
    }
    ASSERT_EQ(expected, (std::array{set_of(tracker.added()), set_of(tracker.changed()),
                                    set_of(tracker.removed())}));
  }
};

class Game {
 public:
  Game(std::uint64_t seed, bool logged) : dice_(seed) {
    watch<Mass>(models_[0]);
    watch<Skin>(models_[1]);
    watch<Tile>(models_[2]);
    watch<Body>(models_[3]);
    add_calls();
    ledger_.require<Tile, Mass>();
    ledger_.on_add<Dead>([this](Entity entity) { meddle(entity); });
    ledger_.on_reset([this] { meddle(ledger_.create()); });
    ledger_.on_restore([this] {
      for (Model& model : models_) model.restored();
      bodies_ = std::ssize(models_[3].values);
    });
    if (logged) log_ = log_lifecycle(ledger_, log_text_);
  }
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;
  ~Game() { budget_ = 0; }

  void step() {
    budget_ = dice_.number(8);
    try {
      dice_.below(12) == 0 ? whole_call() : call(pick());
    } catch (const Refusal&) {
      ++refusals;
    } catch (const Error& error) {
      // A random call may name what has gone.
      EXPECT_TRUE(error.code() == ErrorCode::missing || error.code() == ErrorCode::dead_entity)
          << error.what();
    }
    ledger_.validate();
    for (const Model& model : models_) model.check();
    for (const std::string& line : heard()) bodies_ += line.starts_with("create") ? 1 : -1;
    EXPECT_EQ(bodies_, std::ssize(models_[3].values));
  }

  std::vector<std::pair<Entity, int>> history;
  int refusals = 0;

 private:
  template <class T>
  void watch(Model& model) {
    model.actual = [this] { return values_of<T>(ledger_); };
    model.tracker = track<T>(ledger_);
    keep_index<T>(ledger_, model.values);
    ledger_.on_add<T>([&](Entity entity) { EXPECT_TRUE(model.announced.insert(entity).second); });
    ledger_.on_remove<T>([&](Entity entity) { model.announced.erase(entity); });
    const auto react = [this, &model](Entity entity, const T& value) {
      model.touched.insert(entity);
      history.emplace_back(entity, value.n);
      meddle(entity);
    };
    ledger_.on_add<T>(react);
    ledger_.on_set<T>(react);
    ledger_.on_remove<T>(react);
    ledger_.before_set<T>([this](Entity entity, const T&, const T&) { meddle(entity); });

    const auto set = [this](Entity e) { ledger_.set(e, T{number()}); };
    calls_.insert(
        calls_.end(),
        {
            set,
            set,
            [this](Entity) { known_.push_back(ledger_.create(T{number()})); },
            [this](Entity e) { ledger_.add<T>(e); },
            [this](Entity e) { ledger_.remove<T>(e); },
            [this](Entity e) { ledger_.modify<T>(e, [](T& value) { ++value.n; }); },
            [this](Entity e) { ledger_.mark_changed<T>(e); },
            [this](Entity e) { number() % 2 == 0 ? ledger_.disable<T>(e) : ledger_.enable<T>(e); },
            [this](Entity e) { enable_after<T>(ledger_, e, Seconds(number())); },
        });
  }

  void add_calls() {
    const auto skins = ledger_.storage<Skin>();
    calls_.insert(
        calls_.end(),
        {
            [this](Entity e) { ledger_.set(e, Body{number()}, Skin{number()}); },
            [this](Entity e) { ledger_.remove<Body, Skin>(e); },
            [this](Entity) { known_.push_back(ledger_.create(Skin{number()}, Mass{number()})); },
            [this](Entity) { known_.push_back(ledger_.create_many(2, Skin{number()}).back()); },
            [this](Entity e) { ledger_.destroy(e); },
            [this](Entity e) { ledger_.destroy(Entities{e, pick()}); },
            [this](Entity e) { ledger_.destroy_later(e); },
            [this](Entity e) { ledger_.enabled(e) ? ledger_.disable(e) : ledger_.enable(e); },
            [this](Entity e) { stagger<Mass, Skin>(ledger_, Entities{e, pick()}, Seconds(1)); },
            [this](Entity) { advance_timers(ledger_, Seconds(1)); },
            [this](Entity) {
              const auto action = static_cast<OnDeath>(dice_.below(3));
              reap<Mass>(ledger_, [](const Mass& mass) { return mass.n == 0; }, action);
            },
            [this, skins](Entity e) { skins.intern(Entities{e, pick()}, Skin{1}); },
            [this, skins](Entity e) { skins.share(e, pick()); },
            [this, skins](Entity e) { skins.set_shared(e, Skin{number()}); },
            [skins](Entity e) { skins.modify_shared(e, [](Skin& skin) { ++skin.n; }); },
            [this](Entity e) {
              ledger_.defer([&] {
                for (int n = 0; n < 3; ++n) call(e);
              });
            },
            [this](Entity) {
              ledger_.query<const Mass>().each([this](Entity e, const Mass&) { meddle(e); });
            },
        });
  }

  void whole_call() {
    const int choice = dice_.number(24);
    if (choice == 0) ledger_.clear();
    if (choice == 1) ledger_.request_reset();
    if (choice == 2) ledger_.storage<Body>().clear();
    if (choice == 3) ledger_.storage<Mass>().pop(pick());
    if (choice == 4) ledger_.storage<Skin>().make_unique();
    if (choice == 5) ledger_.shrink_to_fit();
    if (choice == 6) saved_ = ledger_.checkpoint();
    if (choice == 7 && saved_) ledger_.restore(*saved_);
    if (choice >= 8 && choice < 16) models_.at(choice % 4).clear_tracker();
    if (choice >= 16) ledger_.end_frame();
  }

  void call(Entity entity) { calls_[dice_.below(calls_.size())](entity); }

  void meddle(Entity subject) {
    if (budget_ == 0 || dice_.below(2) == 0) return;
    --budget_;
    if (dice_.below(12) == 0) throw Refusal();
    call(dice_.below(2) == 0 ? subject : pick());
  }

  int number() { return dice_.number(5); }

  Entity pick() {
    std::erase_if(known_, [this](Entity entity) { return !ledger_.alive(entity); });
    if (known_.empty()) known_.push_back(ledger_.create());
    return known_[known_.size() - 1 - dice_.below(std::min<std::size_t>(known_.size(), 8))];
  }

  Dice dice_;
  int budget_ = 0;  // how many more calls the hooks may make in this step
  std::ptrdiff_t bodies_ = 0;
  Entities known_;
  std::vector<std::function<void(Entity)>> calls_;
  std::array<Model, 4> models_;
  std::optional<Checkpoint> saved_;
  std::ostringstream log_text_;
  ScopedConnection log_;
  Ledger ledger_;
};

TEST(LifecycleModel, HooksAndTrackersStayRightAndTheLogChangesNothing) {
  for (std::uint64_t seed = 1; seed <= 8 && !HasFailure(); ++seed) {
    std::array<std::vector<std::pair<Entity, int>>, 2> histories;
    for (const bool logged : {false, true}) {
      trace.clear();
      Game game(seed, logged);
      for (int step = 0; step < 400 && !HasFailure(); ++step) {
        SCOPED_TRACE("seed " + std::to_string(seed) + ", step " + std::to_string(step));
        game.step();
      }
      EXPECT_GT(game.refusals, 0);
      histories.at(logged ? 1 : 0) = game.history;
    }
    EXPECT_GT(histories[0].size(), 400U);
    EXPECT_TRUE(histories[0] == histories[1]);
  }
}

}  // namespace tarn::test::lifecycle_model
