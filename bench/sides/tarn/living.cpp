#include "sides/tarn/living.hpp"

namespace tarn::bench::living {
namespace {

using PlainTarnWorld = TarnWorld<Shape::plain>;

const Sides tarn_living_sides{
    repeated<Systems<PlainTarnWorld>>("living_systems", "tarn"),
    repeated<Frame<PlainTarnWorld>>("living_frame", "tarn"),
    repeated<Frame<PlainTarnWorld, 1>>("living_calm", "tarn"),
    repeated<Frame<PlainTarnWorld, 100>>("living_busy", "tarn"),
};

}  // namespace
}  // namespace tarn::bench::living
