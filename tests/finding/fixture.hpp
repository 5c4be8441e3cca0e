#pragma once

#include <string>
#include <string_view>

#include <gtest/gtest.h>

#include <tarn/keys.hpp>

#include "support/components.hpp"
#include "support/errors.hpp"

namespace tarn::test::finding {

struct Square {
  int x = 0;
  int y = 0;
  bool operator==(const Square&) const = default;
};

struct Piece {
  Square at;
  using tarn_index = UniqueKey<&Piece::at>;
};

struct Side {
  std::string text;
  [[nodiscard]] std::string_view initial() const { return std::string_view(text).substr(0, 1); }
  using tarn_index = EqualKey<&Side::initial>;
};

struct Height {
  float metres = 0;
  using tarn_index = RangeKey<&Height::metres>;
};

struct Soil {
  int kind = 0;
  int wetness = 0;
  using tarn_storage = PooledComponent<Soil>;
  using tarn_index = EqualKey<&Soil::kind>;
};

class Finding : public ::testing::Test {
 public:
  void TearDown() override { ledger.validate(); }

  template <class... Ts>
  Entity child_of(Entity parent, Ts... values) {
    return ledger[ledger.create(values...)].template add_link<ChildOf>(parent);
  }

  Ledger ledger;
};

}  // namespace tarn::test::finding
