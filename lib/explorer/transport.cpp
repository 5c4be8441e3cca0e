// The only file that includes Beast and Asio, which are slow to compile.
//
// Every read and write is asynchronous, and `poll` runs those that are ready. A client is owned by
// its one pending operation, so it ends when it starts no other.
#include "transport.hpp"

#include <algorithm>
#include <chrono>
#include <fcntl.h>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/status.hpp>
#include <boost/beast/http/string_body.hpp>

#include <tarn/core/error.hpp>

namespace tarn::detail::explorer {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;

using Clock = std::chrono::steady_clock;
using Failure = boost::system::error_code;
using Tcp = asio::ip::tcp;
using Socket = asio::basic_stream_socket<Tcp, asio::io_context::executor_type>;
using Acceptor = asio::basic_socket_acceptor<Tcp, asio::io_context::executor_type>;

constexpr std::size_t read_size = std::size_t{64} << 10U;
/// How long a client has to read a last answer and hang up.
constexpr Seconds parting_time{2};
/// The pause after `accept` has failed, as it does while the process is out of descriptors.
constexpr Seconds accept_pause{0.1};

constexpr std::string_view standing_headers =
    "Cache-Control: no-store\r\n"
    "X-Content-Type-Options: nosniff\r\n"
    "Cross-Origin-Resource-Policy: same-origin\r\n"
    "Content-Security-Policy: default-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'\r\n";

/// Any `span` is safe: infinity, or NaN.
Clock::time_point from_now(Seconds span) {
  const Seconds longest = std::chrono::years(10);
  const Seconds bounded = span.count() > 0 ? std::min(span, longest) : Seconds::zero();
  return Clock::now() + std::chrono::duration_cast<Clock::duration>(bounded);
}

/// So that a program which this one starts does not keep the port open.
void close_on_exec(int descriptor) noexcept { ::fcntl(descriptor, F_SETFD, FD_CLOEXEC); }

std::string head_of(const Response& response, bool keep_alive) {
  const auto status = static_cast<unsigned>(response.status);
  std::string head = "HTTP/1.1 " + std::to_string(status) + ' ';
  head.append(http::obsolete_reason(http::int_to_status(status))).append("\r\n");
  const auto add = [&head](std::string_view name, std::string_view value) {
    head.append(name).append(": ").append(value).append("\r\n");
  };
  if (response.status != Status::no_content) {
    add("Content-Type", response.content_type);
    add("Content-Length", std::to_string(response.body.size()));
  }
  add("Connection", keep_alive ? "keep-alive" : "close");
  for (const auto& [name, value] : response.headers) add(name, value);
  return head.append(standing_headers).append("\r\n");
}

std::string address_reached(const Socket& socket) {
  Failure ignored;
  const asio::ip::address address = socket.local_endpoint(ignored).address();
  if (!address.is_v6() || !address.to_v6().is_v4_mapped()) return address.to_string();
  return asio::ip::make_address_v4(asio::ip::v4_mapped, address.to_v6()).to_string();
}

Refusal past_limit(Status status, std::string_view what, std::size_t limit,
                   std::string_view member) {
  return {status, "limit",
          std::string(what) + " is past the limit of " + std::to_string(limit) +
              "; see ExplorerLimits::" + std::string(member)};
}

}  // namespace

struct Transport::Server {
  Server(const ExplorerLimits& given, Handler answer) : limits(given), handler(std::move(answer)) {}

  void accept();
  void admit(Socket socket);
  void run_ready();
  [[nodiscard]] Clock::time_point next_deadline() const;

  ExplorerLimits limits;
  Handler handler;
  std::vector<Client*> clients;  // before `context`, whose end is theirs
  asio::io_context context{1};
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
        local_address_(address_reached(socket_)),
        input_(header_limit() + read_size) {
    server.clients.push_back(this);
  }
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client() { std::erase(server_->clients, this); }

  void await_request() {
    parser_.emplace();
    parser_->header_limit(header_limit());
    parser_->body_limit(server_->limits.body_bytes);
    deadline_ = from_now(server_->limits.idle_time);
    read();
  }

