#include "conversation.hpp"

#include <ctime>
#include <exception>
#include <iomanip>
#include <locale>
#include <sstream>
#include <utility>

#include <boost/beast/http/status.hpp>
#include <boost/date_time/posix_time/conversion.hpp>
#include <boost/date_time/posix_time/posix_time_types.hpp>

namespace tarn::detail::explorer {
namespace {

constexpr std::string_view standing_headers =
    "Cache-Control: no-store\r\n"
    "X-Content-Type-Options: nosniff\r\n"
    "Cross-Origin-Resource-Policy: same-origin\r\n"
    "Content-Security-Policy: default-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'\r\n";

std::string present_date() {
  const std::tm parts = boost::posix_time::to_tm(boost::posix_time::second_clock::universal_time());
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text << std::put_time(&parts, "%a, %d %b %Y %H:%M:%S GMT");
  return std::move(text).str();
}

std::string head_of(const Response& response, bool keep_alive) {
  const auto status = static_cast<unsigned>(response.status);
  std::string head = "HTTP/1.1 " + std::to_string(status) + ' ';
  head.append(boost::beast::http::obsolete_reason(boost::beast::http::int_to_status(status)))
      .append("\r\n");
  const auto add = [&head](std::string_view name, std::string_view value) {
    head.append(name).append(": ").append(value).append("\r\n");
  };
  add("Date", present_date());
  if (response.status != Status::no_content) {
    add("Content-Type", response.content_type);
    add("Content-Length", std::to_string(response.body.size()));
  }
  add("Connection", keep_alive ? "keep-alive" : "close");
  for (const auto& [name, value] : response.headers) add(name, value);
  return head.append(standing_headers).append("\r\n");
}

}  // namespace

Conversation::Conversation(const ExplorerLimits& limits, const Handler& handler,
                           std::string local_address)
    : limits_(&limits),
      handler_(&handler),
      local_address_(std::move(local_address)),
      reader_(limits) {}

std::optional<Reply> Conversation::take(std::string_view& input) try {
  reader_.take(input);
  if (!reader_.is_whole()) {
    if (!reader_.take_expectation()) return std::nullopt;
    return Reply{"HTTP/1.1 100 Continue\r\n\r\n", Reply::Then::same_request};
  }
  Reply reply = reply_with((*handler_)(reader_.request(local_address_)), reader_.keeps_alive());
  RequestReader next(*limits_);
  std::swap(reader_, next);  // an assignment would keep the body's memory
  return reply;
} catch (const Refusal& refusal) {
  return refuse(refusal);
} catch (const std::exception& error) {
  return refuse({Status::internal_error, "failed", error.what()});
}

Reply Conversation::refuse(const Refusal& refusal) const {
  return reply_with(refusal.response(), false);
}

Reply Conversation::reply_with(const Response& response, bool keep_alive) const {
  Reply reply{head_of(response, keep_alive),
              keep_alive ? Reply::Then::next_request : Reply::Then::close};
  if (!reader_.wants_head_only()) reply.bytes += response.body;
  return reply;
}

}  // namespace tarn::detail::explorer
