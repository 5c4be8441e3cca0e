#pragma once

#include <tarn/fwd.hpp>

namespace defence {

/// Gives an empty ledger the prefabs, the resources and the listeners of a new game.
void set_up_level(tarn::Ledger& ledger);

}  // namespace defence
