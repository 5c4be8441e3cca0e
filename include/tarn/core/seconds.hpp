#pragma once

#include <chrono>

namespace tarn {

/// A delay or a time step. Any `std::chrono::duration` converts to it.
using Seconds = std::chrono::duration<double>;

}  // namespace tarn
