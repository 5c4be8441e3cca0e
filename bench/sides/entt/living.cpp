#include "sides/entt/living.hpp"

namespace tarn::bench::living {
namespace {

using PlainEnttWorld = EnttWorld<Shape::plain>;

const Sides entt_living_sides{
    repeated<Systems<PlainEnttWorld>>("living_systems", "EnTT"),
    repeated<Frame<PlainEnttWorld>>("living_frame", "EnTT"),
    repeated<Frame<PlainEnttWorld, 1>>("living_calm", "EnTT"),
    repeated<Frame<PlainEnttWorld, 100>>("living_busy", "EnTT"),
};

}  // namespace
}  // namespace tarn::bench::living
