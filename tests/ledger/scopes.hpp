#pragma once

#include <cstdint>

#include <gtest/gtest.h>

#include <tarn/schedule.hpp>

#include "support/components.hpp"

namespace tarn::test::deferral {

enum class Scope : std::uint8_t { defer, each, each_pool, hook, modify, system };

struct Trigger {};

/// Each rule holds in every kind of scope that defers.
class Deferring : public ::testing::TestWithParam<Scope> {
 protected:
  /// Runs `body` once, in the scope under test.
  void inside(FunctionRef<void()> body) {
    const auto query = ledger.query<With<Trigger>>();
    const ScopedConnection hook = ledger.on_set<Mass>([&](Entity entity) {
      if (entity == host && GetParam() == Scope::hook) body();
    });
    switch (GetParam()) {
      case Scope::defer:
        return ledger.defer(body);
      case Scope::each:
        return query.each(body);
      case Scope::each_pool:
        return query.each_pool<Material>([&](const Material&, auto) { body(); });
      case Scope::hook:
        return ledger.set(host, Mass{});
      case Scope::modify:
        return ledger.modify<Mass>(host, [&](Mass&) { body(); });
      case Scope::system:
        Schedule schedule;
        schedule.stage("only").add("body", [&](Ledger&) { body(); });
        return schedule.run(ledger, Seconds(0));
    }
  }
  void TearDown() override { ledger.validate(); }

  [[nodiscard]] int position(Entity entity) const { return x_of<Position>(ledger, entity); }
  [[nodiscard]] int colour(Entity entity) const { return x_of<Material>(ledger, entity); }
  void append_digit(Entity entity, int digit) {
    ledger.modify<Position>(entity, [digit](Position& value) { value.x = (value.x * 10) + digit; });
  }

  Ledger ledger;
  Entity host = ledger.create(Trigger{}, Mass{}, Material{});
  Entity a = ledger.create(Position{1}, Material{1});
  Entity b = ledger.create(Position{2}, Material{2});
  Entity bare = ledger.create();
  StorageRef<Material> materials = ledger.storage<Material>();
};

}  // namespace tarn::test::deferral
