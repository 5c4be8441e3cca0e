// The only file that knows sockets.
//
// Every read and write is asynchronous, and `poll` runs those that are ready. A client is owned by
// its one pending operation, so it ends when it starts no other.
#include "transport.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <fcntl.h>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>

#include <tarn/core/error.hpp>
#include <tarn/io/text.hpp>

namespace tarn::detail::explorer {
namespace {

namespace asio = boost::asio;

using Clock = std::chrono::steady_clock;
using Failure = boost::system::error_code;
using Tcp = asio::ip::tcp;
using Socket = asio::basic_stream_socket<Tcp, asio::io_context::executor_type>;
using Acceptor = asio::basic_socket_acceptor<Tcp, asio::io_context::executor_type>;

constexpr std::size_t read_size = std::size_t{16} << 10U;
/// How long a client has to read a last answer and hang up.
constexpr Seconds parting_time{2};
/// The pause after `accept` has failed, as it does while the process is out of descriptors.
constexpr Seconds accept_pause{0.1};

/// Any `span` is safe: infinity, or NaN.
Clock::time_point from_now(Seconds span) {
  const Seconds longest = std::chrono::years(10);
  const Seconds bounded = span.count() > 0 ? std::min(span, longest) : Seconds::zero();
  return Clock::now() + std::chrono::duration_cast<Clock::duration>(bounded);
}

// `close_on_exec` is so that a program which this one starts does not keep the port open.
// `claim_port` lets it be used again at once, but by one socket at a time.
#ifdef _WIN32

void close_on_exec(SOCKET socket) noexcept {
  ::SetHandleInformation(reinterpret_cast<HANDLE>(socket), HANDLE_FLAG_INHERIT, 0);
}

/// Here `reuse_address` would let two programs listen on one port.
void claim_port(Acceptor& /*acceptor*/) {}

#else

void close_on_exec(int descriptor) noexcept { ::fcntl(descriptor, F_SETFD, FD_CLOEXEC); }

void claim_port(Acceptor& acceptor) { acceptor.set_option(Acceptor::reuse_address(true)); }

#endif

std::string address_reached(const Socket& socket) {
  Failure ignored;
  const asio::ip::address address = socket.local_endpoint(ignored).address();
  if (!address.is_v6() || !address.to_v6().is_v4_mapped()) return address.to_string();
  return asio::ip::make_address_v4(asio::ip::v4_mapped, address.to_v6()).to_string();
}

}  // namespace

Reach reach_of(const std::string& address) {
  Failure failure;
  const asio::ip::address parsed = asio::ip::make_address(address, failure);
  if (failure) {
    raise(ErrorCode::invalid_argument, {"the explorer's address ", io::in_quotes(address),
                                        " is not an IP address, such as 127.0.0.1"});
  }
  if (parsed.is_unspecified()) return Reach::every_network;
  return parsed.is_loopback() ? Reach::loopback : Reach::one_network;
}

struct Transport::Server {
  Server(const ExplorerLimits& given, Handler answer)
      : limits(given), handler([this, answer = std::move(answer)](const Request& request) {
          ++answered;
          return answer(request);
        }) {}

  void accept();
  void admit(Socket socket);
  void run_ready();
  [[nodiscard]] Clock::time_point next_deadline() const;

  ExplorerLimits limits;
  Handler handler;
  std::vector<Client*> clients;  // before `context`, whose end is theirs
  asio::io_context context{1};
  // So that it never stops for want of work.
  asio::executor_work_guard<asio::io_context::executor_type> work{context.get_executor()};
  Acceptor acceptor{context};
  std::optional<Clock::time_point> accept_again;
  std::uint16_t port = 0;
  std::size_t answered = 0;
};

class Transport::Client : public std::enable_shared_from_this<Client> {
 public:
  Client(Server& server, Socket socket)
      : server_(&server),
        socket_(std::move(socket)),
        conversation_(server.limits, server.handler, address_reached(socket_)) {
    server.clients.push_back(this);
  }
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client() { std::erase(server_->clients, this); }

  void await_request() {
    deadline_ = from_now(server_->limits.idle_time);
    go_on();
  }

  void refuse(const Refusal& refusal) {
    deadline_ = from_now(parting_time);
    send(conversation_.refuse(refusal).bytes, &Client::part);
  }

  [[nodiscard]] Clock::time_point deadline() const noexcept { return deadline_; }

  void expire() {
    Failure ignored;
    socket_.cancel(ignored);  // NOLINT(*-unused-return-value)
  }

 private:
  using Step = void (Client::*)();

  void go_on() {
    std::optional<Reply> reply = conversation_.take(unread_);
    if (!reply) return read();
    if (reply->then == Reply::Then::same_request) {
      return send(std::move(reply->bytes), &Client::go_on);
    }
    deadline_ = from_now(server_->limits.idle_time);
    send(std::move(reply->bytes),
         reply->then == Reply::Then::close ? &Client::part : &Client::await_request);
  }

