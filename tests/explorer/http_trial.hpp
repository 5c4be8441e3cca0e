// What the fuzzer and the mutation test do with the bytes of a client.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

#include <tarn/explorer.hpp>

#include "../../lib/explorer/conversation.hpp"
#include "../../lib/explorer/router.hpp"

namespace tarn::test::serving {

inline constexpr ExplorerLimits trial_limits{.body_bytes = 200, .header_bytes = 400};

/// All that a connection says, but for its dates, to `bytes` that arrive `piece` at a time. A
/// read-only router gives each status, and the body tells what request it was given.
inline std::string replies_to(std::string_view bytes, std::size_t piece,
                              const ExplorerLimits& limits = trial_limits) {
  namespace explorer = detail::explorer;
  static Ledger ledger;
  static explorer::Router router(ledger, {.require_token = false});
  const explorer::Handler echo = [](const explorer::Request& request) {
    std::string seen;
    for (const std::string_view part :
         {request.method, request.host, request.target, request.authorization, request.body}) {
      seen.append("<").append(part).append(">");
    }
    return explorer::Response{.status = router.answer(request).status, .body = seen};
  };

  explorer::Conversation conversation(limits, echo, "127.0.0.1");
  std::string said;
  while (!bytes.empty()) {
    const std::string arrived(bytes.substr(0, piece));  // so that a read past it is caught
    bytes.remove_prefix(arrived.size());
    std::string_view input = arrived;
    while (std::optional<explorer::Reply> reply = conversation.take(input)) {
      // Whether this one is sent depends on how much of the body came with the head.
      if (reply->then == explorer::Reply::Then::same_request) continue;
      const std::size_t date = reply->bytes.find("Date: ");
      said += reply->bytes.erase(date, reply->bytes.find('\n', date) + 1 - date);
      if (reply->then == explorer::Reply::Then::close) return said;
    }
    if (!input.empty()) throw std::logic_error("input was left without a reply");
  }
  return said;
}

/// Returns the replies. Throws if they depend on how the bytes are split, or start with a 500.
inline std::string try_http(std::string_view bytes) {
  std::string whole = replies_to(bytes, bytes.size());
  if (whole != replies_to(bytes, 1) || whole != replies_to(bytes, 2 + (bytes.size() % 13))) {
    throw std::logic_error("the replies depend on how the bytes arrive");
  }
  if (whole.starts_with("HTTP/1.1 500")) throw std::logic_error(whole);
  return whole;
}

}  // namespace tarn::test::serving
