#pragma once

#include <tarn/state/world.hpp>

namespace tarn::detail {

/// Comes before an add or a removal of `changed` is queued. If that pauses or resumes the entity's
/// timers, look-ups keep what the `advance_timers` that already wait have made of them.
void keep_timers(World& world, const Column& changed, Entity entity);

}  // namespace tarn::detail