  void read() {
    socket_.async_read_some(asio::buffer(input_),
                            [self = shared_from_this()](const Failure& failure, std::size_t size) {
                              if (failure) return self->explain(failure);
                              self->unread_ = {self->input_.data(), size};
                              self->go_on();
                            });
  }

  /// Tells the client why its request was not read, unless it has gone or has sent nothing.
  void explain(const Failure& failure) {
    if (!conversation_.is_inside_request()) return;
    if (failure == asio::error::operation_aborted) {
      refuse({Status::request_timeout, "limit",
              "the request did not arrive in time; see ExplorerLimits::idle_time"});
    } else if (failure == asio::error::eof) {
      refuse({Status::bad_request, "bad_http", "the request breaks off before its end"});
    }
  }

  void send(std::string bytes, Step next) {
    output_ = std::move(bytes);
    send_from(0, next);
  }

  void send_from(std::size_t sent, Step next) {
    if (sent == output_.size()) {
      std::string().swap(output_);
      return (this->*next)();
    }
    socket_.async_write_some(
        asio::buffer(output_) + sent,
        [self = shared_from_this(), sent, next](const Failure& failure, std::size_t more) {
          if (!failure) self->send_from(sent + more, next);
        });
  }

  /// Closing with input unread would reset the connection, and could lose the client its answer.
  void part() {
    Failure ignored;
    socket_.shutdown(Socket::shutdown_send, ignored);  // NOLINT(*-unused-return-value)
    deadline_ = from_now(parting_time);
    discard_input();
  }

  void discard_input() {
    socket_.async_read_some(asio::buffer(input_),
                            [self = shared_from_this()](const Failure& failure, std::size_t) {
                              if (!failure && Clock::now() < self->deadline_) self->discard_input();
                            });
  }

  Server* server_;
  Socket socket_;
  Conversation conversation_;
  std::array<char, read_size> input_{};
  std::string_view unread_;  // of `input_`
  std::string output_;
  Clock::time_point deadline_;
};

void Transport::Server::accept() {
  accept_again.reset();
  acceptor.async_accept([this](const Failure& failure, Socket socket) {
    if (failure) {
      accept_again = from_now(accept_pause);
      return;
    }
    accept();
    admit(std::move(socket));
  });
}

/// Those that are being turned away hold a socket too, so as many again get no answer at all.
void Transport::Server::admit(Socket socket) {
  if (clients.size() / 2 >= limits.connections) return;
  Failure ignored;
  socket.set_option(Tcp::no_delay(true), ignored);  // NOLINT(*-unused-return-value)
  close_on_exec(socket.native_handle());
  const auto client = std::make_shared<Client>(*this, std::move(socket));
  if (clients.size() <= limits.connections) return client->await_request();
  client->refuse(past_limit(Status::unavailable, "the number of connections", limits.connections,
                            "connections"));
}

/// Clients are timed only once all that they sent has been read: it is not their fault if the
/// program has stood still.
void Transport::Server::run_ready() {
  const Clock::time_point stop = from_now(limits.poll_time);
  if (accept_again && *accept_again <= Clock::now()) accept();
  while (context.poll_one() != 0) {
    if (Clock::now() >= stop) return;
  }
  const Clock::time_point now = Clock::now();
  for (Client* client : clients) {
    if (client->deadline() <= now) client->expire();
  }
}

Clock::time_point Transport::Server::next_deadline() const {
  Clock::time_point next = accept_again.value_or(Clock::time_point::max());
  for (const Client* client : clients) next = std::min(next, client->deadline());
  return next;
}

Transport::Transport(const ExplorerOptions& options, Handler handler) try
    : server_(std::make_unique<Server>(options.limits, std::move(handler))) {
  const Tcp::endpoint endpoint(asio::ip::make_address(options.address), options.port);
  Acceptor& acceptor = server_->acceptor;
  acceptor.open(endpoint.protocol());
  close_on_exec(acceptor.native_handle());
  claim_port(acceptor);
  acceptor.bind(endpoint);
  acceptor.listen();
  server_->port = acceptor.local_endpoint().port();
  server_->accept();
} catch (const boost::system::system_error& error) {
  const bool is_taken = error.code() == asio::error::address_in_use;  // Wine has no text for it
  raise(ErrorCode::io,
        {"cannot listen on ", options.address, ", port ", std::to_string(options.port), ": ",
         is_taken ? "Address already in use" : error.code().message()});
}

Transport::~Transport() = default;

std::size_t Transport::poll(Seconds wait) {
  Server& server = *server_;
  const Clock::time_point until = from_now(wait);
  server.answered = 0;
  server.run_ready();
  while (server.answered == 0 && Clock::now() < until) {
    server.context.run_one_until(std::min(until, server.next_deadline()));
    server.run_ready();
  }
  return server.answered;
}

std::uint16_t Transport::port() const noexcept { return server_->port; }

}  // namespace tarn::detail::explorer
