#pragma once

#include <tarn/fwd.hpp>

namespace defence {

/// The rules of the game, as one frame.
[[nodiscard]] tarn::Schedule make_schedule();

}  // namespace defence
