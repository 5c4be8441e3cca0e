// An explorer that is all that a program does.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include <tarn/core/function_ref.hpp>
#include <tarn/explorer/explorer.hpp>

namespace console {

/// Nothing unless it is a number from 0 to 65535.
[[nodiscard]] std::optional<std::uint16_t> parse_port(std::string_view text) noexcept;

/// Listens on `port`; without one, on the usual port or, if that is taken, on any.
[[nodiscard]] tarn::Explorer open_explorer(tarn::Ledger& ledger, tarn::ExplorerOptions options,
                                           std::optional<std::uint16_t> port);

/// Calls `announce`, and then answers requests until Ctrl-C, SIGTERM or SIGHUP.
void serve_until_stopped(tarn::Explorer& explorer, tarn::FunctionRef<void()> announce);

}  // namespace console
