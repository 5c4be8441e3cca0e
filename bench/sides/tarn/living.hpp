// tarn as its manual teaches it: kept queries, and nothing declared or sorted.
#pragma once

#include <functional>
#include <limits>
#include <vector>

#include <tarn/tarn.hpp>

#include "sides/programs/living.hpp"

template <>
struct tarn::storage_for<tarn::bench::living::Look> {
  using type = PooledComponent<bench::living::Look>;
};

namespace tarn::bench::living {

template <Shape its_shape>
class TarnWorld {
 public:
  static constexpr Shape shape = its_shape;
  static constexpr std::size_t max_size = std::numeric_limits<std::size_t>::max();

  explicit TarnWorld(std::uint32_t size) : handles_(size) {}

  void spawn(std::uint32_t slot, const Birth& birth) {
    const Entity entity = handles_[slot] = create(birth);
    if constexpr (shape == Shape::shared) {
      ledger_.storage<Look>().intern(entity, look_of(birth.look));
    }
  }
  void despawn(std::uint32_t slot) { ledger_.destroy(handles_[slot]); }
  void stun(std::uint32_t slot) {
    if (!ledger_.remove<Stunned>(handles_[slot])) ledger_.add<Stunned>(handles_[slot]);
  }
  void burn(std::uint32_t slot) {
    if (!ledger_.remove<Burning>(handles_[slot])) ledger_.set(handles_[slot], Burning{2});
  }

  void systems() {
    moving_.each(advance);
    if constexpr (shape == Shape::shared) {
      dressed_.each(animate_by);
    } else {
      drawn_.each(animate);
    }
    healing_.each(regen);
    thinking_.each(think);
    decaying_.each(decay);
    if constexpr (shape == Shape::fire) burning_.each(flicker);
  }
  void end_frame() { ledger_.end_frame(); }
  [[nodiscard]] const Ledger& ledger() const { return ledger_; }

  [[nodiscard]] std::uint64_t checksum() {
    Checksum all;
    std::ranges::for_each(ledger_.storage<Position>(), std::ref(all));
    std::ranges::for_each(ledger_.storage<Sprite>(), std::ref(all));
    std::ranges::for_each(ledger_.storage<Brain>(), std::ref(all));
    std::ranges::for_each(ledger_.storage<Damage>(), std::ref(all));
    return all.sum;
  }

 private:
  Entity create(const Birth& birth) {
    const Position position = birth.position();
    switch (birth.parts) {
      case prop:
        return ledger_.create(position, Sprite{});
      case bullet:
        return ledger_.create(position, Sprite{}, birth.velocity(), birth.damage());
      case unit:
        return ledger_.create(position, Sprite{}, birth.velocity(), birth.health(), Brain{});
      case building:
        return ledger_.create(position, Sprite{}, birth.health());
      default:
        return shape == Shape::many_kinds ? assemble(birth) : Entity();
    }
  }

  Entity assemble(const Birth& birth) {
    const Entity entity = ledger_.create(birth.position(), Sprite{});
    if ((birth.parts & moves) != 0) ledger_.set(entity, birth.velocity());
    if ((birth.parts & heals) != 0) ledger_.set(entity, birth.health());
    if ((birth.parts & thinks) != 0) ledger_.set(entity, Brain{});
    if ((birth.parts & hurts) != 0) ledger_.set(entity, birth.damage());
    return entity;
  }

  Ledger ledger_;
  std::vector<Entity> handles_;
  Query<Position, const Velocity, Without<Stunned>> moving_ =
      ledger_.query<Position, const Velocity, Without<Stunned>>();
  Query<Sprite, const Position> drawn_ = ledger_.query<Sprite, const Position>();
  Query<Sprite, const Position, const Look> dressed_ =
      ledger_.query<Sprite, const Position, const Look>();
  Query<Health> healing_ = ledger_.query<Health>();
  Query<Brain, const Health, Velocity> thinking_ = ledger_.query<Brain, const Health, Velocity>();
  Query<Damage, const Velocity> decaying_ = ledger_.query<Damage, const Velocity>();
  Query<Sprite, const Burning> burning_ = ledger_.query<Sprite, const Burning>();
};

}  // namespace tarn::bench::living
