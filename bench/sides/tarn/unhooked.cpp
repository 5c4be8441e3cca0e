// What the lifecycle costs a type that does not use it.
#include "sides/tarn/world.hpp"

namespace tarn::bench::with_tarn {
namespace {

struct NoHooks : Populated<Position, Acceleration> {
  std::uint64_t added = 0;

  using Populated::Populated;
  void run() {
    std::size_t i = 0;
    for (const Entity entity : entities) velocities.set(entity, nth<Velocity>(i++));
    added += velocities.size();
    for (const Entity entity : entities) velocities.remove(entity);
  }
  [[nodiscard]] std::uint64_t result() const { return added - velocities.size(); }
};

struct BesideHooks : NoHooks {
  explicit BesideHooks(const Input& given) : NoHooks(given) {
    ledger.on_add<Position>([](Entity /*entity*/) {});
    ledger.on_remove<Position>([](Entity /*entity*/) {});
    ledger.require<Acceleration, Position>();
    ledger.disable<Acceleration>(entities.front());
  }
};

/// No Ledger, and so no handles to check and no hooks to ask for.
struct StorageAlone : Populated<> {
  Component<Velocity> alone;
  std::uint64_t added = 0;

  using Populated::Populated;
  void run() {
    std::size_t i = 0;
    for (const Entity entity : entities) alone.set(entity, nth<Velocity>(i++));
    added += alone.size();
    for (const Entity entity : entities) alone.remove(entity);
  }
  [[nodiscard]] std::uint64_t result() const { return added - alone.size(); }
};

const Sides unhooked_sides{
    repeated<BesideHooks>("unhooked", "tarn"),
    repeated<NoHooks>("unhooked", "no hooks"),
    repeated<StorageAlone>("unhooked", "storage"),
};

}  // namespace
}  // namespace tarn::bench::with_tarn
