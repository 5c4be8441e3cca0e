// Misuses of systems and par_each. Without a macro, this is the nearest code that must compile.
#include <tarn/schedule.hpp>

namespace tarn::test::schedule_errors {

struct Position {
  float x;
};

void systems(Stage& stage) {
  stage.add("fine", [](Query<Position>&, Resource<const Position>, Commands&, Seconds) {});
#ifdef BARE_RESOURCES
  // error: a system takes only Query, Resource
  stage.add("wrong", [](Seconds, Position&, float) {});
#endif
#ifdef LEDGER_BY_VALUE
  // error: a system takes only Query, Resource
  stage.add("wrong", [](Ledger) {});
#endif
#ifdef GENERIC_SYSTEM
  // error: has no auto parameter
  stage.add("wrong", [](auto&) {});
#endif
#ifdef SYSTEM_WITH_A_RESULT
  // error: returns void
  stage.add("wrong", [](Seconds) { return 1; });
#endif
}

void bodies(const Query<Position>& query) {
  query.par_each([](Entity, Position&, Commands&) {});
#ifdef BODY_THAT_DOES_NOT_FIT
  // error: then a tarn::Commands& if it likes
  query.par_each([](Commands&, Position&) {});
#endif
#ifdef MUTABLE_BODY
  // error: it cannot be mutable
  query.par_each([count = 0](Position&) mutable { ++count; });
#endif
}

}  // namespace tarn::test::schedule_errors
