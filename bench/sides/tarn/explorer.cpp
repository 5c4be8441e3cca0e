// What an explorer costs a frame when nobody asks it anything, beside the cheapest way to learn as
// much from the system. Here the size counts polls, not entities.
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <tarn/explorer.hpp>

#include "harness/workload.hpp"

namespace tarn::bench::with_tarn {
namespace {

struct Polls {
  std::size_t count;
  std::uint64_t found_nothing = 0;

  explicit Polls(const Input& input) : count(input.size) {}
  void repeat(const auto& poll) {
    found_nothing = 0;
    for (std::size_t i = 0; i < count; ++i) found_nothing += poll() == 0 ? 1U : 0U;
  }
  [[nodiscard]] std::uint64_t result() const { return found_nothing; }
};

struct PollExplorer : Polls {
  Ledger ledger;
  Explorer explorer{ledger, {.port = 0}};

  using Polls::Polls;
  void run() {
    repeat([this] { return explorer.poll(); });
  }
};

struct PollSocket : Polls {
  pollfd listener{.fd = ::socket(AF_INET, SOCK_STREAM, 0), .events = POLLIN, .revents = 0};

  explicit PollSocket(const Input& input) : Polls(input) {
    const sockaddr_in any_port{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
    if (::bind(listener.fd, reinterpret_cast<const sockaddr*>(&any_port), sizeof any_port) == 0) {
      ::listen(listener.fd, 1);  // without this, every poll reports a hang-up
    }
  }
  PollSocket(const PollSocket&) = delete;
  PollSocket& operator=(const PollSocket&) = delete;
  ~PollSocket() { ::close(listener.fd); }

  void run() {
    repeat([this] { return ::poll(&listener, 1, 0); });
  }
};

const Sides explorer_sides{
    repeated<PollExplorer>("explorer_poll", "tarn"),
    repeated<PollSocket>("explorer_poll", "system call"),
};

}  // namespace
}  // namespace tarn::bench::with_tarn
