#include "sides/tarn/living.hpp"

namespace tarn::bench::living {
namespace {

const Sides tarn_shapes_sides{
    repeated<Frame<TarnWorld<Shape::many_kinds>>>("living_kinds", "tarn"),
    repeated<Frame<TarnWorld<Shape::fire>>>("living_fire", "tarn"),
    repeated<Frame<TarnWorld<Shape::shared>>>("living_shared", "tarn"),
};

}  // namespace
}  // namespace tarn::bench::living
