#include "sides/floor/living.hpp"

namespace tarn::bench::living {
namespace {

const Sides floor_shapes_sides{
    repeated<Frame<Tables<Shape::many_kinds>>>("living_kinds", "floor"),
    repeated<Frame<Tables<Shape::fire>>>("living_fire", "floor"),
    repeated<Frame<Tables<Shape::shared>>>("living_shared", "floor"),
};

}  // namespace
}  // namespace tarn::bench::living
