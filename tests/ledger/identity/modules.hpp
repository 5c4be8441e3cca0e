// What the test, a second translation unit and a plugin with hidden visibility all see.
#pragma once

#include <boost/describe/class.hpp>

#include <tarn/tarn.hpp>

namespace tarn::test::identity {

struct First {
  int x;
};

struct Second {
  using tarn_storage = PooledComponent<Second>;
  int x;
};

template <class T, int dimensions = 2>
struct Grid {
  T cell;
  BOOST_DESCRIBE_CLASS(Grid, (), (cell), (), ())
};
template <class T, class Count = int>
struct List {
  T first;
};

/// Sets `Grid<int, 2>{1}`, `Grid<int, 3>{2}` and `List<Grid<char, 2>, int>{3}`, spelled so.
TARN_EXPORT Entity create_templates_in_plugin(Ledger& ledger);
/// Sets `Second` and then `First`, and a `Secret` of its own.
TARN_EXPORT Entity create_in_plugin(Ledger& ledger);
TARN_EXPORT int sum_in_plugin(const Ledger& ledger);
TARN_EXPORT int get_in_plugin(const Ledger& ledger, Entity entity);

/// Sets a `Secret` of its own, and returns the id of that type.
ComponentId set_in_neighbour(Ledger& ledger, Entity entity);

}  // namespace tarn::test::identity
