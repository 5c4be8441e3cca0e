#include "message.hpp"

#include <tarn/inspect/json.hpp>

namespace tarn::detail::explorer {

Response Refusal::response() const {
  Response response{status_, inspect::json_object([this](inspect::JsonObject& root) {
                      root.object("error", [this](inspect::JsonObject& error) {
                        error.number("status", static_cast<std::uint16_t>(status_));
                        error.text("code", code_);
                        error.text("message", what());
                      });
                    })};
  if (status_ == Status::unauthorized) response.headers.emplace_back("WWW-Authenticate", "Bearer");
  return response;
}

Refusal past_limit(Status status, std::string_view what, std::size_t limit,
                   std::string_view member) {
  return {status, "limit",
          std::string(what) + " is past the limit of " + std::to_string(limit) +
              "; see ExplorerLimits::" + std::string(member)};
}

}  // namespace tarn::detail::explorer
