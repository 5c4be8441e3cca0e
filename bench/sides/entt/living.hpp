// A storage can be owned by one group only, so the two widest joins have owning groups, and the
// others a group that owns what is left, or a view.
#pragma once

#include <functional>
#include <vector>

#include "sides/entt/world.hpp"
#include "sides/programs/living.hpp"

namespace tarn::bench::living {

template <Shape its_shape>
class EnttWorld {
 public:
  static constexpr Shape shape = its_shape;
  static constexpr std::size_t max_size = with_entt::World::max_size;

  explicit EnttWorld(std::uint32_t size) : handles_(size) {
    for (std::uint32_t number = 0; number < looks; ++number) palette_.push_back(look_of(number));
    systems();  // makes the groups
  }

  void spawn(std::uint32_t slot, const Birth& birth) {
    const entt::entity entity = handles_[slot] = registry_.create();
    positions_.emplace(entity, birth.position());
    sprites_.emplace(entity);
    if ((birth.parts & moves) != 0) velocities_.emplace(entity, birth.velocity());
    if ((birth.parts & heals) != 0) healths_.emplace(entity, birth.health());
    if ((birth.parts & thinks) != 0) brains_.emplace(entity);
    if ((birth.parts & hurts) != 0) damages_.emplace(entity, birth.damage());
    if constexpr (shape == Shape::shared) {
      registry_.emplace<LookIndex>(entity, static_cast<std::uint8_t>(birth.look));
    }
  }
  void despawn(std::uint32_t slot) { registry_.destroy(handles_[slot]); }
  void stun(std::uint32_t slot) {
    if (!stunned_.remove(handles_[slot])) stunned_.emplace(handles_[slot]);
  }
  void burn(std::uint32_t slot) {
    if (registry_.remove<Burning>(handles_[slot]) == 0) {
      registry_.emplace<Burning>(handles_[slot], 2.0F);
    }
  }

  void systems() {
    registry_.view<Position, const Velocity>(entt::exclude<Stunned>).each(advance);
    if constexpr (shape == Shape::shared) {
      registry_.group<Sprite, Position, LookIndex>().each(
          [palette = palette_.data()](Sprite& sprite, const Position& position, LookIndex look) {
            animate_by(sprite, position, palette[look.number]);
          });
    } else {
      registry_.group<Sprite, Position>().each(animate);
    }
    registry_.view<Health>().each(regen);
    registry_.group<Brain, Health, Velocity>().each(think);
    registry_.group<Damage>(entt::get<Velocity>).each(decay);
    if constexpr (shape == Shape::fire) registry_.view<Sprite, const Burning>().each(flicker);
  }
  void end_frame() {}

  [[nodiscard]] std::uint64_t checksum() {
    Checksum all;
    std::ranges::for_each(positions_, std::ref(all));
    std::ranges::for_each(sprites_, std::ref(all));
    std::ranges::for_each(brains_, std::ref(all));
    std::ranges::for_each(damages_, std::ref(all));
    return all.sum;
  }

 private:
  struct LookIndex {
    std::uint8_t number;
  };

  entt::registry registry_;
  std::vector<entt::entity> handles_;
  std::vector<Look> palette_;
  with_entt::Storage<Position>& positions_ = registry_.storage<Position>();
  with_entt::Storage<Sprite>& sprites_ = registry_.storage<Sprite>();
  with_entt::Storage<Velocity>& velocities_ = registry_.storage<Velocity>();
  with_entt::Storage<Health>& healths_ = registry_.storage<Health>();
  with_entt::Storage<Brain>& brains_ = registry_.storage<Brain>();
  with_entt::Storage<Damage>& damages_ = registry_.storage<Damage>();
  with_entt::Storage<Stunned>& stunned_ = registry_.storage<Stunned>();
};

}  // namespace tarn::bench::living
