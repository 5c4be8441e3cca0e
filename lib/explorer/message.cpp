#include "message.hpp"

#include "json.hpp"

namespace tarn::detail::explorer {

Response Refusal::response() const {
  Response response{status_, json_object([this](JsonObject& root) {
                      root.object("error", [this](JsonObject& error) {
                        error.number("status", static_cast<std::uint16_t>(status_));
                        error.text("code", code_);
                        error.text("message", what());
                      });
                    })};
  if (status_ == Status::unauthorized) response.headers.emplace_back("WWW-Authenticate", "Bearer");
  return response;
}

std::string cause_of(const std::exception& error) {
  constexpr std::string_view prefix = "tarn: ";
  const std::string_view message = error.what();
  return std::string(message.substr(message.starts_with(prefix) ? prefix.size() : 0));
}

}  // namespace tarn::detail::explorer
