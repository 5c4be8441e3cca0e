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
  for (const auto& listener : listeners_) {
    if (listener) listener->signal = nullptr;
  }
  connected_ = 0;
  by_role_ = {};
  only_ = nullptr;
}

void Signal::disconnect(Listener& listener) noexcept {
  listener.signal = nullptr;
  listener.next_gone = std::exchange(gone_, &listener);
  --connected_;
  --by_role_[static_cast<std::size_t>(listener.role)];
  note_change();
  sweep();
}

Connection Signal::add(std::unique_ptr<Listener> listener, Role role) {
  listener->role = role;
  listener->place = listeners_.size();
  listeners_.emplace_back(std::move(listener))->signal = this;
  ++connected_;
  ++by_role_[static_cast<std::size_t>(role)];
  note_change();
  return Connection(listeners_.back());
}

void Signal::note_change() noexcept {
  const auto is_connected = [](const auto& listener) { return listener && listener->signal; };
  const bool alone = connected_ == 1 && has(Role::listener);
  only_ = alone ? std::ranges::find_if(listeners_, is_connected)->get() : nullptr;
  if (owner_ != nullptr) owner_->refresh();
}

bool Signal::tell_each(Role role, const Event& event, FirstError& errors) noexcept {
  bool heard = false;
  ++emitting_;
  // NOLINTNEXTLINE(modernize-loop-convert): a listener may connect another
  for (std::size_t at = 0, end = listeners_.size(); at != end; ++at) {
    Listener* listener = listeners_[at].get();
    if (listener == nullptr || listener->signal == nullptr || listener->role != role) continue;
    heard |= errors.attempt([&] { listener->call(event); });
  }
  --emitting_;
  if (gone_ != nullptr) sweep();
  return heard;
}

void Signal::tell_preparers(Entity entity) {
  FirstError errors;
  tell_each(Role::preparer, {.entity = entity}, errors);
  errors.rethrow();
}

void Signal::sweep() noexcept {
  // One at a time: a listener may own connections, and so disconnect others as it ends.
  while (emitting_ == 0 && gone_ != nullptr) {
    const auto last_owner = std::move(listeners_[std::exchange(gone_, gone_->next_gone)->place]);
    if (gone_ != nullptr || listeners_.size() <= 2 * std::size_t{connected_}) continue;
    std::erase(listeners_, nullptr);
    for (std::size_t at = 0; at < listeners_.size(); ++at) listeners_[at]->place = at;
  }
}

}  // namespace detail
}  // namespace tarn
