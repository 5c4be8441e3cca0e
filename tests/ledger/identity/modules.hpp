// What the test, a second translation unit and a plugin with hidden visibility all see.
#pragma once

#include <tarn/tarn.hpp>

namespace tarn::test::identity {

struct First {
  int x;
};

struct Second {
  using tarn_storage = PooledComponent<Second>;
  int x;
};

/// Sets `Second` and then `First`, and a `Secret` of its own.
[[gnu::visibility("default")]] Entity create_in_plugin(Ledger& ledger);
[[gnu::visibility("default")]] int sum_in_plugin(const Ledger& ledger);
[[gnu::visibility("default")]] int get_in_plugin(const Ledger& ledger, Entity entity);

/// Sets a `Secret` of its own, and returns the id of that type.
ComponentId set_in_neighbour(Ledger& ledger, Entity entity);

}  // namespace tarn::test::identity
