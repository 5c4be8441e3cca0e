#include <utility>

#include <tarn/explorer/explorer.hpp>
#include <tarn/ledger/ledger.hpp>

#include "guard.hpp"
#include "router.hpp"
#include "transport.hpp"

namespace tarn {

struct Explorer::Parts {
  Parts(Ledger& ledger, ExplorerOptions options)
      : router(ledger, std::move(options)),
        transport(router.site().options, [this](const detail::explorer::Request& request) {
          return router.answer(request);
        }) {}

  detail::explorer::Router router;  // first, since it refuses unsafe options
  detail::explorer::Transport transport;
  bool polling = false;
};

Explorer::Explorer(Ledger& ledger, ExplorerOptions options)
    : parts_(std::make_unique<Parts>(ledger, std::move(options))) {}

Explorer::Explorer(Explorer&& other) noexcept = default;
Explorer& Explorer::operator=(Explorer&& other) noexcept = default;
Explorer::~Explorer() = default;

std::size_t Explorer::poll() { return poll(Seconds::zero()); }

std::size_t Explorer::poll(Seconds wait) {
  detail::LedgerAccess::world(*parts_->router.site().ledger).queue.check_idle("Explorer::poll");
  if (std::exchange(parts_->polling, true)) {
    detail::raise(ErrorCode::busy, {"Explorer::poll cannot run inside itself"});
  }
  const detail::Undo finish([this] { parts_->polling = false; });
  return parts_->transport.poll(wait);
}

std::uint16_t Explorer::port() const noexcept { return parts_->transport.port(); }

std::string Explorer::url() const {
  return detail::explorer::page_url(parts_->router.site().options, port());
}

const std::string& Explorer::token() const noexcept { return parts_->router.site().options.token; }

void Explorer::set_title(std::string title) noexcept {
  parts_->router.site().options.title = std::move(title);
}

void Explorer::allow_writes(bool allowed) noexcept {
  parts_->router.site().options.allow_writes = allowed;
}

std::size_t Explorer::unsaved_edits() const noexcept {
  return parts_->router.site().edits.unsaved();
}

}  // namespace tarn
