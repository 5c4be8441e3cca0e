// Ordinary components. Tests that share them share their template instantiations too.
#pragma once

#include <algorithm>
#include <vector>

#include <tarn/tarn.hpp>

namespace tarn::test {

struct Position {
  int x = 0;
};

struct Velocity {
  int x = 0;
};

struct Mass {
  int x = 0;
};

struct Frozen {};

struct Material {
  using tarn_storage = PooledComponent<Material>;
  int x = 0;
};

using Entities = std::vector<Entity>;

[[nodiscard]] inline Entities sorted(Entities entities) {
  std::ranges::sort(entities);
  return entities;
}

/// What `x_of` gives for an entity that has no such component.
inline constexpr int absent = -1;

template <class T>
[[nodiscard]] int x_of(const Ledger& ledger, Entity entity) {
  const T* value = ledger.try_get<T>(entity);
  return value != nullptr ? value->x : absent;
}

}  // namespace tarn::test
