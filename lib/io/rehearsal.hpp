// Keeps `save` from writing what `load` would refuse.
//
// A cheap estimate clears nearly every ledger. One that is near a limit is written to memory and
// given to the reader itself, so the two cannot disagree.
#pragma once

#include <tarn/io/options.hpp>

#include "outgoing.hpp"

namespace tarn::detail::io {

/// Throws the error that `load` would, for any limit but the file's exact size.
void check_loadable(const World& world, const Outgoing& save, Format format, const Limits& limits);
/// Throws once the file has grown too large to load.
void write_save(const Outgoing& save, Format format, const Limits& limits, Sink sink);

}  // namespace tarn::detail::io
