// What passes between the transport and the routes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tarn::detail::explorer {

enum class Status : std::uint16_t {
  ok = 200,
  created = 201,
  no_content = 204,
  bad_request = 400,
  unauthorized = 401,
  forbidden = 403,
  not_found = 404,
  method_not_allowed = 405,
  request_timeout = 408,
  conflict = 409,
  precondition_failed = 412,
  body_too_large = 413,
  target_too_long = 414,
  unsupported_media = 415,
  unprocessable = 422,
  headers_too_large = 431,
  internal_error = 500,
  not_implemented = 501,
  unavailable = 503,
};

struct Request {
  std::string_view method = "GET";
  std::string_view target = "/";
  std::string_view body{};
  std::string_view host = "localhost";
  std::optional<std::string_view> origin{};
  std::string_view authorization{};
  /// The address of this machine that the client reached.
  std::string_view local_address = "127.0.0.1";
};

struct Response {
  Status status = Status::ok;
  std::string body{};
  std::string_view content_type = "application/json";
  /// No text of a client's or of the ledger's goes into these.
  std::vector<std::pair<std::string_view, std::string>> headers{};
};

/// Thrown for a request that cannot be met. `code` is a literal, for programs to test.
class Refusal : public std::runtime_error {
 public:
  Refusal(Status status, std::string_view code, const std::string& message)
      : std::runtime_error(message), status_(status), code_(code) {}

  [[nodiscard]] Response response() const;

 private:
  Status status_;
  std::string_view code_;
};

/// `member` is that of `ExplorerLimits`.
[[nodiscard]] Refusal past_limit(Status status, std::string_view what, std::size_t limit,
                                 std::string_view member);

}  // namespace tarn::detail::explorer
