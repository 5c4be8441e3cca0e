// A signal calls its only listener by a shorter way. Nothing may tell the two apart.
#include <array>
#include <string>

#include <gtest/gtest.h>

#include "components.hpp"
#include "support/values.hpp"

namespace tarn::test::lone_listener {

using namespace lifecycle;

/// Random writes, with one listener on each hook that makes more, throws, or disconnects itself.
class Script {
 public:
  /// With `accompanied`, a listener that does nothing keeps the others from being alone.
  Script(std::uint64_t seed, bool accompanied) : dice_(seed) {
    if (accompanied) {
      ledger_.on_set<Mass>([](Entity) {});
      ledger_.on_set<Mass>([](Entity) {});
      ledger_.on_remove<Mass>([](Entity) {});
      ledger_.on_remove<Mass>([](Entity) {});
    }
  }

  Lines play() {
    for (int step = 0; step < 400; ++step) {
      if (dice_.below(8) == 0) connect();
      detail::FirstError error;
      if (!error.attempt([this] { write(); })) lines_.emplace_back("threw");
      for (const auto& [entity, n] : values_of<Mass>(ledger_)) note("has", entity, n);
    }
    ledger_.validate();
    return lines_;
  }

 private:
  void connect() {
    if (!hooks_[0].connected()) hooks_[0] = ledger_.on_add<Mass>(Hook{this, 0});
    if (!hooks_[1].connected()) hooks_[1] = ledger_.on_set<Mass>(Hook{this, 1});
    if (!hooks_[2].connected()) hooks_[2] = ledger_.on_remove<Mass>(Hook{this, 2});
  }

  void write() {
    const Entity entity = entities_[dice_.below(entities_.size())];
    if (dice_.below(3) != 0) return ledger_.set(entity, Mass{++writes_});
    note("removed", entity, ledger_.remove<Mass>(entity) ? 1 : 0);
  }

  void note(const std::string& what, Entity entity, int n) {
    lines_.push_back(what + ' ' + to_string(entity) + ' ' + std::to_string(n));
  }

  struct Hook {
    Script* script;
    std::size_t which;

    void operator()(Entity entity, Mass& mass) const {
      script->note(std::array{"add", "set", "remove"}[which], entity, mass.n++);
      if (script->dice_.below(12) == 0) script->hooks_[which].disconnect();
      if (script->dice_.below(4) == 0) script->write();
#ifdef __cpp_exceptions
      if (script->dice_.below(10) == 0) throw Refusal();
#endif
    }
  };

  Dice dice_;
  Lines lines_;
  int writes_ = 0;
  Ledger ledger_;
  Entities entities_ = ledger_.create_many(4);
  std::array<ScopedConnection, 3> hooks_;
};

TEST(LoneListener, HearsAndLeavesWhatOneOfSeveralWould) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    ASSERT_EQ(Script(seed, false).play(), Script(seed, true).play()) << "seed " << seed;
  }
}

}  // namespace tarn::test::lone_listener
