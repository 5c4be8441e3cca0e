// What the test, a second translation unit and a plugin with hidden visibility all see.
#pragma once

#include <boost/describe/class.hpp>

#include <tarn/tarn.hpp>

// A DLL that marks nothing exports all, and so its own copy of a static tarn too.
#ifdef _WIN32
#define FROM_PLUGIN __declspec(dllexport)
#else
#define FROM_PLUGIN TARN_EXPORT
#endif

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
FROM_PLUGIN Entity create_templates_in_plugin(Ledger& ledger);
/// Sets `Second` and then `First`, and a `Secret` of its own.
FROM_PLUGIN Entity create_in_plugin(Ledger& ledger);
FROM_PLUGIN int sum_in_plugin(const Ledger& ledger);
FROM_PLUGIN int get_in_plugin(const Ledger& ledger, Entity entity);

/// Sets a `Secret` of its own, and returns the id of that type.
ComponentId set_in_neighbour(Ledger& ledger, Entity entity);

}  // namespace tarn::test::identity
