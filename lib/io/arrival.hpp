// What a load and a merge share: registering the file's types, and the hooks of its values.
#pragma once

#include <span>
#include <vector>

#include <tarn/core/first_error.hpp>

#include "incoming.hpp"

namespace tarn::detail::io {

struct Placement {
  IncomingSection* section;
  Column* column;  ///< null for a resource
};

/// The last steps that can refuse a file, and then the first change: types are registered. They are
/// returned in the order of hooks.
[[nodiscard]] std::vector<Placement> place(Ledger& ledger, Incoming& file, Reading& reading);

/// Once all values are in. So a hook finds every entity whole, and none can disturb the row order
/// or the pool ids that the file gives.
void run_hooks(World& world, std::span<const Placement> placed, FirstError& errors);

}  // namespace tarn::detail::io
