// An explorer that is all that a program does.
#pragma once

#include <cstdint>
#include <optional>

#include <tarn/core/function_ref.hpp>
#include <tarn/explorer/explorer.hpp>

namespace console {

/// Listens on `port`; without one, on the usual port or, if that is taken, on any.
[[nodiscard]] tarn::Explorer open_explorer(tarn::Ledger& ledger, tarn::ExplorerOptions options,
                                           std::optional<std::uint16_t> port);

/// Calls `announce`, and then answers requests until Ctrl-C, SIGTERM or SIGHUP.
void serve_until_stopped(tarn::Explorer& explorer, tarn::FunctionRef<void()> announce);

}  // namespace console
