#include "serve.hpp"

#include <atomic>
#include <csignal>
#include <utility>

#include <tarn/core/error.hpp>

namespace console {
namespace {

std::atomic<bool> stop_requested = false;

/// A second signal ends the process as usual.
void request_stop(int signal) {
  stop_requested = true;
  std::signal(signal, SIG_DFL);
}

}  // namespace

tarn::Explorer open_explorer(tarn::Ledger& ledger, tarn::ExplorerOptions options,
                             std::optional<std::uint16_t> port) {
  options.port = port.value_or(options.port);
  try {
    return tarn::Explorer(ledger, options);
  } catch (const tarn::Error& error) {
    if (port || error.code() != tarn::ErrorCode::io) throw;
  }
  options.port = 0;
  return tarn::Explorer(ledger, std::move(options));
}

void serve_until_stopped(tarn::Explorer& explorer, tarn::FunctionRef<void()> announce) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // One that the caller has had ignored, as nohup does, stays so.
    if (std::signal(signal, request_stop) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  announce();
  while (!stop_requested) explorer.poll(tarn::Seconds(0.1));
}

}  // namespace console
