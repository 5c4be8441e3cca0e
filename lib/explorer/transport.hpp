#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include <tarn/core/seconds.hpp>
#include <tarn/explorer/options.hpp>

#include "conversation.hpp"

namespace tarn::detail::explorer {

enum class Reach : std::uint8_t { loopback, one_network, every_network };

/// Who could connect to a socket there. Throws `ErrorCode::invalid_argument` for no IP address.
[[nodiscard]] Reach reach_of(const std::string& address);

/// A `Conversation` for each client, on sockets that never block. It knows nothing of ledgers.
class Transport {
 public:
  /// The options must have been checked. Throws `ErrorCode::io` if it cannot listen.
  Transport(const ExplorerOptions& options, Handler handler);
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  ~Transport();

  /// As `Explorer::poll`.
  std::size_t poll(Seconds wait);
  [[nodiscard]] std::uint16_t port() const noexcept;

 private:
  struct Server;
  class Client;

  std::unique_ptr<Server> server_;
};

}  // namespace tarn::detail::explorer
