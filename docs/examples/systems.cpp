#include <cassert>
#include <cstddef>

#include <tarn/schedule.hpp>

namespace {

struct Position {
  double x;
};
struct Velocity {
  double x;
};
struct Wind {
  double x;
};
struct Splash {};

void blow(const tarn::Query<Velocity>& drops, tarn::Resource<const Wind> wind) {
  drops.each([&](Velocity& velocity) { velocity.x += wind->x; });
}

void fly(const tarn::Query<Position, const Velocity>& drops, tarn::Seconds step) {
  drops.par_each([step](Position& p, const Velocity& v) { p.x += v.x * step.count(); });
}

void land(const tarn::Query<const Position>& drops, tarn::Commands& commands) {
  drops.each([&](tarn::Entity drop, const Position& position) {
    if (position.x > 10) commands.destroy(drop);
  });
}

void a_frame() {
  tarn::Ledger ledger;
  ledger.resources().set(Wind{2});
  const tarn::Entity near = ledger.create(Position{0}, Velocity{0});
  const tarn::Entity far = ledger.create(Position{10}, Velocity{0});

  tarn::Schedule schedule;
  schedule.stage("move").add("blow", blow).add("fly", fly);
  schedule.stage("clean up").add("land", land);
  schedule.run(ledger, tarn::Seconds(0.5));

  assert(ledger.get<Position>(near).x == 1 && !ledger.alive(far));
}

struct Pause {
  bool on;
};

void fixed_steps() {
  tarn::Ledger ledger;
  ledger.resources().set(Pause{false});
  double blend = 0;

  tarn::Schedule schedule;
  schedule.stage("physics")
      .fixed_step(tarn::Seconds(0.5))
      .run_if([](tarn::Resource<const Pause> pause) { return !pause->on; })
      .add("fly", fly);
  schedule.stage("draw").add("blend", [&](tarn::Remainders left) { blend = left.of("physics"); });
  schedule.run(ledger, tarn::Seconds(1.25));  // two steps
  assert(blend == 0.5);
}

void a_parallel_loop(tarn::Ledger& ledger) {
  ledger.query<const Position>().par_each(
      [](tarn::Entity drop, const Position& position, tarn::Commands& commands) {
        commands.remove<Velocity>(drop);
        commands.create(Splash{}, position).add_link<tarn::ChildOf>(drop);
      });
}

/// Stands for an engine's job system.
struct Jobs {
  std::size_t workers = 4;

  static void run_and_wait(std::size_t count, auto job) {
    for (std::size_t at = 0; at < count; ++at) job(at);
  }
};

class EngineExecutor final : public tarn::Executor {
 public:
  [[nodiscard]] std::size_t concurrency() const noexcept override { return jobs_.workers; }
  void run(std::size_t count, tarn::FunctionRef<void(std::size_t)> task) override {
    Jobs::run_and_wait(count, task);
  }

 private:
  Jobs jobs_;
};

}  // namespace

int main() {
  a_frame();
  fixed_steps();

  EngineExecutor executor;
  tarn::Ledger ledger;
  ledger.set_executor(executor);
  ledger.create_many(100, Position{}, Velocity{});
  a_parallel_loop(ledger);
  assert(ledger.relation<tarn::ChildOf>().size() == 100 && ledger.storage<Velocity>().empty());
}
