#include "sides/entt/living.hpp"

namespace tarn::bench::living {
namespace {

const Sides entt_shapes_sides{
    repeated<Frame<EnttWorld<Shape::many_kinds>>>("living_kinds", "EnTT"),
    repeated<Frame<EnttWorld<Shape::fire>>>("living_fire", "EnTT"),
    repeated<Frame<EnttWorld<Shape::shared>>>("living_shared", "EnTT"),
};

}  // namespace
}  // namespace tarn::bench::living
