#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include <tarn/explorer/options.hpp>

#include "message.hpp"
#include "request_reader.hpp"

namespace tarn::detail::explorer {

using Handler = std::function<Response(const Request&)>;

/// What to send, and what the connection does after that.
struct Reply {
  enum class Then : std::uint8_t { same_request, next_request, close };

  std::string bytes;
  Then then = Then::close;
};

/// The HTTP of one connection, without its socket: bytes in, and bytes out.
class Conversation {
 public:
  /// `limits` and `handler` must outlast it.
  Conversation(const ExplorerLimits& limits, const Handler& handler, std::string local_address);

  /// Takes from the front of `input` up to the end of a request. Without a reply it has taken all.
  /// Whatever the bytes are, the outcome is a reply and never an exception.
  [[nodiscard]] std::optional<Reply> take(std::string_view& input);

  /// Whether a part of a request has come.
  [[nodiscard]] bool is_inside_request() const noexcept { return reader_.has_begun(); }
  /// A last reply.
  [[nodiscard]] Reply refuse(const Refusal& refusal) const;

 private:
  [[nodiscard]] Reply reply_with(const Response& response, bool keep_alive) const;

  const ExplorerLimits* limits_;
  const Handler* handler_;
  std::string local_address_;
  RequestReader reader_;
};

}  // namespace tarn::detail::explorer
