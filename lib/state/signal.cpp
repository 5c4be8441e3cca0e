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
  disconnected_ += connected_;
  connected_ = observers_ = 0;
  only_ = nullptr;
}

void Signal::disconnect(Listener& listener) noexcept {
  listener.signal = nullptr;
  --connected_;
  ++disconnected_;
  if (listener.role == Role::observer) --observers_;
  note_change();
  sweep();
}

Connection Signal::add(std::unique_ptr<Listener> listener, Role role) {
  listener->role = role;
  listeners_.emplace_back(std::move(listener))->signal = this;
  ++connected_;
  if (role == Role::observer) ++observers_;
  note_change();
  return Connection(listeners_.back());
}

void Signal::note_change() noexcept {
  only_ = connected_ == 1 ? std::ranges::find(listeners_, this, &Listener::signal)->get() : nullptr;
  if (owner_ != nullptr) owner_->refresh();
}

bool Signal::tell_each(Role role, const Event& event, FirstError& errors) noexcept {
  if (!has(role)) return false;
  bool heard = false;
  const Emission emission(*this);
  // NOLINTNEXTLINE(modernize-loop-convert): a listener may connect another
  for (std::size_t at = 0, end = listeners_.size(); at != end; ++at) {
    Listener& listener = *listeners_[at];
    if (listener.signal == nullptr || listener.role != role) continue;
    heard |= errors.attempt([&] { listener.call(event); });
  }
  return heard;
}

void Signal::sweep() noexcept {
  // One at a time: a listener may own connections, and so disconnect others as it ends.
  while (emitting_ == 0 && disconnected_ != 0) {
    const auto gone = std::ranges::find(listeners_, nullptr, &Listener::signal);
    const auto last_owner = std::move(*gone);
    listeners_.erase(gone);
    --disconnected_;
  }
}

}  // namespace detail
}  // namespace tarn
