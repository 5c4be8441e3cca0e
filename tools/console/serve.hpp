// An explorer that is all that a program does.
#pragma once

#include <cstdint>
#include <optional>

#include <tarn/core/function_ref.hpp>
#include <tarn/explorer/explorer.hpp>

#include "command_line.hpp"

namespace console {

/// What every program that serves takes on its command line.
struct Listening {
  std::optional<std::uint16_t> port;
  bool no_token = false;

  void declare(Syntax& syntax);
};

/// Without a port, it listens on the usual one or, if that is taken, on any. The token is that of
/// the environment variable TARN_TOKEN, if it is set: other users can read a command line.
[[nodiscard]] tarn::Explorer open_explorer(tarn::Ledger& ledger, tarn::ExplorerOptions options,
                                           const Listening& listening);

/// Calls `announce`, and then answers requests until Ctrl-C, SIGTERM or SIGHUP, which it returns.
/// Until it is called again they do nothing more, so a second one cuts no last save short.
int serve_until_stopped(tarn::Explorer& explorer, tarn::FunctionRef<void()> announce);

}  // namespace console
