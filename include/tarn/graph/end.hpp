#pragma once

#include <cstdint>

namespace tarn::detail {

/// Which end of its links an entity is.
enum class End : std::uint8_t { source, target };

}  // namespace tarn::detail
