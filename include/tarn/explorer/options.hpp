// What an `Explorer` is started with. The defaults let this machine look, and nobody write.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <tarn/core/seconds.hpp>

namespace tarn {

/// What clients may ask of the program. Each must be above 0.
struct ExplorerLimits {
  /// The body of one request; past it, 413.
  std::size_t body_bytes = std::size_t{1} << 20U;
  /// Its first line and headers; past it, 431.
  std::size_t header_bytes = std::size_t{16} << 10U;
  /// Open at one time; past it, 503.
  std::size_t connections = 64;
  /// For a client to send a whole request, and again to take the answer. Then it is cut off.
  Seconds idle_time{30};
  /// Once a `poll` has worked this long, it leaves what else waits to the next.
  Seconds poll_time{0.002};
};

struct ExplorerOptions {
  /// An IPv4 or IPv6 address. One that is not loopback needs a `token`.
  std::string address = "127.0.0.1";
  /// With 0 the system picks a free one, which `Explorer::port` tells.
  std::uint16_t port = 8276;
  bool allow_writes = false;
  /// If given, every request for data needs `Authorization: Bearer TOKEN`.
  std::string token{};
  /// What clients may call this machine, besides `localhost` and the address that they reach.
  std::vector<std::string> hosts{};
  /// The page's heading.
  std::string title{};
  /// If given, the page has a Save button, and `POST /save` calls this. It throws to fail.
  std::function<void()> on_save{};
  ExplorerLimits limits{};
};

}  // namespace tarn
