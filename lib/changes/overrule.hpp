#pragma once

#include <tarn/core/first_error.hpp>

#include "fitting.hpp"

namespace tarn::detail::changes {

/// A patch already has what hooks wrote when its changes were first made, such as a count that
/// `on_add` keeps. They have now written that again, so this puts the listed values right: first by
/// writes that listeners hear, and then, where they have spoiled those too, in silence.
void overrule_hooks(const Fitting& fitting, FirstError& errors) noexcept;

}  // namespace tarn::detail::changes
