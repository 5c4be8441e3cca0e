#pragma once

#include <tarn/explorer/options.hpp>
#include <tarn/fwd.hpp>

#include "call.hpp"
#include "message.hpp"

namespace tarn::detail::explorer {

/// All of the explorer but its sockets: from a request to its answer.
class Router {
 public:
  /// Throws unless the options are safe.
  Router(Ledger& ledger, ExplorerOptions options);

  /// Whatever goes wrong is an answer too.
  [[nodiscard]] Response answer(const Request& request);

  [[nodiscard]] Site& site() noexcept { return site_; }

 private:
  Response dispatch(const Request& request);

  Site site_;
};

}  // namespace tarn::detail::explorer
