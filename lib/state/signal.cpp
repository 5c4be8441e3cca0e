#include <algorithm>

#include <tarn/state/column.hpp>
#include <tarn/state/signal.hpp>

namespace tarn {

bool Connection::connected() const noexcept {
  const auto listener = listener_.lock();
  return listener && listener->signal != nullptr;
}

void Connection::disconnect() const noexcept {
  const auto listener = listener_.lock();
  if (listener && listener->signal != nullptr) listener->signal->disconnect(*listener);
}

namespace detail {

Signal::~Signal() { disconnect_all(); }

void Signal::disconnect_all() noexcept {
  for (const auto& listener : listeners_) listener->signal = nullptr;
  connected_ = observers_ = 0;
}

void Signal::disconnect(Listener& listener) noexcept {
  listener.signal = nullptr;
  --connected_;
  if (listener.role == Role::observer) --observers_;
  if (owner_ != nullptr) owner_->refresh();
  if (emitting_ == 0) sweep();
}

Connection Signal::add(std::unique_ptr<Listener> listener, Role role) {
  listener->role = role;
  listeners_.emplace_back(std::move(listener))->signal = this;
  ++connected_;
  if (role == Role::observer) ++observers_;
  if (owner_ != nullptr) owner_->refresh();
  return Connection(listeners_.back());
}

void Signal::sweep() noexcept {
  // One at a time: a listener may own connections, and so disconnect others as it ends.
  while (connected_ != listeners_.size()) {
    const auto gone = std::ranges::find(listeners_, nullptr, &Listener::signal);
    const auto last_owner = std::move(*gone);
    listeners_.erase(gone);
  }
}

}  // namespace detail
}  // namespace tarn
