#pragma once

#include <cstdint>
#include <functional>
#include <sstream>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <tarn/changes.hpp>
#include <tarn/keys.hpp>
#include <tarn/lifecycle.hpp>
#include <tarn/reflect.hpp>

#include "support/errors.hpp"

namespace tarn::test::changes {

struct Health {
  int points = 0;
  int armour = 0;
};
BOOST_DESCRIBE_STRUCT(Health, (), (points, armour))

struct Paint {
  using tarn_storage = PooledComponent<Paint>;
  int hue = 0;
};
BOOST_DESCRIBE_STRUCT(Paint, (), (hue))

struct Aim {
  Entity target{};
};
BOOST_DESCRIBE_STRUCT(Aim, (), (target))

/// It is not reflected.
struct Padded {
  std::uint8_t small = 0;
  std::uint64_t large = 0;
};

/// Nothing can compare it.
struct Script {
  std::function<void()> run{};
};

using Entities = std::vector<Entity>;

inline Ledger reflected() {
  Ledger ledger;
  reflect<Health>(ledger, "Health");
  reflect<Paint>(ledger, "Paint");
  reflect<Aim>(ledger, "Aim");
  return ledger;
}

inline std::string text_of(const Patch& patch) { return (std::ostringstream() << patch).str(); }

inline Entities children(const Ledger& ledger, Entity parent) {
  const auto range = ledger.relation<ChildOf>().sources(parent);
  return {range.begin(), range.end()};
}

/// Two ledgers that start alike: three entities with a `Health`, which share one `Paint`.
struct Pair : ::testing::Test {
  /// What has changed in `server` since the last call.
  Patch next() {
    const Patch patch = diff(last, server);
    server.checkpoint(last);
    return patch;
  }

  Ledger server = reflected();
  Entities e = server.create_many(3, Health{10, 1}, Paint{7});
  Checkpoint last = server.checkpoint();
  Ledger client = server.clone();
};

}  // namespace tarn::test::changes
