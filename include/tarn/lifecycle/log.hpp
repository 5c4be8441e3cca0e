#pragma once

#include <iosfwd>

#include <tarn/fwd.hpp>
#include <tarn/state/connection.hpp>

namespace tarn {

/// Writes a line to `out` for each add, set and removal of any component or link, whenever its type
/// is registered, and for each reset and restore. It changes nothing that listeners see. The log
/// ends with the connection, and leaves no cost behind; `out` must last until then.
ScopedConnection log_lifecycle(Ledger& ledger, std::ostream& out);

}  // namespace tarn
