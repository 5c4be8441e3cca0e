// Who may ask.
//
// Loopback keeps other machines out, and the token this one's other users. Without a token, the
// other sites that the user's browser has open could ask too. A request from one of those carries
// its `Origin`; or, if the site has pointed its own name at this machine, that name as `Host`.
#pragma once

#include <cstdint>
#include <string>

#include <tarn/explorer/options.hpp>

#include "message.hpp"

namespace tarn::detail::explorer {

/// 128 bits from the system's source of randomness, as hexadecimal digits.
[[nodiscard]] std::string random_token();

/// Throws `ErrorCode::invalid_argument`.
void check_options(const ExplorerOptions& options);

/// These throw a `Refusal`.
void check_host_and_origin(const ExplorerOptions& options, const Request& request);
void check_token(const ExplorerOptions& options, const Request& request);

/// The token goes after a `#`, which browsers do not send.
[[nodiscard]] std::string page_url(const ExplorerOptions& options, std::uint16_t port);

}  // namespace tarn::detail::explorer
