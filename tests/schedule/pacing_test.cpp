#include <limits>

#include "fixture.hpp"

namespace tarn::test::frames {
namespace {

struct Pacing : Backwards {
  Pacing() {
    ledger.resources().set(Number{});
    ledger.resources().set(Other{});
  }
  static void count(Resource<Number> steps) { ++steps->value; }
  int steps_after(double seconds) {
    paced.run(ledger, Seconds(seconds));
    return ledger.resources().get<Number>().value;
  }

  Schedule paced;
};

TEST_F(Pacing, AFixedStageCatchesUpAndKeepsTheRemainder) {
  double seen = -1;
  paced.stage("early").add("read", [](Remainders left) { EXPECT_LT(left.of("physics"), 1); });
  paced.stage("physics")
      .fixed_step(Seconds(0.25), 3)
      .add("count", count)
      .add("step", [](Seconds step) { EXPECT_EQ(step.count(), 0.25); });
  paced.stage("draw").add("blend", [&seen](Remainders left) { seen = left.of("physics"); });
  EXPECT_EQ(steps_after(0.125), 0);
  EXPECT_EQ(seen, 0.5);
  EXPECT_EQ(steps_after(0.4375), 2);
  EXPECT_EQ(seen, 0.25);
  EXPECT_EQ(steps_after(100), 5);
  EXPECT_EQ(seen, 0.25);
  EXPECT_EQ(steps_after(std::numeric_limits<double>::max()), 8);
  EXPECT_EQ(seen, 0);
  EXPECT_ERROR(Remainders(ledger).of("draw"), missing, "\"draw\"", "fixed step");
}

TEST_F(Pacing, FramesThatAddUpToAStepMakeOne) {
  paced.stage("physics").fixed_step(Seconds(1.0 / 60)).add("count", count);
  for (int frame = 1; frame <= 600; ++frame) ASSERT_EQ(steps_after(1.0 / 180), frame / 3);
}

TEST_F(Pacing, ARollbackReplaysTheSameSteps) {
  paced.stage("physics").fixed_step(Seconds(1)).add("count", count);
  steps_after(0.75);
  const Checkpoint before = ledger.checkpoint();
  EXPECT_EQ(Remainders(ledger.clone()).of("physics"), 0.75);
  EXPECT_EQ(steps_after(0.25), 1);
  ledger.restore(before);
  EXPECT_EQ(steps_after(0.25), 1);
}

TEST_F(Pacing, AConditionSeesTheSystemsBeforeIt) {
  paced.stage("update")
      .add("flip", [](Resource<Other> flag) { flag->value ^= 1; })
      .add("count", count, [](Resource<const Other> flag) { return flag->value == 1; });
  EXPECT_EQ(steps_after(1), 1);
  EXPECT_EQ(steps_after(1), 1);
  EXPECT_EQ(steps_after(1), 2);
  EXPECT_EQ(paced.timings()[1].runs, 2U);
}

TEST_F(Pacing, NoTimePassesForAStageThatIsNotWanted) {
  bool paused = true;
  paced.stage("physics")
      .fixed_step(Seconds(1))
      .run_if([&paused] { return !paused; })
      .run_if([](const ConstNumbers& numbers) { return numbers.empty(); })
      .add("count", count);
  EXPECT_EQ(steps_after(5.5), 0);
  paused = false;
  EXPECT_EQ(steps_after(1.5), 1);
  ledger.create(Number{});
  EXPECT_EQ(steps_after(1), 1);
}

TEST_F(Pacing, AWrongStepOrAConditionThatWritesIsRefused) {
  Stage& stage = paced.stage("physics");
  EXPECT_ERROR(stage.fixed_step(Seconds(0)), invalid_argument, "physics", "more than 0");
  EXPECT_ERROR(stage.fixed_step(Seconds(1), 0), invalid_argument, "max_steps");
  EXPECT_ERROR(stage.run_if([](Resource<Other>) { return true; }), invalid_argument, "only reads");
}

}  // namespace
}  // namespace tarn::test::frames
