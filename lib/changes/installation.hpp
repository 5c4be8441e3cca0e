// The second half of `apply`: it puts a fitted patch into the columns, and runs no hook.
//
// One procedure goes either way. It does not retrace steps, but makes each listed value, pool and
// link what one side of the patch says, from whatever it finds. So a failure at any point is
// mended by running it for the old side.
#pragma once

#include <cstdint>
#include <vector>

#include <tarn/core/first_error.hpp>

#include "fitting.hpp"

namespace tarn::detail::changes {

/// Which state to make.
struct Direction {
  Group TypeChanges::* going;
  Group TypeChanges::* coming;
  Side Group::* side;
  PoolSide PoolChange::* pool;
  Hiding Enabling::* hiding;
};
inline constexpr Direction forwards{&TypeChanges::removed, &TypeChanges::added, &Group::after,
                                    &PoolChange::after, &Enabling::after};
inline constexpr Direction backwards{&TypeChanges::added, &TypeChanges::removed, &Group::before,
                                     &PoolChange::before, &Enabling::before};

/// Calls `take` with a value that it may move from. Only the old values can be given away.
inline void hand_over(const PatchType& type, const void* value, const Direction& direction,
                      FunctionRef<void(void*)> take) {
  if (type.is_plain || &direction == &backwards)
    return take(untyped(*static_cast<const char*>(value)));
  ValueBox::Room room;
  take(ValueBox(*type.ops, value, room.of(*type.ops)).get());
}

/// The pools of one type. It holds each, so that none goes while it has no member for a moment.
class PoolInstallation {
 public:
  PoolInstallation(const TypeChanges& changes, Destination& destination) noexcept;

  /// Opens the new pools, and gives the edited ones their values.
  void set_values(const Direction& direction);
  /// Gives the pools their states, and lets them go.
  void settle(const Direction& direction, FirstError& errors) noexcept;

 private:
  void open_new();
  void open(std::size_t place);

  const TypeChanges& changes_;
  const PoolEditor& editor_;
  std::vector<std::uint32_t>& pools_;
  /// The places of the pools whose index a new one has taken over, and of that one.
  std::vector<std::pair<std::size_t, std::size_t>> taken_over_;
};

void install_links(const Fitting& fitting, const TypeChanges& changes, RelationColumn& relation,
                   const Direction& direction);

class Installation {
 public:
  explicit Installation(Fitting& fitting) noexcept : fitting_(fitting) {}

  /// If it throws, it has put the old state back.
  void run(FirstError& errors);

 private:
  struct Displaced {
    ComponentColumn* column;
    Entity entity;
    Hiding hiding;
  };

  void install(std::size_t type, const Direction& direction);
  void install_component(std::size_t type, const Direction& direction);
  void free_key(ComponentColumn& column, Entity entity, const void* value);
  void prepare_to_finish();
  void finish(FirstError& errors) noexcept;

  Fitting& fitting_;
  std::vector<std::unique_ptr<PoolInstallation>> pools_;  // by type; null unless it is pooled
  std::vector<Displaced> displaced_;  // erased for a moment, so that another could have its key
};

}  // namespace tarn::detail::changes
