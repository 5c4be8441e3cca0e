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

}  // namespace tarn::detail::explorer
