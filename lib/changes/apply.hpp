#pragma once

#include <tarn/changes/patch.hpp>
#include <tarn/core/first_error.hpp>
#include <tarn/state/world.hpp>

namespace tarn::detail::changes {

/// `apply`. If it throws, the contents are as they were; what stops nothing goes to `errors`.
/// A step of the ledger's own `History` comes with its scope, and leaves alone what that leaves
/// out.
Patch apply_to(World& world, const Patch& patch, HandleMap* handles, const Scope* step_scope,
               FirstError& errors);

}  // namespace tarn::detail::changes
