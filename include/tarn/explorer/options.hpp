// What an `Explorer` is started with. The defaults let whoever has its URL look, and nobody write.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <tarn/core/platform.h>
#include <tarn/core/seconds.hpp>

namespace tarn {

/// What clients may ask of the program. Each must be above 0.
struct ExplorerLimits {
  /// The body of one request; past it, 413.
  std::size_t body_bytes = std::size_t{1} << 20U;
  /// Its first line, headers and trailers; past it, 414 or 431.
  std::size_t header_bytes = std::size_t{16} << 10U;
  /// Open at one time; past it, 503.
  std::size_t connections = 64;
  /// For a client to send a whole request, and again to take the answer. Then it is cut off.
  Seconds idle_time{30};
  /// Once a `poll` has worked this long, it leaves what else waits to the next.
  Seconds poll_time{0.002};
};

/// What `on_save` or `on_save_as` throws rather than replace a file that someone else has written.
/// The page then offers to reload, or to save under another name.
class TARN_EXPORT SaveConflict : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct ExplorerOptions {
  /// An IPv4 or IPv6 address.
  std::string address = "127.0.0.1";
  /// With 0 the system picks a free one, which `Explorer::port` tells.
  std::uint16_t port = 8276;
  bool allow_writes = false;
  /// Every request for data needs `Authorization: Bearer TOKEN`. If it is empty, a random one is
  /// made, which `Explorer::url` carries.
  std::string token{};
  /// If false there is no token, so every user of the machine can connect. Only for loopback.
  bool require_token = true;
  /// What clients may call this machine, besides `localhost` and the address that they reach.
  std::vector<std::string> hosts{};
  /// The page's heading.
  std::string title{};
  /// If given, the page has a Save button, and `POST /save` calls this. It throws to fail.
  std::function<void()> on_save{};
  ExplorerLimits limits{};
  /// The same for `POST /save?as=NAME`. The name is a client's text: check it, and throw
  /// `std::invalid_argument` to refuse it.
  std::function<void(std::string_view name)> on_save_as{};
  /// If given, `POST /reload` calls this to replace the ledger's contents, and forgets the edits.
  std::function<void()> on_reload{};
  /// Records each edit in a `History`, which takes a copy of the ledger for a moment.
  bool undo = true;
};

}  // namespace tarn
