#include "sides/floor/living.hpp"

namespace tarn::bench::living {
namespace {

using PlainTables = Tables<Shape::plain>;

const Sides floor_living_sides{
    repeated<Systems<PlainTables>>("living_systems", "floor"),
    repeated<Frame<PlainTables>>("living_frame", "floor"),
    repeated<Frame<PlainTables, 1>>("living_calm", "floor"),
    repeated<Frame<PlainTables, 100>>("living_busy", "floor"),
};

}  // namespace
}  // namespace tarn::bench::living
