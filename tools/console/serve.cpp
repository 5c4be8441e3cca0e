#include "serve.hpp"

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <utility>

#include <tarn/core/error.hpp>

namespace console {
namespace {

std::atomic<int> stop_signal = 0;

#ifdef SIGHUP
constexpr int hang_up = SIGHUP;
#else
constexpr int hang_up = SIGBREAK;
#endif

void request_stop(int signal) {
  stop_signal = signal;
  std::signal(signal, request_stop);  // Windows forgets a handler once it has called it
}

}  // namespace

void Listening::declare(Syntax& syntax) {
  syntax.port(port, "by default 8276, or any free port if that is taken");
  syntax.flag("--no-token", no_token, "let every user of this machine connect");
}

tarn::Explorer open_explorer(tarn::Ledger& ledger, tarn::ExplorerOptions options,
                             const Listening& listening) {
  options.require_token = !listening.no_token;
  const char* token = std::getenv("TARN_TOKEN");
  if (token != nullptr && options.require_token) options.token = token;
  options.port = listening.port.value_or(options.port);
  try {
    return tarn::Explorer(ledger, options);
  } catch (const tarn::Error& error) {
    if (listening.port || error.code() != tarn::ErrorCode::io) throw;
  }
  options.port = 0;
  return tarn::Explorer(ledger, std::move(options));
}

int serve_until_stopped(tarn::Explorer& explorer, tarn::FunctionRef<void()> announce) {
  stop_signal = 0;
  for (const int signal : {SIGINT, SIGTERM, hang_up}) {
    // One that the caller has had ignored, as nohup does, stays so.
    if (std::signal(signal, request_stop) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  announce();
  while (stop_signal == 0) explorer.poll(tarn::Seconds(0.1));
  return stop_signal;
}

}  // namespace console
