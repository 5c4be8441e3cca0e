// The random calls of the model test. Each is made on the ledger and on the model.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <tarn/schedule.hpp>

#include "model.hpp"
#include "support/values.hpp"

namespace tarn::test::faults {

/// These two are not in the model. Games that differ only in passive listeners must agree on them.
struct Score {
  int x = 0;
};
BOOST_DESCRIBE_STRUCT(Score, (), (x))
struct Rank {
  using tarn_storage = PooledComponent<Rank>;
  int x = 0;
};
BOOST_DESCRIBE_STRUCT(Rank, (), (x))
/// Nor is this. Its index must agree with a loop over it.
struct Badge {
  int x = 0;
  using tarn_index = RangeKey<&Badge::x>;
};
BOOST_DESCRIBE_STRUCT(Badge, (), (x))

/// What lasts from one move to the next.
struct Board {
  Board(std::uint64_t seed, std::size_t most);

  Dice dice;
  std::size_t crowd;  ///< about how many entities there may be
  Model model;
  Ledger ledger;
  Schedule schedule;
  Checkpoint checkpoint;
  Model at_checkpoint;
  std::vector<std::byte> file;
  Model in_file;
  bool deferring = false;
  /// Since `defer` began, something has gone from the model that look-ups may still find.
  bool lingers = false;
};

/// The arguments of one move. The entities are alive, and may be the same.
struct Turn {
  Board& board;
  Ledger& ledger;
  Model& model;
  Entity a;
  Entity b;
  Kind kind;
  int x;
  bool heads;

  [[nodiscard]] std::optional<Cell>& cell() const { return model.cell(a, kind); }
  /// Whether to name the type by its id.
  [[nodiscard]] bool by_id() const { return heads || kind == mana; }
};

struct Move {
  std::string_view name;
  std::size_t weight;
  void (*play)(const Turn& turn);
};

/// Those that have the same effect inside `defer`, and the others.
[[nodiscard]] std::span<const Move> deferrable_moves();
[[nodiscard]] std::span<const Move> direct_moves();

}  // namespace tarn::test::faults