  void refuse(const Refusal& refusal) {
    const Response response = refusal.response();
    deadline_ = from_now(parting_time);
    send(head_of(response, false) + response.body, &Client::part);
  }

  [[nodiscard]] Clock::time_point deadline() const noexcept { return deadline_; }

  void expire() {
    Failure ignored;
    socket_.cancel(ignored);  // NOLINT(*-unused-return-value)
  }

 private:
  using Step = void (Client::*)();

  /// Beast cannot hold a longer field.
  [[nodiscard]] std::uint32_t header_limit() const noexcept {
    return static_cast<std::uint32_t>(std::min<std::size_t>(server_->limits.header_bytes, 65'000));
  }

  void read() {
    http::async_read_some(socket_, input_, *parser_,
                          [self = shared_from_this(), had_head = parser_->is_header_done()](
                              const Failure& failure, std::size_t) {
                            failure ? self->explain(failure) : self->go_on(had_head);
                          });
  }

  void go_on(bool had_head) {
    if (parser_->is_done()) return answer();
    const bool is_waiting =
        !had_head && boost::beast::iequals(parser_->get()[http::field::expect], "100-continue");
    is_waiting ? send("HTTP/1.1 100 Continue\r\n\r\n", &Client::read) : read();
  }

  /// Tells the client why its request was not read, unless it has gone or has sent nothing.
  void explain(const Failure& failure) {
    const ExplorerLimits& limits = server_->limits;
    if (failure == http::error::body_limit) {
      refuse(past_limit(Status::body_too_large, "the body", limits.body_bytes, "body_bytes"));
    } else if (failure == http::error::header_limit || failure == http::error::buffer_overflow) {
      refuse(past_limit(Status::headers_too_large, "the head", header_limit(), "header_bytes"));
    } else if (failure == asio::error::operation_aborted && parser_->got_some()) {
      refuse({Status::request_timeout, "limit",
              "the request did not arrive in time; see ExplorerLimits::idle_time"});
    } else if (failure.category() == make_error_code(http::error::bad_method).category() &&
               failure != http::error::end_of_stream) {
      refuse({Status::bad_request, "bad_http", "this is not HTTP/1.1: " + failure.message()});
    }
  }

  void answer() {
    const auto& message = parser_->get();
    if (message.count(http::field::host) != 1 || message.count(http::field::origin) > 1) {
      return refuse(
          {Status::bad_request, "bad_http", "a request has one Host, and one Origin or none"});
    }
    const bool head_only = message.method() == http::verb::head;
    Request request{.method = head_only ? "GET" : std::string_view(message.method_string()),
                    .target = message.target(),
                    .body = message.body(),
                    .host = message[http::field::host],
                    .authorization = message[http::field::authorization],
                    .local_address = local_address_};
    if (message.count(http::field::origin) != 0) {
      request.origin = std::string_view(message[http::field::origin]);
    }
    const Response response = server_->handler(request);
    ++server_->answered;

    std::string bytes = head_of(response, message.keep_alive());
    if (!head_only) bytes += response.body;
    deadline_ = from_now(server_->limits.idle_time);
    send(std::move(bytes), message.keep_alive() ? &Client::await_request : &Client::part);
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
    input_.clear();
    discard_input();
  }

  void discard_input() {
    socket_.async_read_some(input_.prepare(read_size),
                            [self = shared_from_this()](const Failure& failure, std::size_t) {
                              if (!failure && Clock::now() < self->deadline_) self->discard_input();
                            });
  }

  Server* server_;
  Socket socket_;
  std::string local_address_;
  boost::beast::flat_buffer input_;
  std::optional<http::request_parser<http::string_body>> parser_;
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
  acceptor.set_option(Acceptor::reuse_address(true));
  acceptor.bind(endpoint);
  acceptor.listen();
  server_->port = acceptor.local_endpoint().port();
  server_->context.get_executor().on_work_started();  // so that it never stops for want of work
  server_->accept();
} catch (const boost::system::system_error& error) {
  raise(ErrorCode::io, {"cannot listen on ", options.address, ", port ",
                        std::to_string(options.port), ": ", error.code().message()});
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
