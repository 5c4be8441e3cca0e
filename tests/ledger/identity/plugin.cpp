#include "modules.hpp"

namespace tarn::test::identity {
namespace {

struct Secret {
  int x;
};

}  // namespace

Entity create_in_plugin(Ledger& ledger) { return ledger.create(Second{20}, First{10}, Secret{30}); }

Entity create_templates_in_plugin(Ledger& ledger) {
  return ledger.create(Grid<int, 2>{1}, Grid<int, 3>{2}, List<Grid<char, 2>, int>{3});
}

int sum_in_plugin(const Ledger& ledger) {
  int sum = 0;
  ledger.query<const First, const Second>().each(
      [&sum](const First& first, const Second& second) { sum += first.x + second.x; });
  return sum;
}

int get_in_plugin(const Ledger& ledger, Entity entity) { return ledger.get<Secret>(entity).x; }

}  // namespace tarn::test::identity
