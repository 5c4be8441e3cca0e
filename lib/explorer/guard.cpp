#include "guard.hpp"

#include <algorithm>
#include <random>

#include <tarn/core/error.hpp>
#include <tarn/inspect/ids.hpp>
#include <tarn/io/text.hpp>

#include "transport.hpp"

namespace tarn::detail::explorer {
namespace {

/// Without its port, which a tunnel changes, or the brackets of an IPv6 address.
std::string_view host_name(std::string_view host) noexcept {
  const std::size_t colon = host.rfind(':');
  if (colon != std::string_view::npos &&
      inspect::parse_number<std::uint16_t>(host.substr(colon + 1))) {
    host = host.substr(0, colon);
  }
  return host.starts_with('[') && host.ends_with(']') ? host.substr(1, host.size() - 2) : host;
}

bool is_own_host(const ExplorerOptions& options, const Request& request) {
  const auto is_named = [name = host_name(request.host)](std::string_view own) {
    return io::same_but_for_case(name, own);
  };
  return is_named("localhost") || is_named("127.0.0.1") || is_named("::1") ||
         is_named(request.local_address) || std::ranges::any_of(options.hosts, is_named);
}

bool is_own_origin(std::string_view origin, std::string_view host) {
  return io::same_but_for_case(origin, "http://" + std::string(host)) ||
         io::same_but_for_case(origin, "https://" + std::string(host));
}

/// Takes as long wherever the first difference is.
bool same_secret(std::string_view given, std::string_view secret) noexcept {
  std::size_t difference = given.size() ^ secret.size();
  for (std::size_t at = 0; at < given.size(); ++at) {
    difference |= static_cast<unsigned char>(given[at] ^ secret[at % secret.size()]);
  }
  return difference == 0;
}

}  // namespace

std::string random_token() {
  constexpr std::string_view digits = "0123456789abcdef";
  std::random_device system;
  std::string token(32, '0');
  for (char& digit : token) digit = digits[system() % digits.size()];
  return token;
}

void check_options(const ExplorerOptions& options) {
  if (reach_of(options.address) != Reach::loopback && !options.require_token) {
    raise(ErrorCode::invalid_argument, {"other machines could reach the explorer at ",
                                        options.address, ", so it needs a token"});
  }
  if (!options.require_token && !options.token.empty()) {
    raise(ErrorCode::invalid_argument, {"the explorer is given a token, and told to need none"});
  }
  constexpr std::string_view token_characters =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~+/=";
  if (options.token.find_first_not_of(token_characters) != std::string::npos) {
    raise(ErrorCode::invalid_argument,
          {"the explorer's token may have only letters, digits and -._~+/="});
  }
  const auto require = [](bool is_positive, std::string_view member) {
    if (is_positive) return;
    raise(ErrorCode::invalid_argument, {"ExplorerLimits::", member, " must be above 0"});
  };
  require(options.limits.body_bytes > 0, "body_bytes");
  require(options.limits.header_bytes > 0, "header_bytes");
  require(options.limits.connections > 0, "connections");
  require(options.limits.idle_time.count() > 0, "idle_time");
  require(options.limits.poll_time.count() > 0, "poll_time");
}

void check_host_and_origin(const ExplorerOptions& options, const Request& request) {
  if (!is_own_host(options, request)) {
    throw Refusal(Status::forbidden, "foreign_host",
                  "the explorer does not answer to the Host " + io::in_quotes(request.host) +
                      "; see ExplorerOptions::hosts");
  }
  if (request.origin && !is_own_origin(*request.origin, request.host)) {
    throw Refusal(Status::forbidden, "foreign_origin",
                  "pages from " + io::in_quotes(*request.origin) + " may not use the explorer");
  }
}

void check_token(const ExplorerOptions& options, const Request& request) {
  if (!options.require_token) return;
  constexpr std::string_view scheme = "Bearer ";
  if (io::same_but_for_case(request.authorization.substr(0, scheme.size()), scheme) &&
      same_secret(io::trimmed(request.authorization.substr(scheme.size())), options.token)) {
    return;
  }
  throw Refusal(
      Status::unauthorized, "bad_token",
      "this explorer needs the token that ends its address, as Authorization: Bearer TOKEN");
}

std::string page_url(const ExplorerOptions& options, std::uint16_t port) {
  const bool is_v6 = options.address.find(':') != std::string::npos;
  std::string url = is_v6 ? "http://[" : "http://";
  if (reach_of(options.address) == Reach::every_network) {
    url += is_v6 ? "::1" : "127.0.0.1";
  } else {
    url += options.address;
  }
  url.append(is_v6 ? "]:" : ":").append(std::to_string(port)).append("/");
  return options.token.empty() ? url : url + "#token=" + options.token;
}

}  // namespace tarn::detail::explorer
